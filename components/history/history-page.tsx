'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { saveFile } from '@/components/approvals/save-file';
import { useOperation } from '@/components/data/api';
import { setUrlParams, useNamespaceFilter, useUrlParam } from '@/components/data/url-state';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, QueryView } from '@/components/ui/query-view';
import { Table, type Column } from '@/components/ui/table';
import { UrlSearch } from '@/components/ui/url-search';
import { countOf, listOf } from '@/lib/base/text/words';
import type { HistoryRecord } from '@/lib/state/history';
import { acknowledgedRules, describeRecord, historyAsCsv } from '@/lib/state/history-entries';

const PER_PAGE = 50;

const COLUMNS: Column<HistoryRecord>[] = [
  { header: 'When', cell: ({ time }) => <When time={time} />, className: 'w-36' },
  { header: 'What', cell: (record) => <What record={record} /> },
  { header: 'Namespace', cell: ({ namespace }) => namespace, className: 'max-md:hidden' },
  {
    header: 'By',
    cell: ({ by }) => by ?? <span className="text-muted">–</span>,
    className: 'wrap-anywhere max-md:hidden',
  },
  { header: 'Ticket', cell: ({ ticket }) => ticket, className: 'wrap-anywhere max-md:hidden' },
];

export function HistoryPage(): ReactNode {
  const namespace = useNamespaceFilter();
  const [search = ''] = useUrlParam('q');
  const [pageText] = useUrlParam('page');
  const query = useOperation('history', { namespace });
  const { records = [], unchecked = [] } = query.data ?? {};
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matching = records.filter((record) => {
    const text = [describeRecord(record), ...Object.values(record)].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const pages = Math.max(Math.ceil(matching.length / PER_PAGE), 1);
  const page = Math.min(Math.max(Math.floor(Number(pageText)) || 1, 1), pages);
  const shown = matching.toReversed().slice((page - 1) * PER_PAGE, page * PER_PAGE);
  const count = countOf(records.length, 'entry', 'entries');
  const download = (): void => saveFile('olmscope-history.csv', `\uFEFF${historyAsCsv(matching).join('\r\n')}\r\n`);
  const turn = (label: string, to: number): ReactNode => (
    <Button small disabled={to < 1 || to > pages} onClick={() => setUrlParams({ page: to })}>
      {label}
    </Button>
  );
  return (
    <>
      <PageHeader
        title="History"
        trail={[{ label: 'Approvals', href: '/approvals' }]}
        actions={
          <Button icon={Download} disabled={matching.length === 0} onClick={download}>
            Download CSV
          </Button>
        }
      >
        Who approved or changed what, and under which ticket. Whoever may edit a namespace can change its entries.
      </PageHeader>
      {unchecked.some(({ isOutOfReach }) => !isOutOfReach) && (
        <Notice tone="warn" title="Entries may be missing">
          {unchecked.map(({ reason }) => reason).join(' ')}
        </Notice>
      )}
      <Card
        title="Newest first"
        note={query.data && (words.length > 0 ? `${matching.length} of ${count}` : count)}
        actions={<UrlSearch label="Search the history" placeholder="Operator, person or ticket" />}
        flush
      >
        <QueryView query={query}>
          {() =>
            shown.length > 0 ? (
              <Table label="History" columns={COLUMNS} rows={shown} />
            ) : (
              <Empty>
                {records.length > 0 ? 'No entry matches.' : `No entry was found${namespace ? ` in ${namespace}` : ''}.`}
              </Empty>
            )
          }
        </QueryView>
        {pages > 1 && (
          <nav aria-label="Pages" className="flex items-center justify-end gap-2 border-t px-4 py-2 text-muted">
            Page {page} of {pages} {turn('Newer', page - 1)} {turn('Older', page + 1)}
          </nav>
        )}
      </Card>
    </>
  );
}

function When({ time }: { time: string }): ReactNode {
  const date = new Date(time);
  return (
    <time dateTime={time} title={time} className="text-muted tabular-nums md:whitespace-nowrap">
      {Number.isNaN(date.getTime()) ? '–' : date.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
    </time>
  );
}

function What({ record }: { record: HistoryRecord }): ReactNode {
  const { outcome, reason, via, namespace, by, ticket } = record;
  const accepted = acknowledgedRules(record);
  return (
    <div className="wrap-anywhere">
      <span className={via ? undefined : 'font-medium'}>{describeRecord(record)}</span>{' '}
      {outcome === 'failed' && <Badge tone="bad">Failed</Badge>}
      {outcome === 'uncertain' && <Badge tone="warn">Not seen to finish</Badge>}
      <div className="text-muted md:hidden">{[namespace, by, ticket].filter(Boolean).join(' · ')}</div>
      {reason && <q className="block text-muted">{reason}</q>}
      {accepted.length > 0 && (
        <div className="text-warn">Accepted: {listOf(accepted, Infinity).replaceAll('-', ' ')}</div>
      )}
    </div>
  );
}
