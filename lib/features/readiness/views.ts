import { gapsIn, type Unchecked } from '@/lib/base/check/check';
import type { Finding } from '@/lib/base/check/finding';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { countOf, listOf } from '@/lib/base/text/words';
import type { ClusterVersions } from '@/lib/base/versions/releases';
import { catalogIdOfKey } from '@/lib/state/cluster-state';

export interface OperatorReadiness {
  namespace: string;
  /** The name of its Subscription, its lone CSV or its ClusterExtension. */
  name: string;
  package: string;
  generation: 'v0' | 'v1';
  installed: string | null;
  verdict: 'ready' | 'upgrade-first' | 'blocked' | 'unknown';
  /** The first version on its route that clears every reason. */
  clearedBy: string | null;
  /** The versions that it installs on the way, `clearedBy` last. */
  route: string[];
  /** The first version that has to wait for the cluster's upgrade. */
  afterCluster: string | null;
  /** What the target has against the installed version, and what holds back a later one. */
  findings: Finding[];
  /** Why its route clears nothing, or cannot be told. */
  routeEnd?: string;
  /** Advice, which changes no verdict. */
  notes: string[];
  unchecked: Unchecked[];
}

export interface Readiness {
  /** Such as "OpenShift 4.21". */
  target: string;
  ready: boolean;
  /** In the order of the work: no way, unknown, before the cluster, after it, and the rest. */
  operators: OperatorReadiness[];
  /** What was assumed or left out, for every operator. */
  unchecked: Unchecked[];
}

export interface ReadinessView {
  cluster: ClusterVersions;
  /** The release that was asked for, or else the one after the cluster's. */
  wanted: { openshift?: string; kubernetes?: string };
  /** The keys of the catalogs that operators follow. */
  catalogs: string[];
  /** Absent until there is a target. */
  readiness?: Readiness;
}

export type Stage = 'blocked' | 'unknown' | 'before' | 'after' | 'ready';

/** In the order of the work. */
export const STAGE_TITLES: Record<Stage, string> = {
  blocked: 'These have no way',
  unknown: 'These could not be checked',
  before: 'Upgrade these before the cluster',
  after: 'Upgrade these after the cluster',
  ready: 'These need nothing',
};

/** An operator that needs one upgrade before the cluster and can have another after it is in both stages. */
export function operatorsIn(stage: Stage, operators: OperatorReadiness[]): OperatorReadiness[] {
  return operators.filter(({ verdict, afterCluster }) => {
    if (stage === 'after') return afterCluster !== null;
    if (stage === 'ready') return verdict === 'ready' && afterCluster === null;
    return verdict === (stage === 'before' ? 'upgrade-first' : stage);
  });
}

/** Why it has its verdict, and why a later version waits. */
export function reasonsOf({ findings, routeEnd, generation }: OperatorReadiness): string[] {
  const reasons = findings.filter(({ severity }) => severity === 'error' || generation === 'v0');
  return [...reasons.map(({ summary }) => summary), ...(routeEnd ? [routeEnd] : [])];
}

/** The answer, in one sentence. */
export function describeReadiness({ target, ready, operators }: Readiness): string {
  const count = (wanted: OperatorReadiness['verdict'], one: string, many: string): string[] => {
    const { length } = operators.filter(({ verdict }) => verdict === wanted);
    return length > 0 ? [countOf(length, `operator ${one}`, `operators ${many}`)] : [];
  };
  const reasons = [
    ...count('blocked', 'has no way there', 'have no way there'),
    ...count('upgrade-first', 'must be upgraded first', 'must be upgraded first'),
    ...count('unknown', 'could not be checked', 'could not be checked'),
  ];
  if (!ready) return `Not ready for ${target}: ${listOf(reasons)}.`;
  const partly = operators.filter(({ unchecked }) => gapsIn(unchecked).length > 0).length;
  return partly > 0
    ? `Nothing known stands in the way of ${target}, but ${countOf(partly, 'operator')} could be checked only in part.`
    : `Ready for ${target}: ${countOf(operators.length, 'operator')} checked.`;
}

export function catalogTitle(key: string): string {
  const { namespace, name } = catalogIdOfKey(key);
  return namespace === CLUSTER_CATALOG_NAMESPACE ? `ClusterCatalog ${name}` : key;
}
