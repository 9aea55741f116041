'use client';

import { useState, type ReactNode } from 'react';
import { ReviewOfPending } from '@/components/approvals/review/review-page';
import { RouteReviewView } from '@/components/approvals/route/route-review-view';
import { REVIEW_POLL_MS } from '@/components/approvals/use-reviewed';
import { useOperation } from '@/components/data/api';
import { Notice } from '@/components/ui/notice';
import { QueryView } from '@/components/ui/query-view';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import type { OperatorRow } from '@/lib/state/operator-row';
import { useOperator } from './use-operators';

/** The review of what waits for the operator or, where nothing does, of the route ahead. */
export function ReviewTab(): ReactNode {
  return <QueryView query={useOperator()}>{({ row }) => <Review row={row} />}</QueryView>;
}

function Review({ row }: { row: OperatorRow }): ReactNode {
  const { namespace, name, generation, waitingPlan, hasSubscription, hopsBehind } = row;
  // An approved plan stays on the page, to show how it ends.
  const [plan, setPlan] = useState(waitingPlan);
  if (waitingPlan && waitingPlan !== plan) setPlan(waitingPlan);
  if (generation) return <ReviewOfPending namespace={EXTENSION_NAMESPACE} name={name} />;
  if (plan) return <ReviewOfPending namespace={namespace} name={plan} />;
  if (!hasSubscription)
    return <Notice tone="neutral">It has no Subscription here, so there is no upgrade to review.</Notice>;
  if (hopsBehind === 0)
    return <Notice tone="ok">It runs the head of its channel, so there is no upgrade to review.</Notice>;
  return <RouteAhead namespace={namespace} name={name} />;
}

function RouteAhead(operator: { namespace: string; name: string }): ReactNode {
  const query = useOperation('plans/route-review', operator, { pollMs: REVIEW_POLL_MS });
  return <QueryView query={query}>{(review) => <RouteReviewView review={review} />}</QueryView>;
}
