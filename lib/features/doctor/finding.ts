import type { Severity, Evidence } from '@/lib/base/check/finding';
import type { KubeObject, ObjectId } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import type { Change } from '@/lib/changes/change';
import type { Cause } from './causes';

export interface Repair {
  /** Unique within its finding. */
  id: string;
  /** What sort of repair it is, such as `reinstall`. Scripts may rely on it. */
  kind: string;
  change: Change;
  /** The CSV that it deletes the operator for, and that OLM must then be able to install. */
  reinstalls?: { csv: string; subscription: Subscription };
  /** Namespaces that it does not edit, and where OLM goes on with whatever is due once it is applied. */
  unblocks?: string[];
  /** It clears only the sign of the problem, so that a clean diagnosis right after it would prove nothing. */
  onlyClearsSign?: boolean;
}

/** Where to go on from a finding whose repair is not mechanical. */
export type Destination =
  | { page: 'olm' | 'catalog-sources' }
  | { page: 'plan' | 'uninstall' | 'move'; namespace: string; name: string }
  | { page: 'extension'; name: string };

/** What a rule says. `diagnose` adds the bystanders and folds the symptoms. */
export interface Observation {
  cause: Cause;
  /** Only where it differs from the cause's usual one. */
  severity?: Severity;
  object: ObjectId;
  summary: string;
  evidence: Evidence[];
  advice: string;
  repairs?: Repair[];
  destination?: Destination;
  /** The Subscriptions whose operators have this problem. */
  subjects?: Subscription[];
  /** Only where they are not simply the rest of a namespace that cannot resolve. */
  bystanders?: KubeObject[];
  /** Whether another observation merely follows from this one. */
  explains?: (other: Observation) => boolean;
}

export interface Symptom {
  cause: Cause;
  object: ObjectId;
  summary: string;
  evidence: Evidence[];
}

export interface Finding<R = Repair> extends Symptom {
  id: string;
  severity: Severity;
  /** Absent for a fault of the whole cluster. */
  namespace?: string;
  advice: string;
  repairs: R[];
  destination?: Destination;
  subjects: ObjectId[];
  bystanders: ObjectId[];
  symptoms: Symptom[];
}

export interface Unchecked {
  what: string;
  reason: string;
  /** Set where it concerns these namespaces alone. */
  namespaces?: string[];
}

export interface Diagnosis<R = Repair> {
  findings: Finding<R>[];
  unchecked: Unchecked[];
}

export function isSameObject(a: ObjectId, b: ObjectId): boolean {
  return a.kind === b.kind && a.namespace === b.namespace && a.name === b.name;
}

/** Whether a finding belongs on a namespace's page or, given the name of a Subscription or lone CSV, an operator's. */
export function concerns(finding: Finding<unknown>, namespace: string, operator?: string): boolean {
  if (!operator && finding.namespace === namespace) return true;
  return [finding.object, ...finding.subjects, ...finding.bystanders].some(({ kind, name, namespace: own }) =>
    // An extension's own page has no namespace.
    kind === 'ClusterExtension' && operator
      ? namespace === '-' && name === operator
      : own === namespace &&
        (operator === undefined ||
          (name === operator && (kind === 'Subscription' || kind === 'ClusterServiceVersion'))),
  );
}

export function namesOf(objects: KubeObject[]): string {
  return listOf(objects.map(({ metadata }) => metadata.name));
}
