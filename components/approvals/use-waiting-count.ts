'use client';

import { useApi } from '@/components/data/api';
import { getWaitingCount } from '@/lib/api/approvals';

/** The plans that wait and are not held; absent while that is unknown. */
export function useWaitingCount(enabled: boolean, namespace?: string): number | undefined {
  return useApi(getWaitingCount, { namespace }, { enabled }).data?.count ?? undefined;
}
