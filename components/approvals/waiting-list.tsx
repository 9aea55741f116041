'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNamespaceFilter } from '@/components/data/url-state';
import { useGenerations } from '@/components/operators/generation';
import { Card } from '@/components/ui/card';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Empty, QueryView } from '@/components/ui/query-view';
import type { Failure } from '@/lib/base/errors';
import type { Inbox, PlanSummary } from '@/lib/features/approvals/view';
import { isKnownWhereReadable } from '@/lib/state/collection';
import { ConfirmApproval } from './confirm-approval';
import { PlanList } from './plan-list';
import { Reasons } from './review/findings';
import { useApprover } from './use-approver';
import { useReviewed } from './use-reviewed';

const MOST_SHOWN = 4;

export const listedIn = (inbox: Inbox | undefined): PlanSummary[] =>
  inbox ? [...inbox.extensions, ...inbox.plans] : [];

export function useInbox(limit: number, page?: number): UseQueryResult<Inbox, Failure> {
  return useReviewed('plans', { namespace: useNamespaceFilter(), limit, page }, listedIn);
}

/** Why the list is partial or stale, or that it is truly empty. */
export function InboxState({ inbox: { counts, freshness, gaps } }: { inbox: Inbox }): ReactNode {
  const namespace = useNamespaceFilter();
  const hasPlans = useGenerations() !== 'v1';
  const where = namespace ?? freshness.namespaces?.join(', ');
  const isRead = isKnownWhereReadable(freshness, namespace) && gaps.length === 0;
  return (
    <>
      {hasPlans && <FreshnessNotice of={freshness} what="InstallPlans" className="m-2" />}
      {gaps.length > 0 && (
        <Notice tone="neutral" title="Extensions may be missing here" className="m-2">
          <Reasons reasons={gaps} />
        </Notice>
      )}
      {isRead && counts.waiting === 0 && (
        <Empty icon={CircleCheck}>Nothing waits for approval{where && ` in ${where}`}.</Empty>
      )}
    </>
  );
}

/** The overview's inbox: the first few that wait, under either OLM. */
export function WaitingPlans(): ReactNode {
  const query = useInbox(MOST_SHOWN);
  const approver = useApprover();
  const { waiting = 0, held = 0 } = query.data?.counts ?? {};
  const note = [waiting > 0 && `${waiting} waiting`, held > 0 && `${held} held`].filter(Boolean).join(' · ');
  const link = <Link href="/approvals">{waiting > MOST_SHOWN ? `See all ${waiting}` : 'Open Approvals'}</Link>;
  return (
    <Card title="Waiting for approval" note={note} actions={link} flush>
      <ConfirmApproval approver={approver} />
      <PlanList plans={listedIn(query.data)} approver={approver} compact />
      <QueryView query={query}>{(inbox) => <InboxState inbox={inbox} />}</QueryView>
    </Card>
  );
}
