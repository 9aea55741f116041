import { apply } from 'tiny-merge-patch';
import { isFailure, messageOf } from '@/lib/base/errors';
import type { ClusterExtension } from '@/lib/base/kube/olm-v1';
import { approvalStep } from '@/lib/changes/v1/extension';
import { wayTo } from '@/lib/features/extensions/upgrade';
import { ANNOTATIONS, type Note } from '@/lib/state/annotations';
import type { ExtensionModel } from '@/lib/state/extensions';
import { recordsOfExtension } from '@/lib/state/history';
import { applyChange } from '@/server/changes/apply-change';
import { writeHistory } from '@/server/changes/history';
import { readExtension } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';
import type { Approved, Reviewed } from '../engine';

const MAX_ATTEMPTS = 3;

/** Each attempt reads the extension and patches that very version of it, so a second admin's edit or hold always wins. */
export async function approveExtension(session: Session, reviewed: Reviewed, given: Note): Promise<Approved> {
  const { name } = reviewed;
  const note = { ...given, by: await session.cluster.whoAmI().catch(() => undefined), at: new Date().toISOString() };
  let { before = [] } = reviewed;
  try {
    for (let attempt = 1; ; attempt++) {
      const model = await readExtension(session, { name });
      const objection = objectionTo(reviewed, model);
      if (objection) return objection;
      const to = reviewed.to ?? model.available!.bundle.version;
      const { uid, resourceVersion } = model.extension.metadata;
      const step = { ...approvalStep(model, wayTo(model, to), note), preconditions: { uid, resourceVersion } };
      const { ok, steps } = await applyChange(session.cluster, { title: step.words, steps: [...before, step] });
      if (ok) {
        const extension = apply(model.extension, step.patch) as unknown as ClusterExtension;
        // The extension carries the same note, so it is approved even where this is refused.
        await writeHistory(session.cluster, model.namespace, recordsOfExtension({ ...model, extension })).catch(
          () => undefined,
        );
        return { outcome: 'approved', message: `${name} is approved for ${to}.` };
      }
      const { outcome, message = '' } = steps.find(
        (each) => each.outcome === 'failed' || each.outcome === 'uncertain',
      )!;
      if (outcome === 'uncertain') return { outcome, message };
      before = before.filter((_, index) => steps[index]!.outcome !== 'done');
      const hasMoved = (await readExtension(session, { name })).extension.metadata.resourceVersion !== resourceVersion;
      if (!hasMoved || attempt === MAX_ATTEMPTS) return unapproved('refused', message);
    }
  } catch (error) {
    if (isFailure(error, 'unreachable', 'unavailable', 'rate-limited'))
      return unapproved('unavailable', messageOf(error));
    if (!isFailure(error)) throw error;
    return unapproved(error.kind === 'not-found' ? 'changed' : 'refused', error.message);
  }
}

function unapproved(outcome: Approved['outcome'], message: string): Approved {
  return { outcome, message: `${message} Nothing was approved.` };
}

function objectionTo({ name, uid, fingerprint, to }: Reviewed, model: ExtensionModel): Approved | undefined {
  const { extension, hold, isWaiting } = model;
  const { metadata } = extension;
  if ((metadata.uid ?? '') !== uid)
    return unapproved('changed', `Extension ${name} has been replaced by another of the same name.`);
  if (String(metadata.generation ?? 0) !== fingerprint) {
    const isApproved = to && metadata.annotations?.[ANNOTATIONS.approvedVersion] === to && model.filter.version === to;
    return isApproved
      ? { outcome: 'already-approved', message: `${name} has already been approved for ${to}.` }
      : unapproved('changed', `Extension ${name} has been edited since it was shown.`);
  }
  if (!to && !isWaiting) return unapproved('changed', `Extension ${name} no longer waits.`);
  if (!hold) return undefined;
  const message = `Extension ${name} is held${hold.by ? ` by ${hold.by}` : ''} (${hold.reason}). Release it first.`;
  return { outcome: 'held', message };
}
