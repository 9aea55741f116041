'use client';

import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { ChangeButton } from '@/components/changes/change-button';
import { useOperation } from '@/components/data/api';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, QueryView } from '@/components/ui/query-view';
import { Table, type Column } from '@/components/ui/table';
import type { LeftoversView } from '@/lib/features/uninstall/views';

const COLUMNS: Column<NonNullable<LeftoversView['crds']>[number]>[] = [
  { header: 'CRD', cell: ({ name }) => <Mono>{name}</Mono> },
  { header: 'Left by', cell: ({ leftBy }) => leftBy, className: 'max-sm:hidden' },
  {
    header: 'Resources',
    cell: ({ resources }) => resources ?? <span className="text-muted">unknown</span>,
    className: 'text-right tabular-nums',
  },
  {
    header: <span className="sr-only">Actions</span>,
    className: 'text-right',
    cell: ({ name, reasonToKeep }) =>
      reasonToKeep ? (
        <span className="text-xs text-muted">{reasonToKeep}</span>
      ) : (
        <ChangeButton small operation="changes/delete-leftover-crd" input={{ name }} aria-label={`Delete ${name}`}>
          Delete…
        </ChangeButton>
      ),
  },
];

export function LeftoverCrdsPage(): ReactNode {
  const query = useOperation('leftover-crds');
  return (
    <>
      <PageHeader title="Leftover CRDs">
        CRDs that OLM installed for an operator that is gone. Nothing manages their resources; installing the operator
        again takes them back up.
      </PageHeader>
      <QueryView query={query}>
        {({ crds = [], blocked }) =>
          blocked ? (
            <>
              <Notice tone="neutral">
                To call a CRD left over, olmscope must see that no operator in any namespace uses it.
              </Notice>
              <FreshnessNotice of={blocked.freshness} what={blocked.what} />
            </>
          ) : (
            <Card flush>
              {crds.length > 0 ? (
                <Table label="Leftover CRDs" columns={COLUMNS} rows={crds} rowKey={({ name }) => name} />
              ) : (
                <Empty icon={CircleCheck}>No CRD is left over.</Empty>
              )}
            </Card>
          )
        }
      </QueryView>
    </>
  );
}
