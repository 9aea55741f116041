import { listOf } from '@/lib/base/text/words';
import type { Forecast, ResolvedBundle } from '@/lib/resolver/v0/result';
import { certainPart } from '@/lib/resolver/v0/route';
import { describePlanned } from '@/lib/resolver/v0/sentences';
import type { ClusterState } from '@/lib/state/cluster-state';
import { forecastAfter, namespaceModel } from '@/lib/state/namespace-model';
import { subscriptionOfDraft, type InstallDraft } from './draft';

/** A plan that OLM would write, split by what the install is to blame for. */
export interface InstallPlanAhead {
  /** The operator, its dependencies, and any neighbour that must move to suit it. */
  caused: ResolvedBundle[];
  /** Upgrades of neighbours that are due anyway, and share the plan. */
  due: ResolvedBundle[];
}

export interface InstallForecast {
  /** Of the namespace as it is. */
  without: Forecast;
  forecast: Forecast;
  /** Where chance decides the last plan, it holds only what is certain. */
  plans: InstallPlanAhead[];
  /** The bundles that chance may add to the last plan. */
  possible: ResolvedBundle[];
}

export function forecastInstall(state: ClusterState, draft: InstallDraft): InstallForecast {
  const without = namespaceModel(state, draft.namespace).forecast;
  const forecast = forecastAfter(state, draft.namespace, { apply: [subscriptionOfDraft(draft)] });
  const dueAnyway = new Set(without.steps.flat().map(({ bundle }) => bundle));
  const isDue = ({ bundle, package: name }: ResolvedBundle): boolean =>
    dueAnyway.has(bundle) && name !== draft.selection.packageName;
  const certain = certainPart(forecast.alternatives);
  const chosen = new Set(certain.map(({ bundle }) => bundle));
  return {
    without,
    forecast,
    plans: [...forecast.steps, ...(certain.length > 0 ? [certain] : [])].map((plan) => ({
      caused: plan.filter((planned) => !isDue(planned)),
      due: plan.filter(isDue),
    })),
    possible: forecast.alternatives.flat().filter(({ bundle }) => !chosen.has(bundle) && chosen.add(bundle)),
  };
}

/** The first plan in words, beyond the operator itself. */
export function describeFirstPlan({ plans: [first] }: InstallForecast): string[] {
  const { caused = [], due = [] } = first ?? {};
  const added = caused.filter(({ isNewDependency }) => isNewDependency).map(({ bundle }) => bundle);
  const moved = caused.filter(({ replaces }) => replaces);
  const moves = (some: ResolvedBundle[]): string => listOf(some.map(describePlanned), Infinity);
  return [
    ...(added.length > 0 ? [`OLM also installs ${listOf(added, Infinity)}, each with a Subscription of its own.`] : []),
    ...(moved.length > 0 ? [`To suit it, the same plan moves ${moves(moved)}.`] : []),
    ...(due.length > 0 ? [`The same plan holds what was due here anyway: ${moves(due)}.`] : []),
  ];
}
