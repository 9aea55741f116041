import { toYaml } from '@/lib/base/documents/yaml';
import { headsOf } from '@/lib/catalog/channel-order';
import { splitImageReference } from '@/lib/catalog/image-reference';
import { newestFirst } from '@/lib/catalog/labels';
import {
  findBundle,
  findChannel,
  type Bundle,
  type CatalogPackage,
  type Channel,
  type ChannelEntry,
} from '@/lib/catalog/model';

export interface TriedVersion {
  name: string;
  version: string;
  image?: string;
  /** Channels that do not exist are created. */
  channels: string[];
  /** Absent: it replaces the head of each channel. Empty: it replaces nothing. */
  replaces?: string;
  /** Absent: an entry that exists keeps its own, as it does for `replaces` and `skipRange`. */
  skips?: string[];
  skipRange?: string;
}

/** Further edges for one entry. Its `skips` add to those that it has. */
export interface Edges extends Omit<ChannelEntry, 'name'> {
  channel: string;
  entry: string;
}

export interface Edit {
  add?: TriedVersion;
  /** Bundle names. */
  remove: string[];
  edges?: Edges[];
}

/** The package as it would be. Removal leaves other entries' edges as they are, as deleting it from the files would. */
export function applyEdit(pkg: CatalogPackage, { add, remove, edges = [] }: Edit): CatalogPackage {
  const gone = new Set(remove);
  const kept: CatalogPackage = {
    ...pkg,
    bundles: pkg.bundles.filter(({ name }) => !gone.has(name)),
    channels: pkg.channels.flatMap((channel) => {
      const entries = channel.entries.filter(({ name }) => !gone.has(name));
      return entries.length === channel.entries.length ? channel : entries.length > 0 ? { ...channel, entries } : [];
    }),
  };
  return withEdges(add ? withDraft(kept, add) : kept, edges);
}

export function withEdges(pkg: CatalogPackage, all: Edges[]): CatalogPackage {
  const linked = (old: ChannelEntry, { entry, replaces, skips = [], skipRange }: Edges): ChannelEntry =>
    old.name === entry
      ? toEntry({ name: entry, replaces, skipRange, skips: [...new Set([...(old.skips ?? []), ...skips])] }, old)
      : old;
  const channels = pkg.channels.map((channel) => {
    const own = all.filter((edges) => edges.channel === channel.name);
    return own.length > 0
      ? { ...channel, entries: channel.entries.map((entry) => own.reduce(linked, entry)) }
      : channel;
  });
  return { ...pkg, channels };
}

/** A draft that has the name of an existing bundle gives that bundle new entries, which is how edges are tried. */
function withDraft(pkg: CatalogPackage, draft: TriedVersion): CatalogPackage {
  const wanted = new Set(draft.channels);
  const created = [...wanted].filter((name) => !findChannel(pkg, name)).map((name): Channel => ({ name, entries: [] }));
  const channels = [...pkg.channels, ...created].map((channel) => {
    if (!wanted.has(channel.name)) return channel;
    const index = channel.entries.findIndex(({ name }) => name === draft.name);
    const entry = toEntry(draft, channel.entries[index] ?? { replaces: newestHeadOf(pkg, channel) });
    return { ...channel, entries: index < 0 ? [...channel.entries, entry] : channel.entries.with(index, entry) };
  });
  // A new release most likely provides and requires what the newest one does.
  const { provides = [], requires = [] } = newestFirst(pkg)[0] ?? {};
  const bundle: Bundle = {
    name: draft.name,
    version: draft.version,
    image: draft.image ?? imageForVersion(pkg, draft.version),
    provides,
    requires,
  };
  return { ...pkg, channels, bundles: findBundle(pkg, draft.name) ? pkg.bundles : [...pkg.bundles, bundle] };
}

/** A removal can leave several. */
function newestHeadOf(pkg: CatalogPackage, channel: Channel): string | undefined {
  const heads = headsOf(channel).map(({ name }) => name);
  return newestFirst(pkg).find(({ name }) => heads.includes(name))?.name ?? heads[0];
}

function toEntry(draft: ChannelEntry, usual: Omit<ChannelEntry, 'name'>): ChannelEntry {
  const { name, replaces = usual.replaces, skips = usual.skips ?? [], skipRange = usual.skipRange } = draft;
  return { name, ...(replaces && { replaces }), ...(skips.length > 0 && { skips }), ...(skipRange && { skipRange }) };
}

/** The bundle that has this version, or else a name in the style of the newest. */
export function nameForVersion(pkg: CatalogPackage, version: string): string {
  const bundles = newestFirst(pkg);
  const same = bundles.find((bundle) => bundle.version === version);
  const model = bundles.find((bundle) => bundle.version && bundle.name.endsWith(bundle.version));
  return same?.name ?? (model ? model.name.slice(0, -model.version.length) : `${pkg.name}.v`) + version;
}

/** A guess, in the style of the newest. A tag cannot hold `+`. */
export function imageForVersion(pkg: CatalogPackage, version: string): string {
  const model = newestFirst(pkg).find(({ image }) => image);
  const { name, tag = 'v' } = splitImageReference(model?.image ?? `registry.example/${pkg.name}-bundle`);
  return `${name}:${/^v(\d|$)/.test(tag) ? 'v' : ''}${version.replace('+', '_')}`;
}

/** The `olm.channel` document, for a catalog whose files are not at hand. */
export function channelYaml(pkg: CatalogPackage, { name, entries, properties }: Channel): string {
  return toYaml({ schema: 'olm.channel', package: pkg.name, name, entries, properties });
}
