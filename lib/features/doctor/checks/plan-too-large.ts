import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { doctorCheck, type DoctorFault } from '../check';
import { incomingName } from '../extension';
import type { OlmNamespaceFacts } from '../facts';
import { aboutFailure, failuresOf, describeInstall, TOO_LARGE } from '../plan-failure';
import { pinToInstalled } from '../repairs/extension';
import { goBack } from '../repairs/reinstall';
import { awaitsPlan, byBlame } from '../resolution';

export default doctorCheck({
  rule: 'plan-too-large',
  title: 'Plan too large to store',
  about: "The cluster cannot store the plan, or OLM v1's record of the release.",
  severity: 'error',
  advice:
    "The cluster stores no object over about 1.5 MiB, and a plan holds every manifest that its catalog serves inline. Use a catalog whose bundles are images, or spread the operators over several namespaces so that each plan is smaller. The bundle's image is not at fault.",
  order: 200,
  stopsResolution: true,
  planMessage: TOO_LARGE,
  extensionMessage: new RegExp(`${TOO_LARGE.source}|Too long: m[^"]{0,30} 1048576 bytes`, 'i'),
  inNamespace(facts) {
    const failed = failuresOf(facts, 'plan-too-large').map((failure): DoctorFault => ({
      ...aboutFailure(failure),
      summary: `${describeInstall(failure)} stopped: its plan, or an object in it, is too large for the cluster to store.`,
      repairs: goBack(facts, failure.subscriptions),
    }));
    return failed.length > 0 ? failed : neverStored(facts);
  },
  inFailedExtension: ({ model }) => [
    {
      summary: `${incomingName(model)} is too large for the cluster to store.`,
      advice: 'Use a version with smaller manifests, or a newer OLM v1, which splits its record of a release.',
      repairs: pinToInstalled(model),
    },
  ],
});

/** OLM creates the plan empty, and the write of its steps is refused. Only the Subscriptions say so. */
function neverStored(facts: OlmNamespaceFacts): DoctorFault[] {
  const conditionOf = ({ status }: Subscription) =>
    status?.conditions?.find(({ status, message }) => status === 'True' && TOO_LARGE.test(message ?? ''));
  const empty = facts.plans.slice(0, 1).filter(({ status }) => !status?.phase);
  const waiting = facts.subscriptions.filter(
    (subscription) => conditionOf(subscription) && (empty.length > 0 || awaitsPlan(facts, subscription) !== false),
  );
  const [culprit] = byBlame(
    facts,
    waiting.map(({ metadata }) => metadata),
  );
  if (!culprit) return [];
  const { type = '', message } = conditionOf(culprit)!;
  return [
    {
      subject: idOf(culprit),
      operators: waiting,
      summary: `The InstallPlan for ${culprit.spec?.name ?? culprit.metadata.name} is too large for the cluster to store, so it never runs.`,
      evidence: [
        evidenceOn(culprit, type, message),
        ...empty.map((plan) => evidenceOn(plan, 'It has no status and no steps')),
      ],
      explains: ({ rule }) => rule === 'ignored-plan',
    },
  ];
}
