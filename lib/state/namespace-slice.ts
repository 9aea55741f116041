import type { KubeObject } from '@/lib/base/kube/objects';
import { memoize } from '@/lib/base/memoize';
import { catalogIdOf, catalogNamespacesFor, sourcesIn, subscribedCatalog } from './catalogs';
import { catalogKey, type ClusterState } from './cluster-state';
import { changedNamespaces, freshnessOf, inNamespace, type Collection } from './collection';

const OWN_KINDS = ['operatorGroups', 'operatorConditions', 'installPlans', 'csvs', 'subscriptions'] as const;

/** The items must be those of these namespaces. */
function narrowed<T extends KubeObject>(collection: Collection<T>, wanted: string[], items: T[]): Collection<T> {
  const { status, reason, failure, since, namespaces: read } = collection;
  const namespaces = read ? wanted.filter((name) => read.includes(name)) : wanted;
  return { status, reason, failure, since, namespaces, items };
}

/** The catalogs that the namespace sees, or that its Subscriptions name. */
function catalogsConcerning(state: ClusterState, namespace: string): Pick<ClusterState, 'catalogSources' | 'catalogs'> {
  const named = inNamespace(state.subscriptions, namespace).map(subscribedCatalog);
  const homes = catalogNamespacesFor(state, namespace).reverse();
  for (const id of named) if (!homes.includes(id.namespace)) homes.push(id.namespace);
  const sources = sourcesIn(state, homes);
  const catalogs: ClusterState['catalogs'] = {};
  for (const key of sources.map(catalogIdOf).concat(named).map(catalogKey)) {
    if (state.catalogs[key]) catalogs[key] = state.catalogs[key];
  }
  return { catalogSources: narrowed(state.catalogSources, homes, sources), catalogs };
}

/** The state with one namespace's objects and catalogs alone. Every other namespace is unknown in it, not empty. */
export function sliceOf(state: ClusterState, namespace: string): ClusterState {
  const alone = [namespace];
  const own = <T extends KubeObject>(collection: Collection<T>): Collection<T> =>
    narrowed(collection, alone, inNamespace(collection, namespace));
  const { catalogSources, catalogs } = catalogsConcerning(state, namespace);
  return {
    subscriptions: own(state.subscriptions),
    installPlans: own(state.installPlans),
    csvs: own(state.csvs),
    operatorGroups: own(state.operatorGroups),
    operatorConditions: own(state.operatorConditions),
    catalogSources,
    packageManifests: state.packageManifests,
    catalogs,
    globalNamespace: state.globalNamespace,
  };
}

const trustIn = memoize((state: ClusterState): string =>
  JSON.stringify([
    state.globalNamespace,
    ...[...OWN_KINDS, 'catalogSources' as const, 'packageManifests' as const].map((kind) => freshnessOf(state[kind])),
  ]),
);

/** Two slices of a namespace are alike where these are the same. What many namespaces share comes first. */
export function sliceIdentity(state: ClusterState, slice: ClusterState): { objects: object[]; text: string } {
  return {
    objects: [
      slice.packageManifests.items,
      ...Object.values<object>(slice.catalogs),
      ...slice.catalogSources.items,
      ...OWN_KINDS.map((kind) => slice[kind].items),
    ],
    text: `${Object.keys(slice.catalogs).join()} ${trustIn(state)}`,
  };
}

/** The namespaces whose slices may differ between two states. Absent where any may. */
export function changedSlices(before: ClusterState, after: ClusterState): Set<string> | undefined {
  const hasSameCatalogs =
    before.catalogs === after.catalogs &&
    before.catalogSources.items === after.catalogSources.items &&
    before.packageManifests.items === after.packageManifests.items;
  if (!hasSameCatalogs || trustIn(before) !== trustIn(after)) return undefined;
  return new Set(OWN_KINDS.flatMap((kind) => changedNamespaces(before[kind], after[kind])));
}
