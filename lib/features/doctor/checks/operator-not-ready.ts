import { evidenceOn } from '@/lib/base/check/finding';
import { trueCondition } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { isRolledOut, isStillStarting } from '@/lib/state/extension-objects';
import { doctorCheck, type DoctorFault } from '../check';
import { aboutCsv, currentFailure, phaseEvidence, recentFailures, unsettledCsvs } from '../csv-status';
import { deploymentsOfExtension, type ClusterExtensionFacts, type ExtensionFault } from '../extension';
import { inEach, type OlmNamespaceFacts } from '../facts';
import { goBack } from '../repairs/reinstall';
import { refusalOn, troubleOfOperator, troubleOfPods } from '../workloads';

const FAILED = ['InstallCheckFailed', 'ComponentUnhealthy'];
/** A CSV whose Deployment never becomes ready times out every five minutes, and goes through these again. */
const WAITING = ['InstallWaiting', 'NeedsReinstall', 'AllRequirementsMet', 'InstallSucceeded'];
const DEPLOYMENT_REFUSED = /denied (the )?request|failed calling webhook|(exceeded|failed) quota/;

export default doctorCheck({
  rule: 'operator-not-ready',
  title: 'Operator not ready',
  about: "The operator's Pod is refused, or does not run.",
  severity: 'error',
  advice: 'Repair what the evidence quotes.',
  order: 390,
  inNamespace: (facts) =>
    inEach(
      unsettledCsvs(facts).filter(({ status }) =>
        [...FAILED, ...WAITING, 'InstallComponentFailed', 'InstallComponentFailedNoRetry'].includes(
          status?.reason ?? '',
        ),
      ),
      (csv) => faultOf(facts, csv),
    ),
  inExtension: ofExtension,
});

async function faultOf(facts: OlmNamespaceFacts, csv: ClusterServiceVersion): Promise<DoctorFault[]> {
  const { name } = csv.metadata;
  const about = { ...aboutCsv(facts, csv) };
  const failure = currentFailure(csv);
  if (failure && !FAILED.includes(failure.reason ?? '')) {
    if (!DEPLOYMENT_REFUSED.test(failure.message ?? '')) return [];
    const { words, advice } = refusalOn(csv, '', failure.message);
    const summary = `${name} is not ready: an object that OLM creates for it ${words}.`;
    return [{ ...about, summary, evidence: [phaseEvidence(csv, failure)], advice: `${advice} OLM keeps retrying.` }];
  }

  const { trouble, isStarting } = await troubleOfOperator(facts, csv);
  const timeout = recentFailures(csv).find(({ reason }) => reason === 'InstallCheckFailed');
  if (!trouble && !FAILED.includes(csv.status?.reason ?? '') && (isStarting || !timeout)) return [];
  const subscriptions = facts.subscribersOf(csv);
  const hasConfig = subscriptions.some(({ spec }) => Object.keys(spec?.config ?? {}).length > 0);
  return [
    {
      ...about,
      summary: `${name} is not ready: ${trouble ? `its Pod ${trouble.words}` : 'its Deployment is not available'}.`,
      evidence: [...(trouble ? [trouble.evidence] : []), phaseEvidence(csv, trouble ? undefined : timeout)],
      advice: [
        trouble?.advice ?? "Read its Pod's events and log.",
        ...(hasConfig ? ["The Subscription's spec.config changes this Pod, so check that too."] : []),
        'OLM goes on by itself once the Pod is ready.',
      ].join(' '),
      repairs: goBack(facts, subscriptions),
    },
  ];
}

/** OLM v1 reports `Installed` whether or not a Pod ever starts. */
async function ofExtension(facts: ClusterExtensionFacts): Promise<ExtensionFault[]> {
  const { name, namespace, extension, installed } = facts.model;
  if (extension.metadata.deletionTimestamp) return [];
  const deployments = await deploymentsOfExtension(facts);
  for (const deployment of deployments.filter((each) => !isRolledOut(each))) {
    const pods = await facts.read(RESOURCES.pods, { namespace, labels: deployment.spec?.selector });
    const refusal = trueCondition(deployment.status?.conditions, 'ReplicaFailure');
    const trouble =
      (await troubleOfPods(facts, pods.items)) ?? (refusal && refusalOn(deployment, 'ReplicaFailure', refusal.message));
    if (!trouble && isStillStarting(deployment)) continue;
    const ready = `${deployment.status?.readyReplicas ?? 0} of ${deployment.spec?.replicas ?? 1} Pods are ready`;
    return [
      {
        summary: `OLM v1 ${installed ? `reports ${name} as installed` : `has applied ${name}`}, but ${trouble ? `its Pod ${trouble.words}` : `Deployment ${deployment.metadata.name} is not ready`}.`,
        evidence: [...(trouble ? [trouble.evidence] : []), evidenceOn(deployment, ready)],
        advice: trouble?.advice ?? "Read its Pod's events and log.",
      },
    ];
  }
  return [];
}
