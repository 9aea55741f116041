'use client';

import type { ReactNode } from 'react';
import { Comparison } from '@/components/backup/comparison';
import { Age } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { ObjectLink } from '@/components/ui/link';
import { QueryView } from '@/components/ui/query-view';
import type { PlanSummary } from '@/lib/features/approvals/view';
import { ApprovalResult, isApproved, PlanOutcome } from './approval-result';
import { ConfirmApproval } from './confirm-approval';
import { Moves } from './moves';
import { useJustChanged } from './plan-list';
import { PlanRow } from './plan-row';
import { planKey, useApprover, type Approver } from './use-approver';
import { useReviewed } from './use-reviewed';

/** One plan, to approve in one click. It has no frame of its own, and fits a narrow panel. */
export function PlanApproval({ namespace, name }: { namespace: string; name: string }): ReactNode {
  const query = useReviewed('plans/summary', { namespace, name }, (plan) => [plan]);
  const approver = useApprover();
  const justMoved = useJustChanged(name);
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <QueryView query={query}>
        {(plan) =>
          plan.waiting ? (
            <PlanRow key={planKey(plan)} plan={plan} approver={approver} justMoved={justMoved} />
          ) : (
            <DecidedPlan plan={plan} />
          )
        }
      </QueryView>
      <Setback approver={approver} planKey={`${namespace}/${name}`} />
      <ConfirmApproval approver={approver} />
    </div>
  );
}

/** An attempt that did not go through. One that did shows in the plan itself, but for the data that it cost. */
export function Setback({ approver, planKey: key }: { approver: Approver; planKey: string }): ReactNode {
  const attempt = approver.attempts.get(key);
  if (attempt && !isApproved(attempt)) return <ApprovalResult attempt={attempt} approver={approver} />;
  const backup = attempt?.result.backup;
  return (
    backup && (
      <div className="mt-2">
        <Comparison backup={backup} />
      </div>
    )
  );
}

export function DecidedPlan({ plan }: { plan: PlanSummary }): ReactNode {
  const { namespace, name, approval } = plan;
  const phase = plan.phase === 'RequiresApproval' ? 'Approved' : (plan.phase ?? 'No phase');
  return (
    <div className="flex flex-col gap-2">
      <div role="status" className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Badge tone={phase === 'Failed' ? 'bad' : 'info'} icon>
          {phase}
        </Badge>
        <Moves plan={plan} />
        <span className="text-xs wrap-anywhere text-muted">
          <ObjectLink id={{ kind: 'InstallPlan', namespace, name }} />
          {approval && (
            <>
              {' '}
              · approved{approval.by && ` by ${approval.by}`} <Age of={approval.at} /> ago
              {approval.ticket && `, under ${approval.ticket}`}
              {approval.windowOverride && ', overriding its maintenance window'}
              {approval.reason && `: ${approval.reason}`}
            </>
          )}
        </span>
      </div>
      {plan.phase && <PlanOutcome plan={plan} />}
    </div>
  );
}
