'use client';

import { Plus, RefreshCw, Timer, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ChangeButton } from '@/components/changes/change-button';
import { objectPath } from '@/components/data/paths';
import { useShell } from '@/components/data/use-shell';
import { ClusterCatalogList, useClusterCatalogs } from '@/components/extensions/cluster-catalogs';
import { WithV0 } from '@/components/extensions/generation';
import { Age } from '@/components/ui/age';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { QueryView } from '@/components/ui/query-view';
import { Table, type Column } from '@/components/ui/table';
import { Term } from '@/components/ui/term';
import { countOf } from '@/lib/base/text/words';
import type { CatalogRow } from '@/lib/features/catalog-sources/rows';
import { catalogKey } from '@/lib/state/cluster-state';
import { AddCatalogDialog } from './add-catalog-dialog';
import { CatalogsNotice, ConnectionBadge, useCatalogSources } from './catalog-health';
import { PollDialog } from './poll-dialog';

const UNKNOWN = <span className="text-muted">unknown</span>;

const COLUMNS: Column<CatalogRow>[] = [
  { header: 'Catalog', cell: (row) => <Name row={row} />, className: 'min-w-44' },
  { header: 'Connection', cell: (row) => <ConnectionBadge row={row} /> },
  {
    header: 'Image or address',
    cell: ({ location, from }) => <Mono>{from === 'configMap' ? `ConfigMap ${location}` : location}</Mono>,
    className: 'min-w-48',
  },
  { header: 'Publisher', cell: ({ publisher }) => publisher ?? '–' },
  {
    header: 'Poll',
    cell: ({ from, pollInterval, lastPoll }) => (
      <>
        {from === 'image' ? (pollInterval ?? 'never') : '–'}
        {pollInterval && lastPoll && (
          <div className="text-xs whitespace-nowrap text-muted">
            <Age of={lastPoll} /> ago
          </div>
        )}
      </>
    ),
  },
  {
    header: 'Packages',
    className: 'text-right tabular-nums',
    cell: (row) =>
      row.packages ? (
        <Link href={`/catalog?${new URLSearchParams({ catalog: catalogKey(row) })}`}>{row.packages}</Link>
      ) : (
        (row.packages ?? UNKNOWN)
      ),
  },
  {
    header: 'Used by',
    cell: ({ subscriptions, from }) => (from === 'files' ? '–' : (subscriptions ?? UNKNOWN)),
    className: 'text-right tabular-nums',
  },
];

function Name({ row }: { row: CatalogRow }): ReactNode {
  const { name, namespace, displayName, isGlobal, from } = row;
  if (from === 'files') return name;
  return (
    <div className="wrap-anywhere">
      <Link href={objectPath({ kind: 'CatalogSource', namespace, name })!}>{name}</Link>
      <div className="text-xs text-muted">
        {displayName && `${displayName} · `}
        {isGlobal ? `${namespace}, global` : namespace}
      </div>
    </div>
  );
}

export function CatalogSourcesPage(): ReactNode {
  const query = useCatalogSources();
  const clusterCatalogs = useClusterCatalogs();
  const readOnlyReason = useShell().data?.info.readOnlyReason;
  const [dialog, setDialog] = useState<'add' | CatalogRow>();
  const close = (): void => setDialog(undefined);
  const down = query.data?.rows.filter(({ connection }) => connection !== 'READY').length;
  const actions: Column<CatalogRow> = {
    header: <span className="sr-only">Actions</span>,
    className: 'text-right whitespace-nowrap',
    cell: (row) => row.from !== 'files' && <Actions row={row} onPoll={() => setDialog(row)} />,
  };
  return (
    <>
      <PageHeader
        title="Catalog sources"
        actions={
          <WithV0>
            <Button variant="primary" icon={Plus} onClick={() => setDialog('add')}>
              Add a catalog
            </Button>
          </WithV0>
        }
      >
        <WithV0>
          Each <Term word="CatalogSource" /> serves packages to its own namespace, or from the global one to all.
        </WithV0>{' '}
        {readOnlyReason}
      </PageHeader>
      {Boolean(down) && (
        <Notice tone="warn">
          {countOf(down!, 'catalog is', 'catalogs are')} not ready, which blocks every Subscription that can see{' '}
          {down === 1 ? 'it' : 'one'}. <Link href="/problems?q=catalog-unreachable">See why</Link>
        </Notice>
      )}
      <WithV0>
        <Card flush>
          <QueryView query={query}>
            {(view) => (
              <>
                <CatalogsNotice view={view} />
                {view.rows.length > 0 && (
                  <Table label="Catalog sources" columns={[...COLUMNS, actions]} rows={view.rows} rowKey={catalogKey} />
                )}
              </>
            )}
          </QueryView>
        </Card>
      </WithV0>
      {clusterCatalogs.length > 0 && (
        <Card flush title="ClusterCatalogs" note="An extension with no selector consults all of them">
          <ClusterCatalogList rows={clusterCatalogs} />
        </Card>
      )}
      {dialog === 'add' && <AddCatalogDialog globalNamespace={query.data?.globalNamespace} onClose={close} />}
      {typeof dialog === 'object' && <PollDialog row={dialog} onClose={close} />}
    </>
  );
}

function Actions({ row: { namespace, name, from }, onPoll }: { row: CatalogRow; onPoll: () => void }): ReactNode {
  const look = (label: string) => ({ small: true, variant: 'quiet' as const, title: label, 'aria-label': label });
  return (
    <>
      {from === 'image' && <Button {...look(`Change the poll interval of ${name}`)} icon={Timer} onClick={onPoll} />}
      {from !== 'address' && (
        <ChangeButton
          {...look(`Refresh ${name}`)}
          icon={RefreshCw}
          operation="changes/edit-catalog"
          input={{ namespace, name, action: 'refresh' }}
        />
      )}
      <ChangeButton
        {...look(`Remove ${name}`)}
        icon={Trash2}
        operation="changes/edit-catalog"
        input={{ namespace, name, action: 'remove' }}
      />
    </>
  );
}
