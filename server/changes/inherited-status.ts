import { setTimeout as delay } from 'node:timers/promises';
import { isFailure, isOutage } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { RESOURCES, type ObjectRef, type ResourceType } from '@/lib/base/kube/resources';
import type { Step } from '@/lib/changes/change';
import { FOLLOW_LIMIT_MS } from '@/lib/changes/patience';
import type { Cluster } from '@/server/sources/cluster';
import { findLive } from './find-live';

const POLL_MS = 2000;

const NO_STATUS = {
  ...{ state: null, reason: null, currentCSV: null, installedCSV: null },
  ...{ installPlanRef: null, installplan: null, installPlanGeneration: null },
};

/**
 * OLM's `updateSubscriptionStatuses` finds a Subscription by its name alone. So a resolution that began before these
 * steps can give the new Subscription the old one's status, and OLM then never installs it. This clears such a status,
 * and goes on until each new Subscription has a plan of its own.
 */
export async function clearInheritedStatus(cluster: Cluster, steps: Step[], pollMs = POLL_MS): Promise<void> {
  const targetsOf = (wanted: Step['action']): ObjectRef[] =>
    steps.flatMap(({ action, target }) =>
      action === wanted && target.type.kind === RESOURCES.subscriptions.kind ? target : [],
    );
  const recreated = targetsOf('create').filter(({ name }) => targetsOf('delete').some((old) => old.name === name));
  const deadline = Date.now() + FOLLOW_LIMIT_MS;
  const guard = async (ref: ObjectRef<Subscription>): Promise<void> => {
    for (let isOver = false; !isOver && Date.now() < deadline;) {
      await delay(pollMs, undefined, { ref: false });
      // Without the right to clear it, the doctor reports the CSV as deleted, and offers a reinstall.
      isOver = await lookAt(cluster, ref).catch((error) => !isFailure(error, 'conflict') && !isOutage(error));
    }
  };
  await Promise.all(recreated.map((ref) => guard(ref as ObjectRef<Subscription>)));
}

/** Whether there is no more to look for. OLM resolves a namespace once at a time, so its own plan ends the danger. */
async function lookAt(cluster: Cluster, ref: ObjectRef<Subscription>): Promise<boolean> {
  const { metadata, status: { installPlanRef, installedCSV, currentCSV } = {} } = await cluster.get(ref);
  const { namespace, resourceVersion, creationTimestamp: created = '' } = metadata;
  const find = async (type: ResourceType, name?: string): Promise<KubeObject | undefined> =>
    name ? findLive(cluster, { type, namespace, name }) : undefined;
  const [plan, ...csvs] = await Promise.all([
    find(RESOURCES.installPlans, installPlanRef?.name),
    find(RESOURCES.csvs, installedCSV),
    find(RESOURCES.csvs, currentCSV),
  ]);
  if (csvs.some(Boolean)) return true;
  const hasOlderPlan = installPlanRef && (plan?.metadata.creationTimestamp ?? '') < created;
  if (!hasOlderPlan && !installedCSV) return plan !== undefined;
  await cluster.patch(ref, { metadata: { resourceVersion }, status: NO_STATUS }, { subresource: 'status' });
  return false;
}
