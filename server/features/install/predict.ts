import { LRUCache } from 'lru-cache';
import type { KubeObject } from '@/lib/base/kube/objects';
import { memoize } from '@/lib/base/memoize';
import { ANSWERED_BY_CATALOG, NEEDING_DEPENDENCIES } from '@/lib/features/install/bundle-checks';
import type { Draft } from '@/lib/features/install/draft';
import type { InstallForecast } from '@/lib/features/install/forecast';
import type { Review } from '@/lib/preflight/review';
import { catalogIdOfKey } from '@/lib/state/cluster-state';
import { preflightHops, type BundleRequest } from '@/server/preflight/preflight';
import { freshSession } from '@/server/preflight/reads';
import type { Session } from '@/server/session/session';

/** The first plan, and a few of those that follow it by themselves. */
const MAX_PLANS_JUDGED = 4;
const FORM_TTL_MS = 5000;

const recentOf = memoize<Session, LRUCache<string, Promise<Review[]>>>(
  () => new LRUCache({ max: 10, ttl: FORM_TTL_MS }),
);

/** An open form loads again at every event, and its dry runs need not. The change itself is always judged afresh. */
export function predictInstall(
  session: Session,
  draft: Draft,
  { plans }: InstallForecast,
  newNamespace: KubeObject | undefined,
  isFinal: boolean,
): Promise<Review[]> {
  const { selection, namespace, targets, waitsForApproval } = draft;
  const alone = { csv: selection.version.name, package: selection.packageName, catalog: selection.catalog };
  const forecast = plans
    .slice(0, waitsForApproval ? 1 : MAX_PLANS_JUDGED)
    .map(({ caused }) =>
      caused.map((planned): BundleRequest => ({
        csv: planned.bundle,
        package: planned.package,
        catalog: catalogIdOfKey(planned.catalog),
        replaces: planned.replaces?.name,
      })),
    )
    .filter((bundles) => bundles.length > 0);
  const hops = forecast.length > 0 ? forecast : [[alone]];
  const skips = [...ANSWERED_BY_CATALOG, ...(forecast.length > 0 ? [] : NEEDING_DEPENDENCIES)];
  const recent = recentOf(session);
  const key = JSON.stringify([namespace, newNamespace, targets, hops, skips]);
  const judged =
    (!isFinal && recent.get(key)) ||
    preflightHops(isFinal ? freshSession(session) : session, { namespace, newNamespace, targets, skips }, hops);
  recent.set(key, judged);
  return judged;
}
