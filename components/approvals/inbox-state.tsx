'use client';

import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNamespaceFilter } from '@/components/data/url-state';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { Empty } from '@/components/ui/query-view';
import type { Inbox } from '@/lib/features/approvals/view';
import { isKnownWhereReadable } from '@/lib/state/collection';

/** Why the list is partial or stale, or that it is truly empty. */
export function InboxState({ inbox: { plans, freshness } }: { inbox: Inbox }): ReactNode {
  const namespace = useNamespaceFilter();
  const where = namespace ?? freshness.namespaces?.join(', ');
  const isRead = isKnownWhereReadable(freshness, namespace);
  return (
    <>
      <FreshnessNotice of={freshness} what="InstallPlans" className="m-2" />
      {isRead && plans.every(({ hold }) => hold) && (
        <Empty icon={CircleCheck}>No plan waits for approval{where && ` in ${where}`}.</Empty>
      )}
    </>
  );
}
