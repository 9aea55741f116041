import { createHash } from 'node:crypto';
import type { Permission, Right } from '@/lib/base/kube/access';
import type { Change, ChangePreview, Step } from '@/lib/changes/change';
import { commandOf } from '@/lib/changes/kubectl';
import { stepsWithNote } from '@/lib/changes/reinstall';
import { restartsOf } from '@/lib/changes/restarts';
import type { ClusterState } from '@/lib/state/cluster-state';
import { kubectlContextOf } from '@/lib/state/source-info';
import type { Session } from '@/server/session/session';
import { NO_HISTORY, planHistory, type PlannedHistory } from './history';
import { readObjections } from './objections';

/** A change as the pipeline applies it, with all that it owes to every change added. */
export interface PreparedChange {
  preview: ChangePreview;
  history: PlannedHistory;
}

export async function previewChange(session: Session, change: Change): Promise<ChangePreview> {
  return (await prepareChange(session, change)).preview;
}

/** What a change restarts and what record it deletes follow from its steps, so that no change can leave them out. */
export async function prepareChange(session: Session, built: Change): Promise<PreparedChange> {
  const state = await session.state();
  const isLive = built.steps.length > 0 && built.refusal === undefined;
  const { objections, overridden } = await readObjections(session, isLive ? restartsOf(state, built) : []);
  const history = isLive ? await planHistory(session, state, built, overridden) : NO_HISTORY;
  const change = isLive ? await withReinstallNoted(session, state, built) : { ...built };
  if (history.consequences.length > 0) change.consequences = [...(change.consequences ?? []), ...history.consequences];
  if (change.brief && history.saving)
    change.brief = { ...change.brief, covers: [...(change.brief.covers ?? []), history.saving] };
  // An attachment is a copy to keep, which can differ in ways that change nothing, such as OLM's own labels.
  const { attachments, findings = [], unchecked = [], ...promised } = change;
  const open = [...findings, ...unchecked].map(({ rule }) => rule);
  const preview = {
    change,
    fingerprint: createHash('sha256')
      .update(JSON.stringify([promised, open, history.note]))
      .digest('hex'),
    commands: change.steps.map((step) => commandOf(step, kubectlContextOf(session.info))),
    permission: await permissionFor(session, change),
    history: history.note,
    objections: objections.filter(({ kind }) => kind !== 'window' || !built.windowOverride),
  };
  return { preview, history };
}

async function withReinstallNoted(session: Session, state: ClusterState, change: Change): Promise<Change> {
  const steps = stepsWithNote(state, change.steps);
  if (!steps) return { ...change };
  if ((await session.permission(rightFor(steps[0]!))).allowed) return { ...change, steps };
  const warning =
    'You may not annotate the OperatorGroup, so if this breaks off while the Subscription is deleted, nothing in the cluster tells of it. Keep the copy of the Subscription below.';
  return { ...change, consequences: [...(change.consequences ?? []), warning] };
}

/** Whether the user holds every right that the change needs, now and to finish it. */
export async function permissionFor(session: Session, { steps, laterRights = [] }: Change): Promise<Permission> {
  const refusalOf = async (right: Right): Promise<string | undefined> => {
    const permission = await session.permission(right);
    return permission.allowed ? undefined : permission.reason;
  };
  const [now, later] = await Promise.all([
    Promise.all(steps.map((step) => refusalOf(rightFor(step)))),
    Promise.all(laterRights.map(({ right }) => refusalOf(right))),
  ]);
  const explained = later.map(
    (reason, index) =>
      reason && !now.includes(reason) && `To finish this change you must ${laterRights[index]!.purpose}. ${reason}`,
  );
  const reasons = new Set([...now, ...explained].filter(Boolean));
  return reasons.size === 0 ? { allowed: true } : { allowed: false, reason: [...reasons].join(' ') };
}

function rightFor({ action, target: { type, namespace, name } }: Step): Right {
  return {
    verb: action === 'replace' ? 'update' : action,
    type,
    namespace,
    name: action === 'create' ? undefined : name,
  };
}
