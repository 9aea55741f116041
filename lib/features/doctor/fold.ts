import { evidenceOn, type Severity } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { compareByRoot, factsOfCause } from './causes';
import type { NamespaceExam } from './exam';
import type { Finding, Observation, Symptom } from './finding';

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
    severity: severityOf(observation),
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
  const rootOf = rootsOf(observations);
  return observations
    .filter((observation) => rootOf(observation) === observation)
    .map((root) => {
      const others = exam.subscriptions.filter((subscription) => !root.subjects?.includes(subscription));
      const midUpgrade = isError(root) ? (root.subjects ?? []).filter((subject) => isMidUpgrade(exam, subject)) : [];
      const blocksAll = isError(root) && (factsOfCause(root.cause).stopsResolution || midUpgrade.length > 0);
      const symptoms = observations
        .filter((observation) => observation !== root && rootOf(observation) === root)
        .map(({ cause, object, summary, evidence }) => ({ cause, object, summary, evidence }));
      return {
        ...toFinding(root),
        bystanders: (root.bystanders ?? (blocksAll ? others : [])).map(idOf),
        symptoms: [...symptoms, ...midUpgrade.flatMap((subject) => falseOrphan(exam, subject))],
      };
    })
    .sort(compareByRoot);
}

/** Gives the observation at the end of each one's chain of explanations. No chain is a circle, or hides the last error. */
function rootsOf(observations: Observation[]): (observation: Observation) => Observation {
  const explainedBy = new Map<Observation, Observation>();
  const rootOf = (observation: Observation): Observation => {
    const cause = explainedBy.get(observation);
    return cause ? rootOf(cause) : observation;
  };
  const rank = (each: Observation): Pick<Finding, 'cause' | 'severity'> => ({
    cause: each.cause,
    severity: severityOf(each),
  });
  const ranked = observations.toSorted((a, b) => compareByRoot(rank(a), rank(b)));
  // The least come first, so that of those which explain each other the deepest cause stays.
  for (const observation of ranked.toReversed()) {
    const cause = observations.find((other) => rootOf(other) !== observation && explains(other, observation));
    if (cause) explainedBy.set(observation, cause);
  }
  const errors = ranked.filter(isError);
  if (errors.every((error) => explainedBy.has(error))) explainedBy.delete(errors[0]!);
  return rootOf;
}

const severityOf = ({ severity, cause }: Observation): Severity => severity ?? factsOfCause(cause).severity;

const isError = (observation: Observation): boolean => severityOf(observation) === 'error';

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
