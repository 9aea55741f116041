import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { compareByRoot, factsOfCause } from './causes';
import type { NamespaceExam } from './exam';
import { evidenceOn, type Finding, type Observation, type Symptom } from './finding';

export function toFinding(observation: Observation): Finding {
  const {
    cause,
    object,
    summary,
    evidence,
    advice,
    destination,
    repairs = [],
    subjects = [],
    bystanders = [],
  } = observation;
  return {
    id: [cause, object.namespace ?? '', object.kind, object.name].join('/'),
    cause,
    severity: observation.severity ?? factsOfCause(cause).severity,
    namespace: object.kind === 'Namespace' && cause === 'stuck-finalizer' ? object.name : object.namespace,
    object,
    summary,
    evidence,
    advice,
    repairs,
    destination,
    subjects: subjects.map(idOf),
    bystanders: bystanders.map(idOf),
    symptoms: [],
  };
}

/** A namespace's findings, roots first, each with its symptoms under it and the bystanders that it blocks. */
export function fold(exam: NamespaceExam, observations: Observation[]): Finding[] {
  if (observations.length === 0) return [];
  const rootOf = new Map(
    observations.map((observation) => [
      observation,
      observations.find((other) => other !== observation && explains(other, observation)),
    ]),
  );
  return observations
    .filter((observation) => !rootOf.get(observation))
    .map((root) => {
      const others = exam.subscriptions.filter((subscription) => !root.subjects?.includes(subscription));
      const midUpgrade = isError(root) ? (root.subjects ?? []).filter((subject) => isMidUpgrade(exam, subject)) : [];
      const blocksAll = isError(root) && (factsOfCause(root.cause).stopsResolution || midUpgrade.length > 0);
      const symptoms = observations
        .filter((observation) => [rootOf.get(observation), rootOf.get(rootOf.get(observation)!)].includes(root))
        .map(({ cause, object, summary, evidence }) => ({ cause, object, summary, evidence }));
      return {
        ...toFinding(root),
        bystanders: (root.bystanders ?? (blocksAll ? others : [])).map(idOf),
        symptoms: [...symptoms, ...midUpgrade.flatMap((subject) => falseOrphan(exam, subject))],
      };
    })
    .sort(compareByRoot);
}

const isError = ({ severity, cause }: Observation): boolean => (severity ?? factsOfCause(cause).severity) === 'error';

function explains(root: Observation, other: Observation): boolean {
  // A plan is stale whenever its Subscription cannot resolve, and deleting it would bring no new one.
  const sharesSubject = other.subjects?.some((subject) => root.subjects?.includes(subject));
  const isUnresolvable = root.cause.startsWith('unknown-') && sharesSubject;
  // Any error of an operator that is to come back is the reason why it has not.
  if (other.cause === 'unfinished-reinstall') return Boolean(sharesSubject) && isError(root);
  return Boolean((other.cause === 'stale-plan' && isUnresolvable) || root.explains?.(other));
}

function isMidUpgrade(exam: NamespaceExam, subscription: Subscription): boolean {
  return exam.csvsOf(subscription).some(({ metadata }) => metadata.name !== subscription.status?.installedCSV);
}

function falseOrphan(exam: NamespaceExam, subscription: Subscription): Symptom[] {
  const old = exam.csvsOf(subscription)[0]!.metadata.name;
  return exam.resolutionErrors
    .filter(({ claims }) => claims.some(({ kind, name }) => kind === 'unreferenced-csv' && name === old))
    .map(({ message }) => ({
      cause: 'unknown',
      object: idOf(subscription),
      summary: `While the upgrade is stuck, OLM calls ${old} unreferenced and resolves nothing here. Do not delete that CSV alone: it is the operator that runs.`,
      evidence: [evidenceOn(subscription, 'ResolutionFailed', message)],
    }));
}
