'use client';

import type { ReactNode } from 'react';
import { Comparison } from '@/components/backup/comparison';
import { Age } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { ObjectLink } from '@/components/ui/link';
import { QueryView } from '@/components/ui/query-view';
import type { PlanSummary } from '@/lib/features/approvals/view';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { ApprovalNotice, isApproved, PlanOutcome } from './approval-result';
import { ConfirmApproval } from './confirm-approval';
import { Moves } from './moves';
import { PlanList, useJustChanged } from './plan-list';
import { PlanRow } from './plan-row';
import { planKey, useApprover, type Approver } from './use-approver';
import { useReviewed } from './use-reviewed';

/** One plan or, with the namespace `-`, one extension, to approve in one click. It has no frame of its own, and fits a narrow panel. */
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
      {query.data && <Setback approver={approver} plan={query.data} />}
      <ConfirmApproval approver={approver} />
    </div>
  );
}

/** An attempt that did not go through. One that did shows in the plan itself, but for the data that it cost. */
export function Setback({ approver, plan }: { approver: Approver; plan: PlanSummary }): ReactNode {
  const attempt = approver.attempts.get(planKey(plan));
  // A hold has a notice of its own, which outdates an earlier refusal.
  if (attempt && !isApproved(attempt))
    return plan.hold ? null : <ApprovalNotice attempt={attempt} approver={approver} />;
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
  if (plan.generation === 'v1') {
    const isUnderWay = plan.to !== undefined && plan.moves.length > 0;
    return isUnderWay ? (
      <PlanOutcome plan={plan} />
    ) : (
      <p className="text-muted">No newer version waits for approval.</p>
    );
  }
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

/** An extension's next version while it waits, and then the outcome of its approval. */
export function ExtensionApproval({ name }: { name: string }): ReactNode {
  const { data: plan } = useReviewed('plans/summary', { namespace: EXTENSION_NAMESPACE, name }, (each) => [each]);
  const approver = useApprover();
  if (!plan || (!plan.waiting && approver.busy.size + approver.attempts.size === 0)) return null;
  return (
    <Card title="Waiting for approval" flush>
      <ConfirmApproval approver={approver} />
      <PlanList plans={plan.waiting ? [plan] : []} approver={approver} />
    </Card>
  );
}
