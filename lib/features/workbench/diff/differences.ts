import { apiVersionOf } from '@/lib/base/kube/objects';
import { compareText } from '@/lib/base/text/words';
import { headsOf } from '@/lib/catalog/channel-order';
import type { Bundle, Catalog, CatalogPackage, Channel, ChannelEntry } from '@/lib/catalog/model';
import { describeRequirement } from '@/lib/catalog/requirements';

export interface CatalogFieldChange {
  field: string;
  /** Empty where the field is not set. */
  before: string;
  after: string;
}

export interface Difference {
  kind: 'package' | 'channel' | 'bundle' | 'entry';
  package: string;
  channel: string | null;
  bundle: string | null;
  /** Only where it changed. */
  fields?: CatalogFieldChange[];
}

export interface Differences {
  added: Difference[];
  removed: Difference[];
  changed: Difference[];
}

/** What is compared: only what every format and gRPC carry alike, and lists without regard to order. */
type Facts = Record<string, string | undefined>;

const asSet = (items: string[] = []): string => [...new Set(items)].sort(compareText).join(', ');

const packageFacts = ({ defaultChannel, deprecation }: CatalogPackage): Facts => ({ defaultChannel, deprecation });

const channelFacts = (channel: Channel): Facts => ({
  head: asSet(headsOf(channel).map(({ name }) => name)),
  deprecation: channel.deprecation,
});

const entryFacts = ({ replaces, skips, skipRange }: ChannelEntry): Facts => ({
  replaces,
  skips: asSet(skips),
  skipRange,
});

/** Those that the other bundle lacks. Over gRPC no bundle lists any, which is no change. */
function relatedImagesOnlyOf(bundle: Bundle, other: Bundle, areBothFiles: boolean): string | undefined {
  if (!areBothFiles && !other.relatedImages) return undefined;
  const shared = new Set([bundle.image, ...(other.relatedImages ?? [])]);
  return asSet(bundle.relatedImages?.filter((image) => !shared.has(image)));
}

const bundleFacts = (bundle: Bundle, other: Bundle, areBothFiles: boolean): Facts => ({
  version: bundle.version,
  release: bundle.release,
  // A bundle folder has no image yet, which is no change of image.
  image: other.image && bundle.image,
  relatedImages: relatedImagesOnlyOf(bundle, other, areBothFiles),
  provides: asSet(bundle.provides.map((api) => `${api.kind} (${apiVersionOf(api)})`)),
  requires: asSet(bundle.requires.map(describeRequirement)),
  deprecation: bundle.deprecation,
  'olm.deprecated': bundle.unselectable ? 'set' : '',
});

/** Pairs by name: the old in their order, then the new. */
export function pairUp<T extends { name: string }>(before: T[] = [], after: T[] = []): [string, T?, T?][] {
  const pairs = new Map(before.map((item): [string, [string, T?, T?]] => [item.name, [item.name, item]]));
  for (const item of after) pairs.set(item.name, [item.name, pairs.get(item.name)?.[1], item]);
  return [...pairs.values()];
}

/** What comes or goes with a package or channel is listed too. */
export function differencesBetween(before: Catalog, after: Catalog): Differences {
  const differences: Differences = { added: [], removed: [], changed: [] };
  const areBothFiles = Boolean(before.reading && after.reading);
  function compare<T>(
    what: Difference,
    old: T | undefined,
    now: T | undefined,
    factsOf: (item: T, other: T) => Facts,
  ): void {
    if (!old || !now) return void differences[old ? 'removed' : 'added'].push(what);
    const newFacts = factsOf(now, old);
    const fields = Object.entries(factsOf(old, now))
      .map(([field, value]) => ({ field, before: value ?? '', after: newFacts[field] ?? '' }))
      .filter((change) => change.before !== change.after);
    if (fields.length > 0) differences.changed.push({ ...what, fields });
  }

  for (const [name, oldPackage, newPackage] of pairUp(before.packages, after.packages)) {
    if (oldPackage === newPackage) continue;
    const base = { package: name, channel: null, bundle: null };
    compare({ kind: 'package', ...base }, oldPackage, newPackage, packageFacts);
    for (const [bundle, old, now] of pairUp(oldPackage?.bundles, newPackage?.bundles)) {
      compare({ kind: 'bundle', ...base, bundle }, old, now, (a, b) => bundleFacts(a, b, areBothFiles));
    }
    for (const [channel, oldChannel, newChannel] of pairUp(oldPackage?.channels, newPackage?.channels)) {
      compare({ kind: 'channel', ...base, channel }, oldChannel, newChannel, channelFacts);
      for (const [bundle, old, now] of pairUp(oldChannel?.entries, newChannel?.entries)) {
        compare({ kind: 'entry', ...base, channel, bundle }, old, now, entryFacts);
      }
    }
  }
  return differences;
}
