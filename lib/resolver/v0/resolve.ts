import { compareText } from '@/lib/base/text/words';
import { edgesBetween } from '@/lib/catalog/next-hop';
import { possibleSelections } from './choose';
import { conflictOf, conflictsAmong } from './conflicts';
import type { Option } from './options';
import type { Demand, Problem } from './problem';
import type { BlockedHop, BundleRef, Conflict, ResolvedBundle } from './result';
import { satisfy } from './satisfy';
import { blockedMessage } from './sentences';

/** A Subscription that does not get its first choice. */
export interface PassedOver {
  subscription: string;
  bundle: string;
  stays: boolean;
  /** Searches, so it is asked for only once for each hop. */
  explain(step: number): BlockedHop | undefined;
}

export type Resolution =
  /** With several plans, chance decides. An empty plan means that nothing moves. */
  | { kind: 'plans'; plans: ResolvedBundle[][]; passedOver: PassedOver[] }
  | { kind: 'conflict'; conflicts: Conflict[] }
  | { kind: 'unknown'; reason: string };

/** Independent chances multiply. Past this many, the first are listed. */
export const MAX_ALTERNATIVES = 256;

const ABORTS: Conflict['kind'][] = ['broken-channel', 'invalid-requirement'];

/** One run of OLM's resolver. */
export function resolve(problem: Problem): Resolution {
  const { faults } = problem;
  if (faults.some(({ kind }) => ABORTS.includes(kind))) return { kind: 'conflict', conflicts: faults };
  const groups = problem.independentGroups().map((demands) => ({ demands, result: satisfy(problem, demands) }));
  const conflicts = groups.flatMap(({ demands, result }) =>
    result.refutation ? conflictsAmong(problem, demands) : [],
  );
  if (faults.length + conflicts.length > 0) return { kind: 'conflict', conflicts: [...faults, ...conflicts] };

  let plans: ResolvedBundle[][] = [[]];
  const passedOver: PassedOver[] = [];
  for (const { demands, result } of groups) {
    const selections = result.refutation ? [] : possibleSelections(problem, demands, result.solution);
    const reason = selections.flatMap((chosen) => [...chosen]).find((option) => option.unknownBecause)?.unknownBecause;
    if (reason) return { kind: 'unknown', reason };
    const distinct = new Map(
      selections.map((chosen) => planOf(problem, demands, chosen)).map((plan) => [planKey(plan), plan]),
    );
    plans = plans.flatMap((plan) => [...distinct.values()].map((part) => plan.concat(part))).slice(0, MAX_ALTERNATIVES);
    if (distinct.size === 1)
      passedOver.push(...demands.flatMap((demand) => findPassedOver(problem, demand, demands, selections[0]!)));
  }
  for (const plan of plans) plan.sort((a, b) => compareText(a.package, b.package));
  return { kind: 'plans', plans: plans.sort((a, b) => compareText(planKey(a), planKey(b))), passedOver };
}

function planKey(plan: ResolvedBundle[]): string {
  return JSON.stringify(plan.map(({ bundle, catalog, channel }) => [bundle, catalog, channel].join(' ')).sort());
}

function planOf(problem: Problem, demands: Demand[], chosen: Set<Option>): ResolvedBundle[] {
  return [...chosen].flatMap((option) => {
    if (!option.entry) return [];
    problem.budget.spend(chosen.size + demands.length);
    const ref = option.ref as Required<BundleRef>;
    const owners = demands.filter(({ options }) => options.includes(option));
    // An entry whose skipRange holds its own version can win, and then the operator stays.
    if (owners.length > 0 && owners.every(({ installed }) => installed?.name === ref.bundle)) return [];
    const { subscription, installed, options = [] } = owners.find((owner) => owner.installed) ?? owners[0] ?? {};
    const entries = options.flatMap(({ entry }) => (entry?.name === ref.bundle ? entry : []));
    const [catalogNamespace, catalogName] = ref.catalog.split('/');
    return {
      ...ref,
      subscription: subscription?.name ?? [ref.package, ref.channel, catalogName, catalogNamespace].join('-'),
      isNewDependency: !subscription,
      ...(installed && { replaces: { name: installed.name, version: installed.version } }),
      via: installed ? [...new Set(entries.flatMap((entry) => edgesBetween(installed, entry)))] : [],
      requiredBy: [...chosen].flatMap((other) =>
        problem
          .needsOf(other)
          .filter(({ options }) => other !== option && options.includes(option))
          .map(({ of }) => ({ ...other.ref, requirement: of!.requirement })),
      ),
    };
  });
}

function findPassedOver(problem: Problem, demand: Demand, demands: Demand[], chosen: Set<Option>): PassedOver[] {
  const { subscription, installed, options } = demand;
  const taken = options.find((option) => chosen.has(option))!;
  const better = options
    .slice(
      0,
      options.findIndex(({ ref }) => ref.bundle === taken.ref.bundle),
    )
    .filter(({ entry, facts }) => entry && !facts.unselectable);
  if (!subscription || better.length === 0) return [];
  const stays = taken.ref.bundle === installed?.name;
  const explain = (step: number): BlockedHop | undefined => {
    const cause = conflictOf(
      problem,
      { ...demand, options: better },
      demands.filter((other) => other !== demand),
    );
    if (!cause) return undefined;
    const neighbours = cause.subscriptions.map(({ name }) => name).filter((name) => name !== subscription.name);
    const hop = {
      subscription: subscription.name,
      step,
      ...(installed && { from: { name: installed.name, version: installed.version } }),
      to: better[0]!.ref as Required<BundleRef>,
      ...(!stays && { instead: taken.ref }),
      heldBy: [...neighbours, ...cause.orphans.map(({ bundle }) => bundle)],
      cause,
    };
    return { ...hop, message: blockedMessage(hop) };
  };
  return [{ subscription: subscription.name, bundle: better[0]!.ref.bundle, stays, explain }];
}
