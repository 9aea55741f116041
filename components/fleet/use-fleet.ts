'use client';

import { useQueries, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { request, useApiUrl, type ApiUrl } from '@/components/data/api';
import { useClusterContext, useNamespaceFilter, useUrlParam } from '@/components/data/url-state';
import { useShell } from '@/components/data/use-shell';
import type { ClusterSummary } from '@/lib/features/fleet/cluster-summary';
import type { Promotion, Wanted } from '@/lib/features/fleet/promotion';

/** A tab has one event stream, which is its own cluster's. */
const POLL_MS = 5000;
const LOADING_POLL_MS = 1000;

/** A path of the dashboard, or an operation's address, in another cluster. */
export function inCluster<Reply>(address: ApiUrl<Reply>, context: string): ApiUrl<Reply> {
  const url = new URL(address, 'http://olmscope');
  url.searchParams.set('context', context);
  return url.pathname + url.search;
}

/** Only these are contacted. */
export function useChosenClusters(): { all: string[]; chosen: string[]; choose: (contexts: string[]) => void } {
  const { data: shell } = useShell();
  const own = useClusterContext();
  const [inUrl, setInUrl] = useUrlParam('clusters');
  const all = shell?.contexts ?? [];
  const wanted = inUrl ? inUrl.split(',').map((name) => name.replaceAll('%2C', ',')) : [own, ...(shell?.fleet ?? [])];
  return {
    all,
    chosen: all.filter((context) => wanted.includes(context)),
    choose: (contexts) => setInUrl(contexts.map((name) => name.replaceAll(',', '%2C')).join(',')),
  };
}

/** One request for each cluster, so that a slow one delays no other. */
export function useClusterSummaries(contexts: string[]): UseQueryResult<ClusterSummary>[] {
  const address = useApiUrl()('fleet/cluster', { namespace: useNamespaceFilter() });
  return useQueries({
    queries: contexts.map((context) => ({
      queryKey: [inCluster(address, context)],
      queryFn: () => request(inCluster(address, context)),
      refetchInterval: ({ state }: { state: { data?: ClusterSummary } }) =>
        state.data?.freshness.status === 'loading' ? LOADING_POLL_MS : POLL_MS,
    })),
  });
}

export function usePromotion(context: string, wanted: Wanted): UseQueryResult<Promotion> {
  const url = inCluster(useApiUrl()('fleet/promotion', wanted), context);
  return useQuery({ queryKey: [url], queryFn: () => request(url), gcTime: 0 });
}
