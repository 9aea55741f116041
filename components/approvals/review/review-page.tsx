'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { planReviewPath } from '@/components/data/paths';
import { useUrlParam } from '@/components/data/url-state';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { QueryView } from '@/components/ui/query-view';
import type { PlanReview, PlanSummary } from '@/lib/features/approvals/view';
import type { OperatorName } from '@/lib/state/find-operator';
import { addressOf } from '@/lib/state/operator';
import { ApprovalNotice, isApproved } from '../approval-result';
import { ConfirmApproval } from '../confirm-approval';
import { MoveLabel } from '../moves';
import { DecidedPlan, Setback } from '../plan-approval';
import { PlanActions, PlanPlace } from '../plan-row';
import { routeReviewPath } from '../route/path';
import { planKey, useApprover } from '../use-approver';
import { REVIEW_POLL_MS } from '../use-reviewed';
import { Verdict } from '../verdict-line';
import { cardTitle, ChangeCards } from './bundle-cards';
import { CheckResults } from './findings';
import { RouteCard } from './route-card';
import { StepsCard } from './steps-card';

type Reviewed = UseQueryResult<{ plan: PlanSummary; review?: PlanReview }, Error>;

/** Of a plan or, with the namespace `-`, of an extension. */
function useReview({ namespace, name }: OperatorName): Reviewed {
  const [to] = useUrlParam('to');
  return useOperation('plans/review', { namespace, name, to }, { pollMs: REVIEW_POLL_MS });
}

export function ReviewPage(): ReactNode {
  const query = useReview(usePathParams<'namespace' | 'name'>());
  const plan = query.data?.plan;
  return (
    <>
      <PageHeader title={plan?.title ?? 'Review'} trail={[{ label: 'Approvals', href: '/approvals' }]}>
        {plan && <PlanPlace plan={plan} withLinks />}
      </PageHeader>
      <ReviewBody query={query} />
    </>
  );
}

/** The same review, under an operator's own heading. */
export function ReviewOfPending(pending: OperatorName): ReactNode {
  return <ReviewBody query={useReview(pending)} hasTitle />;
}

function ReviewBody({ query, hasTitle }: { query: Reviewed; hasTitle?: boolean }): ReactNode {
  const approver = useApprover();
  // An extension has no plan that stays, and its review moves on to the next version.
  const approved = [...approver.attempts.values()].find((each) => each.plan.generation === 'v1' && isApproved(each));
  if (approved)
    return (
      <Card>
        <ApprovalNotice attempt={approved} approver={approver} />
      </Card>
    );
  return (
    <>
      <ConfirmApproval approver={approver} />
      <QueryView query={query}>
        {({ plan, review }) => (
          <>
            <Card title={hasTitle && plan.title}>
              <div className="flex flex-col gap-3">
                {review ? (
                  <>
                    <Verdict headline={review.verdict} bundles={review.bundles} />
                    <PlanActions key={planKey(plan)} plan={plan} approver={approver} isReview />
                  </>
                ) : (
                  <DecidedPlan plan={plan} />
                )}
                <Setback approver={approver} plan={plan} />
              </div>
            </Card>
            {review && <Details plan={plan} review={review} />}
          </>
        )}
      </QueryView>
    </>
  );
}

function Details({ plan, review }: { plan: PlanSummary; review: PlanReview }): ReactNode {
  const { validity, bundles, journeys, otherSteps, checks, dataLoss } = review;
  const isAlone = bundles.length === 1;
  const isPlan = plan.generation === 'v0';
  return (
    <>
      {/* The hold stands beside its Release button. */}
      <CheckResults checks={checks.filter(({ rule }) => rule !== 'held' || !plan.hold)} dataLoss={dataLoss} />
      {validity?.kind === 'superseded' && (
        <div>
          <ButtonLink href={planReviewPath(plan.namespace, validity.by)}>Open the newer plan</ButtonLink>
        </div>
      )}
      {bundles.map((bundle, at) => {
        const { move, steps } = bundle;
        const of = isAlone ? undefined : move.csv;
        return (
          <Fragment key={move.csv}>
            {!isAlone && (
              <h2 className="mt-2 text-base">
                <MoveLabel plan={plan} move={move} />
              </h2>
            )}
            <ChangeCards review={bundle} isOneOfMany={!isAlone}>
              {journeys[at] && (
                <RouteCard
                  title={cardTitle('Route', of)}
                  journey={journeys[at]}
                  href={move.subscription && routeReviewPath(plan.namespace, move.subscription)}
                />
              )}
            </ChangeCards>
            {isPlan && <StepsCard title={cardTitle('Steps', of)} plan={plan} steps={steps} />}
          </Fragment>
        );
      })}
      {otherSteps.length > 0 && <StepsCard title="Other steps" plan={plan} steps={otherSteps} />}
      {!isPlan && (
        <p>
          <Link href={routeReviewPath(addressOf(plan).namespace, plan.name)}>Review the whole route</Link>
        </p>
      )}
    </>
  );
}
