import { outOfReach, unknown } from '@/lib/base/check/fact';
import type { Severity } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { compareVersionText } from '@/lib/base/versions/version';
import { findPackage, type Catalog } from '@/lib/catalog/model';
import { channelsFollowed } from '@/lib/catalog/next-hop';
import { forecast } from '@/lib/resolver/v0/forecast';
import type { ResolverInput, SubscriptionInput } from '@/lib/resolver/v0/input';
import type { Forecast } from '@/lib/resolver/v0/result';
import { routeOf } from '@/lib/resolver/v0/route';
import { admittedVersions, explainFailure } from '@/lib/resolver/v1/explain';
import { isSameVersion, packagesFor, selectedCatalogs, type AvailableCatalog } from '@/lib/resolver/v1/resolve';
import { followExtension } from '@/lib/resolver/v1/route';
import {
  catalogSwap,
  follows,
  pinIn,
  unreadCatalogs,
  withoutUnreadCatalogs,
  type NamespaceInput,
} from '@/lib/state/catalog-swap';
import { catalogKey } from '@/lib/state/cluster-state';
import type { ExtensionModel } from '@/lib/state/extensions';
import { followToPin, startOf } from '@/lib/state/pin-route';
import type { Mirror, MirrorFault } from './facts';

/** `gap` says why its catalogs may not be all. */
export type FollowingExtension = Pick<ExtensionModel, 'namespace' | 'name' | 'filter' | 'installed' | 'catalogs'> & {
  gap?: string;
};

/** The operators that a mirror is for. Both are absent where there is no cluster. */
export interface Followers {
  namespaces?: NamespaceInput[];
  extensions?: FollowingExtension[];
}

/** How far an operator gets towards its pin or, with none, the head of its channel. */
export interface MirrorRoute {
  hops: { bundle: string; version: string }[];
  /** Where it ends. */
  version?: string;
  /** Absent where it arrives. With `isUnknown`, a catalog was not read. */
  stop?: { rule: string; reason: string; isUnknown?: boolean };
}

export function routeOfSubscription(
  namespace: { input: ResolverInput; forecast: Forecast },
  subscription: string,
  pin: string | undefined,
): MirrorRoute {
  const { hops, end, heldBack, message } = routeOf(namespace.forecast, subscription);
  const version = (hops.at(-1) ?? startOf(namespace.input, subscription))?.version;
  const route = pin === undefined ? undefined : followToPin(namespace, subscription, pin);
  if (route?.kind === 'route') return { hops: route.hops, version: pin };
  if (!route && end === 'head') return { hops, version };
  const reason = route?.reason ?? message;
  if (route ? route.kind === 'unknown' : end === 'unknown' || end === 'ambiguous')
    return {
      hops,
      version,
      stop: { rule: 'not-checked', reason, isUnknown: namespace.forecast.outcome === 'unknown' },
    };
  const conflict = heldBack?.cause ?? (end === 'conflict' ? namespace.forecast.conflicts[0] : undefined);
  const ofConflict = conflict?.kind === 'missing-dependency' ? conflict.kind : 'dependency-conflict';
  const rule = conflict?.requirements.length ? ofConflict : route ? 'pin-unreachable' : 'dead-end';
  return { hops, version, stop: { rule, reason } };
}

/** Its `version` is its pin, and its goal is the highest version that this admits. */
export function routeOfExtension({ filter, installed, catalogs, gap }: FollowingExtension): MirrorRoute {
  const { hops: choices, end, endless } = followExtension(filter, catalogs, installed);
  const last = choices.at(-1)?.bundle ?? installed;
  const hops = choices.map(({ bundle }) => ({ bundle: bundle.name, version: bundle.version }));
  const stopped = (stop: MirrorRoute['stop']): MirrorRoute => ({ hops, version: last?.version, stop });
  const rule = filter.version ? 'pin-unreachable' : 'dead-end';
  if (gap) return stopped({ rule: 'not-checked', reason: gap, isUnknown: true });
  if (end.outcome === 'unknown') return stopped({ rule: 'not-checked', reason: end.reason, isUnknown: true });
  if (end.outcome === 'failed') {
    const isAbsent = end.cause === 'unknown-package' || end.cause === 'unknown-channel';
    return stopped({ rule: isAbsent ? 'stranded' : rule, reason: explainFailure(filter, catalogs, last, end).summary });
  }
  const [goal] = admittedVersions(
    filter,
    catalogs.filter(({ name }) => name === end.choice.catalog),
  );
  if (endless) return stopped({ rule, reason: 'The edges lead back to an earlier version.' });
  const arrives = isSameVersion(last!, { version: goal! });
  return stopped(arrives ? undefined : { rule, reason: `No edge leads on from ${last!.version} towards ${goal}.` });
}

