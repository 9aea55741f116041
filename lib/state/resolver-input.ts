import type { ClusterServiceVersion, Subscription } from '@/lib/base/kube/olm';
import { withoutReplaced } from '@/lib/resolver/v0/edit';
import type { CatalogInput, CsvInput, ResolverInput, SubscriptionInput } from '@/lib/resolver/v0/input';
import {
  catalogIdOf,
  catalogNamespacesFor,
  excludesGlobalCatalogs,
  subscribedCatalog,
  visibleCatalogs,
} from './catalogs';
import { catalogKey, type CatalogId, type ClusterState } from './cluster-state';
import { inNamespace, isKnown } from './collection';
import { factsOfCsv, findCsv, originalCsvs } from './csv';

export function subscriptionInput(subscription: Subscription): SubscriptionInput {
  const { metadata, spec, status } = subscription;
  return {
    name: metadata.name,
    package: spec?.name ?? '',
    catalog: catalogKey(subscribedCatalog(subscription)),
    channel: spec?.channel || undefined,
    startingCsv: spec?.startingCSV || undefined,
    installedCsv: status?.installedCSV || undefined,
  };
}

function csvInput(csv: ClusterServiceVersion): CsvInput {
  return { name: csv.metadata.name, phase: csv.status?.phase, replaces: csv.spec?.replaces, ...factsOfCsv(csv) };
}

/** What OLM's resolver is given at this moment. During an upgrade that is two CSVs of one package, and so a conflict. */
export function resolverInputNow(state: ClusterState, namespace: string): ResolverInput {
  const subscriptions = inNamespace(state.subscriptions, namespace);
  const groups = inNamespace(state.operatorGroups, namespace);
  return {
    subscriptions: subscriptions.map((subscription) => {
      const input = subscriptionInput(subscription);
      // Before it resolves, OLM records `currentCSV` as installed if that CSV exists.
      const arrived = findCsv(state, namespace, subscription.status?.currentCSV);
      return arrived ? { ...input, installedCsv: arrived.metadata.name } : input;
    }),
    csvs: originalCsvs(state, namespace).map(csvInput),
    catalogs: catalogInputs(state, namespace, subscriptions),
    failForward: groups.some(({ spec }) => spec?.upgradeStrategy === 'TechPreviewUnsafeFailForward'),
  };
}

/** What a forecast starts from. It supposes that plans succeed, so an upgrade under way counts as done unless it has failed. */
export function resolverInput(state: ClusterState, namespace: string): ResolverInput {
  const input = resolverInputNow(state, namespace);
  return { ...input, csvs: withoutReplaced(input.csvs, ({ phase }) => phase !== 'Failed') };
}

function catalogInputs(state: ClusterState, namespace: string, subscriptions: Subscription[]): CatalogInput[] {
  const inputOf = (id: CatalogId, priority?: number): CatalogInput => {
    const key = catalogKey(id);
    const read = state.catalogs[key];
    const isLocal = id.namespace === namespace;
    if (read?.status === 'ready') return { key, priority, isLocal, contents: read.catalog };
    const unreadReason = read?.status === 'unavailable' ? read.reason : `Catalog ${key} has not been read yet.`;
    return { key, priority, isLocal, unreadReason };
  };
  const listed = visibleCatalogs(state, namespace).map((source) => inputOf(catalogIdOf(source), source.spec?.priority));
  const unlisted = catalogNamespacesFor(state, namespace).filter((source) => !isKnown(state.catalogSources, source));
  const isGlobalUnknown = !state.globalNamespace && !excludesGlobalCatalogs(state, namespace);
  if (unlisted.length === 0 && !isGlobalUnknown) return listed;

  // Where the list may be incomplete, a Subscription is believed about its own catalog, and any other might come first.
  const named = subscriptions
    .map(subscribedCatalog)
    .filter((id) => unlisted.includes(id.namespace) || (isGlobalUnknown && id.namespace !== namespace))
    .map((id) => inputOf(id));
  const unreadReason = isGlobalUnknown
    ? 'Nothing that can be read says which namespace holds the global catalogs.'
    : `The CatalogSources in namespace ${unlisted[0]} cannot be read.`;
  return [
    ...new Map([...named, ...listed].map((catalog) => [catalog.key, catalog])).values(),
    { key: '', priority: Number.MAX_SAFE_INTEGER, unreadReason },
  ];
}
