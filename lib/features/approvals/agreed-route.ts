import { concernsIn, type AgreedRoute, type Concern } from '@/lib/preflight/gate';
import { mergeResults } from '@/lib/preflight/review';
import type { RouteReview } from './route-review';

/** What a person agrees to who has read this review. */
export function agreedRouteOf({ subscription = '', to = '', hops, gains }: RouteReview): AgreedRoute {
  const companions = hops.flatMap(({ bundles }) => bundles.slice(1).map(({ move }) => move.csv));
  return { subscription, version: to, bundles: hops.map(({ bundle }) => bundle), companions, gains };
}

/** What the gate is expected to ask on the way, under the ids that it will then use. */
export function concernsOnRoute({ hops }: RouteReview, allowUnchecked?: readonly string[]): Concern[] {
  const all = hops.flatMap(({ bundles }) =>
    concernsIn(mergeResults(bundles.flatMap(({ checks }) => checks)), allowUnchecked),
  );
  return [...new Map(all.map((concern) => [concern.id, concern])).values()];
}
