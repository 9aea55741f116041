'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { Age } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { Empty, QueryView } from '@/components/ui/query-view';
import { Table, type Column } from '@/components/ui/table';
import type { EventRow } from '@/lib/features/objects/events';
import { isKnown } from '@/lib/state/collection';

const COLUMNS: Column<EventRow>[] = [
  {
    header: 'Reason',
    cell: ({ reason, isWarning }) => (
      <Badge tone={isWarning ? 'warn' : 'neutral'} icon={isWarning}>
        {reason}
      </Badge>
    ),
  },
  {
    header: 'Message',
    className: 'w-full min-w-40 wrap-anywhere',
    cell: ({ about, message, count = 1 }) => (
      <>
        {message} {count > 1 && <span className="text-muted">×{count}</span>}
        <div className="text-xs text-muted">{about}</div>
      </>
    ),
  },
  { header: 'Age', cell: ({ at }) => <Age of={at} />, className: 'text-right text-muted' },
];

/** The Events of one object or, with no `kind`, of an operator. */
export function EventsCard(subject: { kind?: string; namespace: string; name: string }): ReactNode {
  return (
    <Card title="Events" flush>
      <QueryView query={useOperation('object-events', subject)}>
        {({ freshness, events }) => (
          <>
            <FreshnessNotice of={freshness} what="Events" className="m-2" />
            {events.length > 0 && <Table label="Events" capped columns={COLUMNS} rows={events} />}
            {events.length === 0 && isKnown(freshness) && (
              <Empty>No Events. Kubernetes keeps them for about an hour.</Empty>
            )}
          </>
        )}
      </QueryView>
    </Card>
  );
}
