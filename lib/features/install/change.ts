import type { Unchecked } from '@/lib/base/check/check';
import type { KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { withDataLoss } from '@/lib/changes/backup';
import type { Change } from '@/lib/changes/change';
import { operatorRuns } from '@/lib/changes/expectation';
import { createGroupStep } from '@/lib/changes/operator-group';
import { createStep, manifestOf } from '@/lib/changes/steps';
import { inNamespace } from '@/lib/state/collection';
import { subscriptionOfDraft, type InstallDraft } from './draft';
import { describeFirstPlan } from './forecast';
import type { JudgedInstall } from './judge';
import { MONITORING_LABEL, monitoringSteps } from './monitoring';
import { readPairs, type InstallRequest } from './request';

export function installChange(judged: JudgedInstall): Change {
  const { state, request, draft, around, ahead, findings, unchecked, harmsOthers, dataLoss } = judged;
  const { selection, namespace, subscriptionName } = draft;
  const { name: csv } = selection.version;
  const words = `Create Subscription ${subscriptionName}, which asks OLM for ${csv} and then follows channel ${selection.channel.name}.`;
  const planned = new Set([csv, ...(ahead?.plans[0]?.caused ?? []).map(({ bundle }) => bundle)]);
  const change = {
    title: `Install ${selection.description?.displayName ?? selection.packageName}`,
    steps: [
      ...(around.namespace === 'absent'
        ? [createStep(RESOURCES.namespaces, namespaceManifest(draft, request), `Create namespace ${namespace}.`)]
        : []),
      ...(draft.monitoring ? monitoringSteps(namespace, around.namespaceObject) : []),
      ...(inNamespace(state.operatorGroups, namespace).length === 0 ? [createGroupStep(namespace, draft.targets)] : []),
      createStep(RESOURCES.subscriptions, subscriptionOfDraft(draft), words),
    ],
    consequences: [
      draft.waitsForApproval
        ? 'OLM writes an InstallPlan, and installs nothing until it is approved.'
        : 'OLM installs it, and every later upgrade, without asking.',
      ...(ahead ? describeFirstPlan(ahead) : []),
      ...(draft.monitoring ? [`The cluster's own Prometheus collects whatever metrics ${namespace} offers it.`] : []),
      ...findings.flatMap(({ severity, summary }) => (severity === 'warning' ? summary : [])),
      ...describeGaps(unchecked, draft),
    ],
    expected: [...planned].map((name) => operatorRuns(namespace, name)),
    confirmByTyping: harmsOthers ? selection.packageName : undefined,
  };
  // Where no CRD is known to exist, the gaps have said what could not be checked.
  const isAtStake = dataLoss && dataLoss.losses.length + dataLoss.uncheckedCrds.length > 0;
  return isAtStake ? withDataLoss(change, [{ dataLoss }], selection.packageName) : change;
}

/** A plan that waits gets a review of its own, with the manifests that OLM has unpacked by then. */
function describeGaps(unchecked: Unchecked[], { waitsForApproval }: InstallDraft): string[] {
  const reasons = [...new Set(unchecked.map(({ reason }) => reason))];
  const advice = waitsForApproval
    ? "Read its plan's review before you approve."
    : 'With Manual approval you can review its plan first.';
  return reasons.length > 0 ? [`Not everything could be checked. ${reasons.join(' ')} ${advice}`] : [];
}

export function namespaceManifest(
  { namespace, suggested, monitoring }: InstallDraft,
  request: InstallRequest,
): KubeObject {
  const template = suggested?.name === namespace ? suggested : undefined;
  const labels = {
    ...template?.labels,
    ...(monitoring && { [MONITORING_LABEL]: 'true' }),
    ...readPairs(request.labels, 'label').pairs,
  };
  const annotations = { ...template?.annotations, ...readPairs(request.annotations, 'annotation').pairs };
  return manifestOf(RESOURCES.namespaces, {
    name: namespace,
    ...(Object.keys(labels).length > 0 && { labels }),
    ...(Object.keys(annotations).length > 0 && { annotations }),
  });
}
