import { apply } from 'tiny-merge-patch';
import { isFailure, isOutage, messageOf } from '@/lib/base/errors';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { approvalEvent } from '@/lib/changes/approval-event';
import type { ApprovalResult, ShownPlan } from '@/lib/features/approvals/view';
import { approvalAnnotations, approvalOf, holdOf, type Note } from '@/lib/state/annotations';
import type { ClusterState } from '@/lib/state/cluster-state';
import { recordsOfPlan } from '@/lib/state/history';
import { holdOnPlan, movesOf } from '@/lib/state/plan';
import { shownOf } from '@/server/preflight/shown';
import type { Session } from '@/server/session/session';
import { writeHistory } from './history';
import { followToNextPlan } from './next-plan';

const MAX_ATTEMPTS = 5;

/** What a write can end in, once the gate has let it through. */
export type Written = Pick<ApprovalResult, 'message'> & {
  outcome: Exclude<ApprovalResult['outcome'], 'previewed' | 'needs-confirmation'>;
};

/** Why the plan in the cluster is no longer the waiting one that was shown. */
export function objectionTo(
  shown: ShownPlan,
  plan: InstallPlan | undefined,
  state?: ClusterState,
): Written | undefined {
  const changed = (what: string): Written => ({ outcome: 'changed', message: `${what} Nothing was approved.` });
  if (!plan) return changed(`Plan ${shown.name} no longer exists.`);
  const now = shownOf(plan);
  if (now.uid !== shown.uid) return changed(`Plan ${shown.name} has been replaced by another of the same name.`);
  if (plan.spec?.approved) {
    const by = approvalOf(plan)?.by;
    return {
      outcome: 'already-approved',
      message: `Plan ${shown.name} has already been approved${by ? ` by ${by}` : ''}.`,
    };
  }
  const phase = plan.status?.phase;
  if (phase !== 'RequiresApproval')
    return changed(`Plan ${shown.name} no longer waits: its phase is ${phase ?? 'unset'}.`);
  if (now.fingerprint !== shown.fingerprint) {
    return changed(`The steps of plan ${shown.name} have changed since they were shown, so review it again.`);
  }
  const hold = state ? holdOnPlan(state, plan) : holdOf(plan);
  if (!hold) return undefined;
  const message = `Plan ${shown.name} is held${hold.by ? ` by ${hold.by}` : ''} (${hold.reason}). Release it first.`;
  return { outcome: 'held', message };
}

/**
 * Approves the plan that was shown, and no other. Every attempt reads the plan first and patches that very version,
 * so a conflict with OLM, a second admin and a lost reply are all settled by the next read.
 */
export async function writeApproval(
  session: Session,
  shown: ShownPlan,
  reason?: string,
  more: Pick<Note, 'ticket' | 'windowOverride' | 'acknowledged'> = {},
): Promise<Written> {
  const ref = { type: RESOURCES.installPlans, namespace: shown.namespace, name: shown.name };
  const by = await session.cluster.whoAmI().catch(() => undefined);
  const note = { by, at: new Date().toISOString(), reason, ...more };
  const approvalPatch = { metadata: { annotations: approvalAnnotations(note) }, spec: { approved: true } };
  // Once the plan runs, the state no longer says what it replaces.
  const before = await session.state();
  const approved = async (plan: InstallPlan): Promise<Written> => {
    const event = approvalEvent(plan, movesOf(before, plan), note);
    const noted = apply(plan, approvalPatch) as unknown as InstallPlan;
    // The plan carries the same note, so it is approved even where these two are refused.
    await Promise.allSettled([
      session.cluster.create(RESOURCES.events, event),
      writeHistory(session.cluster, shown.namespace, recordsOfPlan(noted, movesOf(before, plan))),
    ]);
    const replaced = movesOf(before, plan).flatMap(({ replaces }) => replaces ?? []);
    if (replaced.length > 0) void followToNextPlan(session.cluster, shown.namespace, replaced);
    return { outcome: 'approved', message: `Plan ${shown.name} is approved.` };
  };

  let unanswered: string | undefined;
  for (let attempt = 0; ; attempt++) {
    let plan: InstallPlan | undefined;
    try {
      plan = await session.cluster.get(ref);
    } catch (error) {
      if (!isFailure(error, 'not-found')) return unanswered ? uncertain(shown, messageOf(error)) : unwritten(error);
    }
    const written = plan?.spec?.approved ? approvalOf(plan) : undefined;
    if (plan && unanswered && written?.at === note.at && written.by === by) return approved(plan);
    const objection = objectionTo(shown, plan, before);
    if (objection) return objection;
    if (attempt === MAX_ATTEMPTS) {
      const message = `Plan ${shown.name} keeps changing, so it was not approved. Try again.`;
      return unanswered ? uncertain(shown, unanswered) : { outcome: 'unavailable', message };
    }
    const { uid, resourceVersion } = plan!.metadata;
    const patch = { ...approvalPatch, metadata: { ...approvalPatch.metadata, uid, resourceVersion } };
    try {
      await session.cluster.patch(ref, patch);
    } catch (error) {
      if (isFailure(error, 'unreachable', 'unavailable')) unanswered = error.message;
      else if (!isFailure(error, 'conflict', 'not-found')) return unwritten(error);
      continue;
    }
    return approved(plan!);
  }
}

function unwritten(error: unknown): Written {
  return { outcome: isOutage(error) ? 'unavailable' : 'refused', message: messageOf(error) };
}

function uncertain({ name }: ShownPlan, reason: string): Written {
  const message = `The reply was lost, so plan ${name} may or may not be approved. Check it before trying again. ${reason}`;
  return { outcome: 'uncertain', message };
}
