import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { doctorCheck } from '../check';
import { aboutCsv, currentFailure, phaseEvidence } from '../csv-status';
import { incomingName } from '../extension';
import { aboutFailure, failuresOf, describeInstall } from '../plan-failure';
import { pinToInstalled } from '../repairs/extension';
import { goBack } from '../repairs/reinstall';
import { unexplainedCsvs, unexplainedErrors } from '../unexplained';

/** Each wording, and what completes "its bundle …". */
const FAULTS: [RegExp, string][] = [
  [/InvalidInstallModes/, 'lists an install mode twice'],
  [/InvalidInstallStrategy|unrecognized install strategy/, 'has no install strategy that OLM knows'],
  [/is missing deployment \S* ?for /, 'names a Deployment for a webhook or an API, and does not define it'],
  [
    / (Service|Secret|Role|RoleBinding|ClusterRole|ClusterRoleBinding)(\.\S+)? "[^"]*" is invalid/,
    'leads to an object that the API server refuses, often because a name in it is too long',
  ],
  [
    /failed to turn bundle into steps|error calculating steps|error parsing step manifest|bundle CSV \S* ?missing|error parsing objects in|error parsing crd name/,
    'has a manifest that OLM cannot read',
  ],
  [
    /failed to (retrieve properties of csv|load bundle properties|unmarshal (metadata\/properties|csv\.metadata))/,
    'has properties that OLM cannot read',
  ],
  [/owned custom resource definition '[^']*' not found in bundle/, 'owns a CRD that it does not ship'],
  [/duplicate custom resource definition/, 'ships one CRD twice'],
  [
    /no ClusterServiceVersion found|package name is empty|subdirectories are not allowed/,
    'is not laid out as a bundle must be',
  ],
];

const ANY = new RegExp(FAULTS.map(([{ source }]) => source).join('|'));
/** The API server's refusal of a step, or of an extension's object, has a check of its own. */
const UNREADABLE = new RegExp(
  FAULTS.slice(4)
    .map(([{ source }]) => source)
    .join('|'),
);

const faultIn = (text: string): string | undefined => FAULTS.find(([pattern]) => pattern.test(text))?.[1];

export default doctorCheck({
  rule: 'invalid-bundle',
  title: 'Bundle is malformed',
  about: "OLM cannot read the bundle's manifests or properties, or its CSV contradicts itself.",
  severity: 'error',
  advice: 'No setting of the cluster avoids this. Use another version, and tell its author.',
  order: 340,
  planMessage: UNREADABLE,
  extensionMessage: UNREADABLE,
  inNamespace: (facts) => [
    ...unexplainedCsvs(facts).flatMap((csv) => {
      const failure = currentFailure(csv);
      const fault = failure && faultIn(`${failure.reason} ${failure.message}`);
      if (!fault) return [];
      return {
        ...aboutCsv(facts, csv),
        summary: `${csv.metadata.name} cannot be installed: its bundle ${fault}.`,
        evidence: [phaseEvidence(csv, failure)],
        repairs: goBack(facts, facts.subscribersOf(csv)),
      };
    }),
    ...failuresOf(facts, 'invalid-bundle').map((failure) => ({
      ...aboutFailure(failure),
      summary: `${describeInstall(failure)} stopped: its bundle ${faultIn(failure.message)}.`,
      repairs: goBack(facts, failure.subscriptions),
    })),
    ...unexplainedErrors(facts)
      .filter(({ message }) => ANY.test(message))
      .map(({ message, culprit }) => ({
        subject: idOf(culprit),
        operators: [culprit],
        bystanders: facts.subscriptions.filter((each) => each !== culprit),
        summary: `OLM resolves nothing in namespace ${facts.namespace}: a bundle there ${faultIn(message)}.`,
        evidence: [evidenceOn(culprit, 'ResolutionFailed', message)],
      })),
  ],
  inFailedExtension: ({ model, message }) => [
    { summary: `${incomingName(model)} ${faultIn(message)}.`, repairs: pinToInstalled(model) },
  ],
});
