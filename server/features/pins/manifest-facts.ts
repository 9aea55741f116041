import { Failure } from '@/lib/base/errors';
import type { Subscription } from '@/lib/base/kube/olm';
import { findPackage } from '@/lib/catalog/model';
import { factsOfExtensions } from '@/lib/features/pins/extension-facts';
import type { ManifestFacts } from '@/lib/features/pins/facts';
import { isPlaceholder, ofKind, type Declared } from '@/lib/features/pins/manifests';
import { factsOfSubscriptions } from '@/lib/features/pins/subscription-facts';
import type { CatalogInput } from '@/lib/resolver/v0/input';
import type { AvailableCatalog } from '@/lib/resolver/v1/resolve';
import { catalogIdOf, contentsOf, subscribedCatalog } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { findObject, isKnown } from '@/lib/state/collection';
import { availableCatalogs, CATALOG_NAME_LABEL } from '@/lib/state/extensions';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import { requireKnown } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { FILES_NAMESPACE } from '@/server/session/supplied-catalogs';

interface Target {
  /** The catalogs of the command line. */
  supplied: CatalogId[];
  hasCluster: boolean;
  /** For when no cluster says which namespace's catalogs all others see. */
  globalNamespace?: string;
  /** Whether every manifest was rendered. */
  isWhole: boolean;
}

const USUAL_GLOBAL_NAMESPACES = ['olm', 'openshift-marketplace'];

/** Resolves each set of manifests by itself, against the session's catalogs and, if it has one, its cluster. */
export async function gatherManifestFacts(
  session: Session,
  sets: Declared[][],
  target: Target,
): Promise<ManifestFacts[]> {
  const { supplied, hasCluster } = target;
  const subscriptions = ofKind<Subscription>(sets.flat(), 'Subscription').map(({ object }) => object);
  for (const namespace of new Set(hasCluster ? subscriptions.map(({ metadata }) => metadata.namespace!) : [])) {
    session.addNamespace(namespace);
    requireKnown(await session.state(), ['subscriptions', 'csvs'], namespace);
  }
  const before = await session.state();
  const sources = hasCluster ? before.catalogSources.items.map(catalogIdOf) : [];
  const known = unique([...supplied, ...sources]);
  const global = (hasCluster && before.globalNamespace) || target.globalNamespace;
  const globalNamespaces = global ? [global] : USUAL_GLOBAL_NAMESPACES;
  const visibleTo = (subscription: Subscription): CatalogId[] => {
    const own = subscribedCatalog(subscription);
    const isUnlisted = hasCluster && !isKnown(before.catalogSources, own.namespace) && !isPlaceholder(catalogKey(own));
    const namespaces = [FILES_NAMESPACE, subscription.metadata.namespace, ...globalNamespaces];
    return [...known, ...(isUnlisted ? [own] : [])].filter(({ namespace }) => namespaces.includes(namespace));
  };
  const seenBy = (some: Subscription[]): CatalogId[] => unique(some.flatMap(visibleTo));
  await Promise.all([...supplied, ...seenBy(subscriptions)].map((id) => session.catalog(id, { wait: true })));

  const hasExtensions = ofKind(sets.flat(), 'ClusterExtension').length > 0;
  const state = await (hasExtensions ? stateWithClusterCatalogs(session) : session.state());
  const catalogs = hasExtensions ? extensionCatalogs(state, target) : [];
  const live =
    hasCluster && state.clusterCatalogs && isKnown(state.clusterCatalogs) ? state.clusterExtensions?.items : undefined;
  return sets.flatMap((declared) => [
    ...factsOfSubscriptions(declared, {
      globalNamespaces,
      mayGetGroup: !target.isWhole || sets.filter(({ length }) => length > 0).length > 1,
      catalogsOf: (namespace, some) => catalogInputs(state, namespace, some, seenBy(some)),
      cluster: hasCluster ? state : undefined,
    }),
    ...factsOfExtensions(declared, { catalogs, live }),
  ]);
}

function unique(ids: CatalogId[]): CatalogId[] {
  return [...new Map(ids.map((id) => [catalogKey(id), id])).values()];
}

/** A catalog that was given with no name stands for whichever one a Subscription names. */
function catalogInputs(
  state: ClusterState,
  namespace: string,
  subscriptions: Subscription[],
  visible: CatalogId[],
): CatalogInput[] {
  const inputOf = (id: CatalogId, standIn = id): CatalogInput => ({
    key: catalogKey(id),
    contents: contentsOf(state, standIn),
    priority: findObject(state.catalogSources, id.namespace, id.name)?.spec?.priority,
    isLocal: id.namespace === namespace,
  });
  const inputs = new Map(visible.map((id) => [catalogKey(id), inputOf(id)]));
  const unnamed = visible.filter((id) => id.namespace === FILES_NAMESPACE);
  for (const subscription of subscriptions) {
    const named = subscribedCatalog(subscription);
    const key = catalogKey(named);
    if (inputs.get(key)?.contents) continue;
    const standIn =
      unnamed.find(({ name }) => name === named.name) ??
      unnamed.find((id) => findPackage(contentsOf(state, id)!, subscription.spec?.name)) ??
      unnamed[0];
    if (standIn) inputs.set(key, inputOf(named, standIn)).delete(catalogKey(standIn));
    else if (inputs.has(key)) {
      const contents = state.catalogs[key];
      const reason = contents?.status === 'unavailable' ? contents.reason : '';
      throw new Failure('unavailable', `Catalog ${key} cannot be read. ${reason}`.trim());
    }
  }
  return [...inputs.values()];
}

/** With no ClusterCatalog known, those of `--catalog` stand in. */
function extensionCatalogs(state: ClusterState, { supplied, hasCluster }: Target): AvailableCatalog[] {
  const live = hasCluster ? state.clusterExtensions : undefined;
  if (live && live.status !== 'unknown' && !isKnown(live)) {
    throw new Failure('unavailable', `The ClusterExtensions cannot be read. ${live.reason}`);
  }
  const available = availableCatalogs(state);
  const standIns = supplied.map((id): AvailableCatalog => {
    return {
      name: id.name,
      priority: 0,
      labels: { [CATALOG_NAME_LABEL]: id.name },
      contents: { status: 'ready', catalog: contentsOf(state, id)! },
    };
  });
  if (available.length + standIns.length > 0) return available.length > 0 ? available : standIns;
  throw new Failure(
    'invalid',
    'No ClusterCatalog is known to check the ClusterExtensions against. Name one with --cluster-catalog NAME=CATALOG.',
  );
}
