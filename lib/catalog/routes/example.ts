import { isFailure } from '@/lib/base/errors';
import { arrivalsIn, headOf } from '@/lib/catalog/arrivals';
import { labelOf, newestFirst } from '@/lib/catalog/labels';
import { findChannel, type CatalogPackage, type Channel } from '@/lib/catalog/model';
import { findRoute, type RouteQuery } from './route';
import type { SuccessorRule } from './successor-rules';

/** Each try is a search of the whole package. */
const MOST_TRIES = 20;

/** A route worth showing before a start is chosen: from the oldest version that has a way, to what was asked for. */
export function exampleRoute(pkg: CatalogPackage, asked: Omit<RouteQuery, 'from'>, rule: SuccessorRule): RouteQuery {
  const oldestFirst = newestFirst(pkg)
    .map(({ name }) => name)
    .reverse();
  const hopsTo = (channel: Channel, name: string): number => {
    const arrival = arrivalsIn(pkg, channel)(name);
    return arrival.end === 'head' ? arrival.hops : 0;
  };
  const leadsThere = (query: RouteQuery): boolean => {
    try {
      const { reachable, hops } = findRoute(pkg, query, rule);
      return reachable && hops.length > 0;
    } catch (error) {
      if (isFailure(error)) return false;
      throw error;
    }
  };
  const target = findChannel(pkg, asked.channel ?? pkg.defaultChannel);
  const direct = target ? oldestFirst.filter((name) => hopsTo(target, name) > 0) : [];
  const queries = [oldestFirst, direct]
    .flatMap((names) => names.slice(0, MOST_TRIES))
    .map((name): RouteQuery => ({ ...asked, from: labelOf(pkg, name) }));
  // Where nothing leads to the default channel's head, another channel shows more.
  for (const channel of asked.to || asked.channel ? [] : pkg.channels.slice(-MOST_TRIES).reverse()) {
    const from = oldestFirst.find((name) => hopsTo(channel, name) > 0);
    if (from) queries.push({ from: labelOf(pkg, from), to: labelOf(pkg, headOf(pkg, channel)!) });
  }
  const fallback = (target && !asked.to && headOf(pkg, target)) || (oldestFirst[0] ?? '');
  return queries.find(leadsThere) ?? { ...asked, from: labelOf(pkg, fallback) };
}
