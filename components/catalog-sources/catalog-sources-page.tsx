'use client';

import { Plus, RefreshCw, Timer, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ChangeButton } from '@/components/changes/change-button';
import { objectPath } from '@/components/data/paths';
import { useShell } from '@/components/data/use-shell';
import { CatalogGenerationBadge, WithV0 } from '@/components/operators/generation';
import { Age } from '@/components/ui/age';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { QueryView } from '@/components/ui/query-view';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { countOf, listOf } from '@/lib/base/text/words';
import type { CatalogRow } from '@/lib/features/catalog-sources/rows';
import { catalogKey } from '@/lib/state/cluster-state';
import { AddCatalogDialog } from './add-catalog-dialog';
import { CatalogBadge, catalogsIn, CatalogsNotice, useCatalogSources } from './catalog-health';
import { ImageDialog } from './image-dialog';
import { PollDialog } from './poll-dialog';

type Opened = { dialog: 'add' } | { dialog: 'image' | 'poll'; row: CatalogRow };

const isOfV1 = ({ namespace }: CatalogRow): boolean => namespace === CLUSTER_CATALOG_NAMESPACE;

export function CatalogSourcesPage(): ReactNode {
  const query = useCatalogSources();
  const readOnlyReason = useShell().data?.info.readOnlyReason;
  const [opened, open] = useState<Opened>();
  const close = (): void => open(undefined);
  const rows = query.data ? catalogsIn(query.data) : [];
  const down = rows.filter(({ status }) => status === 'down');
  return (
    <>
      <PageHeader
        title="Sources"
        actions={
          <WithV0>
            <Button variant="primary" icon={Plus} onClick={() => open({ dialog: 'add' })}>
              Add a catalog
            </Button>
          </WithV0>
        }
      >
        The catalogs that operators and their upgrades come from.{' '}
        {rows.length > 0 && rows.every(({ status }) => status === 'serving') && 'All are serving.'} {readOnlyReason}
      </PageHeader>
      {down.length > 0 && (
        <Notice
          tone="bad"
          title={`${listOf(down.map(({ name }) => name))} ${down.length === 1 ? 'is' : 'are'} not answering`}
          action={
            <ButtonLink small href="/problems?q=catalog-unreachable">
              See why
            </ButtonLink>
          }
        >
          OLM installs and upgrades nothing in the namespaces that see {down.length === 1 ? 'it' : 'one of them'}, even
          from another catalog.
        </Notice>
      )}
      <Card flush>
        <QueryView query={query}>
          {(view) => (
            <>
              <CatalogsNotice view={view} />
              <ul aria-label="Catalogs" className="divide-y empty:hidden">
                {rows.map((row) => (
                  <li key={catalogKey(row)} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
                    <About row={row} />
                    {row.from !== 'files' && <Actions row={row} onOpen={(dialog) => open({ dialog, row })} />}
                  </li>
                ))}
              </ul>
            </>
          )}
        </QueryView>
      </Card>
      {opened?.dialog === 'add' && <AddCatalogDialog globalNamespace={query.data?.globalNamespace} onClose={close} />}
      {opened?.dialog === 'image' && <ImageDialog row={opened.row} onClose={close} />}
      {opened?.dialog === 'poll' && <PollDialog row={opened.row} onClose={close} />}
    </>
  );
}

function About({ row }: { row: CatalogRow }): ReactNode {
  const { name, namespace, displayName, publisher, from, location, packages, subscriptions, pollInterval, lastPoll } =
    row;
  const path = objectPath(isOfV1(row) ? { kind: 'ClusterCatalog', name } : { kind: 'CatalogSource', namespace, name })!;
  const facts = [
    from !== 'files' && (row.isGlobal ? 'For every namespace' : `For namespace ${namespace}`),
    packages !== undefined && (
      <Link href={`/catalog?${new URLSearchParams({ catalog: catalogKey(row) })}`}>{countOf(packages, 'package')}</Link>
    ),
    from !== 'files' && subscriptions !== undefined && `used by ${countOf(subscriptions, 'operator')}`,
    pollInterval && (
      <>
        polled every {pollInterval}
        {lastPoll && (
          <>
            , last <Age of={lastPoll} /> ago
          </>
        )}
      </>
    ),
  ].filter(Boolean);
  return (
    <div className="flex min-w-0 flex-1 basis-72 flex-col gap-1 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <span className="font-semibold">{from === 'files' ? name : <Link href={path}>{name}</Link>}</span>
        <CatalogBadge row={row} />
        {from !== 'files' && <CatalogGenerationBadge catalog={row} />}
        <span className="text-muted">{[displayName, publisher].filter(Boolean).join(', by ')}</span>
      </div>
      <div className="text-muted">
        {facts.map((fact, index) => (
          <span key={index}>
            {index > 0 && ' · '}
            {fact}
          </span>
        ))}
      </div>
      <div className="text-xs text-muted">
        <Mono>{from === 'configMap' ? `ConfigMap ${location}` : location}</Mono>
      </div>
    </div>
  );
}

function Actions({ row, onOpen }: { row: CatalogRow; onOpen: (dialog: 'image' | 'poll') => void }): ReactNode {
  const { namespace, name, from } = row;
  const look = (label: string) => ({ small: true, variant: 'quiet' as const, title: label, 'aria-label': label });
  return (
    <div className="flex items-center gap-1">
      {!isOfV1(row) && (
        <>
          {from === 'image' && (
            <Button {...look(`Change the poll interval of ${name}`)} icon={Timer} onClick={() => onOpen('poll')} />
          )}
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
      )}
      {from === 'image' && (
        <Button small aria-label={`Change image of ${name}`} onClick={() => onOpen('image')}>
          Change image
        </Button>
      )}
    </div>
  );
}
