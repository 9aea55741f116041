import type { InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { pinOf } from './annotations';
import { subscribedCatalog, subscribedPackage } from './catalogs';
import { catalogKey, type ClusterState } from './cluster-state';
import { findObject } from './collection';
import { csvsOfSubscription, installedCsv } from './csv';
import { installsExactlyThePins } from './exact-plan';
import { isPast, pinSyntaxError, routeToPin } from './pin-route';
import { holdOnPlan, describeMove, movesOf, type Move } from './plan';
import { validityOf } from './plan-validity';

export type RefusalCause =
  | 'unpinned'
  | 'past-pin'
  | 'off-route'
  | 'unknown-route'
  | 'held'
  | 'superseded'
  | 'stale'
  | 'will-fail'
  | 'data-loss'
  | 'not-checked'
  | 'affects-others'
  | 'invalid-window'
  /** It gains something that the person who drives an upgrade was not shown. */
  | 'not-shown'
  /** The cluster would not take the approval. */
  | 'denied';

export type Decision = (
  { action: 'approve' | 'wait'; cause?: undefined } | { action: 'refuse'; cause: RefusalCause }
) & {
  reason: string;
  /** Of the maintenance window that it waits for. */
  opensAt?: string;
};

export function refusal(cause: RefusalCause, reason: string): Decision {
  return { action: 'refuse', cause, reason };
}

/**
 * What the pins say of a waiting plan. An approval here still needs the plan's predictions to pass. `isAccepted` picks
 * the moves that need no pin, because a person has agreed to them.
 */
export function decideByPins(state: ClusterState, plan: InstallPlan, isAccepted?: (move: Move) => boolean): Decision {
  const standing = validityOf(state, plan);
  if (standing.kind === 'superseded') return refusal('superseded', standing.reason);
  const moves = movesOf(state, plan);
  if (moves.length === 0) return refusal('unpinned', 'The plan names no CSV.');

  const pinned: PinnedMove[] = [];
  const subscribed: SubscribedMove[] = [];
  for (const move of moves) {
    const subscription = findObject(state.subscriptions, plan.metadata.namespace, move.subscription);
    const pin = subscription && pinOf(subscription);
    if (subscription) subscribed.push({ move, subscription });
    if (!subscription || pin === undefined) {
      if (isAccepted?.(move)) continue;
      const what = subscription ? 'whose Subscription has no pin' : 'a dependency with no pinned Subscription';
      return refusal('unpinned', `It moves ${describeMove(move)}, ${what}.`);
    }
    pinned.push({ move, subscription, pin });
  }
  const hold = holdOnPlan(state, plan);
  const isExact = installsExactlyThePins(state, plan);
  const objections = [
    ...pinned.map((each) => passesPin(state, each)),
    hold && refusal('held', `It is held${hold.by ? ` by ${hold.by}` : ''}: ${hold.reason || 'no reason given'}`),
    ...pinned.map((each) => lacksCatalog(state, each)),
    ...subscribed.map((each) => awaitsPredecessor(state, each)),
    !isExact && standing.kind === 'stale' && refusal('stale', standing.reason),
    !isExact && standing.kind === 'unknown' && refusal('unknown-route', standing.reason),
    ...pinned.map((each) => !isExact && leavesRoute(state, each)),
  ];
  const reason = pinned.map(({ move, pin }) => `${describeMove(move)} (pin ${pin})`).join(', ');
  return objections.find((objection) => objection) || { action: 'approve', reason };
}

interface SubscribedMove {
  move: Move;
  subscription: Subscription;
}

interface PinnedMove extends SubscribedMove {
  pin: string;
}

function passesPin(state: ClusterState, { move, subscription, pin }: PinnedMove): Decision | undefined {
  const syntaxError = pinSyntaxError(pin);
  if (syntaxError) return refusal('unknown-route', syntaxError);
  if (move.to === undefined) return refusal('unknown-route', `Nothing says which version ${move.csv} is.`);
  if (isPast(move.to, pin)) return refusal('past-pin', `It moves ${describeMove(move)}, past its pin, ${pin}.`);
  const route = routeToPin(state, subscription, pin);
  return route.kind === 'passed' ? refusal('past-pin', route.reason) : undefined;
}

function lacksCatalog(state: ClusterState, { subscription }: PinnedMove): Decision | undefined {
  if (subscribedPackage(state, subscription)) return undefined;
  const key = catalogKey(subscribedCatalog(subscription));
  const contents = state.catalogs[key];
  if (contents?.status === 'loading') return { action: 'wait', reason: `Catalog ${key} is being read.` };
  const unread = contents?.status === 'unavailable' ? contents.reason : `Catalog ${key} has not been read.`;
  const reason = contents?.status === 'ready' ? `Catalog ${key} has no package ${subscription.spec?.name}.` : unread;
  return refusal('unknown-route', `The route is unknown. ${reason}`);
}

function awaitsPredecessor(state: ClusterState, { move, subscription }: SubscribedMove): Decision | undefined {
  if (move.replaces === undefined) return undefined;
  const replaced = installedCsv(state, subscription);
  if (!replaced) return { action: 'wait', reason: `${move.replaces}, which it replaces, is not there.` };
  const isAlone = csvsOfSubscription(state, subscription).length === 1;
  if (replaced.status?.phase === 'Succeeded' && isAlone) return undefined;
  const phase = isAlone ? `is ${replaced.status?.phase ?? 'new'}, not Succeeded` : 'is still replacing another CSV';
  return { action: 'wait', reason: `${replaced.metadata.name}, which it replaces, ${phase}.` };
}

function leavesRoute(state: ClusterState, { move, subscription, pin }: PinnedMove): Decision | undefined {
  const route = routeToPin(state, subscription, pin);
  if (route.kind !== 'route') return refusal(route.kind === 'unknown' ? 'unknown-route' : 'off-route', route.reason);
  if (route.hops[0]?.bundle === move.csv) return undefined;
  return refusal('off-route', `${move.csv} is not the next hop on the route to ${pin}.`);
}
