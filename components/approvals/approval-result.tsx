'use client';

import { useEffect, type ReactNode } from 'react';
import { Comparison } from '@/components/backup/comparison';
import { FollowedOutcome } from '@/components/changes/followed-outcome';
import { useOperation } from '@/components/data/api';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import type { Tone } from '@/lib/base/text/tone';
import { operatorRuns } from '@/lib/changes/expectation';
import { extensionRuns } from '@/lib/changes/v1/extension';
import type { ApprovalResult as Result, PlanSummary } from '@/lib/features/approvals/view';
import { addressOf } from '@/lib/state/operator';
import { pathOfMoved } from './moves';
import type { Approver, Attempt } from './use-approver';

/** An approval is never green by itself: only what comes of it can be. */
const OUTCOMES: Record<Result['outcome'], [Tone, string]> = {
  approved: ['info', 'Approved'],
  'already-approved': ['info', 'Already approved'],
  previewed: ['info', 'Not approved'],
  unavailable: ['warn', 'Not approved'],
  'needs-confirmation': ['warn', 'Not approved'],
  changed: ['warn', 'Not approved'],
  held: ['warn', 'Not approved'],
  refused: ['bad', 'Refused'],
  uncertain: ['warn', 'Uncertain'],
};

export function isApproved({ result }: Attempt): boolean {
  return result.outcome === 'approved' || result.outcome === 'already-approved';
}

const mayBeApproved = (attempt: Attempt): boolean => isApproved(attempt) || attempt.result.outcome === 'uncertain';

/** It takes the place of the plan's row. No button lies where Approve was, so a second click hits nothing. */
export function ApprovalNotice({ attempt, approver }: { attempt: Attempt; approver: Approver }): ReactNode {
  const { plan, result } = attempt;
  const [tone, label] = OUTCOMES[result.outcome];
  const followed = plan.moves.map((move) => pathOfMoved(plan, move)).find(Boolean);
  const isUncertain = result.outcome === 'uncertain';
  const now = useOperation('plans/summary', addressOf(plan), { enabled: isUncertain }).data;
  const isSeen = isUncertain && now?.uid === plan.uid && now.to === plan.to && now.isApproved;
  useEffect(() => void (isSeen && approver.confirm(attempt)), [isSeen, approver, attempt]);
  return (
    <ul aria-label="Results" aria-live="polite" className="min-w-0 flex-1">
      <li className="flex flex-col gap-1.5">
        <div className="flex min-h-8 flex-wrap items-center gap-x-2 gap-y-1 wrap-anywhere">
          <Badge tone={tone} icon>
            {label}
          </Badge>
          <span className="font-medium">{plan.title}</span>
          <span className="text-muted">in {plan.namespace}.</span>
          {result.outcome !== 'approved' && <span>{result.message}</span>}
          {result.outcome === 'needs-confirmation' && (
            <Button small onClick={() => approver.ask(attempt)}>
              Decide…
            </Button>
          )}
        </div>
        {isApproved(attempt) && <PlanOutcome plan={plan} />}
        {result.backup && mayBeApproved(attempt) && <Comparison backup={result.backup} />}
        <div className="flex items-center gap-3 text-xs">
          <Button small variant="quiet" className="-ml-2" onClick={() => approver.dismiss(plan)}>
            Dismiss
          </Button>
          {isApproved(attempt) && followed && <Link href={followed}>Follow it</Link>}
        </div>
      </li>
    </ul>
  );
}

/** Every CSV of the plan must come to run, its dependencies' too. */
export function PlanOutcome({ plan: { generation, namespace, name, to, moves } }: { plan: PlanSummary }): ReactNode {
  const expected =
    generation === 'v1' ? [extensionRuns(name, to)] : moves.map(({ csv }) => operatorRuns(namespace, csv));
  return <FollowedOutcome expected={expected} />;
}
