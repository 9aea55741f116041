import { groupBy } from '@/lib/base/group-by';
import { compareText } from '@/lib/base/text/words';
import { compareVersions, type Version } from '@/lib/base/versions/version';
import type { CatalogPackage, Channel, ChannelEntry } from '@/lib/catalog/model';

/** Least stable first. */
export const TIERS = ['candidate', 'fast', 'stable'] as const;
export type Tier = (typeof TIERS)[number];
export type ChannelKind = 'major' | 'minor';

/** Releases of opm differ. With `stepwise` edges, a minor's top patch leads on only from the top patch before it. */
export type Linking = 'cumulative' | 'stepwise';

export interface VersionedBundle {
  name: string;
  version: Version;
}

/** Mirrors `generateChannels` of opm's semver template. `kinds` starts with the one preferred as the default channel. */
export function semverChannels(
  tiers: Map<Tier, VersionedBundle[]>,
  kinds: ChannelKind[],
  linking: Linking,
): { channels: Channel[]; defaultChannel: string } {
  const channels: Channel[] = [];
  let defaultChannel = '';
  for (const tier of TIERS) {
    const ascending = tiers.get(tier)?.toSorted((a, b) => compareVersions(a.version, b.version)) ?? [];
    const entries = new Map(
      [...streamsOf(ascending, 'major').values()]
        .flatMap((major) => linkStream(major, 'cumulative'))
        .map((entry) => [entry.name, entry]),
    );
    // The default channel is the most stable tier's that starts at the highest version.
    let highestStart: Version | undefined;
    for (const [stream, members] of kinds.flatMap((kind) => [...streamsOf(ascending, kind)])) {
      const linked =
        linking === 'stepwise' ? linkStream(members, linking) : members.map(({ name }) => entries.get(name)!);
      channels.push({ name: `${tier}-v${stream}`, entries: linked });
      if (highestStart && compareVersions(members[0]!.version, highestStart) <= 0) continue;
      highestStart = members[0]!.version;
      defaultChannel = `${tier}-v${stream}`;
    }
  }
  return { channels: channels.sort((a, b) => compareText(a.name, b.name)), defaultChannel };
}

function streamsOf(ascending: VersionedBundle[], kind: ChannelKind): Map<string, VersionedBundle[]> {
  return groupBy(ascending, ({ version }) => version.core.slice(0, kind === 'major' ? 1 : 2).join('.'));
}

/**
 * How opm linked a package that it has rendered before; nothing where that does not show. Only stepwise edges skip the
 * bundle that they replace, and only they leave the minor channels of one major unlinked.
 */
export function linkingOf({ channels }: CatalogPackage): Linking | undefined {
  const generated = channels.filter(({ name }) => /^(candidate|fast|stable)-v\d+(\.\d+)?$/.test(name));
  const replacing = generated.flatMap(({ entries }) => entries).filter(({ replaces }) => replaces);
  if (replacing.length > 0)
    return replacing.every(({ replaces, skips }) => skips?.includes(replaces!)) ? 'stepwise' : 'cumulative';
  const majors = generated.flatMap(({ name }) => (name.includes('.') ? name.split('.')[0] : []));
  return new Set(majors).size < majors.length ? 'stepwise' : undefined;
}

/** Each minor's top patch replaces the top patch of the minor before, and as a rule skips every other lower version. */
function linkStream(ascending: VersionedBundle[], linking: Linking): ChannelEntry[] {
  const entries: ChannelEntry[] = [];
  for (const patches of streamsOf(ascending, 'minor').values()) {
    const replaces = entries.at(-1)?.name;
    const earlier = linking === 'stepwise' ? entries.slice(-1) : entries.slice(0, -1);
    const lower = patches.slice(0, -1).map(({ name }) => ({ name }));
    const skips = [...earlier, ...lower].map(({ name }) => name).sort(compareText);
    entries.push(...lower, { name: patches.at(-1)!.name, replaces, skips });
  }
  return entries;
}
