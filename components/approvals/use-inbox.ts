'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { useNamespaceFilter } from '@/components/data/url-state';
import type { Failure } from '@/lib/base/errors';
import type { Inbox } from '@/lib/features/approvals/view';
import { useReviewed } from './use-reviewed';

export function useInbox(limit?: number): UseQueryResult<Inbox, Failure> {
  return useReviewed('plans', { namespace: useNamespaceFilter(), limit }, ({ plans }) => plans);
}
