import { groupBy } from '@/lib/base/group-by';
import type { PackageManifest } from '@/lib/base/kube/olm';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import { unreadFiles } from '@/lib/catalog/unread-files';
import { subscribedCatalog } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { freshnessOf, isKnown, type Freshness } from '@/lib/state/collection';
import { apisOf } from '@/lib/state/csv';
import { extensionsInCatalogs } from '@/lib/state/extension-graph';
import { FACETS, PAGE_SIZE, type CatalogQuery, type Facet } from './catalog-query';
import { CAPABILITY_LEVELS, headDescription, listingOf, type Listing } from './listing';
import { MAX_FILES_NAMED } from './package-view';
import { isLabelledFor, type Platform } from './platforms';

/** A facet offers this many values, besides those chosen, until it is expanded. */
const SHORT_FACET = 6;

export interface PackageListing extends Listing {
  /** The namespaces that subscribe to it from this catalog. */
  installedIn: string[];
  /** By its labels, none of the cluster's nodes can run it. */
  fitsNoNode: boolean;
}

export interface FacetCounts {
  facet: Facet;
  values: { value: string; label: string; count: number }[];
  /** How many values were left out. */
  more: number;
}

/** Its size does not depend on the catalog's. */
export interface SearchResults {
  freshness: Freshness;
  cards: PackageListing[];
  matching: number;
  total: number;
  /** Matches that the console's conventions leave out. */
  hidden: number;
  community: boolean;
  facets: FacetCounts[];
  /** What could not be read of the catalogs, by which packages may be missing: the first few, and how many in all. */
  unread: { first: string[]; count: number };
}

interface Indexed {
  manifest: PackageManifest;
  listing: Listing;
  key: string;
  names: string;
  text: string;
  values: Record<Exclude<Facet, 'state'>, string[]>;
}

const packageKey = (catalog: CatalogId, name = ''): string => `${catalogKey(catalog)}/${name}`;

/** Such as `certificates.cert-manager.io`, from the head of every channel. */
function crdsAtHeads({ status }: PackageManifest): string[] {
  const apis = (status?.channels ?? []).flatMap(({ currentCSVDesc }) => apisOf(currentCSVDesc, 'owned'));
  return [...new Set(apis.flatMap(({ name }) => name ?? []))];
}

const indexOf = memoize((manifests: PackageManifest[]): Indexed[] =>
  manifests
    .map((manifest) => {
      const listing = listingOf(manifest);
      const { title, name, provider, summary, categories, capability, catalog } = listing;
      return {
        manifest,
        listing,
        key: packageKey(catalog, name),
        names: `${title} ${name}`.toLowerCase(),
        text: [title, name, provider, summary, categories, headDescription(manifest).keywords, crdsAtHeads(manifest)]
          .join(' ')
          .toLowerCase(),
        values: {
          catalog: [catalogKey(catalog)],
          category: categories,
          capability: capability ? [capability] : [],
          provider: provider ? [provider] : [],
          feature: listing.features,
          subscription: listing.subscriptions,
        },
      };
    })
    .sort((a, b) => compareText(a.names, b.names) || compareText(a.key, b.key)),
);

