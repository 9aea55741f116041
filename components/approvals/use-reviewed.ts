'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useOperation, type QueryOf, type Reads, type ReplyOf } from '@/components/data/api';
import type { Failure } from '@/lib/base/errors';
import type { PlanSummary } from '@/lib/features/approvals/view';

/** Bundles, roles and some resources are read without a watch. */
export const REVIEW_POLL_MS = 30_000;
const PENDING_POLL_MS = 400;

/** Reads plans, and asks again soon while the server is still reviewing one of them. */
export function useReviewed<Name extends keyof Reads>(
  name: Name,
  params: QueryOf<Name>,
  plansOf: (data: ReplyOf<Reads[Name]>) => PlanSummary[],
): UseQueryResult<ReplyOf<Reads[Name]>, Failure> {
  const query = useOperation(name, params, { pollMs: REVIEW_POLL_MS });
  const { data, dataUpdatedAt, refetch } = query;
  const isPending = data !== undefined && plansOf(data).some(({ waiting, verdict }) => waiting && !verdict);
  useEffect(() => {
    const timer = isPending ? setTimeout(() => void refetch({ cancelRefetch: false }), PENDING_POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPending, dataUpdatedAt, refetch]);
  return query;
}
