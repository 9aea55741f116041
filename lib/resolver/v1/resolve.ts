import type { CatalogFilter } from '@/lib/base/kube/olm-v1';
import { matchesSelector } from '@/lib/base/kube/selectors';
import { parseVersion } from '@/lib/base/versions/version';
import { findPackage, type Bundle, type Catalog, type CatalogPackage } from '@/lib/catalog/model';
import { edgesBetween, type Installed } from '@/lib/catalog/next-hop';
import { byV1Preference, compareVersionAndRelease } from '@/lib/catalog/v1-successor';
import { unsupportedDependencies } from './unsupported';
import { parseVersionRange, rangeAdmits } from './version-range';

/** A ClusterCatalog whose `availabilityMode` is not `Unavailable`. */
export interface AvailableCatalog {
  name: string;
  priority: number;
  labels: Record<string, string>;
  /** `unread` is olmscope's own gap; `not-served` stops OLM too. */
  contents: { status: 'ready'; catalog: Catalog } | { status: 'unread'; reason: string } | { status: 'not-served' };
}

export interface SelectedBundle {
  catalog: string;
  pkg: CatalogPackage;
  bundle: Bundle;
}

export type ResolutionCause =
  | 'invalid-version'
  | 'catalog-unreachable'
  | 'unknown-package'
  | 'unknown-channel'
  | 'unknown-version'
  | 'no-upgrade-edge'
  | 'ambiguous-catalog'
  | 'unsupported-bundle';

export type ExtensionResolution =
  | { outcome: 'resolved'; choice: SelectedBundle }
  | {
      outcome: 'failed';
      cause: ResolutionCause;
      /** The catalogs that are not served, that tie, or else that hold the package. */
      catalogs: string[];
      /** The bundle that won, and was then refused. */
      choice?: SelectedBundle;
    }
  | { outcome: 'unknown'; reason: string };

export function selectedCatalogs(filter: CatalogFilter, catalogs: AvailableCatalog[]): AvailableCatalog[] {
  return catalogs.filter(({ labels }) => matchesSelector(filter.selector ?? {}, labels));
}

/** The package in each selected catalog that was read and holds it. */
export function packagesFor(filter: CatalogFilter, catalogs: AvailableCatalog[]): Omit<SelectedBundle, 'bundle'>[] {
  return selectedCatalogs(filter, catalogs).flatMap(({ name, contents }) => {
    const pkg = contents.status === 'ready' ? findPackage(contents.catalog, filter.packageName) : undefined;
    return pkg ? [{ catalog: name, pkg }] : [];
  });
}

/** The bundles that pass the filter and, unless it is `SelfCertified`, are the installed one or one edge from it. */
export function eligibleBundles(filter: CatalogFilter, pkg: CatalogPackage, installed?: Installed): Bundle[] {
  const { channels = [], version, upgradeConstraintPolicy } = filter;
  const entries = pkg.channels
    .filter(({ name }) => channels.length === 0 || channels.includes(name))
    .flatMap((channel) => channel.entries);
  const members = new Set(entries.map(({ name }) => name));
  const range = version ? parseVersionRange(version) : undefined;
  const from = upgradeConstraintPolicy === 'SelfCertified' ? undefined : installed;
  const successors = new Set(from && entries.filter((to) => edgesBetween(from, to).length > 0).map(({ name }) => name));
  return pkg.bundles.filter(
    (bundle) =>
      (channels.length === 0 || members.has(bundle.name)) &&
      (!from || successors.has(bundle.name) || isSameVersion(bundle, from)) &&
      (!range || rangeAdmits(range, bundle.version)),
  );
}

/** OLM v1 knows the installed bundle by its version and release, whatever a catalog calls it. */
export function isSameVersion(a: { version: string }, b: { version: string }): boolean {
  return compareVersionAndRelease(a.version, b.version) === 0;
}

/** The bundle that OLM v1 picks next, as operator-controller's `CatalogResolver.Resolve`. */
export function resolveExtension(
  filter: CatalogFilter,
  catalogs: AvailableCatalog[],
  installed?: Installed,
): ExtensionResolution {
  if (filter.version && !parseVersionRange(filter.version).valid) return failure('invalid-version', []);
  const selected = selectedCatalogs(filter, catalogs);
  const down = selected.filter(({ contents }) => contents.status === 'not-served').map(({ name }) => name);
  if (down.length > 0) return failure('catalog-unreachable', down);
  for (const { contents } of selected) {
    if (contents.status === 'unread') return { outcome: 'unknown', reason: contents.reason };
  }

  const holders = packagesFor(filter, selected);
  const best = holders.flatMap(({ catalog, pkg }): SelectedBundle[] => {
    const eligible = eligibleBundles(filter, pkg, installed);
    if (eligible.length === 0) return [];
    return [{ catalog, pkg, bundle: eligible.reduce((a, b) => (byV1Preference(b, a) < 0 ? b : a)) }];
  });
  if (best.length === 0) return failure(causeOfNoMatch(filter, holders), namesOf(holders));

  // Between catalogs the version plays no part.
  const current = best.filter(({ bundle }) => bundle.deprecation === undefined);
  const candidates = current.length > 0 ? current : best;
  const priorityOf = ({ catalog }: SelectedBundle): number => selected.find(({ name }) => name === catalog)!.priority;
  const highest = Math.max(...candidates.map(priorityOf));
  const winners = candidates.filter((candidate) => priorityOf(candidate) === highest);
  if (winners.length > 1) return failure('ambiguous-catalog', namesOf(winners));
  const choice = winners[0]!;
  if (!parseVersion(choice.bundle.version)) return failure('invalid-version', [choice.catalog], choice);
  if (unsupportedDependencies(choice.bundle).length > 0) return failure('unsupported-bundle', [choice.catalog], choice);
  return { outcome: 'resolved', choice };
}

function failure(cause: ResolutionCause, catalogs: string[], choice?: SelectedBundle): ExtensionResolution {
  return { outcome: 'failed', cause, catalogs, choice };
}

function namesOf(holders: { catalog: string }[]): string[] {
  return holders.map(({ catalog }) => catalog).sort();
}

/** OLM's message is the same whichever part is wrong, so the parts are tried one at a time. */
function causeOfNoMatch({ channels, version }: CatalogFilter, holders: { pkg: CatalogPackage }[]): ResolutionCause {
  const matches = (part: CatalogFilter): boolean => holders.some(({ pkg }) => eligibleBundles(part, pkg).length > 0);
  if (!matches({})) return 'unknown-package';
  if (!matches({ channels })) return 'unknown-channel';
  return matches({ channels, version }) ? 'no-upgrade-edge' : 'unknown-version';
}
