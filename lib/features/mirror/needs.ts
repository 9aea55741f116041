import { groupBy } from '@/lib/base/group-by';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { compareText } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import {
  findBundle,
  findEntry,
  findPackage,
  type Bundle,
  type Catalog,
  type CatalogPackage,
} from '@/lib/catalog/model';
import { channelsFollowed, edgesBetween } from '@/lib/catalog/next-hop';
import { forecast } from '@/lib/resolver/v0/forecast';
import type { ResolverInput, SubscriptionInput } from '@/lib/resolver/v0/input';
import { followExtension } from '@/lib/resolver/v1/route';
import { pinIn, type NamespaceInput } from '@/lib/state/catalog-swap';
import { catalogKey } from '@/lib/state/cluster-state';
import { isPast, pinSyntaxError, startOf } from '@/lib/state/pin-route';
import {
  routeOfExtension,
  routeOfSubscription,
  type Followers,
  type FollowingExtension,
  type MirrorRoute,
} from './routes';

/** A package of one catalog, as far as it must be mirrored. */
export interface MirroredPackage {
  /** `NAMESPACE/NAME` for a CatalogSource, and else its name. */
  catalog: string;
  name: string;
  /** Set where the package's own default is not among `channels`. */
  defaultChannel?: string;
  /** One with no versions keeps its head alone. */
  channels: { name: string; minVersion?: string; maxVersion?: string }[];
  /** The bundles that OLM will install, oldest first. */
  bundles: string[];
  /** For a dependency, the packages that bring it. */
  neededBy?: string[];
}

export interface MissingRoute {
  /** Null for a package that was asked for by name. */
  namespace: string | null;
  /** The name of the Subscription, or of the ClusterExtension. */
  subscription: string;
  kind?: string;
  package: string;
  reason: string;
  /** olmscope cannot tell, as when a catalog is unread. */
  isUnknown: boolean;
}

export interface MirrorNeeds {
  /** Each with its catalog's key. */
  packages: MirroredPackage[];
  /** Each bundle that OLM will install, once. */
  hops: { catalog: Catalog; packageName: string; bundle: Bundle }[];
  missing: MissingRoute[];
}

/** A channel that must be in the mirror, and perhaps one of its bundles. */
interface Need {
  key: string;
  catalog: Catalog;
  pkg: CatalogPackage;
  channel: string;
  bundle?: Bundle;
  isHop?: boolean;
  neededBy?: string;
}

/**
 * The least that a mirror must hold for every operator to reach its pin, or else the head of its channel. With
 * `endsAtPins` nothing past a pin is mirrored, so no later version can draw OLM over it.
 */
export function mirrorNeeds({ namespaces = [], extensions = [] }: Followers, { endsAtPins = false } = {}): MirrorNeeds {
  const needs: Need[] = [];
  const missing: MissingRoute[] = [];
  const note = (who: Omit<MissingRoute, 'reason' | 'isUnknown'>, { stop }: MirrorRoute): void => {
    if (stop) missing.push({ ...who, reason: stop.reason, isUnknown: stop.isUnknown ?? false });
  };
  for (const namespace of namespaces) {
    const { input } = namespace;
    const capped = cappedAtPins(namespace);
    const stopping = { input: capped, forecast: forecast(capped) };
    const real = capped === input || endsAtPins ? stopping : { input, forecast: forecast(input) };
    // Where chance decides a plan, the mirror must serve each alternative.
    for (const planned of [...stopping.forecast.steps, ...stopping.forecast.alternatives].flat()) {
      const found = packageOf(input, planned)!;
      const neededBy = planned.isNewDependency ? planned.requiredBy[0]?.package : undefined;
      needs.push({
        ...found,
        channel: planned.channel,
        bundle: findBundle(found.pkg, planned.bundle),
        isHop: true,
        neededBy,
      });
    }
    for (const subscription of input.subscriptions) {
      const { name } = subscription;
      const pin = pinIn(namespace, name);
      const route = routeOfSubscription(pin === undefined ? stopping : real, name, pin);
      if (route.hops.length === 0 || route.stop) needs.push(...needToStay(input, subscription, !route.stop));
      note(
        {
          namespace: namespace.namespace || null,
          subscription: name,
          kind: 'Subscription',
          package: subscription.package,
        },
        route,
      );
    }
  }
  for (const extension of extensions) {
    const { namespace, name, filter } = extension;
    if (!extension.gap) needs.push(...needsOfExtension(extension));
    note(
      { namespace, subscription: name, kind: 'ClusterExtension', package: filter.packageName ?? name },
      routeOfExtension(extension),
    );
  }
  const byPackage = [...groupBy(needs, ({ key, pkg }) => `${key} ${pkg.name}`)].sort(([a], [b]) => compareText(a, b));
  const hops = new Map(
    needs
      .filter(({ isHop }) => isHop)
      .map(({ catalog, pkg, bundle }) => [bundle!, { catalog, packageName: pkg.name, bundle: bundle! }]),
  );
  return { packages: byPackage.map(([, same]) => toPackage(same)), hops: [...hops.values()], missing };
}

