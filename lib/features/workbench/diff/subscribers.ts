import { listOf } from '@/lib/base/text/words';
import type { Catalog } from '@/lib/catalog/model';
import type { Installed } from '@/lib/catalog/next-hop';
import { forecast } from '@/lib/resolver/v0/forecast';
import type { Forecast } from '@/lib/resolver/v0/result';
import { dependenciesOf, routeOf, type SubscriptionRoute } from '@/lib/resolver/v0/route';
import {
  catalogSwap,
  follows,
  unreadCatalogs,
  withoutUnreadCatalogs,
  type NamespaceInput,
  type NamespaceInputs,
  type Replaced,
} from '@/lib/state/catalog-swap';
import { startOf } from '@/lib/state/pin-route';

/** A Subscription that has installed something. */
export interface Subscriber {
  namespace: string;
  name: string;
  /** `NAMESPACE/NAME` of its CatalogSource. */
  catalog: string;
  package: string;
  channel?: string;
  /** Manual also where a neighbour's approval makes it wait. */
  approval: string;
  installed: Installed;
}

export type Effect =
  | { effect: 'stranded' | 'unknown'; reason: string }
  /** `dependencies` are the packages that OLM would add for it. */
  | { effect: 'upgrade'; to: Installed; hops: number; dependencies: string[] };

export type Impact = Subscriber & Effect;

/** The catalogs in `namespaces` come without their contents. */
export interface Subscribers extends NamespaceInputs {
  subscribers?: Subscriber[];
}

export function subscribersIn({ namespace, input, needsApproval }: NamespaceInput): Subscriber[] {
  return input.subscriptions.flatMap(({ name, catalog, package: packageName, channel }) => {
    const csv = startOf(input, name);
    if (!csv) return [];
    const installed = { name: csv.name, version: csv.version };
    const approval = needsApproval ? 'Manual' : 'Automatic';
    return { namespace, name, catalog, package: packageName, channel, approval, installed };
  });
}

const URGENCY = ['stranded', 'unknown', 'upgrade'];

export const byUrgency = (a: Effect, b: Effect): number => URGENCY.indexOf(a.effect) - URGENCY.indexOf(b.effect);

/** Who would be stranded, or end up at another version, if `before` became `after`. The stranded come first. */
export function impactsOn(
  namespaces: NamespaceInput[],
  before: Replaced,
  after: Catalog,
): { impacts: Impact[]; assumption?: string } {
  const swaps = [before.contents, after].map((contents) => catalogSwap(before, contents));
  const unread = new Set<string>();
  const impacts = namespaces
    .filter(({ input }) => input.subscriptions.some((subscription) => follows(subscription, before)))
    .flatMap((namespace) => {
      const inputs = swaps.map((swap) => swap(namespace.input));
      unreadCatalogs(inputs[0]!).forEach((key) => unread.add(key));
      const [old, now] = inputs.map((input) => forecast(withoutUnreadCatalogs(input))) as [Forecast, Forecast];
      return subscribersIn(namespace).flatMap((subscriber) => {
        const effect = now.subscriptions.some(({ name }) => name === subscriber.name) && effectOn(subscriber, old, now);
        return effect ? { ...subscriber, ...effect } : [];
      });
    })
    .sort(byUrgency);
  const assumption = `This leaves out ${listOf([...unread].map((key) => key || 'other catalogs'))}, which could not be read. Operators from there are taken to stay as they are, and to be all that it provides.`;
  return { impacts, assumption: unread.size > 0 ? assumption : undefined };
}

function effectOn({ name, installed }: Subscriber, before: Forecast, after: Forecast): Effect | undefined {
  const [old, now] = [routeOf(before, name), routeOf(after, name)];
  const reachesHead = ({ end }: SubscriptionRoute): boolean => end === 'head';
  const [was, last] = [old.hops.at(-1), now.hops.at(-1)];
  if (now.end === 'unknown' || now.end === 'ambiguous') {
    return old.message === now.message && was?.bundle === last?.bundle
      ? undefined
      : { effect: 'unknown', reason: now.message };
  }
  if (reachesHead(old) && !reachesHead(now)) return { effect: 'stranded', reason: now.message };
  if (!last || last.bundle === (was?.bundle ?? installed.name)) return undefined;
  const dependencies = now.hops.flatMap((hop) => dependenciesOf(after.steps[hop.step] ?? [], hop));
  return {
    effect: 'upgrade',
    to: { name: last.bundle, version: last.version },
    hops: now.hops.length,
    dependencies: dependencies.map((dependency) => dependency.package),
  };
}
