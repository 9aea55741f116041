import { groupBy } from '@/lib/base/group-by';
import { memoize } from '@/lib/base/memoize';
import { versionIndex } from '@/lib/base/versions/version-index';
import { arrivalsOver, type UpgradeEnd } from '@/lib/catalog/arrivals';
import { memoizeForChannel } from '@/lib/catalog/channel-order';
import type { CatalogPackage, Channel } from '@/lib/catalog/model';
import { OLM_V0, type SuccessorRule } from '@/lib/catalog/routes/successor-rules';

/** Where OLM takes each bundle of a package in one channel, dependencies aside. Bundles go by name. */
export interface RouteMap {
  channel: Channel;
  head?: string;
  /** Why OLM cannot use the channel. */
  error?: string;
  next: Map<string, string>;
  arrivalOf: (bundle: string) => UpgradeEnd;
}

const mapsUnder = memoize((rule: SuccessorRule) =>
  memoizeForChannel((pkg, channel): RouteMap => {
    const [head, next] = [rule.head(pkg, channel), rule.next(pkg, channel)];
    return { channel, head, next, error: rule.error(pkg, channel), arrivalOf: arrivalsOver(next, head) };
  }),
);

export function routeMapOf(pkg: CatalogPackage, channel: Channel, rule: SuccessorRule = OLM_V0): RouteMap {
  return mapsUnder(rule)(pkg, channel);
}

/** Every bundle that reaches the head, with its number of hops. */
export function hopsToHead({ head, next, arrivalOf }: RouteMap): Map<string, number> {
  const hops = new Map<string, number>();
  for (const bundle of head === undefined ? [] : [...next.keys(), head]) {
    const arrival = arrivalOf(bundle);
    if (arrival.end === 'head') hops.set(bundle, arrival.hops);
  }
  return hops;
}

/** The channel's longest run of stops, up to the head. Several versions that feed its first stop are not on it. */
export function lineOf(pkg: CatalogPackage, { head, next }: RouteMap): string[] {
  if (head === undefined) return [];
  const forest = forestOf(oldestFirst(pkg, [...new Set([...next.keys(), ...next.values(), head])]), next, head);
  const stops = stopsTo(forest, head);
  const feeders = forest.sources.get(stops[0]!) ?? [];
  return feeders.length === 1 ? [...feeders, ...stops] : stops;
}

const ranksOf = memoize(
  ({ bundles }: CatalogPackage) => new Map(versionIndex(bundles).map(({ item }, rank) => [item.name, rank])),
);

/** Those with no valid version in the package come first. */
export function oldestFirst(pkg: CatalogPackage, names: string[]): string[] {
  const ranks = ranksOf(pkg);
  return names.toSorted((a, b) => (ranks.get(a) ?? -1) - (ranks.get(b) ?? -1));
}

/** Hops as trees. Each version has one next hop at most, so every tree ends at the head, at a dead end or in a loop. */
export interface Forest {
  /** Where the trees end, the head first. A root's own hop, if it has one, is in no tree. */
  roots: string[];
  /** The versions that hop to each one, in the order given. */
  sources: Map<string, string[]>;
  /** The most hops that lead to each version. */
  heights: Map<string, number>;
  looping: Set<string>;
}

export function forestOf(names: string[], next: Map<string, string>, head: string | undefined): Forest {
  const arrivalOf = arrivalsOver(next, head);
  const ends = new Set(head === undefined ? [] : [head]);
  const looping = new Set<string>();
  for (const name of names) {
    const arrival = arrivalOf(name);
    if (arrival.end === 'dead-end') ends.add(arrival.at);
    if (arrival.end !== 'loop' || looping.has(arrival.at)) continue;
    let last = arrival.at;
    for (let at = last; !looping.has(at); at = next.get(at)!) looping.add((last = at));
    ends.add(last);
  }
  const sources = groupBy(
    names.filter((name) => !ends.has(name)),
    (name) => next.get(name)!,
  );
  const outwards = [...ends];
  for (const name of outwards) for (const source of sources.get(name) ?? []) outwards.push(source);
  const heights = new Map(names.map((name) => [name, 0]));
  for (const name of outwards.slice(ends.size).reverse()) {
    const to = next.get(name)!;
    heights.set(to, Math.max(heights.get(to)!, heights.get(name)! + 1));
  }
  return { roots: [...ends], sources, heights, looping };
}

/** How many stops longer than a favoured run another must be, to stay the line. */
const FAVOUR = 3;

/** The longest run of versions that hops arrive at, up to `last`. A loop is kept in one run. */
export function stopsTo({ sources, heights, looping }: Forest, last: string, favoured?: Set<string>): string[] {
  const weight = (name: string): number =>
    looping.has(name) ? Infinity : heights.get(name)! + (favoured?.has(name) ? FAVOUR : 0);
  const stops = [last];
  for (const stop of stops) {
    const heaviest = sources.get(stop)?.reduce((best, name) => (weight(name) >= weight(best) ? name : best));
    if (heaviest !== undefined && weight(heaviest) > 0) stops.push(heaviest);
  }
  return stops.reverse();
}
