import type { Unchecked } from '@/lib/base/check/check';
import type { Finding } from '@/lib/base/check/finding';
import type { Folded } from '@/lib/base/check/fold';
import type { KubeObject, ObjectId } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/text/words';
import type { Change } from '@/lib/changes/change';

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
export type NextPage =
  | { page: 'olm' | 'catalog-sources' }
  | { page: 'plan' | 'uninstall' | 'move'; namespace: string; name: string }
  | { page: 'extension'; name: string };

export interface DoctorFinding<R = Repair> extends Finding<R> {
  id: string;
  title: string;
  /** A ClusterExtension or a Namespace has the namespace that it concerns. A fault of the whole cluster has none. */
  subject: ObjectId;
  /** The Subscriptions whose operators have this problem. */
  operators: ObjectId[];
  /** The Subscriptions and extensions that it blocks, through no fault of their own. */
  bystanders: ObjectId[];
  destination?: NextPage;
}

export type RootFinding<R = Repair> = Folded<DoctorFinding<R>>;

export interface DoctorUnchecked extends Unchecked {
  /** Set where it concerns these namespaces alone. */
  namespaces?: string[];
}

export interface Diagnosis<R = Repair> {
  findings: RootFinding<R>[];
  unchecked: DoctorUnchecked[];
}

export function isSameObject(a: ObjectId, b: ObjectId): boolean {
  return a.kind === b.kind && a.namespace === b.namespace && a.name === b.name;
}

/** Whether a finding belongs on a namespace's page or, given the name of a Subscription or lone CSV, an operator's. */
export function concerns(
  { subject, operators, bystanders }: DoctorFinding,
  namespace: string,
  operator?: string,
): boolean {
  return [subject, ...operators, ...bystanders].some(({ kind, name, namespace: own }) =>
    // An extension's own page has no namespace.
    kind === 'ClusterExtension' && operator
      ? namespace === '-' && name === operator
      : own === namespace &&
        (!operator || (name === operator && (kind === 'Subscription' || kind === 'ClusterServiceVersion'))),
  );
}

const textOf = memoize(({ rule, severity, title, summary, subject, operators, bystanders, evidence }: RootFinding) => {
  const names = [subject, ...operators, ...bystanders].map(({ name }) => name);
  return [rule, severity, title, subject.namespace, summary, ...names, ...evidence.map(({ raw }) => raw)]
    .join(' ')
    .toLowerCase();
});

/** The findings that hold every word of the search. */
export function searchFindings(findings: RootFinding[], search = ''): RootFinding[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return words.length === 0 ? findings : findings.filter((each) => words.every((word) => textOf(each).includes(word)));
}

export function listNames(objects: KubeObject[]): string {
  return listOf(objects.map(({ metadata }) => metadata.name));
}
