import { compareIdentifiers, compareVersions, parseVersion } from '@/lib/base/versions/version';
import type { Bundle, ChannelEntry } from '@/lib/catalog/model';

/** By version and then by release, for which older rebuilds use their build metadata. */
export function isLaterBuild(bundle: Bundle, base: Bundle): boolean {
  const [own, other] = [parseVersion(bundle.version), parseVersion(base.version)];
  if (!own || !other) return false;
  const byRelease = compareIdentifiers(
    bundle.release?.split('.') ?? own.build,
    base.release?.split('.') ?? other.build,
  );
  return (compareVersions(own, other) || byRelease) > 0;
}

/** Mirrors `processSubstitution` in opm: the substitute takes over every edge to and from its base, and skips it. */
export function substitute(entries: ChannelEntry[], base: string, name: string): ChannelEntry[] {
  const redirect = (entry: ChannelEntry): ChannelEntry => {
    const { skips = [] } = entry;
    if (entry.name === base) return { name: base };
    if (entry.replaces === base) return { ...entry, replaces: name, skips: [...skips, base] };
    return skips.includes(base) ? { ...entry, skips: [...skips.filter((skip) => skip !== base), name] } : entry;
  };
  const own = entries.filter((entry) => entry.name === base);
  return [...entries.map(redirect), ...own.map((entry) => ({ ...entry, name, skips: [...(entry.skips ?? []), base] }))];
}