/** `nodes` is absent where the nodes' platforms are unknown. */
export function searchCatalog(
  state: ClusterState,
  query: CatalogQuery,
  page: number,
  nodes?: Platform[],
): SearchResults {
  const { chosen } = query;
  const index = indexOf(state.packageManifests.items);
  const subscribers = groupBy(
    [
      ...state.subscriptions.items.map((item) => ({
        key: packageKey(subscribedCatalog(item), item.spec?.name),
        namespace: item.metadata.namespace ?? '',
      })),
      ...extensionsInCatalogs(state)
        .filter(({ model }) => model.installed)
        .map(({ model, catalog, packageName }) => ({
          key: packageKey(catalog, packageName),
          namespace: model.namespace,
        })),
    ],
    ({ key }) => key,
  );
  // Someone who sees only some namespaces cannot tell that a package is not installed.
  const absent = isKnown(state.subscriptions) ? ['Not installed'] : [];
  const valuesOf = (item: Indexed, facet: Facet): string[] =>
    facet !== 'state' ? item.values[facet] : subscribers.has(item.key) ? ['Installed'] : absent;
  const fitsNoNode = ({ manifest }: Indexed): boolean =>
    nodes?.every((node) => !isLabelledFor(manifest, node)) ?? false;

  const words = query.text.toLowerCase().split(/\s+/).filter(Boolean);
  const active = FACETS.filter((facet) => chosen[facet].length > 0);
  const counts = new Map(FACETS.map((facet) => [facet, new Map<string, number>()]));
  const byName: Indexed[] = [];
  const byText: Indexed[] = [];
  let hidden = 0;
  for (const item of index) {
    if (!words.every((word) => item.text.includes(word))) continue;
    const failed = active.filter((facet) => !valuesOf(item, facet).some((value) => chosen[facet].includes(value)));
    const isHidden = item.listing.hidden || (!subscribers.has(item.key) && fitsNoNode(item));
    if (isHidden && failed.length === 0) hidden++;
    if (failed.length > 1 || (isHidden && !query.showHidden)) continue;
    // A facet's counts ignore its own choices, so that each says what choosing that value too would add.
    for (const facet of failed.length === 1 ? failed : FACETS) {
      const tally = counts.get(facet)!;
      for (const value of valuesOf(item, facet)) tally.set(value, (tally.get(value) ?? 0) + 1);
    }
    if (failed.length === 0) (words.every((word) => item.names.includes(word)) ? byName : byText).push(item);
  }

  const matches = byName.concat(byText);
  const unread = Object.entries(state.catalogs).flatMap(([key, contents]) =>
    contents.status === 'ready' ? unreadFiles(contents.catalog).map((part) => `${key}: ${part}`) : [],
  );
  return {
    freshness: freshnessOf(state.packageManifests),
    cards: matches.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map((item) => ({
      ...item.listing,
      installedIn: [...new Set((subscribers.get(item.key) ?? []).map(({ namespace }) => namespace))],
      fitsNoNode: fitsNoNode(item),
    })),
    matching: matches.length,
    total: index.length,
    hidden,
    unread: { first: unread.slice(0, MAX_FILES_NAMED), count: unread.length },
    community: matches.some(({ listing }) => listing.community),
    facets: FACETS.map((facet) => facetCounts(facet, counts.get(facet)!, query, index)).filter(
      ({ values }) => values.length > 0,
    ),
  };
}

/** Catalogs that share a display name go by namespace and name. */
const catalogLabels = memoize((index: Indexed[]): Map<string, string> => {
  const labels = new Map(
    index.map(({ listing: { catalog, catalogLabel } }) => [
      catalogKey(catalog),
      catalog.namespace === CLUSTER_CATALOG_NAMESPACE ? `${catalogLabel} (v1)` : catalogLabel,
    ]),
  );
  const sharing = groupBy(labels.values(), (label) => label);
  return new Map([...labels].filter(([, label]) => sharing.get(label)!.length === 1));
});

function facetCounts(facet: Facet, tally: Map<string, number>, query: CatalogQuery, index: Indexed[]): FacetCounts {
  const chosen = query.chosen[facet];
  for (const value of chosen) tally.set(value, tally.get(value) ?? 0);
  const order = facet === 'capability' ? CAPABILITY_LEVELS : facet === 'state' ? ['Installed'] : [];
  const rank = (value: string): number => (order.includes(value) ? order.indexOf(value) : order.length);
  const values = [...tally]
    .sort(([a, countA], [b, countB]) => rank(a) - rank(b) || countB - countA || compareText(a, b))
    .filter(([value], place) => place < SHORT_FACET || query.expanded.includes(facet) || chosen.includes(value))
    .map(([value, count]) => ({
      value,
      label: (facet === 'catalog' && catalogLabels(index).get(value)) || value,
      count,
    }));
  return { facet, values, more: tally.size - values.length };
}
