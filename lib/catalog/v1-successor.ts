import { compareIdentifiers, compareVersions, parseVersion, type Version } from '@/lib/base/versions/version';
import { memoizeForChannel } from './channel-order';
import { firstEdges } from './first-edges';
import { findBundle, type Bundle, type CatalogPackage, type Channel } from './model';
import { edgesBetween, type Installed } from './next-hop';

const MAX_RELEASE_LENGTH = 20;

/** Build metadata counts as the release where it is a valid one, as in operator-controller's `ParseLegacyVersionRelease`. */
function releaseOf({ build }: Version): string[] {
  const isValid = build.join('.').length <= MAX_RELEASE_LENGTH && !build.some((part) => /^0\d+$/.test(part));
  return isValid ? build : [];
}

/** OLM v1's order of versions: by precedence, then by release. An invalid version is the lowest. */
export function compareVersionAndRelease(a: string, b: string): number {
  const [left, right] = [parseVersion(a), parseVersion(b)];
  if (!left || !right) return Number(Boolean(left)) - Number(Boolean(right));
  return compareVersions(left, right) || compareIdentifiers(releaseOf(left), releaseOf(right));
}

/** Negative where OLM v1 prefers `a`: not deprecated, then the highest version. */
export function byV1Preference(a: Bundle, b: Bundle): number {
  return (
    Number(a.deprecation !== undefined) - Number(b.deprecation !== undefined) ||
    compareVersionAndRelease(b.version, a.version)
  );
}

/** Heads and chain order play no part, and skipped entries are eligible. */
const preferredEntries = memoizeForChannel((pkg, { entries }) =>
  entries
    .filter(({ name }) => findBundle(pkg, name))
    .sort((a, b) => byV1Preference(findBundle(pkg, a.name)!, findBundle(pkg, b.name)!)),
);

/** What a fresh install gets under OLM v1. */
export function v1Head(pkg: CatalogPackage, channel: Channel): string | undefined {
  return preferredEntries(pkg, channel)[0]?.name;
}

/** As `nextBundles`, by OLM v1's successor rule. The installed bundle competes too, if the channel holds it. */
export const v1NextBundles = memoizeForChannel((pkg, channel): Map<string, string> => {
  const entries = preferredEntries(pkg, channel);
  const ranks = new Map(entries.map(({ name }, rank) => [name, rank]));
  return new Map(
    [...firstEdges(pkg.bundles, entries)]
      .filter(([from, { name }]) => findBundle(pkg, from) && ranks.get(name)! < (ranks.get(from) ?? Infinity))
      .map(([from, { name }]) => [from, name]),
  );
});

/** For a bundle that the package lacks. */
export function v1NextFromOutside(pkg: CatalogPackage, channel: Channel, installed: Installed): string | undefined {
  return preferredEntries(pkg, channel).find((entry) => edgesBetween(installed, entry).length > 0)?.name;
}
