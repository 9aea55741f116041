import { CLUSTER_CATALOG_NAMESPACE, clusterCatalogId, type CatalogFilter } from '@/lib/base/kube/olm-v1';
import { findPackage, type Catalog } from '@/lib/catalog/model';
import type { Installed } from '@/lib/catalog/next-hop';
import { admittedVersions, explainFailure } from '@/lib/resolver/v1/explain';
import { selectedCatalogs, type AvailableCatalog } from '@/lib/resolver/v1/resolve';
import { followExtension, type ExtensionRoute } from '@/lib/resolver/v1/route';
import type { Replaced } from '@/lib/state/catalog-swap';
import { catalogIdOfKey, catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import { catalogGap, extensionModels, extensionsIn } from '@/lib/state/extensions';
import { byUrgency, type Effect } from './subscribers';

/** All that is needed to follow an installed extension under other catalogs, in the browser too. */
export interface ExtensionInput {
  namespace: string;
  name: string;
  filter: CatalogFilter;
  installed: Installed;
  /** Those that it selects, each cut down to its package. */
  catalogs: AvailableCatalog[];
  /** Why those may not be all. */
  gap?: string;
}

export interface ExtensionInputs {
  /** Absent where they cannot be read. */
  extensions?: ExtensionInput[];
  extensionGap?: string;
}

export type ExtensionImpact = Pick<ExtensionInput, 'namespace' | 'name' | 'installed'> & {
  package: string;
  /** Manual where only a change of its `version` would move it. */
  approval: 'Automatic' | 'Manual';
} & Effect;

const holding = (catalog: AvailableCatalog, contents: Catalog, name: string | undefined): AvailableCatalog => {
  const pkg = findPackage(contents, name);
  const packages = pkg
    ? [{ ...pkg, description: undefined, icon: undefined, bundles: pkg.bundles.map(({ csv, ...bundle }) => bundle) }]
    : [];
  return { ...catalog, contents: { status: 'ready', catalog: { packages } } };
};

export function extensionInputs(state: ClusterState, only?: string): ExtensionInputs {
  const collection = extensionsIn(state);
  // A snapshot of a cluster without OLM v1 lacks the kind.
  if (collection.status === 'unknown') return {};
  if (!isKnown(collection)) {
    return { extensionGap: `Which ClusterExtensions are affected is unknown. ${collection.reason ?? ''}`.trim() };
  }
  const extensions = extensionModels(state, only).flatMap(({ namespace, name, filter, installed, catalogs }) => {
    const own = selectedCatalogs(filter, catalogs).map((catalog) =>
      catalog.contents.status === 'ready' ? holding(catalog, catalog.contents.catalog, filter.packageName) : catalog,
    );
    return installed ? { namespace, name, filter, installed, catalogs: own, gap: catalogGap(state, filter) } : [];
  });
  return { extensions };
}

/** Which extensions would be stranded, or end up at another version, if `before` became `after`. */
export function impactsOnExtensions(extensions: ExtensionInput[], before: Replaced, after: Catalog): ExtensionImpact[] {
  if (before.key !== undefined && catalogIdOfKey(before.key).namespace !== CLUSTER_CATALOG_NAMESPACE) return [];
  return extensions
    .flatMap((extension): ExtensionImpact[] => {
      const { namespace, name, installed, filter, catalogs, gap } = extension;
      const { packageName = '' } = filter;
      if (![before.contents, after].some((contents) => findPackage(contents, packageName))) return [];
      // With no key it is no ClusterCatalog, and stands for its packages in any.
      const isReplaced = ({ name, contents }: AvailableCatalog): boolean =>
        before.key === undefined
          ? contents.status === 'ready' &&
            contents.catalog.packages.length > 0 &&
            Boolean(findPackage(before.contents, packageName))
          : catalogKey(clusterCatalogId(name)) === before.key;
      const under = (contents: Catalog): AvailableCatalog[] =>
        catalogs.map((catalog) => (isReplaced(catalog) ? holding(catalog, contents, packageName) : catalog));
      const effect = gap
        ? ({ approval: 'Automatic', effect: 'unknown', reason: gap } as const)
        : effectOn(extension, under(before.contents), under(after));
      return effect ? [{ namespace, name, package: packageName, installed, ...effect }] : [];
    })
    .sort(byUrgency);
}

type Outcome = Effect & Pick<ExtensionImpact, 'approval'>;

/** What OLM v1 would do by itself comes first, and then what raising the extension's `version` could still reach. */
function effectOn(
  { filter, installed }: ExtensionInput,
  before: AvailableCatalog[],
  after: AvailableCatalog[],
): Outcome | undefined {
  const compare = (asked: CatalogFilter, approval: Outcome['approval']): Outcome | undefined => {
    const old = followExtension(asked, before, installed);
    const now = followExtension(asked, after, installed);
    const endOf = ({ hops }: ExtensionRoute): Installed => hops.at(-1)?.bundle ?? installed;
    const { name, version } = endOf(now);
    const arrives = (route: ExtensionRoute, catalogs: AvailableCatalog[]): boolean =>
      route.end.outcome === 'resolved' &&
      !route.endless &&
      endOf(route).version === admittedVersions(asked, catalogs)[0];
    if (now.end.outcome === 'unknown') return { approval, effect: 'unknown', reason: now.end.reason };
    if (now.end.outcome === 'failed' && old.end.outcome !== 'failed') {
      return { approval, effect: 'stranded', reason: explainFailure(asked, after, endOf(now), now.end).summary };
    }
    if (arrives(old, before) && !arrives(now, after)) {
      return { approval, effect: 'stranded', reason: `OLM v1 gets no further than ${version}.` };
    }
    if (now.hops.length === 0 || version === endOf(old).version) return undefined;
    return { approval, effect: 'upgrade', to: { name, version }, hops: now.hops.length, dependencies: [] };
  };
  return compare(filter, 'Automatic') ?? compare({ ...filter, version: undefined }, 'Manual');
}
