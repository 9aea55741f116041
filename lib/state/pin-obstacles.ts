import type { InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { pinOf } from './annotations';
import { subscribedCatalog, subscribedPackage } from './catalogs';
import { catalogKey, type ClusterState } from './cluster-state';
import { findObject } from './collection';
import { installsExactlyThePins } from './exact-plan';
import { isPast, pinSyntaxError, routeToPin } from './pin-route';
import { describeMove, movesOf, type Move } from './plan';
import { validityOf } from './plan-validity';

/** Why a waiting plan is not the next hop to a pin. */
export interface PinObstacle {
  rule: 'unpinned' | 'past-pin' | 'unknown-route' | 'off-route';
  reason: string;
  subscription?: string;
  pin?: string;
  /** The plan passes the pin, or nothing shows that it does not. */
  mayPassPin?: true;
  /** It ends by itself. */
  isPassing?: true;
}

/** The first obstacle of each move. None means that every move leads to its pin. */
export function pinObstacles(state: ClusterState, plan: InstallPlan): PinObstacle[] {
  const moves = movesOf(state, plan);
  if (moves.length === 0) return [{ rule: 'unpinned', reason: 'The plan names no CSV.' }];
  return moves.flatMap((move): PinObstacle | [] => {
    const subscription = findObject(state.subscriptions, plan.metadata.namespace, move.subscription);
    const pin = subscription && pinOf(subscription);
    if (!subscription || pin === undefined) {
      const what = subscription ? 'whose Subscription has no pin' : 'a dependency with no pinned Subscription';
      return { rule: 'unpinned', reason: `It moves ${describeMove(move)}, ${what}.`, subscription: move.subscription };
    }
    const obstacle =
      passesPin(move, pin) ?? lacksCatalog(state, subscription) ?? leavesRoute(state, plan, move, subscription, pin);
    return obstacle ? { ...obstacle, subscription: move.subscription, pin } : [];
  });
}

function passesPin(move: Move, pin: string): PinObstacle | undefined {
  const unreadable = pinSyntaxError(pin) ?? (move.to === undefined && `Nothing says which version ${move.csv} is.`);
  if (unreadable) return { rule: 'unknown-route', reason: unreadable, mayPassPin: true };
  if (!isPast(move.to, pin)) return undefined;
  return { rule: 'past-pin', reason: `It moves ${describeMove(move)}, past its pin, ${pin}.`, mayPassPin: true };
}

function lacksCatalog(state: ClusterState, subscription: Subscription): PinObstacle | undefined {
  if (subscribedPackage(state, subscription)) return undefined;
  const key = catalogKey(subscribedCatalog(subscription));
  const contents = state.catalogs[key];
  if (contents?.status === 'loading')
    return { rule: 'unknown-route', reason: `Catalog ${key} is being read.`, isPassing: true };
  const unread = contents?.status === 'unavailable' ? contents.reason : `Catalog ${key} has not been read.`;
  const reason = contents?.status === 'ready' ? `Catalog ${key} has no package ${subscription.spec?.name}.` : unread;
  return { rule: 'unknown-route', reason: `The route is unknown. ${reason}` };
}

function leavesRoute(
  state: ClusterState,
  plan: InstallPlan,
  move: Move,
  subscription: Subscription,
  pin: string,
): PinObstacle | undefined {
  const route = routeToPin(state, subscription, pin);
  if (route.kind === 'passed') return { rule: 'past-pin', reason: route.reason };
  if (installsExactlyThePins(state, plan)) return undefined;
  const validity = validityOf(state, plan);
  if (validity.kind === 'unknown') return { rule: 'unknown-route', reason: validity.reason };
  if (route.kind !== 'route')
    return { rule: route.kind === 'unknown' ? 'unknown-route' : 'off-route', reason: route.reason };
  if (route.hops[0]?.bundle === move.csv) return undefined;
  return { rule: 'off-route', reason: `${move.csv} is not the next hop on the route to ${pin}.` };
}
