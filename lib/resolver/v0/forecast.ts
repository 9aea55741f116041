import { Budget, MAX_SEARCH_STEPS, SearchLimitReached } from './budget';
import { afterPlan } from './edit';
import type { ResolverInput } from './input';
import { Problem, type CandidateCache } from './problem';
import { MAX_ALTERNATIVES, resolve } from './resolve';
import type { BlockedHop, Forecast, Outcome, ResolvedBundle, SubscriptionEnd } from './result';
import { alternativesMessage, describePlan, stepsMessage } from './sentences';

const MAX_PLANS = 1000;

/** Resolves, supposes that the plan succeeds, and resolves again, as OLM does until nothing changes. */
export function forecast(start: ResolverInput, budget: Budget = new Budget()): Forecast {
  const steps: ResolvedBundle[][] = [];
  const blocked = new Map<string, BlockedHop>();
  const candidates: CandidateCache = new Map();
  const seen = new Set<string>();
  let input = start;
  let problem: Problem | undefined;

  const end = (outcome: Outcome, sentences: string[], details: Partial<Forecast> = {}): Forecast => {
    const result = { outcome, steps, alternatives: [], conflicts: [], blocked: [...blocked.values()], ...details };
    const explanation = [...(steps.length > 0 ? [stepsMessage(steps)] : []), ...sentences].join(' ');
    return { ...result, subscriptions: endsOf(input, problem, result), ending: sentences.join(' '), explanation };
  };

  try {
    for (;;) {
      problem = new Problem(input, budget, candidates);
      const state = JSON.stringify(input.subscriptions.map(({ installedCsv }) => installedCsv));
      if (seen.has(state)) {
        const again = describePlan(steps.at(-1)!);
        return end('endless', [`The step ${again} leads back to an earlier state, so OLM never stops writing plans.`]);
      }
      if (steps.length > 0 || problem.demands.every(({ installed }) => installed)) seen.add(state);

      const resolution = resolve(problem);
      if (resolution.kind === 'unknown') return end('unknown', [resolution.reason]);
      if (resolution.kind === 'conflict') {
        const { conflicts } = resolution;
        return end(
          'conflict',
          conflicts.map(({ message }) => message),
          { conflicts },
        );
      }
      const { plans, passedOver } = resolution;
      const plan = plans[0]!;
      const isLast = plans.length > 1 || plan.length === 0;
      // One that waits for a neighbour's next plan is only delayed, so staying counts once nothing else moves.
      for (const { subscription, bundle, explain } of passedOver.filter(({ stays }) => isLast || !stays)) {
        const key = `${subscription}\n${bundle}\n${isLast}`;
        const hop = blocked.has(key) ? undefined : explain(steps.length);
        if (hop) blocked.set(key, hop);
      }
      if (plans.length > 1) {
        const cut = plans.length === MAX_ALTERNATIVES ? [`At most ${MAX_ALTERNATIVES} alternatives are listed.`] : [];
        return end('ambiguous', [alternativesMessage(plans), ...cut], { alternatives: plans });
      }
      if (plan.length === 0) {
        const held = [...blocked.values()].filter(({ instead }) => !instead).map(({ message }) => message);
        return end('settled', steps.length + held.length > 0 ? held : ['OLM has nothing to install or upgrade.']);
      }
      if (steps.length === MAX_PLANS) return end('unknown', [`olmscope follows at most ${MAX_PLANS} plans.`]);
      steps.push(plan);
      input = afterPlan(input, plan);
      problem = undefined;
    }
  } catch (error) {
    if (!(error instanceof SearchLimitReached)) throw error;
    const limit = MAX_SEARCH_STEPS.toLocaleString('en');
    return end('unknown', [`The requirements are too tangled to resolve within olmscope's limit of ${limit} steps.`]);
  }
}

/** The forecast of a namespace whose objects cannot be read. */
export function unknownForecast(input: ResolverInput, explanation: string): Forecast {
  const result = { outcome: 'unknown' as const, steps: [], alternatives: [], conflicts: [], blocked: [] };
  return { ...result, subscriptions: endsOf(input, undefined, result), ending: explanation, explanation };
}

function endsOf(
  input: ResolverInput,
  problem: Problem | undefined,
  { outcome, conflicts, blocked }: Pick<Forecast, 'outcome' | 'conflicts' | 'blocked'>,
): SubscriptionEnd[] {
  const demands = new Map(problem?.demands.map((demand) => [demand.subscription, demand]));
  const csvs = new Map(input.csvs.map(({ name, version }) => [name, { name, version }]));
  const conflicting = new Set(conflicts.flatMap(({ subscriptions }) => subscriptions.map(({ name }) => name)));
  const heldBack = new Set(blocked.filter(({ instead }) => !instead).map(({ subscription }) => subscription));
  return input.subscriptions.map((subscription) => {
    const { name } = subscription;
    const demand = demands.get(subscription);
    const installed = csvs.get(subscription.installedCsv ?? '');
    const best = demand?.options.find(({ facts }) => !facts.unselectable);
    const hasArrived = installed !== undefined && best?.ref.bundle === installed.name && !conflicting.has(name);
    const stopped = outcome === 'settled' || heldBack.has(name) ? 'held-back' : outcome;
    const end = hasArrived ? (demand?.isAtHead ? 'head' : 'dead-end') : stopped;
    return { name, package: subscription.package, ...(installed && { installed }), end };
  });
}
