'use client';

import clsx from 'clsx';
import { ListFilter, RefreshCw } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { useOperation, useAction } from '@/components/data/api';
import { setUrlParams } from '@/components/data/url-state';
import { WithV0 } from '@/components/operators/generation';
import { Button } from '@/components/ui/button';
import { Choice } from '@/components/ui/form';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, QueryView } from '@/components/ui/query-view';
import { UrlSearch } from '@/components/ui/url-search';
import { countOf } from '@/lib/base/text/words';
import { catalogParams, PAGE_SIZE, readCatalogQuery, type CatalogQuery } from '@/lib/features/catalog/catalog-query';
import type { SearchResults as Results } from '@/lib/features/catalog/search';
import { CommunityNotice } from './community-notice';
import { Facets, toggleParam } from './facets';
import { PackageCard } from './package-card';
import { UnlistedClusterCatalogs } from './unlisted-catalogs';

export function CatalogPage(): ReactNode {
  const url = useSearchParams();
  const params = catalogParams(url);
  const page = Math.max(0, Math.trunc(Number(url.get('page')) || 0) - 1);
  const results = useOperation('packages/search', { query: String(params), page }, { keepPrevious: true });
  const refresh = useAction('catalogs/refresh');
  const [showsFacets, setShowsFacets] = useState(false);
  const query = readCatalogQuery(params);
  const { matching, total = 0 } = results.data ?? {};
  return (
    <>
      <PageHeader
        title="Catalog"
        actions={
          <>
            <UrlSearch label="Search the catalog" placeholder="Name, provider or keyword" />
            <Button
              icon={ListFilter}
              className="lg:hidden"
              aria-expanded={showsFacets}
              onClick={() => setShowsFacets(!showsFacets)}
            >
              Filters
            </Button>
            <Button icon={RefreshCw} busy={refresh.isPending} onClick={() => refresh.mutate({})}>
              Read again
            </Button>
          </>
        }
      >
        The operators that can be installed. Open one to see its versions.{' '}
        <span role="status">
          {total > 0 && `${matching === total ? '' : `${matching} of `}${countOf(total, 'package')}`}
        </span>
      </PageHeader>
      <QueryView query={results}>
        {(data) => (
          <div className="flex items-start gap-5 max-lg:flex-col max-lg:items-stretch">
            <div className={clsx('flex shrink-0 flex-col gap-4 empty:hidden lg:w-48', !showsFacets && 'max-lg:hidden')}>
              <Facets facets={data.facets} query={query} />
            </div>
            <Packages results={data} query={query} page={page} />
          </div>
        )}
      </QueryView>
    </>
  );
}

function Packages({ results, query, page }: { results: Results; query: CatalogQuery; page: number }): ReactNode {
  const { freshness, cards, matching, total, hidden, community, unread } = results;
  const pages = Math.ceil(matching / PAGE_SIZE);
  const turnTo = (next: number): void => {
    setUrlParams({ page: next > 0 ? next + 1 : undefined });
    window.scrollTo(0, 0);
  };
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-3">
      <WithV0>
        <FreshnessNotice of={freshness} what="PackageManifests" />
      </WithV0>
      <UnlistedClusterCatalogs />
      {unread.count > 0 && (
        <Notice
          tone="warn"
          title={`Packages may be missing, because ${countOf(unread.count, 'part')} of the catalogs could not be read`}
        >
          {unread.first.map((part) => (
            <p key={part}>{part}</p>
          ))}
        </Notice>
      )}
      {community && <CommunityNotice />}
      <ul aria-label="Packages" className="grid grid-cols-[repeat(auto-fill,minmax(15.5rem,1fr))] gap-3 empty:hidden">
        {cards.map((card) => (
          <PackageCard key={JSON.stringify([card.catalog, card.name])} card={card} />
        ))}
      </ul>
      {total > 0 && matching === 0 && <Empty>No package matches.</Empty>}
      {total === 0 && freshness.status === 'ready' && (
        <Empty>
          No catalog offers a package. See the <Link href="/catalog-sources">sources</Link>.
        </Empty>
      )}
      <div className="flex flex-wrap items-center gap-2">
        {hidden > 0 && (
          <Choice checked={query.showHidden} onChange={() => toggleParam('hidden', '1')}>
            Show {countOf(hidden, 'package')} with no default channel, labelled for other platforms than the nodes’, or
            not meant to be installed alone
          </Choice>
        )}
        {(pages > 1 || page > 0) && (
          <nav aria-label="Pages" className="ml-auto flex items-center gap-2 text-muted">
            <Button disabled={page === 0} onClick={() => turnTo(Math.min(page, pages) - 1)}>
              Previous
            </Button>
            Page {page + 1} of {pages}
            <Button disabled={page + 1 >= pages} onClick={() => turnTo(page + 1)}>
              Next
            </Button>
          </nav>
        )}
      </div>
    </div>
  );
}
