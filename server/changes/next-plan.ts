import { setTimeout as delay } from 'node:timers/promises';
import { isFailure } from '@/lib/base/errors';
import { trueCondition, type KubeObject } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { lacksLabel } from '@/lib/base/kube/selectors';
import { FOLLOW_LIMIT_MS } from '@/lib/changes/patience';
import { isReferencedOrGone, readClaims } from '@/lib/features/doctor/claims';
import { ANNOTATIONS } from '@/lib/state/annotations';
import { isManual } from '@/lib/state/approval-mode';
import { COPIED_FROM } from '@/lib/state/csv';
import type { Cluster } from '@/server/sources/cluster';

const POLL_MS = 10_000;
const BETWEEN_NUDGES_MS = 15_000;
const MAX_NUDGES = 5;

/**
 * While two CSVs of an upgrade exist, OLM cannot resolve the namespace. It does not try again when the old one goes,
 * so it keeps that error and writes no next plan. This is the plan that such a Subscription last had.
 */
export function stalledAfter(subscriptions: Subscription[], csvs: KubeObject[]): string | undefined {
  // Under Automatic approval the next plan would run at once, which nobody has asked of olmscope.
  if (!subscriptions.some(isManual)) return undefined;
  const stalled = subscriptions.find(({ status }) => {
    const error = trueCondition(status?.conditions, 'ResolutionFailed');
    const blamed = readClaims(error?.message ?? '').filter(({ kind }) => kind === 'unreferenced-csv');
    return (
      status?.installPlanRef &&
      blamed.length > 0 &&
      blamed.every(({ name }) => isReferencedOrGone(name, subscriptions, csvs))
    );
  });
  return stalled?.status?.installPlanRef?.name;
}

/**
 * Makes OLM resolve the namespace again. An edit of a plan does that as one of its Subscription would, and whoever
 * may approve may make it. The annotation holds the count and the time, so that all approvers share one limit.
 */
export async function nudgePlan(cluster: Cluster, namespace: string, name: string): Promise<boolean> {
  const ref = { type: RESOURCES.installPlans, namespace, name };
  try {
    const { resourceVersion, annotations } = (await cluster.get(ref)).metadata;
    const [, count = 0, at = ''] = /^nudge (\d+) at (\S+)$/.exec(annotations?.[ANNOTATIONS.nudgedAt] ?? '') ?? [];
    if (Number(count) >= MAX_NUDGES || Date.now() < Date.parse(at) + BETWEEN_NUDGES_MS) return false;
    const nudge = `nudge ${Number(count) + 1} at ${new Date().toISOString()}`;
    await cluster.patch(ref, { metadata: { resourceVersion, annotations: { [ANNOTATIONS.nudgedAt]: nudge } } });
    return true;
  } catch (error) {
    // The caller looks again, and the doctor reports a namespace that stays stalled.
    if (!isFailure(error)) throw error;
    return false;
  }
}

/** Follows an approved upgrade until the CSVs that it replaces have gone, and OLM is free to write the next plan. */
export async function followToNextPlan(cluster: Cluster, namespace: string, replaced: string[]): Promise<void> {
  const deadline = Date.now() + FOLLOW_LIMIT_MS;
  // OLM may write its error a little after the old CSV has gone, so one clear look is not enough.
  for (let clearLooks = 0; clearLooks < 2 && Date.now() < deadline;) {
    await delay(POLL_MS, undefined, { ref: false });
    const [subscriptions, csvs] = await Promise.all([
      cluster.list(RESOURCES.subscriptions, { namespace }),
      cluster.list(RESOURCES.csvs, { namespace, labels: lacksLabel(COPIED_FROM), metadataOnly: true }),
    ]).catch((error: unknown) => (isFailure(error) ? [] : Promise.reject(error)));
    if (!subscriptions || !csvs) continue;
    const plan = stalledAfter(subscriptions.items, csvs.items);
    if (plan) await nudgePlan(cluster, namespace, plan);
    const isOver = !plan && !csvs.items.some(({ metadata }) => replaced.includes(metadata.name));
    clearLooks = isOver ? clearLooks + 1 : 0;
  }
}
