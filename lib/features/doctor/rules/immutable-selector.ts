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
import { aboutCsv, phaseEvidence, recentFailures, unsettledCsvs } from '../csv-status';
import { observeEach, type NamespaceExam, type Rule } from '../exam';
import { isSameObject, type Observation, type Repair } from '../finding';
import { deploymentsOf } from '../workloads';

export const SELECTOR_REFUSED = /spec\.selector.{0,2000}field is immutable/s;
const RETRYING = ['InstallComponentFailed', 'NeedsReinstall', 'AllRequirementsMet', 'RequirementsUnknown'];

const describe = (selector: LabelSelector): string => formatSelector(selector).split(',').sort().join(',');

export const immutableSelector: Rule = (exam) => {
  const retrying = unsettledCsvs(exam).filter(({ status }) => !status?.reason || RETRYING.includes(status.reason));
  return observeEach(retrying, (csv) => observe(exam, csv));
};

async function observe(exam: NamespaceExam, csv: ClusterServiceVersion): Promise<Observation[]> {
  const { namespace } = exam;
  const refusal = recentFailures(csv).find(({ message }) => SELECTOR_REFUSED.test(message ?? ''));
  if (!refusal && csv.status?.reason !== 'NeedsReinstall') return [];
  const deployments = await deploymentsOf(exam, csv);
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
  const about = aboutCsv(exam, csv);
  return [
    {
      cause: 'immutable-selector',
      ...about,
      summary: `${csv.metadata.name} changes the selector of ${names ? `Deployment ${names}` : 'its Deployment'}, which Kubernetes does not allow.`,
      evidence: [phaseEvidence(csv, refusal), ...clashes.map(({ evidence }) => evidence)],
      advice: 'Delete the Deployment. OLM creates it again from the new version.',
      repairs:
        clashes.length > 0
          ? [
              deleteDeployments(
                exam,
                csv,
                clashes.map(({ deployment }) => deployment),
              ),
            ]
          : [],
      explains: ({ object }) => isSameObject(object, about.object),
    },
  ];
}

/** The operator, other than this one, that runs as a Deployment of the same name. */
function strangerOf(exam: NamespaceExam, csv: ClusterServiceVersion, { metadata }: Deployment): string | undefined {
  const extension = metadata.labels?.[OWNER_NAME_LABEL];
  if (extension) return `ClusterExtension ${extension}`;
  const { packageName } = factsOfCsv(csv);
  const owners = exam.csvs.filter((each) => metadata.ownerReferences?.some(({ name }) => name === each.metadata.name));
  const isOther = (owner: ClusterServiceVersion): boolean =>
    owner !== csv && owner.metadata.name !== csv.spec?.replaces && factsOfCsv(owner).packageName !== packageName;
  return owners.find(isOther)?.metadata.name;
}

function deleteDeployments(exam: NamespaceExam, csv: ClusterServiceVersion, deployments: Deployment[]): Repair {
  const stranger = deployments.map((deployment) => strangerOf(exam, csv, deployment)).find(Boolean);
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
