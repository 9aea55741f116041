import { evidenceOn } from '@/lib/base/check/finding';
import type { Deployment } from '@/lib/base/kube/builtin';
import type { LabelSelector } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { formatSelector } from '@/lib/base/kube/selectors';
import { listOf } from '@/lib/base/text/words';
import { deleteStep } from '@/lib/changes/steps';
import { findObject, isKnown } from '@/lib/state/collection';
import { factsOfCsv } from '@/lib/state/csv';
import { OWNER_NAME_LABEL } from '@/lib/state/extension-objects';
import { doctorCheck, type DoctorFault } from '../check';
import { aboutCsv, phaseEvidence, recentFailures, SELECTOR_REFUSED, unsettledCsvs } from '../csv-status';
import { deploymentsOfExtension, incomingName } from '../extension';
import { inEach, type OlmNamespaceFacts } from '../facts';
import { isSameObject, type Repair } from '../finding';
import { hopsAhead, pinToInstalled, retryStep, type ExtensionRepair } from '../repairs/extension';
import { deploymentsOfCsv } from '../workloads';

const RETRYING = ['InstallComponentFailed', 'NeedsReinstall', 'AllRequirementsMet', 'RequirementsUnknown'];

const describe = (selector: LabelSelector): string => formatSelector(selector).split(',').sort().join(',');

export default doctorCheck({
  rule: 'immutable-selector',
  title: 'Deployment selector changed',
  about: "The upgrade changes a Deployment's selector, which Kubernetes does not allow.",
  severity: 'error',
  advice: 'Delete the Deployment. OLM creates it again from the new version.',
  order: 310,
  extensionMessage: SELECTOR_REFUSED,
  inNamespace(facts) {
    const retrying = unsettledCsvs(facts).filter(({ status }) => !status?.reason || RETRYING.includes(status.reason));
    return inEach(retrying, (csv) => faultOf(facts, csv));
  },
  async inFailedExtension(facts) {
    const { model, message } = facts;
    const refused = (await deploymentsOfExtension(facts)).filter(({ metadata }) =>
      message.includes(`"${metadata.name}"`),
    );
    const steps = refused.map((each) =>
      deleteStep(RESOURCES.deployments, each, `Delete Deployment ${each.metadata.name}.`),
    );
    const consequences = [
      'The operator stops until OLM v1 has created the Deployment again, which finishes the upgrade.',
      'CRDs and custom resources stay.',
    ];
    const change = { title: 'Delete the Deployment', steps: [...steps, retryStep(model)], consequences };
    const kind = 'delete-deployment';
    const repair: ExtensionRepair = { id: kind, kind, change, hops: hopsAhead(model), clears: ['immutable-selector'] };
    return [
      {
        summary: `${incomingName(model)} changes the selector of its Deployment, which Kubernetes does not allow.`,
        advice: 'Delete the Deployment. OLM v1 creates it again from the new version.',
        repairs: [...(refused.length > 0 ? [repair] : []), ...pinToInstalled(model)],
      },
    ];
  },
});

async function faultOf(facts: OlmNamespaceFacts, csv: ClusterServiceVersion): Promise<DoctorFault[]> {
  const { namespace } = facts;
  const refusal = recentFailures(csv).find(({ message }) => SELECTOR_REFUSED.test(message ?? ''));
  if (!refusal && csv.status?.reason !== 'NeedsReinstall') return [];
  const deployments = await deploymentsOfCsv(facts, csv);
  const wanted = (csv.spec?.install?.spec?.deployments ?? []).filter(({ spec }) => spec?.selector);
  const clashes = wanted.flatMap(({ name, spec }) => {
    const deployment = findObject(deployments, namespace, name);
    if (!deployment?.spec?.selector) return [];
    const [has, needs] = [describe(deployment.spec.selector), describe(spec!.selector!)];
    return has === needs
      ? []
      : [{ deployment, evidence: evidenceOn(deployment, `Selects ${has}; the new version needs ${needs}`) }];
  });
  const couldCompare = isKnown(deployments, namespace) && wanted.length > 0;
  if (clashes.length === 0 && (couldCompare || !refusal)) return [];

  const names = listOf(clashes.map(({ deployment }) => deployment.metadata.name));
  const about = aboutCsv(facts, csv);
  return [
    {
      ...about,
      summary: `${csv.metadata.name} changes the selector of ${names ? `Deployment ${names}` : 'its Deployment'}, which Kubernetes does not allow.`,
      evidence: [phaseEvidence(csv, refusal), ...clashes.map(({ evidence }) => evidence)],
      repairs:
        clashes.length > 0
          ? [
              deleteDeployments(
                facts,
                csv,
                clashes.map(({ deployment }) => deployment),
              ),
            ]
          : [],
      explains: ({ subject }) => isSameObject(subject, about.subject),
    },
  ];
}

/** The operator, other than this one, that runs as a Deployment of the same name. */
function strangerOf(
  facts: OlmNamespaceFacts,
  csv: ClusterServiceVersion,
  { metadata }: Deployment,
): string | undefined {
  const extension = metadata.labels?.[OWNER_NAME_LABEL];
  if (extension) return `ClusterExtension ${extension}`;
  const { packageName } = factsOfCsv(csv);
  const owners = facts.csvs.filter((each) => metadata.ownerReferences?.some(({ name }) => name === each.metadata.name));
  const isOther = (owner: ClusterServiceVersion): boolean =>
    owner !== csv && owner.metadata.name !== csv.spec?.replaces && factsOfCsv(owner).packageName !== packageName;
  return owners.find(isOther)?.metadata.name;
}

function deleteDeployments(facts: OlmNamespaceFacts, csv: ClusterServiceVersion, deployments: Deployment[]): Repair {
  const stranger = deployments.map((deployment) => strangerOf(facts, csv, deployment)).find(Boolean);
  return {
    id: 'delete-deployment',
    kind: 'delete-deployment',
    change: {
      title: 'Delete the Deployment',
      steps: deployments.map((deployment) =>
        deleteStep(RESOURCES.deployments, deployment, `Delete Deployment ${deployment.metadata.name}.`),
      ),
      refusal:
        stranger &&
        `That Deployment runs ${stranger}, which would stop. Put the two operators in different namespaces.`,
      consequences: [
        `The operator stops until OLM has created the Deployment again, for ${csv.metadata.name}. That finishes the upgrade already under way.`,
        'CRDs and custom resources stay.',
      ],
    },
  };
}
