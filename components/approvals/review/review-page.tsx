'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { planReviewPath } from '@/components/data/paths';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { QueryView } from '@/components/ui/query-view';
import type { OperatorReview, PlanReview, PlanSummary } from '@/lib/features/approvals/view';
import { describePredecessor } from '@/lib/preflight/words';
import { ConfirmApproval } from '../confirm-approval';
import { MoveLabel } from '../moves';
import { DecidedPlan, Setback } from '../plan-approval';
import { PlanRow } from '../plan-row';
import { routeReviewPath } from '../route/path';
import { planKey, useApprover } from '../use-approver';
import { REVIEW_POLL_MS } from '../use-reviewed';
import { AffectsNotice } from './affects-notice';
import { BundleCards, cardTitle } from './bundle-cards';
import { RouteCard } from './route-card';
import { StepsCard } from './steps-card';

export function ReviewPage(): ReactNode {
  const { namespace, name } = usePathParams<'namespace' | 'name'>();
  const query = useOperation('plans/review', { namespace, name }, { pollMs: REVIEW_POLL_MS });
  const approver = useApprover();
  return (
    <>
      <PageHeader title={`Review ${name}`} trail={[{ label: 'Approvals', href: '/approvals' }]} />
      <ConfirmApproval approver={approver} />
      <QueryView query={query}>
        {({ plan, review }) => (
          <>
            <Card>
              {review ? (
                <PlanRow key={planKey(plan)} plan={plan} approver={approver} isReview />
              ) : (
                <DecidedPlan plan={plan} />
              )}
              <Setback approver={approver} planKey={planKey(plan)} />
            </Card>
            {review ? (
              <Review plan={plan} review={review} />
            ) : (
              <p className="text-muted">The plan no longer waits, so there is nothing to compare it with.</p>
            )}
          </>
        )}
      </QueryView>
    </>
  );
}

function Review({
  plan,
  review: { standing, concerns, operators, otherSteps, checks },
}: {
  plan: PlanSummary;
  review: PlanReview;
}): ReactNode {
  const newer = standing.kind === 'superseded' && (
    <ButtonLink small href={planReviewPath(plan.namespace, standing.by)}>
      Open the newer plan
    </ButtonLink>
  );
  return (
    <>
      <AffectsNotice checks={checks} />
      {concerns
        .filter(({ cause, harms, dataLoss }) => !cause && !harms && !dataLoss)
        .map(({ id, title, message }) => (
          <Notice key={id} tone="warn" title={title} action={id === 'superseded' && newer}>
            {message}
          </Notice>
        ))}
      {standing.kind === 'unknown' && (
        <Notice tone="neutral">
          Whether this is still the plan that OLM would write was not checked. {standing.reason}
        </Notice>
      )}
      {operators.map((operator) => (
        <Operator key={operator.move.csv} plan={plan} operator={operator} isAlone={operators.length === 1} />
      ))}
      {otherSteps.length > 0 && <StepsCard title="Other steps" plan={plan} steps={otherSteps} />}
    </>
  );
}

function Operator({
  plan,
  operator,
  isAlone,
}: {
  plan: PlanSummary;
  operator: OperatorReview;
  isAlone: boolean;
}): ReactNode {
  const { move, predecessorPhase } = operator;
  const of = isAlone ? undefined : move.csv;
  return (
    <>
      {!isAlone && (
        <h2 className="mt-2 text-base">
          <MoveLabel namespace={plan.namespace} move={move} />
        </h2>
      )}
      {predecessorPhase && <Notice tone="warn">{describePredecessor(move.replaces, predecessorPhase)}</Notice>}
      <BundleCards review={operator} isOneOfMany={!isAlone}>
        <RouteCard
          title={cardTitle('Route', of)}
          journey={operator.journey}
          href={move.subscription && routeReviewPath(plan.namespace, move.subscription)}
        />
      </BundleCards>
      <StepsCard title={cardTitle('Steps', of)} plan={plan} steps={operator.steps} />
    </>
  );
}