type Joined = Pick<Mirror, 'source' | 'catalog'>;

interface Comparison {
  subject: { kind: string; namespace: string; name: string; package?: string; channel?: string };
  goal: string;
  /** With the whole catalog, and with the mirror. */
  was: MirrorRoute;
  now: MirrorRoute;
  isPinned: boolean;
  /** OLM cannot resolve its namespace with the whole catalog either. */
  isUnresolvable?: boolean;
}

/** What the mirrored catalogs would do to the operators that follow them. */
export function followMirrors(
  { namespaces, extensions }: Followers,
  all: Mirror[],
): { faults: MirrorFault[]; needed?: Set<string>; followed: number } {
  // An image set may split one catalog into several.
  const mirrors = [...groupBy(all, ({ source }) => source)].map(([source, parts]) => {
    const catalog =
      parts.length === 1 ? parts[0]!.catalog : { packages: parts.flatMap((part) => part.catalog.packages) };
    return { source, catalog, whole: catalogSwap(source, source.contents), cut: catalogSwap(source, catalog) };
  });
  const needed = new Set<string>();
  const compared = [
    ...(namespaces ?? []).flatMap((namespace) => compareNamespace(namespace, mirrors, needed)),
    ...(extensions ?? []).flatMap((extension) => compareExtension(extension, mirrors)),
  ];
  for (const { bundle } of compared.flatMap(({ now }) => now.hops)) needed.add(bundle);
  return {
    faults: compared.flatMap(faultsOf),
    needed: compared.length > 0 ? needed : undefined,
    followed: compared.length,
  };
}

function compareNamespace(
  namespace: NamespaceInput,
  mirrors: (Joined & Record<'whole' | 'cut', ReturnType<typeof catalogSwap>>)[],
  needed: Set<string>,
): Comparison[] {
  const followers = namespace.input.subscriptions.flatMap((subscription) => {
    const mirror = mirrors.find(({ source }) => follows(subscription, source));
    return mirror ? { subscription, mirror, lack: lackIn(mirror.catalog, subscription) } : [];
  });
  if (followers.length === 0) return [];
  // One that is stranded fails its whole namespace, and is set aside so that the others are still followed.
  const subscriptions = namespace.input.subscriptions.filter(
    (each) => !followers.some(({ subscription, lack }) => lack && subscription === each),
  );
  const resolve = (side: 'whole' | 'cut'): { input: ResolverInput; forecast: Forecast; isPartial: boolean } => {
    const swapped = mirrors.reduce((input: ResolverInput, mirror) => mirror[side](input), {
      ...namespace.input,
      subscriptions,
    });
    const input = withoutUnreadCatalogs(swapped);
    return { input, forecast: forecast(input), isPartial: unreadCatalogs(swapped).length > 0 };
  };
  const [before, after] = [resolve('whole'), resolve('cut')];
  const subscribed = new Set(subscriptions.map(({ name }) => name));
  for (const { bundle, subscription } of after.forecast.steps.flat())
    if (!subscribed.has(subscription)) needed.add(bundle);

  return followers.map(({ subscription, mirror, lack }) => {
    const { name, package: packageName, channel } = subscription;
    const pin = pinIn(namespace, name);
    const [was, now] = lack
      ? [lackIn(mirror.source.contents, subscription) ?? { hops: [] }, lack]
      : [routeOfSubscription(before, name, pin), routeOfSubscription(after, name, pin)];
    const mayBeElsewhere = now.stop?.rule === 'missing-dependency' && was.stop && after.isPartial;
    return {
      subject: { kind: 'Subscription', namespace: namespace.namespace, name, package: packageName, channel },
      goal: pin === undefined ? 'the head of its channel' : `its pin, ${pin},`,
      was,
      now: mayBeElsewhere ? { ...now, stop: { ...now.stop!, rule: 'not-checked', isUnknown: true } } : now,
      isPinned: pin !== undefined,
      isUnresolvable: !lack && before.forecast.outcome === 'conflict' && before.forecast.steps.length === 0,
    };
  });
}

