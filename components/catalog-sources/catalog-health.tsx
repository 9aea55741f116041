'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { useNamespaceFilter } from '@/components/data/url-state';
import { ClusterCatalogList, useClusterCatalogs } from '@/components/extensions/cluster-catalogs';
import { GenerationBadge, useGenerations } from '@/components/extensions/generation';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { Link } from '@/components/ui/link';
import { Empty, QueryView } from '@/components/ui/query-view';
import type { Failure } from '@/lib/base/errors';
import { countOf } from '@/lib/base/text/words';
import type { CatalogRow, CatalogsView } from '@/lib/features/catalog-sources/rows';
import { catalogKey } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';

const MAX_ROWS = 8;

export function useCatalogSources(): UseQueryResult<CatalogsView, Failure> {
  return useOperation('catalog-sources', { namespace: useNamespaceFilter() });
}

export function ConnectionBadge({ row: { connection, from, message } }: { row: CatalogRow }): ReactNode {
  if (from === 'files') return <Badge>From files</Badge>;
  const tone = connection === 'READY' ? 'ok' : !connection || connection === 'CONNECTING' ? 'warn' : 'bad';
  return (
    <Badge icon tone={tone} title={message}>
      {connection ?? 'Not connected'}
    </Badge>
  );
}

/** Says why the list is not whole, or that it is known to be empty. */
export function CatalogsNotice({ view: { rows, freshness } }: { view: CatalogsView }): ReactNode {
  const generations = useGenerations();
  if (rows.length === 0 && generations === 'v1') return null;
  if (rows.length === 0 && isKnown(freshness))
    return <Empty>There is no CatalogSource, so OLM v0 has nothing to install.</Empty>;
  return <FreshnessNotice of={freshness} what="CatalogSources" className="m-2" />;
}

export function CatalogHealth(): ReactNode {
  const query = useCatalogSources();
  const rows = query.data?.rows ?? [];
  const clusterCatalogs = useClusterCatalogs();
  const ready = [
    ...rows.map(({ connection }) => connection === 'READY'),
    ...clusterCatalogs.map(({ status }) => status === 'serving'),
  ];
  return (
    <Card
      flush
      title="Catalogs"
      note={ready.length > 0 && `${ready.filter(Boolean).length} of ${ready.length} ready`}
      actions={
        <ButtonLink small variant="quiet" href="/catalog-sources">
          All catalog sources
        </ButtonLink>
      }
    >
      <QueryView query={query}>
        {(view) => (
          <>
            <CatalogsNotice view={view} />
            <ul className="-mb-px divide-y border-b empty:hidden">
              {rows.slice(0, MAX_ROWS).map((row) => (
                <li key={catalogKey(row)} className="flex items-center gap-3 px-4 py-2">
                  <div className="min-w-0 flex-1 wrap-anywhere">
                    <Link href="/catalog-sources">{row.displayName || row.name}</Link>{' '}
                    <GenerationBadge generation="v0" />
                    <div className="text-xs text-muted">
                      {catalogKey(row)}
                      {row.packages !== undefined && ` · ${countOf(row.packages, 'package')}`}
                    </div>
                  </div>
                  <ConnectionBadge row={row} />
                </li>
              ))}
            </ul>
            <ClusterCatalogList rows={clusterCatalogs} />
          </>
        )}
      </QueryView>
    </Card>
  );
}
