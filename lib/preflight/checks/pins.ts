import { RESOURCES } from '@/lib/base/kube/resources';
import { pinObstacles, type PinObstacle } from '@/lib/state/pin-obstacles';
import { isPast } from '@/lib/state/pin-route';
import { describeMove, movesOf } from '@/lib/state/plan';
import { approvalCheck, passes, unreadSubscriptions, type ApprovalFacts, type Seen } from '../upgrade-check';

/** A person may approve what leads to no pin, so without `followsPins` only what may pass one counts. */
function found({ state, plan, policy }: ApprovalFacts, wanted: PinObstacle['rule']): Seen[] {
  const { route, followsPins } = policy;
  const isAgreed = ({ subscription, pin }: PinObstacle): boolean =>
    route !== undefined && subscription === route.subscription && pin === route.passesPin;
  return pinObstacles(state, plan!)
    .filter((each) => each.rule === wanted && (followsPins || (each.mayPassPin && !isAgreed(each))))
    .map(({ subscription: name, reason, isPassing }) => ({
      subject: name ? { kind: RESOURCES.subscriptions.kind, name } : {},
      summary: reason,
      isPassing,
    }));
}

/** A dependency that was not shown is a gain, and `not-shown` asks about it. */
function offAgreedRoute({ state, plan, policy: { route } }: ApprovalFacts): Seen[] {
  if (!route) return [];
  const { bundles, companions = [], gains, version } = route;
  return movesOf(state, plan!).flatMap((move): Seen[] => {
    const isOwn = move.subscription === route.subscription;
    const isAgreed = isOwn
      ? bundles.includes(move.csv) && !isPast(move.to, version)
      : companions.includes(move.csv) || (move.subscription === undefined && gains !== undefined);
    const summary = isOwn
      ? `It installs ${move.csv}, which was not among the hops shown.`
      : `It also moves ${describeMove(move)}, so review and approve it yourself.`;
    return isAgreed ? [] : [{ subject: { bundle: move.csv }, summary, override: 'none' }];
  });
}

export default [
  approvalCheck({
    rule: 'past-pin',
    title: 'Passes a pin',
    about: "The plan installs a version beyond a Subscription's [pin](gitops.md).",
    severity: 'error',
    advice: 'Raise the pin first. OLM cannot go back.',
    under: 'v0',
    run: (facts) => [...found(facts, 'past-pin'), ...unreadSubscriptions(facts), passes('It passes no pin.')],
  }),
  approvalCheck({
    rule: 'unknown-route',
    title: 'Route to the pin unknown',
    about: 'A pin is no version or, for `pins approve`, the way to it cannot be worked out.',
    severity: 'error',
    advice: 'Correct the pin, or let olmscope read the catalog.',
    under: 'v0',
    run: (facts) => [...found(facts, 'unknown-route'), passes('Every pin can be read.')],
  }),
  approvalCheck({
    rule: 'unpinned',
    title: 'Moves an operator with no pin',
    about: 'For `pins approve`: the plan moves an operator or a dependency that has no pin.',
    severity: 'error',
    advice: 'Give it a pinned Subscription, or approve the plan yourself.',
    under: 'v0',
    appliesTo: ({ policy }) => Boolean(policy.followsPins),
    run: (facts) => found(facts, 'unpinned'),
  }),
  approvalCheck({
    rule: 'off-route',
    title: 'Not on the way',
    about: 'The plan is not the next hop to a pin, or to the version that an upgrade was started for.',
    severity: 'error',
    advice: 'Review the plan, and approve it yourself.',
    under: 'v0',
    appliesTo: ({ policy }) => Boolean(policy.followsPins || policy.route),
    run: (facts) => [...found(facts, 'off-route'), ...offAgreedRoute(facts)],
  }),
];
