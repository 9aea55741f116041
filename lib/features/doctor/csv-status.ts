import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import { idOf, type ObjectId } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, CsvPhaseChange, RequirementStatus, Subscription } from '@/lib/base/kube/olm';
import { installedCsv } from '@/lib/state/csv';
import type { DoctorFault } from './check';
import type { OlmNamespaceFacts } from './facts';

const SETTLED = ['Succeeded', 'Replacing', 'Deleting'];

/** The reasons that a Failed CSV passes through on its way to another attempt. */
const RETRYING = ['NeedsReinstall', 'RequirementsUnknown', 'AllRequirementsMet', 'DetectedClusterChange'];

/** CSVs that have yet to succeed, or that failed later. */
export function unsettledCsvs(facts: OlmNamespaceFacts): ClusterServiceVersion[] {
  return facts.csvs.filter(({ status }) => !SETTLED.includes(status?.phase ?? ''));
}

export function csvsWithReason(facts: OlmNamespaceFacts, ...reasons: string[]): ClusterServiceVersion[] {
  return unsettledCsvs(facts).filter(({ status }) => reasons.includes(status?.reason ?? ''));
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
  facts: OlmNamespaceFacts,
  matches: (failure: Required<Pick<CsvPhaseChange, 'reason' | 'message'>>) => boolean,
): { csv: ClusterServiceVersion; failure: CsvPhaseChange }[] {
  return unsettledCsvs(facts).flatMap((csv) => {
    const failure = currentFailure(csv);
    const { reason = '', message = '' } = failure ?? {};
    return failure && matches({ reason, message }) ? { csv, failure } : [];
  });
}

export function phaseEvidence(csv: ClusterServiceVersion, change: CsvPhaseChange = csv.status ?? {}): Evidence {
  return evidenceOn(csv, [change.phase ?? 'No phase', change.reason].filter(Boolean).join(': '), change.message);
}

/** The fields that every finding about a CSV shares. */
export function aboutCsv(
  facts: OlmNamespaceFacts,
  csv: ClusterServiceVersion,
): Required<Pick<DoctorFault, 'subject' | 'operators'>> {
  return { subject: idOf(csv), operators: facts.subscribersOf(csv) };
}

export function isRunning({ state }: OlmNamespaceFacts, subscription: Subscription): boolean {
  return installedCsv(state, subscription)?.status?.phase === 'Succeeded';
}

/** The OperatorGroup that a CSV names, for where the groups cannot be read. Without one, the CSV itself. */
export function groupIdOf(csv: ClusterServiceVersion): ObjectId {
  const name = csv.metadata.annotations?.['olm.operatorGroup'];
  return name ? { kind: 'OperatorGroup', namespace: csv.metadata.namespace, name } : idOf(csv);
}

export const SELECTOR_REFUSED = /spec\.selector.{0,2000}field is immutable/s;

const MET = ['Present', 'DeploymentFound'];

export function unmetRequirements({ status }: ClusterServiceVersion): RequirementStatus[] {
  return (status?.requirementStatus ?? []).filter((row) => !MET.includes(row.status ?? ''));
}

/** Their checks stay silent once the objects show a repair that OLM has yet to notice. */
const OF_GROUP_OR_NEIGHBOUR = [
  'NoOperatorGroup',
  'TooManyOperatorGroups',
  'UnsupportedOperatorGroup',
  'NoTargetNamespaces',
  'CannotModifyStaticOperatorGroupProvidedAPIs',
  'OwnerConflict',
  'OperatorConditionNotUpgradeable',
];

export function isSetOffByGroupOrNeighbour({ reason = '', message = '' }: CsvPhaseChange): boolean {
  return OF_GROUP_OR_NEIGHBOUR.includes(reason) || SELECTOR_REFUSED.test(message);
}
