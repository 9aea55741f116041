import type { Unchecked } from '@/lib/base/check/check';
import type { Finding } from '@/lib/base/check/finding';
import type { Folded } from '@/lib/base/check/fold';
import type { ConfigMap } from '@/lib/base/kube/builtin';
import type { ObjectId } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import type { OperatorRow } from '@/lib/state/operator-row';
import { namespaceModel } from '@/lib/state/namespace-model';

export const NEEDED_KINDS = ['subscriptions', 'installPlans', 'csvs'] as const;
/** PackageManifests are left out, since a package server that is down is a problem to report. */
const WATCHED_KINDS = [
  ...NEEDED_KINDS,
  ...(['operatorGroups', 'operatorConditions', 'catalogSources', 'clusterExtensions', 'clusterCatalogs'] as const),
];

/** As much of the doctor's finding as an event needs. */
export type WatchedProblem = Folded<Pick<Finding, 'rule' | 'severity' | 'summary'> & { subject: ObjectId }>;

/** One look at a cluster. */
export interface ClusterReading {
  state: ClusterState;
  /** The only namespace that is watched. */
  namespace?: string;
  /** The operators that are installed there. */
  rows: OperatorRow[];
  findings: WatchedProblem[];
  /** The ConfigMaps that hold it. */
  history: ConfigMap[];
  /** What the doctor could not read. */
  unchecked: (Unchecked & { namespaces?: string[] })[];
}

/** Why the state says nothing about the present, if it does not. */
export function whyUnreadable(state: ClusterState, namespace: string | undefined): string | undefined {
  // After a lost connection the kinds come back one by one, and a mix of old and new shows problems that never were.
  if (WATCHED_KINDS.some((kind) => state[kind]?.status === 'stale')) return 'The connection to the cluster is down.';
  const unread = NEEDED_KINDS.find((kind) => !isKnown(state[kind], namespace));
  return unread && `The ${RESOURCES[unread].kind}s cannot be read. ${state[unread].reason ?? ''}`.trim();
}

/** Whether an operator runs. There is no answer for one that is not meant to yet, or any more, or that cannot be seen. */
export function isUp(
  { state, findings }: ClusterReading,
  { generation, namespace, name, version, state: { kind } }: OperatorRow,
): boolean | undefined {
  const awaitsInstall = version === undefined && (kind === 'waiting' || kind === 'held');
  if (awaitsInstall || ['removing', 'copy', 'unknown'].includes(kind)) return undefined;
  if (generation === 'v1') {
    const isUnready = findings
      .flatMap((finding) => [finding, ...finding.symptoms])
      .some(
        ({ rule, subject }) =>
          rule === 'operator-not-ready' && subject.kind === 'ClusterExtension' && subject.name === name,
      );
    return version !== undefined && kind !== 'failed' && kind !== 'installing' && !isUnready;
  }
  // After an upgrade has failed, the CSV that it was to replace still serves.
  const { csvs = [] } = namespaceModel(state, namespace).operators.find((operator) => operator.name === name) ?? {};
  return csvs.some(({ status }) => status?.phase === 'Succeeded' || status?.phase === 'Replacing');
}
