import type { InstallPlan } from '@/lib/base/kube/olm';
import { describeLoss, titleOfDataLoss, type DataLoss } from '@/lib/preflight/data-loss';
import { failuresIn, harmsIn, type Review } from '@/lib/preflight/review';
import { pinOf } from '@/lib/state/annotations';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject } from '@/lib/state/collection';
import { namespaceModel } from '@/lib/state/namespace-model';
import { isPast } from '@/lib/state/pin-route';
import type { PlanValidity } from '@/lib/state/plan-validity';

/** A reason to ask again before approving. An approval names the ids of those that were shown. */
export interface Concern {
  id: string;
  title: string;
  message: string;
  /** The check on which OLM fails. */
  cause?: string;
  /** The other namespace that suffers. */
  harms?: string;
  dataLoss?: DataLoss;
  /** The loss of data says it already, so a screen leaves it out. */
  isRepeat?: boolean;
}

/** Shortens a text to an id. */
export type Digest = (text: string) => string;

export function concernsOf(
  state: ClusterState,
  plan: InstallPlan,
  standing: PlanValidity,
  { checks, dataLoss }: Review,
  digest: Digest,
): Concern[] {
  const failures = failuresIn(checks).map(({ rule: cause, subject, summary }) => ({
    id: `${cause}:${digest(JSON.stringify([subject, summary]))}`,
    title: `Predicted to fail: ${cause}`,
    message: summary,
    cause,
  }));
  const harms = harmsIn(checks).map(({ subject: { namespace = 'other namespaces' }, summary, causedBy }) => ({
    id: `affects:${namespace}:${summary}`,
    title: `It harms ${namespace}`,
    message: summary,
    harms: namespace,
    isRepeat: Boolean(causedBy) || undefined,
  }));
  const outdated =
    standing.kind === 'superseded' || standing.kind === 'stale'
      ? [{ id: standing.kind, title: `The plan is ${standing.kind}`, message: standing.reason }]
      : [];
  const passedPins = namespaceModel(state, plan.metadata.namespace ?? '')
    .movesOf(plan)
    .flatMap(({ subscription: name, csv, to }) => {
      const subscription = findObject(state.subscriptions, plan.metadata.namespace, name);
      const pin = subscription && pinOf(subscription);
      if (pin === undefined || !isPast(to, pin)) return [];
      const message = `${name} is pinned at ${pin}, and this plan installs ${to ?? csv}. OLM cannot go back.`;
      return [{ id: `past-pin:${name}`, title: 'It passes a pin', message }];
    });
  return [...failures, ...(dataLoss ? [concernOf(dataLoss, digest)] : []), ...harms, ...outdated, ...passedPins];
}

/** Its id stands for this very loss, so a further resource, field or blind spot asks again. */
function concernOf(dataLoss: DataLoss, digest: Digest): Concern {
  const { losses, gaps, uncheckedCrds } = dataLoss;
  return {
    id: `data-loss:${digest(JSON.stringify([losses, uncheckedCrds, gaps.length > 0]))}`,
    title: titleOfDataLoss(dataLoss),
    message: [...losses.map(describeLoss), ...gaps].join(' '),
    dataLoss,
  };
}
