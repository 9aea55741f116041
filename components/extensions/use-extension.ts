'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { operatorPath } from '@/components/data/paths';
import { withParams } from '@/components/data/url-state';
import type { Failure } from '@/lib/base/errors';
import type { ExtensionView } from '@/lib/features/extensions/views';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';

/** The extension that the page's path names. */
export function useExtension(): UseQueryResult<ExtensionView, Failure> {
  return useOperation('extension', { name: usePathParams<'name'>().name });
}

export function extensionPath(name: string, tab?: string): string {
  return operatorPath(EXTENSION_NAMESPACE, name, tab);
}

export function extensionReviewPath(name: string, version?: string): string {
  const path = extensionPath(name, 'review');
  return version ? `${path}?${withParams(new URLSearchParams(), { to: version })}` : path;
}
