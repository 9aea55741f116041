import { setTimeout as delay } from 'node:timers/promises';
import { Failure, messageOf } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import { stakesOf } from '@/lib/changes/backup';
import type { Change, ChangeResult, Comeback, Objection } from '@/lib/changes/change';
import type { Session } from '@/server/session/session';
import { applySteps, dryRunChange, rehearse } from './apply-change';
import { withBackup } from './backup';
import { bringBack } from './bring-back';
import { beginRecord, type ChangeNote, type PlannedHistory } from './history';
import { prepareChange } from './preview-change';

/** Less than the 30 seconds after which an OpenShift route gives up on a request. */
const REPLY_WITHIN_MS = 20_000;

export interface Submission extends Omit<ChangeNote, 'title'> {
  mode: 'dry-run' | 'apply';
  /** That of the preview which the user saw. */
  fingerprint?: string;
  typed?: string;
}

/** Takes the change as it has just been built again, and goes on only if it is still the one that was shown. */
export async function submitChange(session: Session, built: Change, submission: Submission): Promise<ChangeResult> {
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
  if (submission.mode === 'dry-run') return dryRunChange(session.cluster, change);
  if (change.confirmByTyping !== undefined && submission.typed !== change.confirmByTyping) {
    throw new Failure('invalid', `Type ${change.confirmByTyping} to confirm.`);
  }
  const { reason, ticket } = submission;
  return carryOut(session, change, history, {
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
  note: ChangeNote,
): Promise<ChangeResult> {
  const { cluster } = session;
  const { approves } = change;
  const refused = await rehearse(cluster, change);
  if (refused) return refused;
  const plans = approves ? (await cluster.list(RESOURCES.installPlans, { namespace: approves.namespace })).items : [];
  const endRecord = await beginRecord(session, history, note);
  const result = await withBackup(session, stakesOf(change), () => applySteps(cluster, change));
  if (!result.ok || !approves) {
    const isUncertain = result.steps.some(({ outcome }) => outcome === 'uncertain');
    await endRecord(result.ok ? 'done' : isUncertain ? 'uncertain' : 'failed');
    return result;
  }

  // It goes on after the reply, and whether or not anyone still listens.
  const earlier = new Set(plans.map(({ metadata }) => metadata.uid));
  const ending = bringBack(session, { change: { ...change, approves }, earlier, note })
    .catch((error): Comeback => ({ outcome: 'uncertain', message: messageOf(error) }))
    .then(async (end) => {
      await endRecord(end.outcome === 'pending' ? 'uncertain' : end.outcome);
      return end;
    });
  const replied = new AbortController();
  const pending: Comeback = { outcome: 'pending', message: 'olmscope goes on with it, also if you leave.' };
  const comeback = await Promise.race([ending, delay(REPLY_WITHIN_MS, pending, { signal: replied.signal })]);
  replied.abort();
  return { ...result, ok: comeback.outcome === 'done' || comeback.outcome === 'pending', comeback };
}
