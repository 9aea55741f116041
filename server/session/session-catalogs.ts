import { isFailure } from '@/lib/base/errors';
import { gathered } from '@/lib/base/incremental';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { CatalogSource, PackageManifest, Subscription } from '@/lib/base/kube/olm';
import { CLUSTER_CATALOG_NAMESPACE, clusterCatalogId, clusterCatalogRevision } from '@/lib/base/kube/olm-v1';
import { LastResult, memoize } from '@/lib/base/memoize';
import { findPackage, type Catalog } from '@/lib/catalog/model';
import { toPackageManifest } from '@/lib/catalog/package-manifest';
import { catalogIdOf, catalogOfManifest, findManifest, subscribedCatalog } from '@/lib/state/catalogs';
import {
  catalogIdOfKey,
  catalogKey,
  type CatalogContents,
  type CatalogId,
  type ClusterState,
} from '@/lib/state/cluster-state';
import { findObject, inNamespace, isKnown, partsOf, type Collection } from '@/lib/state/collection';
import type { Icon } from '@/server/sources/cluster';
import { shareCatalog, shareRecord } from './cache/pool';
import { CatalogStore, readyContents, type CatalogReader } from './catalog-store';
import type { Source } from './source';
import { FILES_NAMESPACE, type SuppliedCatalog } from './supplied-catalogs';

const listedCatalogs = memoize(
  (items: PackageManifest[]) => new Set(items.map((item) => catalogKey(catalogOfManifest(item)))),
);

const subscribedKeys = gathered((subscriptions: Subscription[]) =>
  subscriptions.map(subscribedCatalog).map(catalogKey),
);
const distinctIds = memoize((keys: string[]) => [...new Set(keys)].map(catalogIdOfKey));

/** Each of the catalogs that Subscriptions name, once. */
export function subscribedCatalogs(subscriptions: Subscription[]): CatalogId[] {
  return distinctIds(subscribedKeys(partsOf(subscriptions)));
}

/** No package server lists a ClusterCatalog's packages. */
const clusterCatalogManifests = memoize<Catalog, Map<string, PackageManifest[]>>(() => new Map());

function manifestsOfClusterCatalog(name: string, catalog: Catalog): PackageManifest[] {
  const byName = clusterCatalogManifests(catalog);
  const source = { apiVersion: '', kind: '', metadata: clusterCatalogId(name), spec: { displayName: name } };
  if (!byName.has(name))
    byName.set(
      name,
      catalog.packages.map((pkg) => toPackageManifest(pkg, source)),
    );
  return byName.get(name)!;
}

/** A catalog is read again when this changes. */
export function revisionOf(source: CatalogSource | undefined): string {
  const { lastObservedState, lastConnect } = source?.status?.connectionState ?? {};
  return [source?.metadata.uid, lastObservedState, lastConnect].join();
}

/** A session's catalogs: those that `--catalog` supplied, and those read from the source. */
export class SessionCatalogs {
  private readonly store: CatalogStore;
  private readonly merged = new LastResult<ClusterState['catalogs']>();
  private readonly sources = new LastResult<Collection<CatalogSource>>();
  private readonly manifests = new LastResult<Collection<PackageManifest>>();

  constructor(
    private readonly source: Source,
    isPooled: boolean,
    onChange: () => void,
  ) {
    const pooled: CatalogReader = async (id, options) => shareCatalog(await source.readCatalog(id, options));
    this.store = new CatalogStore(isPooled ? pooled : source.readCatalog, onChange);
  }

  get contents(): ClusterState['catalogs'] {
    const { supplied } = this.source;
    return this.merged.of([this.store.contents, ...supplied.map(({ catalog }) => catalog)], () =>
      shareRecord({
        ...this.store.contents,
        ...Object.fromEntries(supplied.map(({ id, catalog }) => [catalogKey(id), readyContents(catalog)])),
      }),
    );
  }

  /** Adds stand-ins for the supplied catalogs that no CatalogSource stands for, and for ClusterCatalogs' packages. */
  withStandIns(
    sources: Collection<CatalogSource>,
    manifests: Collection<PackageManifest>,
  ): Pick<ClusterState, 'catalogSources' | 'packageManifests'> {
    const alone = this.source.info.kind === 'catalogs';
    const standIns = this.source.supplied.filter(
      ({ id }) => id.namespace === FILES_NAMESPACE || (alone && id.namespace !== CLUSTER_CATALOG_NAMESPACE),
    );
    const ofClusterCatalogs = Object.entries(this.contents).flatMap(([key, contents]) => {
      const { namespace, name } = catalogIdOfKey(key);
      const isShown = namespace === CLUSTER_CATALOG_NAMESPACE && contents.status === 'ready';
      return isShown ? [manifestsOfClusterCatalog(name, contents.catalog)] : [];
    });
    const added = [...standIns.map((standIn) => standIn.manifests), ...ofClusterCatalogs];
    const extend = <T extends KubeObject>(collection: Collection<T>, items: T[]): Collection<T> => {
      if (alone || (items.length > 0 && collection.status === 'not-served')) return { status: 'ready', items };
      return items.length > 0 ? { ...collection, items: [...collection.items, ...items] } : collection;
    };
    return {
      catalogSources: this.sources.of([sources], () =>
        extend(
          sources,
          standIns.map(({ source }) => source),
        ),
      ),
      packageManifests: this.manifests.of([manifests, ...added], () => extend(manifests, added.flat())),
    };
  }

