'use client';

import { useEffect, useState, type ReactNode } from 'react';
import { compareText } from '@/lib/base/text/words';
import type { PlanSummary } from '@/lib/features/approvals/view';
import { ApprovalNotice, isApproved } from './approval-result';
import { PlanRow } from './plan-row';
import { planKey, type Approver } from './use-approver';

const SETTLE_MS = 700;

interface PlanListProps {
  /** Those that wait. */
  plans: PlanSummary[];
  approver: Approver;
  compact?: boolean;
  /** Those that have been held since, and are listed elsewhere. */
  held?: PlanSummary[];
  /** What stands before a waiting plan, such as a checkbox. */
  lead?: (plan: PlanSummary) => ReactNode;
}

/** A plan that was acted on keeps its place and shows its result there, so that no other Approve slides under the pointer. */
export function PlanList({ plans, approver, compact, held = [], lead }: PlanListProps): ReactNode {
  const actedOn = [...approver.busy.values(), ...[...approver.attempts.values()].map(({ plan }) => plan)].filter(
    (plan) => !held.some((each) => planKey(each) === planKey(plan)),
  );
  const rows = [...new Map([...actedOn, ...plans].map((plan) => [planKey(plan), plan])).values()].sort(
    (a, b) => compareText(a.createdAt ?? '', b.createdAt ?? '') || compareText(planKey(a), planKey(b)),
  );
  return (
    <ul className="divide-y empty:hidden">
      {rows.map((plan, position) => (
        <li key={planKey(plan)} className="flex gap-3 px-4 py-3">
          {plans.includes(plan) && lead?.(plan)}
          <Entry {...{ plan, approver, compact, position }} isListed={plans.includes(plan)} />
        </li>
      ))}
    </ul>
  );
}

function Entry(
  props: Pick<PlanListProps, 'approver' | 'compact'> & { plan: PlanSummary; position: number; isListed: boolean },
): ReactNode {
  const { plan, approver, compact, position, isListed } = props;
  const attempt = approver.attempts.get(planKey(plan));
  // A dialog that closes uncovers whichever row lies under the pointer.
  const justMoved = useJustChanged(`${position} ${approver.question !== undefined}`);
  // An extension keeps its name when its next version comes to wait.
  const isOver = attempt && ((isApproved(attempt) && attempt.plan.to === plan.to) || !isListed);
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-1.5">
      {!isOver && <PlanRow plan={plan} approver={approver} compact={compact} justMoved={justMoved} />}
      {attempt && !plan.hold && <ApprovalNotice attempt={attempt} approver={approver} />}
    </div>
  );
}

/** True for a moment after the value has changed, as when someone else's approval moves a row. */
export function useJustChanged(value: string | number): boolean {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled !== value;
}
