import { setTimeout as delay } from 'node:timers/promises';
import { valueAt } from '@/lib/base/documents/paths';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import { fullResourceName, RESOURCES, type ObjectRef } from '@/lib/base/kube/resources';
import { countOf, listOf } from '@/lib/base/text/words';
import type { Change, ChangeResult, Step, StepResult } from '@/lib/changes/change';
import { hasTakenEffect } from '@/lib/changes/effect';
import type { SeenOutcome } from '@/lib/changes/expectation';
import { changedSince } from '@/lib/changes/merge-patch';
import { observeCondition, observeGone } from '@/lib/changes/observe';
import { FOLLOW_LIMIT_MS } from '@/lib/changes/patience';
import type { Cluster } from '@/server/sources/cluster';
import { findLive } from './find-live';

const POLL_MS = 250;
const SETTLE_TIMEOUT_MS = 60_000;
const PATCH_ATTEMPTS = 20;

/** Asks the API server whether each step would work, and writes nothing. */
export async function dryRunChange(cluster: Cluster, { steps }: Change): Promise<ChangeResult> {
  const results: StepResult[] = [];
  for (const [index, step] of steps.entries()) {
    try {
      await send(cluster, asSent(steps, index), true);
      results.push({ outcome: 'done' });
    } catch (error) {
      const depends =
        isFailure(error, 'not-found', 'conflict') && steps.slice(0, index).some((earlier) => prepares(earlier, step));
      const unchecked: StepResult = {
        outcome: 'unchecked',
        message: 'It depends on an earlier step, so a dry run cannot check it.',
      };
      results.push(depends ? unchecked : { outcome: 'failed', message: messageOf(error) });
    }
  }
  return { ok: results.every(({ outcome }) => outcome !== 'failed'), steps: results };
}

/** Writes nothing unless the dry run passes. */
export async function applyChange(cluster: Cluster, change: Change): Promise<ChangeResult> {
  return (await rehearse(cluster, change)) ?? applySteps(cluster, change);
}

/** The result of a change whose dry run fails, and nothing where it passes. */
export async function rehearse(cluster: Cluster, change: Change): Promise<ChangeResult | undefined> {
  const { ok, steps } = await dryRunChange(cluster, change);
  if (ok) return undefined;
  return { ok, steps: steps.map((result) => (result.outcome === 'failed' ? result : { outcome: 'not-run' })) };
}

/** Goes step by step, and stops at the first that fails. */
export async function applySteps(cluster: Cluster, change: Change): Promise<ChangeResult> {
  const results: StepResult[] = [];
  let ok = true;
  for (const index of change.steps.keys()) {
    const result: StepResult = ok ? await applyStep(cluster, asSent(change.steps, index)) : { outcome: 'not-run' };
    ok = result.outcome === 'done';
    results.push(result);
  }
  return { ok, steps: results };
}

async function applyStep(cluster: Cluster, step: Step): Promise<StepResult> {
  try {
    await send(cluster, step, false);
  } catch (error) {
    if (!isFailure(error, 'unreachable')) return { outcome: 'failed', message: messageOf(error) };
    const result = await lookUpLostWrite(cluster, step, error);
    if (result.outcome !== 'done') return result;
  }
  return settled(cluster, step).then(
    () => ({ outcome: 'done' }),
    (error) => ({ outcome: 'uncertain', message: messageOf(error) }),
  );
}

async function send(cluster: Cluster, step: Step, dryRun: boolean): Promise<void> {
  if (step.action === 'create') await cluster.create(step.target.type, step.object, { dryRun });
  else if (step.action === 'replace') await cluster.replace(step.target.type, step.object, { dryRun });
  else if (step.action === 'patch') await sendPatch(cluster, step, dryRun);
  else {
    await cluster
      .delete(step.target, { dryRun, preconditions: step.preconditions, orphan: step.orphan })
      .catch((error) => {
        // An earlier step's garbage collection may have been quicker.
        if (!isFailure(error, 'not-found')) throw error;
      });
  }
}

/**
 * A resource version would make every write of the status a conflict. So the patch takes the version of a fresh read,
 * in which only the fields that it overwrites are compared, and reads again when it loses the race.
 */
