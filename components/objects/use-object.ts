'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { useOperation } from '@/components/data/api';
import type { Failure } from '@/lib/base/errors';
import type { ObjectId } from '@/lib/base/kube/objects';
import { OLM_KINDS } from '@/lib/base/kube/olm-kinds';
import type { ObjectView } from '@/lib/features/objects/views';

/** `kind` may be a kind or its plural, as in a path. */
export function useObject({ kind, namespace, name }: ObjectId): UseQueryResult<ObjectView, Failure> {
  const plural = Object.values(OLM_KINDS).find((type) => type.kind === kind)?.plural ?? kind;
  return useOperation('object', { kind: plural, namespace, name });
}