function lackIn(catalog: Catalog, { package: name, channel }: SubscriptionInput): MirrorRoute | undefined {
  const pkg = findPackage(catalog, name);
  if (pkg && channelsFollowed(pkg, channel).length > 0) return undefined;
  const lack = pkg ? `channel ${channel} of ${name}` : `package ${name}`;
  return {
    hops: [],
    stop: { rule: 'stranded', reason: `There is no ${lack}, so OLM would resolve nothing in its namespace.` },
  };
}

function compareExtension(extension: FollowingExtension, mirrors: Joined[]): Comparison[] {
  const { namespace, name, filter } = extension;
  const catalogs = selectedCatalogs(filter, extension.catalogs);
  // A source with no key is no ClusterCatalog, and stands for its packages in any.
  const mirrorOf = (catalog: AvailableCatalog): Joined | undefined =>
    mirrors.find(({ source: { key, contents } }) =>
      key === undefined
        ? findPackage(contents, filter.packageName) &&
          (catalogs.length === 1 || packagesFor(filter, [catalog]).length > 0)
        : key === catalogKey(clusterCatalogId(catalog.name)),
    );
  const isFollower = catalogs.some((catalog) => {
    const contents = mirrorOf(catalog)?.source.contents;
    return contents && findPackage(contents, filter.packageName);
  });
  if (!isFollower) return [];
  const routeWith = (contentsOf: (mirror: Joined) => Catalog): MirrorRoute => {
    const swapped = catalogs.map((catalog): AvailableCatalog => {
      const mirror = mirrorOf(catalog);
      return mirror ? { ...catalog, contents: { status: 'ready', catalog: contentsOf(mirror) } } : catalog;
    });
    return routeOfExtension({ ...extension, catalogs: swapped });
  };
  return [
    {
      subject: { kind: 'ClusterExtension', namespace, name, package: filter.packageName },
      goal: filter.version ? `its version, ${filter.version},` : 'the newest version',
      was: routeWith(({ source }) => source.contents),
      now: routeWith(({ catalog }) => catalog),
      isPinned: false,
    },
  ];
}

function faultsOf({ subject, goal, was, now, isPinned, isUnresolvable }: Comparison): MirrorFault[] {
  if (!now.stop) return [];
  const { rule, reason, isUnknown } = now.stop;
  const who = `${subject.kind} ${subject.kind === 'Subscription' ? `${subject.namespace}/` : ''}${subject.name}`;
  if (rule === 'not-checked')
    return [{ rule, ...(isUnknown ? unknown : outOfReach)(`${who} may not reach ${goal} in the mirror. ${reason}`) }];
  const fault = (severity: Severity, words: string, advice?: string, why = reason): MirrorFault[] => [
    { rule, subject, severity, summary: `${who} ${words}. ${why}`, advice },
  ];
  const isWorse = !was.stop || (!isPinned && compareVersionText(now.version, was.version) < 0);
  const elsewhere = 'No image set changes that. Repair it in the cluster or in the catalog.';
  if (!isWorse)
    return fault('warning', `does not reach ${goal} in the whole catalog either`, elsewhere, was.stop!.reason);
  const words = `would not reach ${goal} in the mirror`;
  if (isUnresolvable)
    return fault('warning', `${words}, and OLM cannot resolve its namespace with the whole catalog either`);
  const next = was.hops.find(({ version }) => compareVersionText(version, now.version) > 0);
  return fault(
    'error',
    words,
    next && !rule.includes('dependency') ? `The range must hold its next hop, ${next.version}.` : undefined,
  );
}
