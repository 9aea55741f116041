import { groupBy } from '@/lib/base/group-by';
import { keyOf } from '@/lib/base/kube/objects';
import type { ResourceType } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { subscribedCatalog } from '@/lib/state/catalogs';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { isKnown, type Freshness } from '@/lib/state/collection';
import { isAtListedHead } from './catalog-entries';
import type { NamespaceExam } from './exam';
import type { Unchecked } from './finding';
import { seesCatalog } from './resolution';

const NEEDED_FOR = {
  subscriptions: 'Subscriptions, which show why OLM cannot resolve a namespace',
  installPlans: 'InstallPlans, which show failed, stale, superseded and ignored plans',
  csvs: 'ClusterServiceVersions, which show whether operators run, and whether one is orphaned',
  catalogSources: 'CatalogSources, which show whether catalogs answer',
  operatorGroups: 'OperatorGroups, of which each namespace needs exactly one',
  operatorConditions: 'OperatorConditions, which show why an operator refuses an upgrade',
  packageManifests: 'PackageManifests, which show the names that a catalog offers',
} as const;

/** Why a collection cannot be relied on, if it cannot. */
export function gapIn({ status, reason, since, namespaces }: Freshness): string | undefined {
  if (status === 'stale')
    return `The connection has been down${since ? ` since ${since}` : ''}, so this may be out of date.`;
  if (status === 'loading') return 'It is still being read.';
  if (status !== 'ready' && status !== 'not-served') return reason ?? `It is ${status}.`;
  return namespaces && `Only ${listOf(namespaces) || 'no namespace'} could be read.`;
}

export function uncheckedKinds(state: ClusterState): Unchecked[] {
  return Object.entries(NEEDED_FOR).flatMap(([kind, what]) => {
    const reason = gapIn(state[kind as keyof typeof NEEDED_FOR]);
    return reason ? { what, reason } : [];
  });
}

export function gapOfRead({ kind }: ResourceType, collection: Freshness): Unchecked | undefined {
  const reason = gapIn({ ...collection, namespaces: undefined });
  return reason ? { what: `${kind}s, which may hold the reason for a failure`, reason } : undefined;
}

/** A subscribed catalog whose contents are not known. */
export interface UnreadCatalog {
  key: string;
  reason: string;
  /** The Subscription, where it is not at its channel's head and no upgrade is under way. */
  behind?: string;
}

export function unreadCatalogs(exam: NamespaceExam): UnreadCatalog[] {
  const { state } = exam;
  return exam.subscriptions.flatMap((subscription) => {
    const key = catalogKey(subscribedCatalog(subscription));
    const contents = state.catalogs[key];
    if (contents?.status === 'ready' || seesCatalog(exam, subscription) === false) return [];
    const isBehind = subscription.status?.state === 'AtLatestKnown' && isAtListedHead(state, subscription) === false;
    const reason = contents?.status === 'unavailable' ? contents.reason : 'It is still being read.';
    return { key, reason, behind: isBehind ? keyOf(subscription) : undefined };
  });
}

export function uncheckedCatalogs(unread: UnreadCatalog[]): Unchecked[] {
  return [...groupBy(unread, ({ key }) => key)].map(([key, users]) => {
    const behind = users.flatMap((user) => user.behind ?? []);
    return {
      what:
        `The edges of catalog ${key}, which show dead ends, stale plans, and upgrades that are held back or lack a dependency` +
        (behind.length > 0 ? ` (behind the head, with no upgrade under way: ${listOf(behind, 8)})` : ''),
      reason: users[0]!.reason,
    };
  });
}

export interface UnknownForecast {
  namespace: string;
  reason: string;
}

/** Where the cause is a kind or a subscribed catalog that cannot be read, that has its own line. */
export function unknownForecast(exam: NamespaceExam, unread: UnreadCatalog[]): UnknownForecast[] {
  const { state, namespace, model, subscriptions } = exam;
  const isListed = unread.length > 0 || !isKnown(state.subscriptions, namespace) || !isKnown(state.csvs, namespace);
  if (isListed || subscriptions.length === 0 || model.forecast.outcome !== 'unknown') return [];
  return [{ namespace, reason: model.forecast.ending }];
}

export function uncheckedForecasts(unknown: UnknownForecast[]): Unchecked[] {
  return [...groupBy(unknown, ({ reason }) => reason)].map(([reason, alike]) => {
    const namespaces = alike.map(({ namespace }) => namespace);
    return {
      what: `The forecast, which shows upgrades that are held back or cannot resolve (in ${listOf(namespaces)})`,
      reason,
      namespaces,
    };
  });
}
