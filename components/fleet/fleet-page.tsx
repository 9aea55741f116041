'use client';

import type { ReactNode } from 'react';
import { setUrlParams, useUrlParam } from '@/components/data/url-state';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { Choice } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Empty } from '@/components/ui/query-view';
import { UrlSearch } from '@/components/ui/url-search';
import { countOf } from '@/lib/base/text/words';
import { fleetRows, type FleetRow } from '@/lib/features/fleet/matrix';
import { isKnown } from '@/lib/state/collection';
import { FleetTable, promotedCell } from './fleet-table';
import { PromoteDialog } from './promote-dialog';
import { useChosenClusters, useClusterSummaries } from './use-fleet';

const ROWS_AT_FIRST = 100;
const keyOf = (row: FleetRow): string => `${row.namespace}/${row.package}`;

export function FleetPage(): ReactNode {
  const { all, chosen, choose } = useChosenClusters();
  const queries = useClusterSummaries(chosen);
  const [search = ''] = useUrlParam('q');
  const [showsAll, showAll] = useUrlParam('all');
  const [promoted] = useUrlParam('promote');
  const [into] = useUrlParam('into');

  const summaries = queries.map(({ data, error }) => (error ? undefined : data));
  const rows = fleetRows(summaries);
  const found = rows.filter((row) => `${row.title} ${keyOf(row)}`.toLowerCase().includes(search.trim().toLowerCase()));
  const clusters = chosen.map((context, index) => ({ context, query: queries[index]! }));
  const promotedRow = rows.find((row) => keyOf(row) === promoted);
  const source = promotedRow && promotedCell(promotedRow);
  const read = summaries.filter((summary) => summary && isKnown(summary.freshness)).length;
  return (
    <>
      <PageHeader title="Fleet" actions={<ButtonLink href="/readiness">Before a cluster upgrade</ButtonLink>}>
        {read > 1
          ? `The ${read} clusters that were read differ in ${rows.filter(({ differs }) => differs).length} of ${countOf(rows.length, 'operator')}.`
          : 'The same operators, across clusters.'}
      </PageHeader>
      {all.length === 1 && (
        <Notice tone="neutral">
          <details>
            <summary>There is only one cluster, so there is nothing to compare it with.</summary>
            Whoever starts olmscope can add more: a kubeconfig with several contexts, or a snapshot with{' '}
            <Mono>--fleet PATH</Mono>.
          </details>
        </Notice>
      )}
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <UrlSearch label="Search the fleet" placeholder="Name or namespace" />
        <div role="group" aria-label="Clusters to contact" className="flex flex-wrap gap-x-4 gap-y-1">
          {all.length > 1 &&
            all.map((context) => (
              <Choice
                key={context}
                checked={chosen.includes(context)}
                disabled={chosen.length === 1 && chosen.includes(context)}
                onChange={({ target }) =>
                  choose(target.checked ? [...chosen, context] : chosen.filter((each) => each !== context))
                }
              >
                {context}
              </Choice>
            ))}
        </div>
      </div>
      {clusters.map(({ context, query: { data, error } }) => {
        const reason = error?.message ?? data?.freshness.reason;
        return (
          reason && (
            <Notice key={context} tone={error || data?.freshness.status === 'failed' ? 'bad' : 'neutral'}>
              <span className="font-medium">{context}:</span> {reason}
            </Notice>
          )
        );
      })}
      <Card flush>
        <FleetTable
          clusters={clusters}
          rows={showsAll ? found : found.slice(0, ROWS_AT_FIRST)}
          onPromote={(row, context) => setUrlParams({ promote: keyOf(row), into: context })}
        />
        {found.length === 0 && read > 0 && read === chosen.length && (
          <Empty>{search ? 'No operator matches.' : 'No operator is installed.'}</Empty>
        )}
        {!showsAll && found.length > ROWS_AT_FIRST && (
          <Button variant="quiet" className="m-2" onClick={() => showAll('1')}>
            Show all {found.length}
          </Button>
        )}
      </Card>
      {source?.version && into && chosen.includes(into) && (
        <PromoteDialog
          context={into}
          wanted={{
            namespace: source.namespace,
            package: source.package,
            version: source.version,
            channel: source.channel,
          }}
          onClose={() => setUrlParams({ promote: undefined, into: undefined })}
        />
      )}
    </>
  );
}
