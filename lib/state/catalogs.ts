import type { CatalogSource, OperatorGroup, PackageManifest, Subscription } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { findPackage, type Catalog, type CatalogPackage } from '@/lib/catalog/model';
import { catalogKey, type CatalogId, type ClusterState } from './cluster-state';
import { inNamespace } from './collection';

const EXCLUDE_GLOBAL = 'olm.operatorframework.io/exclude-global-namespace-resolution';

export function catalogIdOf({ metadata }: CatalogSource): CatalogId {
  return { namespace: metadata.namespace ?? '', name: metadata.name };
}

export function subscribedCatalog({ spec, metadata }: Subscription): CatalogId {
  return { namespace: spec?.sourceNamespace || (metadata.namespace ?? ''), name: spec?.source ?? '' };
}

export function catalogOfManifest({ status, metadata }: PackageManifest): CatalogId {
  return {
    namespace: status?.catalogSourceNamespace ?? metadata.labels?.['catalog-namespace'] ?? '',
    name: status?.catalogSource ?? metadata.labels?.catalog ?? '',
  };
}

export function isCatalogReady({ status }: CatalogSource): boolean {
  return status?.connectionState?.lastObservedState === 'READY';
}

export function contentsOf(state: ClusterState, id: CatalogId): Catalog | undefined {
  const contents = state.catalogs[catalogKey(id)];
  return contents?.status === 'ready' ? contents.catalog : undefined;
}

/** The package with its edges; absent when the catalog is unread or lacks it. */
export function subscribedPackage(state: ClusterState, subscription: Subscription): CatalogPackage | undefined {
  const catalog = contentsOf(state, subscribedCatalog(subscription));
  return catalog && findPackage(catalog, subscription.spec?.name);
}

/** A package's identity: its name repeats across catalogs, and its namespace is whichever one was asked for. */
export function manifestKey(manifest: PackageManifest): string {
  return `${catalogKey(catalogOfManifest(manifest))}/${manifest.metadata.name}`;
}

const manifestsByKey = memoize((items: PackageManifest[]) => new Map(items.map((item) => [manifestKey(item), item])));

export function findManifest(
  state: ClusterState,
  id: CatalogId,
  name: string | undefined,
): PackageManifest | undefined {
  return manifestsByKey(state.packageManifests.items).get(`${catalogKey(id)}/${name}`);
}

export function excludesGlobal({ metadata }: OperatorGroup): boolean {
  return metadata.annotations?.[EXCLUDE_GLOBAL] === 'true';
}

export function excludesGlobalCatalogs(state: ClusterState, namespace: string): boolean {
  return inNamespace(state.operatorGroups, namespace).some(excludesGlobal);
}

/** The namespaces whose catalogs OLM consults for Subscriptions in this one, its own first. */
export function catalogNamespacesFor(state: ClusterState, namespace: string): string[] {
  const { globalNamespace } = state;
  const excluded = excludesGlobalCatalogs(state, namespace);
  return !globalNamespace || excluded || globalNamespace === namespace ? [namespace] : [namespace, globalNamespace];
}

export function sourcesIn({ catalogSources }: ClusterState, namespaces: string[]): CatalogSource[] {
  return ([] as CatalogSource[]).concat(...namespaces.map((namespace) => inNamespace(catalogSources, namespace)));
}

export function visibleCatalogs(state: ClusterState, namespace: string): CatalogSource[] {
  return sourcesIn(state, catalogNamespacesFor(state, namespace));
}
