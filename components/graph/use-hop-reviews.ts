'use client';

import { useQueries, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { request, useApiUrl, type ApiUrl } from '@/components/data/api';
import type { RouteReview } from '@/lib/features/approvals/route-review';
import type { Install } from '@/lib/features/catalog/installs';
import { MAX_HOPS_ASKED, type HopEnds, type ReviewedHop } from '@/lib/features/hops/review';
import { addressOf } from '@/lib/state/operator';
import { pathOf, type ChosenHop, type HopSetting } from './hop-context';

/** A review on the cluster dry-runs every hop up to its own, so the picture asks for only so many. */
export const HOPS_REVIEWED_AHEAD = 5;

/** The judge is large, and most pages never need it in the browser. */
const loadReview = (): Promise<typeof import('@/lib/features/hops/review')> => import('@/lib/features/hops/review');

/** The hop as each of these installs would take it. The first hops of a route share one request. */
export function useClusterReviews(installs: Install[], hop: ChosenHop): UseQueryResult<ReviewedHop | undefined>[] {
  const apiUrl = useApiUrl();
  const queries = installs.map((install) => {
    const { namespace, subscription: name, generation } = install;
    const path = pathOf(install);
    const last = path[Math.min(Math.max(path.indexOf(hop.to), HOPS_REVIEWED_AHEAD), path.length - 1)];
    const route = apiUrl('plans/route-review', { ...addressOf({ generation, namespace, name }), to: last });
    return {
      queryKey: [route, 'hops'],
      queryFn: () => hopsOfRoute(route),
      select: (hops: ReviewedHop[]) => hops.find(({ bundles }) => bundles[0]?.move.csv === hop.to),
      meta: { live: 'all' },
    };
  });
  return useQueries({ queries });
}

async function hopsOfRoute(url: ApiUrl<RouteReview>): Promise<ReviewedHop[]> {
  return (await request(url)).hops;
}

/** The hop from its two bundles alone. */
export function useCatalogReview(
  { catalog, pkg, release, generation, dropped }: HopSetting,
  hop: HopEnds,
  { enabled = true, thorough = false }: { enabled?: boolean; thorough?: boolean },
): UseQueryResult<ReviewedHop> {
  const apiUrl = useApiUrl();
  const urlOf = (hops: HopEnds[]): ApiUrl<ReviewedHop[]> => {
    const [from, to] = (['from', 'to'] as const).map((end) => hops.map((each) => each[end]).join('\n'));
    return apiUrl('packages/hops', {
      catalog,
      package: pkg.name,
      release,
      generation,
      from,
      to,
      thorough: `${thorough}`,
    });
  };
  const inBrowser = async (): Promise<ReviewedHop> => {
    const { contentsFrom, reviewInCatalog } = await loadReview();
    return reviewInCatalog(pkg, hop, generation, async (name) => {
      const read = dropped?.manifestReader?.(pkg.name, name);
      const reason = `The manifests of ${name} are not among the dropped files.`;
      return contentsFrom(read ? { known: true, value: await read() } : { known: false, reason });
    });
  };
  return useQuery({
    queryKey: [urlOf([hop])],
    queryFn: async () =>
      dropped ? inBrowser() : thorough ? (await request(urlOf([hop])))[0]! : askWithOthers(hop, urlOf),
    meta: { live: dropped ? 'never' : 'catalogs' },
    enabled,
    networkMode: 'always',
  });
}

const openBatches = new Map<string, { hops: HopEnds[]; reply: Promise<ReviewedHop[]> }>();
let lastReply: Promise<unknown> = Promise.resolve();

/** Hops that come on screen together share a request. One runs at a time, which leaves the server to the page's other reads. */
async function askWithOthers(hop: HopEnds, urlOf: (hops: HopEnds[]) => ApiUrl<ReviewedHop[]>): Promise<ReviewedHop> {
  const key = urlOf([]);
  let batch = openBatches.get(key);
  if (!batch || batch.hops.length === MAX_HOPS_ASKED) {
    const hops: HopEnds[] = [];
    const reply = lastReply
      .then(() => new Promise((resolve) => setTimeout(resolve, 20)))
      .then(() => {
        if (openBatches.get(key)?.hops === hops) openBatches.delete(key);
        return request(urlOf(hops));
      });
    lastReply = reply.catch(() => undefined);
    openBatches.set(key, (batch = { hops, reply }));
  }
  const index = batch.hops.push(hop) - 1;
  return (await batch.reply)[index]!;
}