async function sendPatch(cluster: Cluster, step: Step & { action: 'patch' }, dryRun: boolean): Promise<void> {
  const { target, patch, preconditions, overwrites } = step;
  const write = (resourceVersion: string | undefined): Promise<unknown> => {
    const metadata = { ...(resourceVersion && { resourceVersion }), ...(patch.metadata as object), ...preconditions };
    return cluster.patch(target, { ...patch, metadata }, { dryRun });
  };
  if (!overwrites || preconditions?.resourceVersion) return void (await write(undefined));
  for (let attempt = 1; ; attempt++) {
    const current = await cluster.get(target);
    const what = `${target.type.kind} ${target.name}`;
    if (preconditions?.uid && current.metadata.uid !== preconditions.uid) {
      throw new Failure('conflict', `${what} has been deleted and created again since this was shown.`);
    }
    const changed = changedSince(overwrites, current);
    if (changed.length > 0) {
      const meaning = overwrites.find(({ path, conflict }) => conflict && changed.includes(path.join('.')))?.conflict;
      throw new Failure(
        'conflict',
        meaning ?? `Someone has changed ${listOf(changed)} of ${what} since this was shown.`,
      );
    }
    try {
      return void (await write(dryRun ? undefined : current.metadata.resourceVersion));
    } catch (error) {
      if (!isFailure(error, 'conflict') || attempt === PATCH_ATTEMPTS) throw error;
    }
  }
}

/** A patch that follows another step on the same object finds what that step left, and not what was shown. */
function asSent(steps: Step[], index: number): Step {
  const step = steps[index]!;
  const follows = step.action === 'patch' && steps.slice(0, index).some((earlier) => prepares(earlier, step));
  return follows ? { ...step, overwrites: undefined } : step;
}

/** The reply was lost, so the write is looked up and never sent again. */
async function lookUpLostWrite(cluster: Cluster, step: Step, lost: Failure): Promise<StepResult> {
  try {
    if (hasTakenEffect(step, await findLive(cluster, step.target))) return { outcome: 'done' };
    return {
      outcome: 'failed',
      message: `${lost.message}. The object does not show the change, and it was not sent again.`,
    };
  } catch {
    return {
      outcome: 'uncertain',
      message: `${lost.message}. It may or may not have happened: check before trying again.`,
    };
  }
}

/** What the next step may rely on: a deleted object is gone, a new CRD is served, or a patch has had its effect. */
function observerOf(step: Step): ((object?: KubeObject) => SeenOutcome) | undefined {
  if (step.action === 'delete' && step.wait) return (object) => observeGone(object, step.preconditions?.uid);
  if (step.action === 'create' && isCrd(step.target)) return (object) => observeCondition(object, 'Established');
  const until = step.action === 'patch' && step.until;
  if (!until) return undefined;
  const happened = `Its ${until.path.join('.')} is not ${until.value} yet.`;
  return (object) => ({ status: valueAt(object, until.path) === until.value ? 'met' : 'pending', happened });
}

async function settled(cluster: Cluster, step: Step): Promise<void> {
  const observe = observerOf(step);
  // A patch waits for OLM to install a bundle, and giving up early would leave the steps that tidy up undone.
  const limit = step.action === 'patch' ? FOLLOW_LIMIT_MS : SETTLE_TIMEOUT_MS;
  const deadline = Date.now() + limit;
  while (observe) {
    const { status, happened } = observe(await findLive(cluster, step.target));
    if (status === 'met') return;
    if (Date.now() > deadline)
      throw new Failure('unavailable', `It has not finished after ${countOf(limit / 60_000, 'minute')}. ${happened}`);
    await delay(POLL_MS);
  }
}

function isCrd({ type }: ObjectRef): boolean {
  return fullResourceName(type) === fullResourceName(RESOURCES.crds);
}

function prepares({ action, target }: Step, later: Step): boolean {
  const { type, namespace, name } = later.target;
  if (action === 'create' && target.type.kind === 'Namespace' && target.name === namespace) return true;
  if (action === 'create' && isCrd(target) && target.name === fullResourceName(type)) return true;
  return target.type.kind === type.kind && target.namespace === namespace && target.name === name;
}
