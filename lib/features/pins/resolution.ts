import { unknown } from '@/lib/base/check/fact';
import { findEntry, findPackage } from '@/lib/catalog/model';
import { channelsFollowed } from '@/lib/catalog/next-hop';
import { describeRequirement } from '@/lib/catalog/requirements';
import { withoutCsv, withSubscription } from '@/lib/resolver/v0/edit';
import { forecast } from '@/lib/resolver/v0/forecast';
import type { ResolverInput, SubscriptionInput } from '@/lib/resolver/v0/input';
import type { Conflict, Forecast, ResolvedBundle } from '@/lib/resolver/v0/result';
import { routeOf } from '@/lib/resolver/v0/route';
import { unreadCatalogs, withoutUnreadCatalogs } from '@/lib/state/catalog-swap';
import { followToPin, startOf } from '@/lib/state/pin-route';
import type { ResolverFault } from './facts';

interface Resolution {
  obstacles: ResolverFault[];
  /** The bundles that OLM installs for it, up to its pin. */
  hops: ResolvedBundle[];
}

/**
 * What OLM's resolver makes of a namespace, by the name of each Subscription. `pins` has every Subscription that is
 * to be there, those that were left out of `input` for a fault of their own too.
 */
export function resolveNamespace(
  whole: ResolverInput,
  pins: Map<string, { package: string; pin?: string }>,
): Map<string, Resolution> {
  const results = new Map(
    whole.subscriptions.map(({ name }): [string, Resolution] => [name, { obstacles: [], hops: [] }]),
  );
  const isPartial = unreadCatalogs(whole).length > 0;
  const pinOf = (name: string): string | undefined => pins.get(name)?.pin;
  const report = (name: string, obstacle: ResolverFault): void => void results.get(name)?.obstacles.push(obstacle);
  const reportConflict = (name: string, conflict: Conflict, message = conflict.message): void => {
    const rule = ruleOf(conflict, name);
    const isOpen = rule === 'missing-dependency' && conflict.kind === rule && isPartial;
    report(
      name,
      isOpen
        ? { rule, ...unknown(`${message} A catalog that cannot be read may provide it.`) }
        : { rule, summary: message },
    );
  };
  /** Those in a conflict are set aside, so that the others are still checked. */
  const resolveRest = (start: ResolverInput): { input: ResolverInput; forecast: Forecast } => {
    const result = forecast(start);
    const conflicts = result.steps.length === 0 ? result.conflicts : [];
    const involved = new Set(conflicts.flatMap(({ subscriptions }) => subscriptions.map(({ name }) => name)));
    for (const conflict of conflicts) for (const { name } of conflict.subscriptions) reportConflict(name, conflict);
    if (involved.size === 0) return { input: start, forecast: result };
    const gone = new Set([...involved].map((name) => startOf(start, name)));
    return resolveRest({
      ...start,
      subscriptions: start.subscriptions.filter(({ name }) => !involved.has(name)),
      csvs: start.csvs.filter((csv) => !gone.has(csv)),
    });
  };

  const rest = resolveRest(withoutUnreadCatalogs(whole));
  for (const { name } of rest.input.subscriptions) {
    const pin = pinOf(name);
    const { hops, end, heldBack, message } = routeOf(rest.forecast, name);
    const route = pin === undefined ? undefined : followToPin(rest, name, pin);
    const taken = route ? (route.kind === 'route' ? route.hops : []) : hops;
    results.get(name)!.hops = taken;
    if (route?.kind === 'route') continue;
    if (route?.kind === 'unknown' || (!route && end === 'unknown'))
      report(name, { rule: 'pin-unreachable', ...unknown(message) });
    else if (route?.conflict) reportConflict(name, route.conflict, route.reason);
    else if (route) report(name, { rule: 'pin-unreachable', summary: route.reason });
    else if (end === 'conflict') report(name, { rule: 'dependency-conflict', summary: message });
    else if (heldBack?.cause.kind === 'missing-dependency') reportConflict(name, heldBack.cause, message);
    else if (heldBack) report(name, { rule: 'dependency-conflict', severity: 'warning', summary: message });
  }

  // The forecast runs on past the pins, so whether the pinned bundles can stay together is asked apart.
  const sound = rest.input.subscriptions.filter(({ name }) => results.get(name)!.obstacles.length === 0);
  const hasPin = [...pins.values()].some(({ pin }) => pin !== undefined);
  const together = hasPin
    ? resolveRest(sound.reduce((input, each) => atPin(input, each, pinOf(each.name)), rest.input)).forecast.steps[0]
    : [];
  for (const { name } of hasPin ? sound : []) {
    const { hops, obstacles } = results.get(name)!;
    const route = new Set(
      [...hops, ...(together ?? []).filter((planned) => planned.subscription === name)].map(({ bundle }) => bundle),
    );
    const providers = providersFor(route, [...rest.forecast.steps.flat(), ...(together ?? [])]);
    obstacles.push(...providers.flatMap((provider) => unpinned(provider, pins)));
  }
  return results;
}

