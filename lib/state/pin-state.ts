import type { InstallPlan, Subscription } from '@/lib/base/kube/olm';
import type { Hop } from '@/lib/catalog/next-hop';
import { pinOf } from './annotations';
import type { ClusterState } from './cluster-state';
import { inNamespace, isKnown } from './collection';
import { operatorOf } from './namespace-model';
import { pinObstacles } from './pin-obstacles';
import { routeToPin, toHop } from './pin-route';
import { holdOnPlan, isWaiting } from './plan';
import { validityOf } from './plan-validity';
import { isManual } from './approval-mode';

export interface PinState {
  pin: string;
  /** `unknown` is for a route that cannot be worked out, as when the catalog is unread. */
  state: 'reached' | 'on-the-way' | 'blocked' | 'passed' | 'unknown';
  reason: string;
  /** What is still ahead, the pinned bundle last. */
  hops: Hop[];
}

/** What becomes of a waiting plan with no person at hand. */
export interface PlanFate {
  action: 'approve' | 'wait' | 'refuse';
  /** Of a refusal. */
  cause?: string;
  reason: string;
}

/** Lets a caller that has put the plans to the gate say what it decided. */
type FateOf = (plan: InstallPlan) => PlanFate | undefined;

/** Absent for a Subscription with no pin. */
export function pinStateOf(state: ClusterState, subscription: Subscription, fateOf?: FateOf): PinState | undefined {
  const pin = pinOf(subscription);
  return pin === undefined
    ? undefined
    : progressTo(state, subscription, pin, fateOf ?? ((plan) => evidentRefusal(state, plan)));
}

/** What stands between a plan and the pins, as far as OLM's own objects show it. */
function evidentRefusal(state: ClusterState, plan: InstallPlan): PlanFate | undefined {
  const [validity, hold] = [validityOf(state, plan), holdOnPlan(state, plan)];
  if (validity.kind === 'superseded') return { action: 'refuse', reason: validity.reason };
  if (hold) return { action: 'refuse', reason: `It is held (${hold.reason || 'no reason given'}).` };
  const [obstacle] = pinObstacles(state, plan);
  return obstacle && { action: obstacle.isPassing ? 'wait' : 'refuse', cause: obstacle.rule, reason: obstacle.reason };
}

/** How far an operator has got towards a version. */
export function progressTo(state: ClusterState, subscription: Subscription, pin: string, fateOf?: FateOf): PinState {
  const { namespace } = subscription.metadata;
  const route = routeToPin(state, subscription, pin);
  const hops = route.kind === 'route' ? route.hops.map(toHop) : [];
  const is = (kind: PinState['state'], reason: string): PinState => ({ pin, state: kind, reason, hops });
  if (route.kind === 'passed') return is('passed', route.reason);

  const { csvs, activePlan: plan } = operatorOf(state, subscription);
  const csv = csvs.at(-1);
  if (csv?.spec?.version === pin && csv.status?.phase === 'Succeeded') {
    const isGuarded = inNamespace(state.subscriptions, namespace).some(isManual);
    const caveat = isGuarded ? '' : ' Its approval is Automatic, so OLM will not stop there.';
    return is('reached', `${pin} is installed and has Succeeded.${caveat}`);
  }
  if (!isKnown(state.installPlans, namespace)) return is('unknown', 'The InstallPlans here cannot be read.');

  if (plan?.status?.phase === 'Failed' && csv?.status?.phase !== 'Succeeded') {
    return is('blocked', `Plan ${plan.metadata.name} failed. ${plan.status.message ?? ''}`.trim());
  }
  // A Failed CSV stops the resolver, but OLM retries it, so that is no reason to give up yet.
  if (csv && csv.status?.phase !== 'Succeeded' && (route.kind === 'route' || csv.status?.phase === 'Failed')) {
    const { phase = 'new', message } = csv.status ?? {};
    return is('on-the-way', `${csv.metadata.name} is ${phase}${message ? `: ${message}` : '.'}`);
  }
  if (plan && isWaiting(plan)) {
    const { action = 'approve', cause, reason } = fateOf?.(plan) ?? {};
    const { name } = plan.metadata;
    if (action === 'approve') return is('on-the-way', `Plan ${name} is the next hop, and waits for approval.`);
    if (action === 'wait') return is('on-the-way', `Plan ${name} must wait. ${reason}`);
    return is(cause === 'unknown-route' && route.kind === 'unknown' ? 'unknown' : 'blocked', `Plan ${name}: ${reason}`);
  }
  // A stale plan to the pin is on no route of today's, so this comes before the route is judged.
  if (plan?.spec?.approved && !isFinished(plan, subscription)) {
    return is('on-the-way', `Plan ${plan.metadata.name} is approved, and OLM is carrying it out.`);
  }
  if (route.kind !== 'route') return is(route.kind === 'unknown' ? 'unknown' : 'blocked', route.reason);
  return is('on-the-way', `OLM has yet to write the plan for ${hops[0]?.version}.`);
}

function isFinished({ status, spec }: InstallPlan, subscription: Subscription): boolean {
  const { currentCSV = '', installedCSV } = subscription.status ?? {};
  const isAwaited = currentCSV !== installedCSV && spec?.clusterServiceVersionNames?.includes(currentCSV);
  return !status?.phase || status.phase === 'Failed' || (status.phase === 'Complete' && !isAwaited);
}
