import type { BlockedHop, Forecast, ResolvedBundle, SubscriptionEnd } from './result';

/** One Subscription's part of a forecast. */
export interface SubscriptionRoute {
  /** `step` is the plan's index. Where chance decides a plan, a hop that every alternative holds is the last. */
  hops: (ResolvedBundle & { step: number })[];
  end: SubscriptionEnd['end'];
  blocked: BlockedHop[];
  /** The one of `blocked` at which it stays. */
  heldBack?: BlockedHop;
  /** Why the route ends there. */
  message: string;
}

export function routeOf(forecast: Forecast, subscription: string): SubscriptionRoute {
  const own = forecast.subscriptions.find(({ name }) => name === subscription);
  const blocked = forecast.blocked.filter((hop) => hop.subscription === subscription);
  const heldBack = blocked.find(({ instead }) => !instead);
  // A namespace holds one bundle of a package, so duplicate Subscriptions share their hops.
  const hops = [...forecast.steps, certainPart(forecast.alternatives)].flatMap((plan, step) =>
    plan.filter((planned) => planned.package === own?.package).map((planned) => ({ ...planned, step })),
  );
  const end = own?.end ?? 'unknown';
  const version = own?.installed?.version || own?.installed?.name;
  const conflict = forecast.conflicts.find(({ subscriptions }) =>
    subscriptions.some(({ name }) => name === subscription),
  );
  const messages: Partial<Record<SubscriptionEnd['end'], string>> = {
    head: `${version} is the head of its channel.`,
    'dead-end': `No edge in its channel leads on from ${version}.`,
    'held-back': heldBack?.message,
    conflict: (conflict ?? forecast.conflicts[0])?.message,
  };
  return { hops, end, blocked, heldBack, message: messages[end] ?? forecast.ending };
}

/** What OLM may write next: one plan, which is empty if nothing moves, or several by chance. None if it fails or is unknown. */
export function nextPlansOf({ steps, outcome, alternatives }: Forecast): ResolvedBundle[][] {
  return steps[0] ? [steps[0]] : outcome === 'settled' ? [[]] : alternatives;
}

/** The bundles that every alternative holds. */
export function certainPart([first = [], ...others]: ResolvedBundle[][]): ResolvedBundle[] {
  return first.filter(({ bundle, catalog }) =>
    others.every((plan) => plan.some((planned) => planned.bundle === bundle && planned.catalog === catalog)),
  );
}

/** The new dependencies that a bundle of the plan brings, and those that they bring. */
export function dependenciesOf(plan: ResolvedBundle[], planned: ResolvedBundle): ResolvedBundle[] {
  const names = new Set([planned.bundle]);
  for (const name of names) {
    for (const { bundle, isNewDependency, requiredBy } of plan) {
      if (isNewDependency && requiredBy.some((dependent) => dependent.bundle === name)) names.add(bundle);
    }
  }
  return plan.filter(({ bundle }) => bundle !== planned.bundle && names.has(bundle));
}
