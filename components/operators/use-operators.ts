'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { useReviewed } from '@/components/approvals/use-reviewed';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { useNamespaceFilter } from '@/components/data/url-state';
import type { Failure } from '@/lib/base/errors';
import type { PlanSummary } from '@/lib/features/approvals/view';
import type { ListChoices } from '@/lib/features/operators/operator-list';
import type { OperatorListView, OperatorView } from '@/lib/features/operators/views';

/** "Installing" turns into "stuck" by time alone, with no event to announce it. */
const pollMs = 20_000;

export function useOperators(choices: ListChoices): UseQueryResult<OperatorListView, Failure> {
  return useOperation('operators', { namespace: useNamespaceFilter(), ...choices }, { pollMs, keepPrevious: true });
}

/** The reviews take longer than the list, so they come by themselves. */
export function useWaitingPlans(choices: ListChoices): PlanSummary[] | undefined {
  return useReviewed('operators/plans', { namespace: useNamespaceFilter(), ...choices }, (plans) => plans).data;
}

/** The operator that the page's path names. */
export function useOperator(): UseQueryResult<OperatorView, Failure> {
  const { namespace, name } = usePathParams<'namespace' | 'name'>();
  return useOperation('operator', { namespace, name }, { pollMs });
}
