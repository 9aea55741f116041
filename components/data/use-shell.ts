'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import type { Failure } from '@/lib/base/errors';
import type { Permission } from '@/lib/base/kube/access';
import type { ShellView } from '@/lib/state/connection';
import { kubectlContextOf } from '@/lib/state/source-info';
import { useOperation } from './api';
import { useLostSince } from './providers';
import { useNamespaceFilter } from './url-state';

/** The source, the user and the namespaces. */
export function useShell(): UseQueryResult<ShellView, Failure> {
  const namespace = useNamespaceFilter();
  return useOperation('shell', { namespace }, { live: namespace ? 'all' : 'cluster', keepPrevious: true });
}

/** The context for a kubectl command that is built in the page. */
export function useKubectlContext(): string | undefined {
  const info = useShell().data?.info;
  return info && kubectlContextOf(info);
}

/** The server's word on an action, unless this tab has lost the server and may be showing old data. */
export function usePermission(permission: Permission): Permission {
  const reason = 'This page has lost the olmscope server, so what it shows may be stale.';
  return useLostSince() ? { allowed: false, reason } : permission;
}
