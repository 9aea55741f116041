import { setTimeout as delay } from 'node:timers/promises';
import { gapsIn } from '@/lib/base/check/check';
import { Failure, messageOf } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import { stakesOf } from '@/lib/changes/backup';
import type { Change, ChangeResult, Comeback, Ended, Objection } from '@/lib/changes/change';
import { judgeChange } from '@/lib/changes/judge';
import type { Session } from '@/server/session/session';
import { applySteps, dryRunChange, rehearse } from './apply-change';
import { withBackup } from './backup';
import { bringBack } from './bring-back';
import { followOutcome, type Following } from './follow-outcome';
import { beginRecord, type ChangeNote, type PlannedHistory } from './history';
import { clearInheritedStatus } from './inherited-status';
import { prepareChange } from './preview-change';

/** Less than the 30 seconds after which an OpenShift route gives up on a request. */
const REPLY_WITHIN_MS = 20_000;

export interface Submission extends Omit<ChangeNote, 'title'> {
  mode: 'dry-run' | 'apply';
  /** That of the preview which the user saw. */
  fingerprint?: string;
  typed?: string;
}

export interface StartedChange {
  result: ChangeResult;
  /** How it ends, once its steps are done. It goes on whether or not anyone waits for it, and then updates the history. */
  ending?: Promise<Ended>;
}

/** Answers once the steps are done. Where an operator must come back, it waits a little for that. */
export async function submitChange(
  session: Session,
  built: Change,
  submission: Submission,
  following?: Following,
): Promise<ChangeResult> {
  const { result, ending } = await startChange(session, built, submission, following);
  if (!ending || !built.approves) return result;
  const replied = new AbortController();
  const pending: Comeback = { outcome: 'pending', message: 'olmscope goes on with it, also if you leave.' };
  const comeback = await Promise.race([ending, delay(REPLY_WITHIN_MS, pending, { signal: replied.signal })]);
  replied.abort();
  return { ...result, ok: comeback.outcome === 'done' || comeback.outcome === 'pending', comeback };
}

/** Takes the change as it has just been built again, and goes on only if it is still the one that was shown. */
export async function startChange(
  session: Session,
  built: Change,
  submission: Submission,
  following?: Following,
): Promise<StartedChange> {
  const { preview, history } = await prepareChange(session, built);
  const { change, fingerprint, permission, objections } = preview;
  if (submission.fingerprint !== fingerprint) {
    throw new Failure(
      'conflict',
      'The cluster has changed since this was shown, so nothing was done. Review it again.',
    );
  }
  if (change.refusal) throw new Failure('invalid', change.refusal);
  if (!permission.allowed) throw new Failure('forbidden', permission.reason);
  if (submission.mode === 'dry-run') return { result: await dryRunChange(session.cluster, change) };
  if (change.confirmByTyping !== undefined && submission.typed !== change.confirmByTyping) {
    throw new Failure('invalid', `Type ${change.confirmByTyping} to confirm.`);
  }
  const { reason, ticket } = submission;
  const { findings, unchecked } = judgeChange(preview);
  const acknowledged = [...findings, ...gapsIn(unchecked)].map(({ rule }) => rule);
  return carryOut(session, change, history, following, {
    acknowledged: acknowledged.length > 0 ? [...new Set(acknowledged)] : undefined,
    title: change.title,
    reason: reason || undefined,
    ticket: ticket || undefined,
    windowOverride: overrideOf('window', objections, submission.windowOverride) ?? change.windowOverride,
    holdOverride: overrideOf('hold', objections, submission.holdOverride),
  });
}

/** A reason counts only against its own kind of objection, and is recorded only where there is one. */
function overrideOf(kind: Objection['kind'], objections: Objection[], given: string | undefined): string | undefined {
  const messages = objections.filter((each) => each.kind === kind).map(({ message }) => message);
  if (messages.length === 0) return undefined;
  if (given?.trim()) return given.trim();
  throw new Failure(
    'conflict',
    `${messages.join(' ')} Nothing was done. To go on now, give a reason (${kind}Override).`,
  );
}

async function carryOut(
  session: Session,
  change: Change,
  history: PlannedHistory,
  following: Following | undefined,
  note: ChangeNote,
): Promise<StartedChange> {
  const { cluster } = session;
  const { approves, expected = [] } = change;
  const refused = await rehearse(cluster, change);
  if (refused) return { result: refused };
  const before = approves ? undefined : await following?.observe(expected);
  const plans = approves ? (await cluster.list(RESOURCES.installPlans, { namespace: approves.namespace })).items : [];
  const endRecord = await beginRecord(session, history, note);
  const result = await withBackup(session, stakesOf(change), () => applySteps(cluster, change));
  if (result.ok) void clearInheritedStatus(cluster, change.steps);
  if (!result.ok || (!approves && (!following || expected.length === 0))) {
    const isUncertain = result.steps.some(({ outcome }) => outcome === 'uncertain');
    await endRecord(result.ok ? 'done' : isUncertain ? 'uncertain' : 'failed');
    return { result };
  }

  const earlier = new Set(plans.map(({ metadata }) => metadata.uid));
  const followed = approves
    ? bringBack(session, { change: { ...change, approves }, earlier, note, patienceMs: following?.patienceMs })
    : followOutcome(expected, following!, before);
  const ending = followed
    .catch((error): Comeback => ({ outcome: 'uncertain', message: messageOf(error) }))
    .then(async ({ outcome, message }) => {
      const end = { outcome: outcome === 'pending' ? 'uncertain' : outcome, message } as const;
      await endRecord(end.outcome);
      return end;
    });
  return { result, ending };
}