function packageOf(
  { catalogs }: ResolverInput,
  { catalog: key, package: name }: { catalog: string; package: string },
): Pick<Need, 'key' | 'catalog' | 'pkg'> | undefined {
  const catalog = catalogs.find((each) => each.key === key)?.contents;
  const pkg = catalog && findPackage(catalog, name);
  return pkg && { key, catalog, pkg };
}

/** A Subscription that does not move still needs its channel, or OLM resolves nothing in its namespace. */
function needToStay(input: ResolverInput, subscription: SubscriptionInput, hasArrived: boolean): Need[] {
  const found = packageOf(input, subscription);
  const channels = found ? channelsFollowed(found.pkg, subscription.channel) : [];
  const installed = hasArrived ? startOf(input, subscription.name)?.name : undefined;
  const holder = channels.find((channel) => findEntry(channel, installed));
  if (holder) return [{ ...found!, channel: holder.name, bundle: findBundle(found!.pkg, installed) }];
  return channels.slice(0, 1).map(({ name }) => ({ ...found!, channel: name }));
}

/** OLM v1 resolves the installed version again and again, so even one that does not move must be mirrored. */
function needsOfExtension({ filter, catalogs, installed }: FollowingExtension): Need[] {
  const { hops, end } = followExtension(filter, catalogs, installed);
  const choices = hops.length === 0 && end.outcome === 'resolved' ? [end.choice] : hops;
  return choices.flatMap(({ catalog: name, pkg, bundle }, at): Need | [] => {
    const from = hops.length === 0 ? undefined : (hops[at - 1]?.bundle ?? installed);
    const holders = pkg.channels.filter(
      (channel) =>
        findEntry(channel, bundle.name) && (!filter.channels?.length || filter.channels.includes(channel.name)),
    );
    // An edge belongs to a channel, so only one that has it will do.
    const linked = holders.filter((channel) => from && edgesBetween(from, findEntry(channel, bundle.name)!).length > 0);
    const usable = linked.length > 0 ? linked : holders;
    const channel = (usable.find((each) => each.name === pkg.defaultChannel) ?? usable[0])?.name;
    const { contents } = catalogs.find((each) => each.name === name)!;
    if (channel === undefined || contents.status !== 'ready') return [];
    return {
      key: catalogKey(clusterCatalogId(name)),
      catalog: contents.catalog,
      pkg,
      channel,
      bundle,
      isHop: hops.length > 0,
    };
  });
}

/** OLM itself ignores a pin, so what lies past one is marked as never to be chosen. */
export function cappedAt(pkg: CatalogPackage, pin: string): CatalogPackage {
  return {
    ...pkg,
    bundles: pkg.bundles.map((bundle) => (isPast(bundle.version, pin) ? { ...bundle, unselectable: true } : bundle)),
  };
}

function cappedAtPins(namespace: NamespaceInput): ResolverInput {
  const { input } = namespace;
  const pins = new Map(
    input.subscriptions.flatMap(({ name, package: packageName }) => {
      const pin = pinIn(namespace, name);
      return pin === undefined || pinSyntaxError(pin) ? [] : [[packageName, pin]];
    }),
  );
  const cap = (pkg: CatalogPackage): CatalogPackage => (pins.has(pkg.name) ? cappedAt(pkg, pins.get(pkg.name)!) : pkg);
  const catalogs = input.catalogs.map((catalog) =>
    catalog.contents && [...pins.keys()].some((name) => findPackage(catalog.contents!, name))
      ? { ...catalog, contents: { packages: catalog.contents.packages.map(cap) } }
      : catalog,
  );
  return pins.size === 0 ? input : { ...input, catalogs };
}

function toPackage(needs: Need[]): MirroredPackage {
  const { key, pkg } = needs[0]!;
  const oldestFirst = (some: Need[]): Bundle[] =>
    [...new Set(some.flatMap(({ bundle }) => bundle ?? []))].sort((a, b) => compareVersionText(a.version, b.version));
  const channels = [...groupBy(needs, ({ channel }) => channel)]
    .map(([name, some]) => {
      const bundles = oldestFirst(some);
      return { name, minVersion: bundles[0]?.version, maxVersion: bundles.at(-1)?.version };
    })
    .sort((a, b) => compareText(a.name, b.name));
  const neededBy = [...new Set(needs.flatMap((need) => need.neededBy ?? []))];
  return {
    catalog: key,
    name: pkg.name,
    defaultChannel: channels.some(({ name }) => name === pkg.defaultChannel) ? undefined : channels.at(-1)!.name,
    channels,
    bundles: oldestFirst(needs.filter(({ isHop }) => isHop)).map(({ name }) => name),
    ...(neededBy.length > 0 && { neededBy }),
  };
}
