import { useQueries } from '@tanstack/react-query';
import { useCallback, useMemo } from 'react';
import { request, useOperation, useApiUrl } from '@/components/data/api';
import { useUrlParam } from '@/components/data/url-state';
import { atRelease } from '@/lib/catalog/at-release';
import type { Catalog } from '@/lib/catalog/model';
import type { BenchCatalog, CatalogChoice } from '@/lib/features/workbench/views';
import type { Freshness } from '@/lib/state/collection';
import { DROPPED, useDroppedCatalogs } from './dropped-catalogs';

const LOADING: BenchCatalog = { status: 'loading', entriesRead: 0 };
const FORGOTTEN: BenchCatalog = {
  status: 'unavailable',
  reason: 'Dropped files are kept only until the page is reloaded. Drop them again.',
};

export function useCatalogChoices(): { choices: CatalogChoice[]; freshness?: Freshness; error: Error | null } {
  const { data, error } = useOperation('workbench/catalogs', {}, { live: 'catalogs' });
  const dropped = useDroppedCatalogs();
  const choices = useMemo(() => {
    const choiceOf = (key: string): CatalogChoice => ({ key, label: key.slice(DROPPED.length), origin: 'dropped' });
    return [...[...dropped.keys()].map(choiceOf), ...(data?.choices ?? [])];
  }, [dropped, data]);
  return { choices, freshness: data?.freshness, error };
}

/** The contents of each catalog in a list of keys apart by line breaks. The result is stable while they are. */
export function useCatalogs(keyList: string): BenchCatalog[] {
  const keys = useMemo(() => keyList.split('\n').filter(Boolean), [keyList]);
  const dropped = useDroppedCatalogs();
  const apiUrl = useApiUrl();
  const [release] = useUrlParam('release');
  const queries = keys.map((key) => {
    const here = dropped.get(key)?.catalog;
    const url = apiUrl('workbench/catalog', { catalog: key, release });
    const queryFn = async (): Promise<BenchCatalog> =>
      here ? { status: 'ready', catalog: await atRelease(here, release) } : request(url);
    const enabled = here ? release !== undefined : !key.startsWith(DROPPED);
    return {
      queryKey: [url],
      queryFn,
      meta: { live: here ? 'never' : 'catalogs' },
      enabled,
      networkMode: 'always' as const,
    };
  });
  const combine = useCallback(
    (results: { data?: BenchCatalog; error: Error | null }[]) =>
      results.map(({ data, error }, index): BenchCatalog => {
        const { catalog, stale } = dropped.get(keys[index]!) ?? {};
        if (catalog && !release) return { status: 'ready', catalog, stale };
        if (!catalog && keys[index]!.startsWith(DROPPED)) return FORGOTTEN;
        if (data) return error || stale ? { ...data, stale: error?.message ?? stale } : data;
        return error ? { status: 'unavailable', reason: error.message } : LOADING;
      }),
    [keys, dropped, release],
  );
  return useQueries({ queries, combine });
}

export function readyCatalog(contents: BenchCatalog | undefined): Catalog | undefined {
  return contents?.status === 'ready' ? contents.catalog : undefined;
}