  /** Starts reading what OLM resolves against, reads again what has changed, and forgets what may no longer be seen. */
  async sync(state: ClusterState): Promise<void> {
    const wanted = [...catalogsInUse(state), ...Object.keys(this.store.contents).map(catalogIdOfKey)];
    const allowed = new Map(wanted.filter((id) => !this.refusal(state, id)).map((id) => [catalogKey(id), id]));
    this.store.retain((key) => allowed.has(key));
    await Promise.all([...allowed.values()].map((id) => this.ensure(state, id)));
  }

  async read(state: ClusterState, id: CatalogId, wait: boolean): Promise<CatalogContents> {
    const refusal = this.refusal(state, id);
    if (refusal) return refusal;
    const current = (): CatalogContents => this.contents[catalogKey(id)] ?? { status: 'loading', entriesRead: 0 };
    const done = this.ensure(state, id);
    if (wait) await done;
    return current();
  }

  async icon(state: ClusterState, id: CatalogId, packageName: string): Promise<Icon | undefined> {
    const contents = state.catalogs[catalogKey(id)];
    const icon = contents?.status === 'ready' ? findPackage(contents.catalog, packageName)?.icon : undefined;
    if (icon) return { mediaType: icon.mediatype, bytes: Buffer.from(icon.base64data, 'base64') };
    const namespace = findManifest(state, id, packageName)?.metadata.namespace;
    if (!namespace) return undefined;
    return this.source.cluster.icon(namespace, packageName).catch((error) => {
      if (!isFailure(error)) throw error;
      return undefined;
    });
  }

  suppliedAs(id: CatalogId): SuppliedCatalog | undefined {
    return this.source.supplied.find((supplied) => catalogKey(supplied.id) === catalogKey(id));
  }

  forget(): void {
    this.store.retain(() => false);
  }

  private async ensure(state: ClusterState, id: CatalogId): Promise<void> {
    if (this.suppliedAs(id)) return;
    const revision =
      id.namespace === CLUSTER_CATALOG_NAMESPACE
        ? clusterCatalogRevision(state.clusterCatalogs && findObject(state.clusterCatalogs, undefined, id.name))
        : revisionOf(findObject(state.catalogSources, id.namespace, id.name));
    await this.store.ensure(id, revision);
  }

  /** A catalog's gRPC asks for no credentials, so a shared server shows it only to those who are shown its packages. */
  private refusal(state: ClusterState, id: CatalogId): CatalogContents | undefined {
    if (this.suppliedAs(id)) return undefined;
    const { catalogSources, packageManifests, clusterCatalogs } = state;
    const key = catalogKey(id);
    const unavailable = (reason: string): CatalogContents => ({ status: 'unavailable', reason });
    if (id.namespace === CLUSTER_CATALOG_NAMESPACE) {
      // Its contents come through the API server, which checks the right itself.
      const isAbsent = clusterCatalogs && isKnown(clusterCatalogs) && !findObject(clusterCatalogs, undefined, id.name);
      return isAbsent ? unavailable(`There is no ClusterCatalog ${id.name}.`) : undefined;
    }
    if (catalogSources.status === 'loading') return { status: 'loading', entriesRead: 0 };
    if (isKnown(catalogSources, id.namespace) && !findObject(catalogSources, id.namespace, id.name)) {
      return unavailable(`There is no CatalogSource ${key}.`);
    }
    const maySee = isKnown(packageManifests, id.namespace) || listedCatalogs(packageManifests.items).has(key);
    if (!this.source.info.shared || maySee) return undefined;
    if (packageManifests.status === 'loading') return { status: 'loading', entriesRead: 0 };
    if (packageManifests.status === 'failed')
      return unavailable(`The package server is down: ${packageManifests.reason}`);
    return unavailable(
      `You lack the right to list packagemanifests.packages.operators.coreos.com in a namespace that sees ${key}.`,
    );
  }
}

/** OpenShift comes with large ClusterCatalogs, so those are read unasked only where OLM v1 is in use. */
function catalogsInUse(state: ClusterState): CatalogId[] {
  const { subscriptions, catalogSources, globalNamespace, clusterExtensions, clusterCatalogs } = state;
  const isSeen = ({ metadata: { namespace } }: CatalogSource): boolean =>
    (namespace === globalNamespace ? subscriptions.items : inNamespace(subscriptions, namespace)).length > 0;
  const usesV1 = Boolean(clusterExtensions?.items.length) || subscriptions.status === 'not-served';
  const served = usesV1 ? clusterCatalogs?.items.filter(({ spec }) => spec?.availabilityMode !== 'Unavailable') : [];
  return [
    ...subscribedCatalogs(subscriptions.items),
    ...catalogSources.items.filter(isSeen).map(catalogIdOf),
    ...(served ?? []).map(({ metadata }) => clusterCatalogId(metadata.name)),
  ];
}
