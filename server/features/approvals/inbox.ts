import { known } from '@/lib/base/check/fact';
import { keyOf } from '@/lib/base/kube/objects';
import type { InstallPlan } from '@/lib/base/kube/olm';
import type { Inbox, PlanReview, PlanSummary } from '@/lib/features/approvals/view';
import { approvalOf } from '@/lib/state/annotations';
import type { ClusterState } from '@/lib/state/cluster-state';
import { freshnessOf, inNamespace, isKnownWhereReadable } from '@/lib/state/collection';
import { countWaitingExtensions } from '@/lib/state/extensions';
import { namespaceModel } from '@/lib/state/namespace-model';
import { holdOnPlan, isWaiting, waitingPlans } from '@/lib/state/plan';
import type { WindowStatus } from '@/lib/state/window';
import { KEEP, remembered } from '@/server/preflight/reads';
import { rightToApprove, shownOf } from '@/server/preflight/shown';
import { readWindow } from '@/server/preflight/window';
import { requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { listedChecks, type PlanChecks } from './listed-checks';
import { reviewPlan } from './review';

/** With a `limit`, it lists and reviews only that many of the plans that are not held. */
export async function readInbox(session: Session, namespace?: string, limit?: number): Promise<Inbox> {
  const state = await session.state();
  const all = waitingPlans(state, namespace);
  const unheld = all.filter((plan) => !holdOnPlan(state, plan));
  const listed = limit ? unheld.slice(0, limit) : all;
  return {
    plans: await Promise.all(listed.map((plan) => summarizeSoon(session, state, plan))),
    counts: { waiting: unheld.length, held: all.length - unheld.length },
    freshness: freshnessOf(state.installPlans),
  };
}

/** A held plan needs nobody's attention. The count is null where the plans cannot be read. */
export async function countWaiting(
  session: Session,
  { namespace }: { namespace?: string },
): Promise<{ count: number | null }> {
  const state = await session.state();
  if (!isKnownWhereReadable(state.installPlans, namespace)) return { count: null };
  const plans = waitingPlans(state, namespace).filter((plan) => !holdOnPlan(state, plan));
  return { count: plans.length + countWaitingExtensions(state, namespace) };
}

export async function readPlanSummary(session: Session, namespace: string, name: string): Promise<PlanSummary> {
  const state = await session.state();
  return summarizeSoon(session, state, requireObject(state, 'installPlans', namespace, name));
}

/** The summary and the review are of the same version of the plan, so what is approved is what was reviewed. */
export async function readPlanReview(
  session: Session,
  namespace: string,
  name: string,
): Promise<{ plan: PlanSummary; review?: PlanReview }> {
  const state = await session.state();
  const plan = requireObject(state, 'installPlans', namespace, name);
  const review = isWaiting(plan) ? await reviewPlan(session, state, plan) : undefined;
  const window = review && (await readWindowBriefly(session, state, plan));
  const checks = review && { verdict: review.verdict, concerns: review.concerns, window };
  return { plan: await summarize(session, state, plan, checks), review };
}

async function summarizeSoon(session: Session, state: ClusterState, plan: InstallPlan): Promise<PlanSummary> {
  return summarize(session, state, plan, isWaiting(plan) ? await listedChecks(session, state, plan) : undefined);
}

async function summarize(
  session: Session,
  state: ClusterState,
  plan: InstallPlan,
  checks: PlanChecks = { concerns: [] },
): Promise<PlanSummary> {
  return {
    ...shownOf(plan),
    createdAt: plan.metadata.creationTimestamp,
    phase: plan.status?.phase,
    waiting: isWaiting(plan),
    moves: namespaceModel(state, plan.metadata.namespace ?? '').movesOf(plan),
    hold: isWaiting(plan) ? holdOnPlan(state, plan) : undefined,
    approval: approvalOf(plan),
    ...checks,
    permission: await session.permission(rightToApprove(plan.metadata)),
  };
}

/** A review is read again after every event, and a window costs a request. */
async function readWindowBriefly(session: Session, state: ClusterState, plan: InstallPlan): Promise<WindowStatus> {
  const versions = inNamespace(state.subscriptions, plan.metadata.namespace).map(
    ({ metadata }) => metadata.resourceVersion,
  );
  const key = `window ${keyOf(plan)} ${versions.join()}`;
  const window = await remembered(session, key, KEEP.briefly, async () =>
    known(await readWindow(session, state, plan)),
  );
  return window.known ? window.value : { state: 'unchecked', summary: window.reason };
}
