import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import { idOf, type ObjectId } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, CsvPhaseChange, Subscription } from '@/lib/base/kube/olm';
import { installedCsv } from '@/lib/state/csv';
import type { NamespaceExam } from './exam';
import type { Observation } from './finding';

const SETTLED = ['Succeeded', 'Replacing', 'Deleting'];

/** The reasons that a Failed CSV passes through on its way to another attempt. */
const RETRYING = ['NeedsReinstall', 'RequirementsUnknown', 'AllRequirementsMet', 'DetectedClusterChange'];

/** CSVs that have yet to succeed, or that failed later. */
export function unsettledCsvs(exam: NamespaceExam): ClusterServiceVersion[] {
  return exam.csvs.filter(({ status }) => !SETTLED.includes(status?.phase ?? ''));
}

export function csvsWithReason(exam: NamespaceExam, ...reasons: string[]): ClusterServiceVersion[] {
  return unsettledCsvs(exam).filter(({ status }) => reasons.includes(status?.reason ?? ''));
}

/** A failed CSV retries through Pending, so its failure may be only in its history. Newest first. */
export function recentFailures({ status }: ClusterServiceVersion): CsvPhaseChange[] {
  const history = status?.conditions ?? [];
  const sinceSuccess = history.slice(history.findLastIndex(({ phase }) => phase === 'Succeeded') + 1);
  return [status ?? {}, ...sinceSuccess.reverse()].filter(({ phase }) => phase === 'Failed');
}

/** The failure that a CSV is in, or that it keeps coming back to. Once it reaches Installing it has got past it. */
export function currentFailure(csv: ClusterServiceVersion): CsvPhaseChange | undefined {
  const { status } = csv;
  const [failure] = recentFailures(csv);
  if (!failure || failure === status) return failure;
  const history = status?.conditions ?? [];
  const since = [...history.slice(history.lastIndexOf(failure) + 1), status ?? {}];
  return since.every(({ phase, reason = '' }) => phase !== 'Installing' && RETRYING.includes(reason))
    ? failure
    : undefined;
}

/** Each CSV whose current failure passes the test. */
export function failingCsvs(
  exam: NamespaceExam,
  matches: (failure: Required<Pick<CsvPhaseChange, 'reason' | 'message'>>) => boolean,
): { csv: ClusterServiceVersion; failure: CsvPhaseChange }[] {
  return unsettledCsvs(exam).flatMap((csv) => {
    const failure = currentFailure(csv);
    const { reason = '', message = '' } = failure ?? {};
    return failure && matches({ reason, message }) ? { csv, failure } : [];
  });
}

export function phaseEvidence(csv: ClusterServiceVersion, change: CsvPhaseChange = csv.status ?? {}): Evidence {
  return evidenceOn(csv, [change.phase ?? 'No phase', change.reason].filter(Boolean).join(': '), change.message);
}

/** The fields that every observation about a CSV shares. */
export function aboutCsv(exam: NamespaceExam, csv: ClusterServiceVersion): Pick<Observation, 'object' | 'subjects'> {
  return { object: idOf(csv), subjects: exam.subscribersOf(csv) };
}

export function isRunning({ state }: NamespaceExam, subscription: Subscription): boolean {
  return installedCsv(state, subscription)?.status?.phase === 'Succeeded';
}

/** The OperatorGroup that a CSV names, for where the groups cannot be read. Without one, the CSV itself. */
export function groupIdOf(csv: ClusterServiceVersion): ObjectId {
  const name = csv.metadata.annotations?.['olm.operatorGroup'];
  return name ? { kind: 'OperatorGroup', namespace: csv.metadata.namespace, name } : idOf(csv);
}
