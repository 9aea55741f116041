'use client';

import { CheckCheck, History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useLostSince } from '@/components/data/providers';
import { useNamespaceFilter, useUrlParam } from '@/components/data/url-state';
import { ExportPinsButton } from '@/components/pins/export-pins-button';
import { UpgradeRuns } from '@/components/pins/upgrade-to-here';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Choice } from '@/components/ui/form';
import { PageHeader } from '@/components/ui/page-header';
import { Pages } from '@/components/ui/pages';
import { QueryView } from '@/components/ui/query-view';
import type { PlanSummary } from '@/lib/features/approvals/view';
import { isApproved } from './approval-result';
import { ConfirmApproval } from './confirm-approval';
import { NoteFields } from './note-fields';
import { PlanList } from './plan-list';
import { PlanRow } from './plan-row';
import { planKey, useApprover, type ApprovalInput } from './use-approver';
import { InboxState, listedIn, useInbox } from './waiting-list';

const PAGE_SIZE = 25;

export function ApprovalsPage(): ReactNode {
  const query = useInbox(PAGE_SIZE, Math.max(1, Math.trunc(Number(useUrlParam('page')[0])) || 1));
  const approver = useApprover();
  const isLost = Boolean(useLostSince());
  // Each plan is kept as it was when ticked, so the server refuses one that has changed since.
  const [ticked, setTicked] = useState(new Map<string, PlanSummary>());
  const [note, setNote] = useState<ApprovalInput>({});

  const plans = listedIn(query.data);
  const waiting = plans.filter(({ hold }) => !hold);
  const held = plans.filter(({ hold }) => hold);
  const selectable = waiting.filter(({ permission }) => permission.allowed && !isLost);
  const selected = selectable.flatMap((plan) => ticked.get(planKey(plan)) ?? []);
  const select = (chosen: PlanSummary[]): void => setTicked(new Map(chosen.map((plan) => [planKey(plan), plan])));
  const approveSelected = (): void => {
    void approver.approve(selected, note);
    select([]);
    setNote({});
  };

  // Each result shows in its own row, which after a bulk approval may be off screen.
  const attempts = [...approver.attempts].flatMap(([key, attempt]) => (held.map(planKey).includes(key) ? [] : attempt));
  const approved = attempts.filter(isApproved).length;
  const uncertain = attempts.filter(({ result }) => result.outcome === 'uncertain').length;
  const setbacks = attempts.length - approved - uncertain;
  const { waiting: waitingInAll = 0, held: heldInAll = 0 } = query.data?.counts ?? {};
  const tally = [
    waitingInAll > 0 && `${waitingInAll.toLocaleString('en')}, oldest first`,
    approved > 0 && `${approved} approved`,
    uncertain > 0 && `${uncertain} uncertain`,
    setbacks > 0 && `${setbacks} not approved`,
  ]
    .filter(Boolean)
    .join(' · ');

  const bulk = selectable.length > 1 || selected.length > 0;
  const checkbox = (plan: PlanSummary): ReactNode => (
    <input
      type="checkbox"
      aria-label={`Select ${planKey(plan)}`}
      className="mt-0.5 size-3.5 shrink-0 accent-accent"
      disabled={!selectable.includes(plan)}
      checked={selected.some((each) => planKey(each) === planKey(plan))}
      onChange={({ target }) =>
        select(target.checked ? [...selected, plan] : selected.filter((each) => planKey(each) !== planKey(plan)))
      }
    />
  );
  const actions = bulk && (
    <>
      <Choice
        checked={selected.length === selectable.length}
        onChange={({ target }) => select(target.checked ? selectable : [])}
      >
        Select all
      </Choice>
      {selected.length > 0 && <NoteFields small note={note} onChange={setNote} />}
      <Button
        small
        variant={selected.length > 0 ? 'primary' : 'default'}
        icon={CheckCheck}
        disabled={selected.length === 0}
        onClick={approveSelected}
      >
        Approve {selected.length || ''} selected
      </Button>
    </>
  );
  return (
    <>
      <PageHeader
        title="Approvals"
        actions={
          <>
            <ButtonLink href="/approvals/history" icon={History}>
              History
            </ButtonLink>
            <ExportPinsButton />
          </>
        }
      >
        What each waiting upgrade will change, and whether it will work. OLM cannot roll back.
      </PageHeader>
      <ConfirmApproval approver={approver} />
      <UpgradeRuns namespace={useNamespaceFilter()} />
      <Card title="Waiting" note={<span aria-live="polite">{tally}</span>} actions={actions} flush>
        <PlanList plans={waiting} held={held} approver={approver} lead={bulk ? checkbox : undefined} />
        <QueryView query={query}>{(inbox) => <InboxState inbox={inbox} />}</QueryView>
      </Card>
      {held.length > 0 && (
        <Card title="Held" note="Unapproved, and left out of the count" flush>
          <ul className="divide-y">
            {held.map((plan) => (
              <li key={planKey(plan)} className="flex px-4 py-3">
                <PlanRow plan={plan} approver={approver} />
              </li>
            ))}
          </ul>
        </Card>
      )}
      {query.data && <Pages page={query.data.page} size={PAGE_SIZE} total={waitingInAll + heldInAll} noun="upgrade" />}
    </>
  );
}
