import { isFailure, messageOf } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject, isKnown } from '@/lib/state/collection';
import { movesOf } from '@/lib/state/plan';
import { isWindowShut, windowStatusOf, windowTextOf, type WindowStatus } from '@/lib/state/window';
import type { Session } from '@/server/session/session';
import { noteOutage } from './reads';

/** Whether a plan may be approved now. Each Subscription that it moves has a say. */
export async function readWindow(
  session: Session,
  state: ClusterState,
  plan: InstallPlan,
  home?: KubeObject,
): Promise<WindowStatus> {
  const { namespace = '' } = plan.metadata;
  if (!isKnown(state.subscriptions, namespace)) {
    const summary = `The Subscriptions of ${namespace} cannot be read, so whether they have a maintenance window is unknown.`;
    return { state: 'unchecked', summary: `${summary} ${state.subscriptions.reason ?? ''}`.trim() };
  }
  const moved = movesOf(state, plan).map(({ subscription }) =>
    findObject(state.subscriptions, namespace, subscription),
  );
  return readWindowOf(session, namespace, moved, home);
}

/**
 * A Subscription's own window replaces its Namespace's. `undefined` stands for a dependency with no Subscription yet.
 * `home` is the Namespace, where the caller has read it.
 */
export async function readWindowOf(
  session: Session,
  namespace: string,
  subscriptions: (KubeObject | undefined)[],
  home?: KubeObject,
): Promise<WindowStatus> {
  const own = subscriptions.filter((each): each is KubeObject => Boolean(each && windowTextOf(each) !== undefined));
  if (own.length > 0 && own.length === subscriptions.length) return windowStatusOf(own, new Date());
  try {
    return windowStatusOf(
      [...own, home ?? (await session.cluster.get({ type: RESOURCES.namespaces, name: namespace }))],
      new Date(),
    );
  } catch (error) {
    const known = windowStatusOf(own, new Date());
    noteOutage(session, error);
    // Only a recording lacks the Namespace of a plan, and nothing is approved in one.
    if (isWindowShut(known) || isFailure(error, 'not-found', 'unknown')) return known;
    const summary = `Namespace ${namespace} cannot be read, so whether it has a maintenance window is unknown. ${messageOf(error)}`;
    return { state: 'unchecked', summary };
  }
}
