import type { Subscription } from '@/lib/base/kube/olm';
import { firstInstall } from '@/lib/catalog/next-hop';
import type { Change } from '@/lib/changes/change';
import { operatorRuns } from '@/lib/changes/expectation';
import { warnWhereManaged } from '@/lib/changes/managed';
import { reinstallSteps } from '@/lib/changes/reinstall';
import type { Review } from '@/lib/preflight/review';
import { ANNOTATIONS, pinOf } from '@/lib/state/annotations';
import { subscribedPackage } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { modelAfter, namespaceModel, operatorOf, type NamespaceModel } from '@/lib/state/namespace-model';
import type { Move } from '@/lib/state/plan';
import { restorable } from '@/lib/state/restorable';
import { isManual } from '@/lib/state/approval-mode';
import { judgeWayBack } from './way-back';

export interface GoBackOffer {
  /** Absent where no upgrade is on record. */
  to?: { csv: string; version: string };
  refusal?: string;
}

/** The upgrade that brought the operator's newest CSV, while OLM still has its plan. */
export function previousMoveOf(
  state: ClusterState,
  subscription: Subscription,
): (Move & { replaces: string }) | undefined {
  const { namespace, csvs, plans } = operatorOf(state, subscription);
  const newest = csvs.at(-1)?.metadata.name;
  const model = namespaceModel(state, namespace);
  const move = plans
    .flatMap((plan) => (plan.spec?.approved ? model.movesOf(plan) : []))
    .find(({ csv }) => csv === newest);
  return move?.replaces ? { ...move, replaces: move.replaces } : undefined;
}

/** OLM installs a `startingCSV` only from the subscribed channel. */
export function obstacleToReturn(state: ClusterState, subscription: Subscription, csv: string): string | undefined {
  const pkg = subscribedPackage(state, subscription);
  return pkg && !firstInstall(pkg, subscription.spec?.channel, csv)
    ? `The subscribed channel does not offer ${csv}, so OLM could not install it again.`
    : undefined;
}

/** The Subscription as Go back creates it again, and the namespace once it has. */
export function afterGoingBack(
  state: ClusterState,
  subscription: Subscription,
  { csv, version }: NonNullable<GoBackOffer['to']>,
): { replacement: Subscription; after: NamespaceModel } {
  const { namespace, csvs } = operatorOf(state, subscription);
  const original = restorable(subscription);
  // Left as it is, the pin would have the approver upgrade again at once.
  const pin = pinOf(subscription) === undefined ? undefined : { [ANNOTATIONS.pin]: version };
  const replacement: Subscription = {
    ...original,
    metadata: { ...original.metadata, ...(pin && { annotations: { ...original.metadata.annotations, ...pin } }) },
    spec: { ...original.spec, startingCSV: csv, installPlanApproval: 'Manual' },
  };
  return { replacement, after: modelAfter(state, namespace, { remove: csvs, apply: [replacement] }) };
}

/** `preflight` is that of the plan which follows, with the old bundle first, against the cluster as it is now. */
export function goBackChange(state: ClusterState, subscription: Subscription, preflight: Review): Change {
  const { namespace, name, csvs } = operatorOf(state, subscription);
  const { csv } = preflight.bundles[0]!.move;
  const wayBack = judgeWayBack(preflight, [], obstacleToReturn(state, subscription, csv));
  const { replacement, after } = afterGoingBack(state, subscription, { csv, version: wayBack.version });
  const model = namespaceModel(state, namespace);
  const [plan = []] = after.forecast.steps;
  const others = plan.filter(({ bundle }) => bundle !== csv).map(({ bundle }) => bundle);
  const refusal = [
    wayBack.verdict === 'blocked' && `${csv} could not return. ${wayBack.reasons.join(' ')}`,
    wayBack.verdict === 'unknown' && `Whether ${csv} could return is unknown. ${wayBack.reasons.join(' ')}`,
    model.obstacle && `OLM would install nothing here afterwards. ${model.obstacle.message}`,
    others.length === plan.length && `OLM may not install ${csv} again. ${after.forecast.explanation}`,
  ].find((reason) => typeof reason === 'string');
  const { steps, consequences } = reinstallSteps(model, [{ subscription, replacement }]);
  return warnWhereManaged(state, {
    title: `Go back to ${csv}`,
    steps,
    consequences: [
      `The operator stops until ${csv} is installed again.`,
      ...(isManual(subscription)
        ? []
        : [
            'Approval becomes Manual, so that the upgrade does not start again. Every later plan in this namespace then waits for approval.',
          ]),
      ...(pinOf(subscription) === undefined ? [] : [`Its pin becomes ${wayBack.version}.`]),
      ...consequences,
      ...wayBack.losses,
      'Whatever the newer version changed in the workloads and data that it manages is not undone.',
    ],
    expected: [csv, ...others].map((each) =>
      operatorRuns(namespace, each, csvs.find(({ metadata }) => metadata.name === each)?.metadata.uid),
    ),
    refusal:
      refusal && `${refusal} Nothing is removed. Upgrade to a later version instead, or clear the obstacle first.`,
    confirmByTyping: name,
    attachments: [{ title: `Subscription ${name}, as it was`, object: restorable(subscription) }],
  });
}
