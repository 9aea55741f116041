'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { useNamespaceFilter } from '@/components/data/url-state';
import { CatalogGenerationBadge, useGenerations } from '@/components/operators/generation';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { Empty, QueryView } from '@/components/ui/query-view';
import type { Failure } from '@/lib/base/errors';
import type { Tone } from '@/lib/base/text/tone';
import { countOf } from '@/lib/base/text/words';
import type { CatalogRow, CatalogsView } from '@/lib/features/catalog-sources/rows';
import { catalogKey } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';

const MAX_ROWS = 8;

const LOOKS: Record<CatalogRow['status'], [Tone, string]> = {
  down: ['bad', 'Not answering'],
  outdated: ['warn', 'Cannot update'],
  starting: ['warn', 'Connecting'],
  off: ['neutral', 'Switched off'],
  serving: ['ok', 'Serving'],
};

export function useCatalogSources(): UseQueryResult<CatalogsView, Failure> {
  return useOperation('catalog-sources', { namespace: useNamespaceFilter() });
}

/** Those of both OLMs, the worst first. */
export function catalogsIn({ rows, clusterCatalogs }: CatalogsView): CatalogRow[] {
  const order = Object.keys(LOOKS);
  return [...rows, ...clusterCatalogs].sort((a, b) => order.indexOf(a.status) - order.indexOf(b.status));
}

/** OLM's own words are on hover. */
export function CatalogBadge({ row: { status, connection, from, message } }: { row: CatalogRow }): ReactNode {
  if (from === 'files') return <Badge>From files</Badge>;
  const [tone, label] = LOOKS[status];
  return (
    <Badge icon tone={tone} title={message ?? connection}>
      {label}
    </Badge>
  );
}

/** Says why the list is not whole, or that it is known to be empty. */
export function CatalogsNotice({ view }: { view: CatalogsView }): ReactNode {
  const { freshness, clusterFreshness } = view;
  const generations = useGenerations();
  const lists = [
    ...(generations === 'v1' ? [] : [{ of: freshness, what: 'CatalogSources' }]),
    ...(generations === 'v0' ? [] : [{ of: clusterFreshness, what: 'ClusterCatalogs' }]),
  ];
  if (!generations) return null;
  if (catalogsIn(view).length === 0 && lists.every(({ of }) => isKnown(of)))
    return <Empty>There is no catalog, so OLM has nothing to install.</Empty>;
  return lists.map((list) => <FreshnessNotice key={list.what} {...list} className="m-2" />);
}

export function CatalogHealth(): ReactNode {
  const query = useCatalogSources();
  const rows = query.data ? catalogsIn(query.data) : [];
  return (
    <Card
      flush
      title="Catalogs"
      note={rows.length > 0 && `${rows.filter(({ status }) => status === 'serving').length} of ${rows.length} serving`}
      actions={
        <ButtonLink small variant="quiet" href="/catalog-sources">
          All sources
        </ButtonLink>
      }
    >
      <QueryView query={query}>
        {(view) => (
          <>
            <CatalogsNotice view={view} />
            <ul className="divide-y empty:hidden">
              {rows.slice(0, MAX_ROWS).map((row) => (
                <li key={catalogKey(row)} className="flex items-center gap-3 px-4 py-2">
                  <div className="min-w-0 flex-1 wrap-anywhere">
                    <span className="font-medium">{row.displayName || row.name}</span>{' '}
                    <CatalogGenerationBadge catalog={row} />
                    <div className="text-xs text-muted">
                      {row.isGlobal ? 'For every namespace' : row.from !== 'files' && `For ${row.namespace}`}
                      {row.packages !== undefined && row.from !== 'files' && ` · ${countOf(row.packages, 'package')}`}
                    </div>
                  </div>
                  <CatalogBadge row={row} />
                </li>
              ))}
            </ul>
          </>
        )}
      </QueryView>
    </Card>
  );
}
