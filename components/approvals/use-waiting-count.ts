'use client';

import { useOperation } from '@/components/data/api';

/** The plans that wait and are not held; absent while that is unknown. */
export function useWaitingCount(enabled: boolean, namespace?: string): number | undefined {
  return useOperation('plans/count', { namespace }, { enabled }).data?.count ?? undefined;
}
