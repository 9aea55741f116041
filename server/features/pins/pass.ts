import type { InstallPlan } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { lacksLabel } from '@/lib/base/kube/selectors';
import type { CheckName } from '@/lib/features/pins/check-name';
import { decideByChecks, decideByWindow } from '@/lib/features/pins/decide-by-checks';
import type { Review } from '@/lib/preflight/review';
import { pinOf } from '@/lib/state/annotations';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace, isKnown } from '@/lib/state/collection';
import { COPIED_FROM } from '@/lib/state/csv';
import { decideByPins, type Decision } from '@/lib/state/pin-decision';
import { pinStateOf, type PinState } from '@/lib/state/pin-state';
import { waitingPlans, type Move } from '@/lib/state/plan';
import { needsOverride } from '@/lib/state/window';
import { nudgePlan, stalledAfter } from '@/server/changes/next-plan';
import { writeApproval } from '@/server/changes/write-approval';
import { preflightPlan } from '@/server/preflight/preflight';
import { freshSession } from '@/server/preflight/reads';
import { rightToApprove, shownOf } from '@/server/preflight/shown';
import { readWindow } from '@/server/preflight/window';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';

export interface PassOptions {
  dryRun?: boolean;
  allowUnchecked: readonly CheckName[];
  /** What to record with an approval, given the moves in words. */
  reasonFor: (moves: string) => string;
  /** Changes the pins that plans are judged by. */
  adjust?: (state: ClusterState) => ClusterState;
  /** Has the first word on each plan. */
  veto?: (state: ClusterState, plan: InstallPlan) => Decision | undefined;
  /** Picks the moves that need no pin. */
  isAccepted?: (move: Move) => boolean;
  /** Has a word on a plan whose checks pass. */
  askAbout?: (preflight: Review) => Decision | undefined;
  ticket?: string;
  /** The reason to approve outside a maintenance window. */
  windowOverride?: string;
}

export type PlanDecision = Decision & { namespace: string; name: string; approved: boolean };
export type PinStatus = PinState & { namespace: string; subscription: string };

export interface Pass {
  decisions: PlanDecision[];
  pins: PinStatus[];
}

/** Decides every plan that waits in a namespace, and approves the one that the pins allow. It keeps no memory. */
export async function passOver(session: Session, namespace: string, options: PassOptions): Promise<Pass> {
  const { adjust = (state) => state } = options;
  const state = adjust(await stateWithCatalogs(session, namespace));

  const decisions = new Map<string, PlanDecision>();
  for (const plan of waitingPlans(state, namespace)) {
    const { decision } = await decide(session, state, plan, options);
    const outcome =
      decision.action === 'approve' && !options.dryRun
        ? await approve(session, plan, options)
        : { ...decision, approved: false };
    decisions.set(plan.metadata.name, { namespace, name: plan.metadata.name, ...outcome });
  }
  const subscriptions = inNamespace(state.subscriptions, namespace);
  const pins = subscriptions.flatMap((subscription) => {
    const pin = pinStateOf(
      state,
      subscription,
      (plan) => decisions.get(plan.metadata.name) ?? decideByPins(state, plan),
    );
    return pin ? [{ namespace, subscription: subscription.metadata.name, ...pin }] : [];
  });
  const stalled = stalledAfter(subscriptions, inNamespace(state.csvs, namespace));
  if (stalled && !options.dryRun && isKnown(state.csvs, namespace))
    await nudgePlan(session.cluster, namespace, stalled);
  return { decisions: [...decisions.values()], pins };
}

export function pinnedNamespaces({ subscriptions }: ClusterState, only: string | undefined): string[] {
  const namespaces = subscriptions.items
    .filter((each) => pinOf(each) !== undefined)
    .map(({ metadata }) => metadata.namespace ?? '');
  return [...new Set(namespaces)].filter((namespace) => !only || namespace === only).sort();
}

async function decide(
  session: Session,
  state: ClusterState,
  plan: InstallPlan,
  options: PassOptions,
): Promise<{ decision: Decision; windowOverride?: string }> {
  const { allowUnchecked, windowOverride } = options;
  const byPins = options.veto?.(state, plan) ?? decideByPins(state, plan, options.isAccepted);
  if (byPins.action !== 'approve') return { decision: byPins };
  const preflight = await preflightPlan(session, state, plan);
  const checked = decideByChecks(byPins, preflight, allowUnchecked);
  const decision = (checked.action === 'approve' && options.askAbout?.(preflight)) || checked;
  if (decision.action !== 'approve') return { decision };
  // The window comes last, so that a refusal is known before it opens, and the time is that of the approval.
  const window = await readWindow(session, state, plan);
  if (windowOverride && needsOverride(window)) return { decision, windowOverride };
  return { decision: decideByWindow(decision, window, allowUnchecked) };
}

/** The watch cache may lag behind a pin that was just lowered, so the decision is made again on a fresh read. */
async function approve(
  session: Session,
  cached: InstallPlan,
  options: PassOptions,
): Promise<Decision & { approved: boolean }> {
  const { namespace = '', uid } = cached.metadata;
  const wait = (reason: string): Decision & { approved: boolean } => ({ action: 'wait', reason, approved: false });
  const [subscriptions, installPlans, csvs, operatorConditions] = await Promise.all([
    session.read(RESOURCES.subscriptions, { namespace }),
    session.read(RESOURCES.installPlans, { namespace }),
    session.read(RESOURCES.csvs, { namespace, labels: lacksLabel(COPIED_FROM) }),
    session.read(RESOURCES.operatorConditions, { namespace }),
  ]);
  const unread = [subscriptions, installPlans, csvs].find((collection) => !isKnown(collection, namespace));
  if (unread) return wait(unread.reason ?? 'The namespace cannot be read.');

  const { adjust = (state) => state } = options;
  const state = adjust({ ...(await session.state()), subscriptions, installPlans, csvs, operatorConditions });
  const plan = waitingPlans(state).find(({ metadata }) => metadata.uid === uid);
  if (!plan) return wait('It has just been approved or removed by someone else.');
  const { decision, windowOverride } = await decide(freshSession(session), state, plan, options);
  if (decision.action !== 'approve') return { ...decision, approved: false };

  const right = rightToApprove(plan.metadata);
  const permission = await session.permission(right);
  if (!permission.allowed) {
    // With the right itself in order, it is stale data that stands in the way, and that passes.
    const isTemporary = !session.info.readOnlyReason && (await session.cluster.can(right).catch(() => true));
    return isTemporary
      ? wait(permission.reason)
      : { action: 'refuse', cause: 'denied', reason: permission.reason, approved: false };
  }
  const { outcome, message } = await writeApproval(session, shownOf(plan), options.reasonFor(decision.reason), {
    ticket: options.ticket,
    windowOverride,
  });
  if (outcome === 'refused') return { action: 'refuse', cause: 'denied', reason: message, approved: false };
  return outcome === 'approved' ? { ...decision, approved: true } : wait(message);
}