/** A requirement that a neighbour's own version rules out is missing for the one that states it. */
function ruleOf({ kind, requirements, subscriptions }: Conflict, subscription: string): string {
  if (kind === 'missing-dependency' || kind === 'duplicate-subscription' || kind.startsWith('unknown-')) return kind;
  if (requirements.length === 0 && (kind === 'broken-channel' || kind === 'deprecated')) return 'pin-unreachable';
  const own = subscriptions.find(({ name }) => name === subscription)?.package;
  const isOwn = requirements.length === 1 && requirements[0]!.requiredBy.some((bundle) => bundle.package === own);
  return isOwn && kind !== 'same-api' ? 'missing-dependency' : 'dependency-conflict';
}

/** As if it were installed afresh at its pin. One with no pin may be at any version. */
function atPin(input: ResolverInput, subscription: SubscriptionInput, pin: string | undefined): ResolverInput {
  if (pin === undefined) return withSubscription(input, { ...subscription, startingCsv: undefined });
  const pkg = findPackage(
    input.catalogs.find(({ key }) => key === subscription.catalog)!.contents!,
    subscription.package,
  );
  const channels = pkg ? channelsFollowed(pkg, subscription.channel) : [];
  const pinned = pkg?.bundles.find(
    ({ name, version }) => version === pin && channels.some((each) => findEntry(each, name)),
  );
  if (!pinned) return input;
  const fresh = { ...subscription, installedCsv: undefined, startingCsv: pinned.name };
  return withSubscription(withoutCsv(input, subscription.installedCsv ?? ''), fresh);
}

/** One planned bundle for each package that these bundles require, or that a new dependency of theirs does. */
function providersFor(bundles: Set<string>, planned: ResolvedBundle[]): ResolvedBundle[] {
  const providers = new Map<string, ResolvedBundle>();
  for (const dependent of bundles) {
    for (const each of planned.filter(
      ({ bundle, requiredBy }) => bundle !== dependent && requiredBy.some((by) => by.bundle === dependent),
    )) {
      if (!providers.has(each.package)) providers.set(each.package, each);
      if (each.isNewDependency) bundles.add(each.bundle);
    }
  }
  return [...providers.values()];
}

function unpinned(provider: ResolvedBundle, pins: Map<string, { package: string; pin?: string }>): ResolverFault[] {
  const subscribers = [...pins.values()].filter((each) => each.package === provider.package);
  if (subscribers.some(({ pin }) => pin !== undefined)) return [];
  const { bundle, requirement } = provider.requiredBy[0]!;
  const which =
    subscribers.length > 0
      ? `${provider.package} provides it and has no pin`
      : `OLM will add ${provider.bundle} with no pin`;
  const summary = `${bundle} requires ${describeRequirement(requirement)}. ${which}, so a plan that moves it will be refused.`;
  return [{ rule: 'unpinned-dependency', summary }];
}
