import { known, type Fact } from '@/lib/base/check/fact';
import { isFailure } from '@/lib/base/errors';
import { groupBy } from '@/lib/base/group-by';
import type { RoleBinding } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { dangersOf, type Danger } from './dangers';
import { hasDerivedName, RBAC_KINDS } from './derived-objects';
import { NOT_READ, objectKey, type ClusterFacts } from './cluster-facts';
import { grantsBeyond, type Grant } from './grants';
import { rulesOfCsv, OPERATOR, rulesOfShippedRoles, UNBOUND, type HeldRules } from './held-rules';
import type { PlannedBundle, ResolvedStep } from './rollout';

export interface PermissionChange extends Grant {
  holder: string;
  dangers: Danger[];
  /** In the review of a route, the version that brings it. */
  hop?: string;
}

export interface PermissionReview {
  gained: PermissionChange[];
  lost: PermissionChange[];
  /** Why the lists may be incomplete. */
  notChecked: string[];
}

export function shippedRbacSteps(steps: ResolvedStep[], csv: string): ResolvedStep[] {
  return steps.filter((step) => step.csv === csv && step.origin !== 'csv' && RBAC_KINDS.includes(step.kind));
}

export function roleKeyOf({ roleRef }: RoleBinding): string[] {
  return roleRef ? [objectKey(roleRef.kind, roleRef.name)] : [];
}

const reviewed = memoize((bundle: PlannedBundle) => memoize((cluster: ClusterFacts) => compareRules(bundle, cluster)));

export function reviewPermissions(bundle: PlannedBundle, cluster: ClusterFacts): PermissionReview {
  return reviewed(bundle)(cluster);
}

function compareRules(bundle: PlannedBundle, { objects }: ClusterFacts): PermissionReview {
  const { namespace, next, current, targets, steps, move, shippedBefore, unread } = bundle;
  if (!next.known) return { gained: [], lost: [], notChecked: [next.reason] };
  if (!current.known) return { gained: [], lost: [], notChecked: [current.reason] };

  const notChecked = new Set(unread ? [unread] : []);
  const valueOf = <T>(fact: Fact<T>, consequence: string): T | undefined => {
    if (fact.known) return fact.value;
    notChecked.add(`${consequence} ${fact.reason}`);
    return undefined;
  };
  const existing = (key: string): KubeObject | undefined =>
    valueOf(objects.get(key) ?? NOT_READ, `What ${key} grants now is unknown.`);
  const reach = targets.known ? targets.value : [];
  const rulesOf = (csv: ClusterServiceVersion, shipped: KubeObject[]): HeldRules[] => [
    ...rulesOfCsv(csv, namespace, reach),
    ...rulesOfShippedRoles(csv, namespace, shipped, existing),
  ];

  const shippedSteps = shippedRbacSteps(steps, move.csv);
  const shipped = shippedSteps.flatMap(({ manifest }) => valueOf(manifest, 'A shipped role is left out.') ?? []);
  const keysBefore = new Set([
    ...shippedBefore,
    ...shippedSteps
      .filter(({ name }) => !hasDerivedName(name, move.csv))
      .map(({ kind, name }) => objectKey(kind, name)),
  ]);
  const before = current.value
    ? rulesOf(
        current.value,
        [...keysBefore].flatMap((key) => existing(key) ?? []),
      )
    : [];
  const after = rulesOf(next.value, shipped);
  const diff = compare(before, after);
  const { gained = [], lost = [] } = valueOf(diff, 'The permissions were not compared.') ?? {};
  if (gained.some(({ scope }) => scope === 'namespace'))
    valueOf(targets, 'Namespace permissions may reach further than shown.');
  return { gained, lost, notChecked: [...notChecked] };
}

function compare(before: HeldRules[], after: HeldRules[]): Fact<Omit<PermissionReview, 'notChecked'>> {
  try {
    return known({ gained: changesBeyond(after, before), lost: changesBeyond(before, after) });
  } catch (error) {
    if (isFailure(error, 'too-large')) return { known: false, reason: error.message };
    throw error;
  }
}

function changesBeyond(granted: HeldRules[], others: HeldRules[]): PermissionChange[] {
  const othersByHolder = groupBy(others, ({ holder }) => holder);
  return [...groupBy(granted, ({ holder }) => holder)].flatMap(([holder, held]) => {
    // A role that is bound on one side and unbound on the other is the same role.
    const roles = new Set(held.map(({ role }) => role));
    const baseline = others.filter((other) => holder === UNBOUND && other.role && roles.has(other.role));
    const covering = [...(othersByHolder.get(holder) ?? []), ...baseline];
    const own = holder === OPERATOR ? held.filter(({ role }) => !role) : [];
    // A shipped role that repeats the CSV's own rules, as inline plans have, adds nothing.
    const grants = [
      ...grantsBeyond(own, covering),
      ...grantsBeyond(
        held.filter(({ role }) => role),
        [...covering, ...own],
      ),
    ];
    return grants.map((grant) => ({ ...grant, holder, dangers: dangersOf(grant) }));
  });
}
