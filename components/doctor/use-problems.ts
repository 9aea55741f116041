'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { useOperation, type QueryOf } from '@/components/data/api';
import { useNamespaceFilter } from '@/components/data/url-state';
import type { Failure } from '@/lib/base/errors';
import type { ProblemCount, ProblemsView } from '@/lib/features/doctor/views';

/** Some findings come with the passing of time alone. */
const pollMs = 30_000;

export function useProblems(
  scope: QueryOf<'problems'>,
  options?: { keepPrevious?: boolean },
): UseQueryResult<ProblemsView, Failure> {
  return useOperation('problems', scope, { pollMs, ...options });
}

/** Errors and warnings, within the header's namespace filter. */
export function useProblemCount(enabled: boolean): ProblemCount | undefined {
  return useOperation('problems/count', { namespace: useNamespaceFilter() }, { pollMs, enabled }).data;
}
