import { groupBy } from '@/lib/base/group-by';
import type { CatalogSource } from '@/lib/base/kube/olm';
import { clusterCatalogId, type ClusterCatalog } from '@/lib/base/kube/olm-v1';
import { memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import { subscriptionsUsing } from '@/lib/changes/catalog-source';
import { catalogIdOf, catalogOfManifest, contentsOf, isCatalogReady } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { freshnessOf, isKnown, type Freshness } from '@/lib/state/collection';
import { clusterCatalogsIn, isEnabled, isServing, progressFailure } from '@/lib/state/extensions';

export interface CatalogRow extends CatalogId {
  displayName?: string;
  publisher?: string;
  /** `outdated` still serves, but cannot get its newer image. */
  status: 'serving' | 'starting' | 'down' | 'outdated' | 'off';
  /** The gRPC state. Absent until OLM has tried to connect. */
  connection?: string;
  message?: string;
  isGlobal: boolean;
  /** `files` is a catalog from the command line, which no cluster holds. */
  from: 'image' | 'address' | 'configMap' | 'files';
  location?: string;
  pollInterval?: string;
  lastPoll?: string;
  /** Absent where it cannot be told: a catalog that is down lists no packages. */
  packages?: number;
  subscriptions?: number;
}

export interface CatalogsView {
  rows: CatalogRow[];
  freshness: Freshness;
  clusterCatalogs: CatalogRow[];
  clusterFreshness: Freshness;
  globalNamespace?: string;
}

const manifestsByCatalog = memoize((items: ClusterState['packageManifests']['items']) =>
  groupBy(items, (item) => catalogKey(catalogOfManifest(item))),
);

/** Those that are down come first. With a namespace, only the catalogs that it can see. */
export function catalogsViewOf(state: ClusterState, namespace?: string): CatalogsView {
  const rows = state.catalogSources.items
    .map((source) => rowOf(state, source))
    .filter((row) => !namespace || row.namespace === namespace || row.isGlobal || row.from === 'files')
    .sort(
      (a, b) =>
        Number(a.connection === 'READY') - Number(b.connection === 'READY') ||
        compareText(catalogKey(a), catalogKey(b)),
    );
  return {
    rows,
    freshness: freshnessOf(state.catalogSources),
    clusterCatalogs: clusterCatalogsIn(state).items.map((catalog) => rowOfClusterCatalog(state, catalog)),
    clusterFreshness: freshnessOf(clusterCatalogsIn(state)),
    globalNamespace: state.globalNamespace,
  };
}

function rowOfClusterCatalog(state: ClusterState, catalog: ClusterCatalog): CatalogRow {
  const id = clusterCatalogId(catalog.metadata.name);
  const { ref, pollIntervalMinutes } = catalog.spec?.source?.image ?? {};
  const failure = progressFailure(catalog);
  const [well, failing] = isServing(catalog) ? (['serving', 'outdated'] as const) : (['starting', 'down'] as const);
  return {
    ...id,
    status: !isEnabled(catalog) ? 'off' : failure ? failing : well,
    message: failure?.message,
    isGlobal: true,
    from: 'image',
    location: ref,
    pollInterval: pollIntervalMinutes ? `${pollIntervalMinutes}m` : undefined,
    packages: contentsOf(state, id)?.packages.length,
  };
}

function statusOf(source: CatalogSource): CatalogRow['status'] {
  if (isCatalogReady(source)) return 'serving';
  const { connectionState, message } = source.status ?? {};
  return message || /FAILURE|SHUTDOWN/.test(connectionState?.lastObservedState ?? '') ? 'down' : 'starting';
}

function rowOf(state: ClusterState, source: CatalogSource): CatalogRow {
  const id = catalogIdOf(source);
  const { spec = {}, status } = source;
  const from = spec.sourceType === 'files' ? 'files' : spec.image ? 'image' : spec.configMap ? 'configMap' : 'address';
  const listed = manifestsByCatalog(state.packageManifests.items).get(catalogKey(id));
  const isListedAsEmpty =
    isCatalogReady(source) &&
    isKnown(state.packageManifests, id.namespace) &&
    state.packageManifests.status === 'ready';
  const users = subscriptionsUsing(state, source);
  return {
    ...id,
    displayName: spec.displayName,
    publisher: spec.publisher,
    status: statusOf(source),
    connection: status?.connectionState?.lastObservedState,
    message: status?.message,
    isGlobal: id.namespace === state.globalNamespace,
    from,
    location: spec.image ?? spec.configMap ?? spec.address,
    pollInterval: spec.updateStrategy?.registryPoll?.interval,
    lastPoll: status?.latestImageRegistryPoll,
    packages: listed
      ? new Set(listed.map(({ metadata }) => metadata.name)).size
      : (contentsOf(state, id)?.packages.length ?? (isListedAsEmpty ? 0 : undefined)),
    subscriptions: users.isComplete ? users.subscriptions.length : undefined,
  };
}
