import type { CatalogFilter } from '@/lib/base/kube/olm-v1';
import type { Bundle } from '@/lib/catalog/model';
import type { Installed } from '@/lib/catalog/next-hop';
import { byV1Preference } from '@/lib/catalog/v1-successor';
import {
  eligibleBundles,
  isSameVersion,
  packagesFor,
  resolveExtension,
  type AvailableCatalog,
  type SelectedBundle,
  type ExtensionResolution,
} from './resolve';
import { unsupportedDependencies } from './unsupported';
import { MAX_RANGE_LENGTH } from './version-range';

export interface ExtensionRoute {
  /** Each bundle that OLM v1 installs, in order. */
  hops: SelectedBundle[];
  /** The resolution after the last hop: `resolved` where it settles, unless `endless`. */
  end: ExtensionResolution;
  /** The edges lead back to a version that it has already installed. */
  endless?: boolean;
}

/** A `version` to write, and the bundles that OLM v1 then installs. */
export interface Way {
  version: string;
  hops: SelectedBundle[];
}

/** Where OLM v1 takes an extension by itself, one edge at a time, if every install succeeds. */
export function followExtension(
  filter: CatalogFilter,
  catalogs: AvailableCatalog[],
  installed?: Installed,
): ExtensionRoute {
  const hops: SelectedBundle[] = [];
  const visited = new Set([installed?.version]);
  for (let at = installed; ; at = hops.at(-1)!.bundle) {
    const end = resolveExtension(filter, catalogs, at);
    if (end.outcome !== 'resolved' || (at && isSameVersion(end.choice.bundle, at))) return { hops, end };
    if (visited.has(end.choice.bundle.version)) return { hops, end, endless: true };
    visited.add(end.choice.bundle.version);
    hops.push(end.choice);
  }
}

/**
 * A `version` under which OLM v1 walks from the installed bundle to `target` and stays there. Each candidate is
 * tried on the resolver, since a plain range can lead into a dead end or past the target.
 */
export function rangeReaching(
  filter: CatalogFilter,
  catalogs: AvailableCatalog[],
  installed: Installed,
  target: string,
): Way | undefined {
  const attempt = (version: string): Way | undefined => {
    if (version.length > MAX_RANGE_LENGTH) return undefined;
    const { hops, end, endless } = followExtension({ ...filter, version }, catalogs, installed);
    const arrives = end.outcome === 'resolved' && !endless && isSameVersion(end.choice.bundle, { version: target });
    return arrives ? { version, hops } : undefined;
  };
  return (
    attempt(target) ??
    attempt(`>=${installed.version} <=${target}`) ??
    attempt(`<=${target}`) ??
    attempt(shortestChains(filter, catalogs, installed).get(target)?.join(' || ') ?? target)
  );
}

/** The versions that some range could take the extension to. */
export function reachableVersions(filter: CatalogFilter, catalogs: AvailableCatalog[], installed: Installed): string[] {
  return [...shortestChains(filter, catalogs, installed).keys()].slice(1);
}

/** By version, those on a shortest chain of edges to it, whatever the range says. */
function shortestChains(
  filter: CatalogFilter,
  catalogs: AvailableCatalog[],
  installed: Installed,
): Map<string, string[]> {
  const holders = packagesFor(filter, catalogs);
  const { channels, upgradeConstraintPolicy } = filter;
  const successorsOf = (from: Installed): Bundle[] =>
    holders
      .flatMap(({ pkg }) => eligibleBundles({ channels, upgradeConstraintPolicy }, pkg, from))
      .sort(byV1Preference);
  const chains = new Map<string, string[]>([[installed.version, []]]);
  const queue = [installed];
  for (const from of queue) {
    for (const bundle of successorsOf(from)) {
      if (chains.has(bundle.version)) continue;
      chains.set(bundle.version, [...chains.get(from.version)!, bundle.version]);
      // OLM v1 goes no further than a bundle that it refuses.
      if (unsupportedDependencies(bundle).length === 0) queue.push(bundle);
    }
  }
  return chains;
}
