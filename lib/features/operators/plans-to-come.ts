import { listOf } from '@/lib/base/text/words';
import type { ResolvedBundle } from '@/lib/resolver/v0/result';
import { certainPart, dependenciesOf, routeOf, type SubscriptionRoute } from '@/lib/resolver/v0/route';
import type { NamespaceModel } from '@/lib/state/namespace-model';

type Brief = Pick<ResolvedBundle, 'package' | 'version' | 'catalog'> & { from?: string };

/** One Subscription's share of its namespace's forecast. */
export interface PlansToCome extends Pick<SubscriptionRoute, 'end' | 'message'> {
  plans: (Brief & {
    /** Counts the namespace's plans from 1, so a gap is a plan that moves only its neighbours. */
    number: number;
    dependencies: Brief[];
    /** What else the plan holds. Approving it moves these too. */
    neighbours: Brief[];
    /** Why OLM takes this version and not a later one. */
    detour?: string;
  })[];
  /** Why OLM writes none of them for now. */
  obstacle?: string;
}

const briefOf = (planned: ResolvedBundle): Brief => ({
  package: planned.package,
  version: planned.version || planned.bundle,
  catalog: planned.catalog,
  from: planned.replaces && (planned.replaces.version || planned.replaces.name),
});

export function plansToComeOf({ forecast, obstacle }: NamespaceModel, subscription: string): PlansToCome {
  const { hops, end, message, blocked } = routeOf(forecast, subscription);
  const plans = hops.map((hop) => {
    const plan = forecast.steps[hop.step] ?? certainPart(forecast.alternatives);
    const dependencies = dependenciesOf(plan, hop);
    return {
      ...briefOf(hop),
      number: hop.step + 1,
      dependencies: dependencies.map(briefOf),
      neighbours: plan.filter((other) => other.package !== hop.package && !dependencies.includes(other)).map(briefOf),
      detour: blocked.find(({ step, instead }) => instead && step === hop.step)?.message,
    };
  });
  return { plans, end, message, obstacle: obstacle?.message ?? whyNoPlanIsWritten(forecast.steps[0]) };
}

/** Mirrors `syncResolvingNamespace` in OLM, which writes a plan only when it moves a Subscription that exists. */
function whyNoPlanIsWritten(first: ResolvedBundle[] | undefined): string | undefined {
  if (!first?.every(({ isNewDependency }) => isNewDependency)) return undefined;
  const missing = listOf(first.map(({ package: name }) => name));
  return `These wait for ${missing}, and OLM writes no plan that holds only dependencies. Subscribe to what is missing.`;
}
