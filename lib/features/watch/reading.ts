import type { Unchecked } from '@/lib/base/check/check';
import type { Finding } from '@/lib/base/check/finding';
import type { Folded } from '@/lib/base/check/fold';
import type { ObjectId } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import type { OperatorRow } from '@/lib/state/operator-row';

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
