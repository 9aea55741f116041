import { memoizeForChannel } from './channel-order';
import type { CatalogPackage, Channel } from './model';
import { nextBundles, selectableChain } from './next-hop';

/** Where upgrades from a bundle lead: to the head after some hops, to a bundle where they stop, or into a loop. */
export type UpgradeEnd = { end: 'head'; hops: number } | { end: 'dead-end' | 'loop'; at: string };

/** What a fresh install gets. */
export function headOf(pkg: CatalogPackage, channel: Channel): string | undefined {
  return selectableChain(pkg, channel)[0]?.name;
}

/** Answers for any bundle, and takes no hop twice. Reaching the head counts even if a downgrade leads away again. */
export function arrivalsOver(next: Map<string, string>, head: string | undefined): (bundle: string) => UpgradeEnd {
  const known = new Map<string, UpgradeEnd>(head === undefined ? [] : [[head, { end: 'head', hops: 0 }]]);
  return (bundle) => {
    if (known.has(bundle)) return known.get(bundle)!;
    const trail = new Set<string>();
    let at = bundle;
    for (; !known.has(at) && !trail.has(at) && next.has(at); at = next.get(at)!) trail.add(at);
    let arrival: UpgradeEnd = known.get(at) ?? { end: trail.has(at) ? 'loop' : 'dead-end', at };
    for (const name of [...trail].reverse()) {
      if (arrival.end === 'head') arrival = { end: 'head', hops: arrival.hops + 1 };
      known.set(name, arrival);
    }
    return arrival;
  };
}

export const arrivalsIn = memoizeForChannel((pkg, channel) =>
  arrivalsOver(nextBundles(pkg, channel), headOf(pkg, channel)),
);
