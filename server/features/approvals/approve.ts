import { RESOURCES } from '@/lib/base/kube/resources';
import { stakesOfLoss } from '@/lib/changes/backup';
import type { ApprovalResult, ShownPlan } from '@/lib/features/approvals/view';
import { needsOverride } from '@/lib/state/window';
import { withBackup } from '@/server/changes/backup';
import { objectionTo, writeApproval } from '@/server/changes/write-approval';
import { freshSession, readObject } from '@/server/preflight/reads';
import { rightToApprove } from '@/server/preflight/shown';
import { readWindow } from '@/server/preflight/window';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';
import { reviewPlan } from './review';

export interface ApprovalRequest extends ShownPlan {
  reason?: string;
  ticket?: string;
  /** Why it cannot wait for its maintenance window. */
  windowOverride?: string;
  /** The ids of the concerns that the person has seen, and approves in spite of. */
  acknowledged?: string[];
}

/** A person's approval. The concerns are judged here and now, so one that arose after the page was drawn still asks. */
export async function approvePlan(session: Session, request: ApprovalRequest): Promise<ApprovalResult> {
  const { namespace, name, reason, ticket, acknowledged = [] } = request;
  const permission = await session.permission(rightToApprove(request));
  if (!permission.allowed) return { outcome: 'refused', message: permission.reason };
  const plan = await readObject(session, { type: RESOURCES.installPlans, namespace, name });
  if (!plan.known) return { outcome: 'refused', message: plan.reason };
  const objection = objectionTo(request, plan.value);
  if (objection) return objection;

  const state = await stateWithCatalogs(session, namespace);
  const [{ concerns }, window] = await Promise.all([
    reviewPlan(freshSession(session), state, plan.value!),
    readWindow(session, state, plan.value!),
  ]);
  const shut = needsOverride(window) ? window : undefined;
  const windowOverride = shut && request.windowOverride?.trim();
  if (concerns.every(({ id }) => acknowledged.includes(id)) && (!shut || windowOverride)) {
    const stakes = concerns.flatMap(({ dataLoss }) => (dataLoss ? stakesOfLoss(dataLoss) : []));
    return withBackup(session, stakes, () => writeApproval(session, request, reason, { ticket, windowOverride }));
  }
  const message = [...concerns.map((concern) => concern.message), ...(shut ? [shut.summary] : [])].join(' ');
  return { outcome: 'needs-confirmation', message, concerns, window: shut };
}
