import { arrivalsIn, arrivalsOver, headOf } from '@/lib/catalog/arrivals';
import { firstEdges } from '@/lib/catalog/first-edges';
import { labelOf } from '@/lib/catalog/labels';
import {
  findBundle,
  findChannel,
  findPackage,
  type Catalog,
  type CatalogPackage,
  type Channel,
} from '@/lib/catalog/model';
import { nextBundles, selectableChain } from '@/lib/catalog/next-hop';
import type { CatalogDiff } from './diff';

export interface Stranded {
  package: string;
  channel: string;
  bundle: string;
  version: string;
  reason: string;
}

const UNORDERED = 'OLM cannot order the channel, or finds nothing to install in it.';

/** The entries that reached their channel's head before, and from which OLM no longer does. */
export function strandedBy(before: Catalog, after: Catalog): Stranded[] {
  const changed = before.packages.filter((old) => old !== findPackage(after, old.name));
  return changed.flatMap((old) =>
    old.channels.flatMap((channel) => {
      const whyStranded = judgeIn(findPackage(after, old.name), old, channel);
      return channel.entries.flatMap(({ name }) => {
        const bundle = findBundle(old, name);
        const reason = bundle && arrivalsIn(old, channel)(name).end === 'head' && whyStranded(name);
        return reason
          ? { package: old.name, channel: channel.name, bundle: name, version: bundle.version, reason }
          : [];
      });
    }),
  );
}

/**
 * The entries from which OLM does not come to rest at the head, though they are not stranded: they are new, they never
 * did, or they pass it in a loop. It looks at one package, or else at those that changed.
 */
export function stuckAfter(
  { added, removed, changed, stranded }: CatalogDiff,
  after: Catalog,
  only?: string,
): Stranded[] {
  const names = only === undefined ? new Set([added, removed, changed].flat().map((each) => each.package)) : [only];
  const keyOf = (each: Stranded): string => JSON.stringify([each.package, each.channel, each.bundle]);
  const known = new Set(stranded.map(keyOf));
  return [...names]
    .flatMap((name) => findPackage(after, name) ?? [])
    .flatMap((pkg) => pkg.channels.flatMap((channel) => stuckIn(pkg, channel)))
    .filter((each) => !known.has(keyOf(each)));
}

export function stuckIn(pkg: CatalogPackage, channel: Channel): Stranded[] {
  const head = headOf(pkg, channel);
  const restOf = arrivalsOver(nextBundles(pkg, channel), undefined);
  const why = (name: string): string | undefined => {
    if (head === undefined) return UNORDERED;
    const rest = restOf(name);
    if (rest.end === 'loop') return 'OLM goes round in a loop for ever.';
    if (rest.end === 'head' || rest.at === head) return undefined;
    return rest.at === name
      ? 'OLM takes no edge from it.'
      : `OLM ends at ${labelOf(pkg, rest.at)}, and not at the head.`;
  };
  return channel.entries.flatMap(({ name }) => {
    const [bundle, reason] = [findBundle(pkg, name), why(name)];
    return bundle && reason
      ? { package: pkg.name, channel: channel.name, bundle: name, version: bundle.version, reason }
      : [];
  });
}

/** Those who run a bundle have its old name and version, whether or not the new catalog still holds it. */
function judgeIn(
  pkg: CatalogPackage | undefined,
  old: CatalogPackage,
  { name }: Channel,
): (bundle: string) => string | undefined {
  if (!pkg) return () => 'The package is gone.';
  const channel = findChannel(pkg, name);
  if (!channel) return () => 'The channel is gone.';
  const head = headOf(pkg, channel);
  if (head === undefined) return () => UNORDERED;

  const firstHops = firstEdges(old.bundles, selectableChain(pkg, channel));
  return (bundle) => {
    if (bundle === head) return undefined;
    const next = firstHops.get(bundle)?.name;
    if (next === undefined || next === bundle) {
      return findBundle(pkg, bundle) ? 'OLM takes no edge from it.' : 'It is removed, and OLM takes no edge from it.';
    }
    const arrival = arrivalsIn(pkg, channel)(next);
    if (arrival.end === 'head') return undefined;
    return `OLM ${arrival.end === 'loop' ? 'goes round through' : 'gets no further than'} ${labelOf(pkg, arrival.at)}.`;
  };
}
