import type { ObjectId } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import type { OperatorRow } from '@/lib/state/installed';

export const NEEDED_KINDS = ['subscriptions', 'installPlans', 'csvs'] as const;
/** PackageManifests are left out, since a package server that is down is a problem to report. */
const WATCHED_KINDS = [
  ...NEEDED_KINDS,
  ...(['operatorGroups', 'operatorConditions', 'catalogSources', 'clusterExtensions', 'clusterCatalogs'] as const),
];

/** As much of the doctor's finding as an event needs. */
export interface Problem {
  cause: string;
  severity: string;
  namespace?: string;
  object: ObjectId;
  summary: string;
  symptoms: { cause: string; object: ObjectId }[];
}

/** One look at a cluster. */
export interface Sighting {
  state: ClusterState;
  /** The only namespace that is watched. */
  namespace?: string;
  /** The operators that are installed there. */
  rows: OperatorRow[];
  findings: Problem[];
  /** What the doctor could not read. */
  unchecked: { what: string; reason: string; namespaces?: string[] }[];
}

/** Why the state says nothing about the present, if it does not. */
export function whyBlind(state: ClusterState, namespace: string | undefined): string | undefined {
  // After a lost connection the kinds come back one by one, and a mix of old and new shows problems that never were.
  if (WATCHED_KINDS.some((kind) => state[kind]?.status === 'stale')) return 'The connection to the cluster is down.';
  const unread = NEEDED_KINDS.find((kind) => !isKnown(state[kind], namespace));
  return unread && `The ${RESOURCES[unread].kind}s cannot be read. ${state[unread].reason ?? ''}`.trim();
}
