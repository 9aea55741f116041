import type { Role, RoleBinding } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import { serviceAccountsOf } from './derived-objects';
import { objectKey } from './cluster-facts';
import type { ScopedRules } from './grants';

/** The operator's service accounts count as one holder: a rule that moves between them changes nothing. */
export const OPERATOR = 'the operator';
export const UNBOUND = 'whoever is bound to the role';

export interface HeldRules extends ScopedRules {
  holder: string;
  /** The shipped role that grants it; absent for the CSV's own permissions. */
  role?: string;
}

/** For an install in all namespaces, OLM copies each of the CSV's Roles to a ClusterRole. */
export function rulesOfCsv({ spec }: ClusterServiceVersion, namespace: string, targets: string[]): HeldRules[] {
  const { permissions = [], clusterPermissions = [] } = spec?.install?.spec ?? {};
  const namespaces = targets.includes(ALL_NAMESPACES) ? undefined : [...new Set([namespace, ...targets])];
  return [
    ...clusterPermissions.map(({ rules = [] }) => ({ holder: OPERATOR, rules })),
    ...permissions.map(({ rules = [] }) => ({ holder: OPERATOR, rules, namespaces })),
  ];
}

/** What a bundle's own roles and bindings grant. `outside` has the roles that they refer to but do not ship. */
export function rulesOfShippedRoles(
  csv: ClusterServiceVersion,
  namespace: string,
  shipped: KubeObject[],
  outside: (key: string) => Role | undefined,
): HeldRules[] {
  const accounts = serviceAccountsOf(csv);
  const roles = new Map<string, Role>(
    shipped.filter(({ kind }) => kind.endsWith('Role')).map((role) => [objectKey(role.kind, role.metadata.name), role]),
  );
  const bindings: RoleBinding[] = shipped.filter(({ kind }) => kind.endsWith('Binding'));
  const bound = bindings.flatMap(({ kind, roleRef, subjects = [] }) => {
    const role = objectKey(roleRef?.kind, roleRef?.name);
    const rules = (roles.get(role) ?? outside(role))?.rules ?? [];
    const namespaces = kind === 'RoleBinding' ? [namespace] : undefined;
    return subjects.map((subject) => {
      if (subject.kind !== 'ServiceAccount')
        return { holder: `${subject.kind} ${subject.name}`, role, rules, namespaces };
      const home = subject.namespace || namespace;
      const isOwn = home === namespace && accounts.has(subject.name);
      return { holder: isOwn ? OPERATOR : `ServiceAccount ${home}/${subject.name}`, role, rules, namespaces };
    });
  });
  const boundRoles = new Set(bound.map(({ role }) => role));
  const unbound = [...roles].flatMap(([key, role]) => {
    const holders = aggregatedInto(role).map((name) => `whoever has the ${name} role`);
    if (holders.length === 0 && !boundRoles.has(key)) holders.push(UNBOUND);
    const namespaces = role.kind === 'Role' ? [namespace] : undefined;
    return holders.map((holder) => ({ holder, role: key, rules: role.rules ?? [], namespaces }));
  });
  return [...bound, ...unbound];
}

function aggregatedInto({ kind, metadata }: Role): string[] {
  const isAggregated = (name: string): boolean =>
    metadata.labels?.[`rbac.authorization.k8s.io/aggregate-to-${name}`] === 'true';
  return kind === 'ClusterRole' ? ['admin', 'edit', 'view'].filter(isAggregated) : [];
}
