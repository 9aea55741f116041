import type { PolicyRule, Role, RoleBinding } from '@/lib/base/kube/builtin';
import type { KubeObject, ObjectMeta } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion as Csv, CsvPermission } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { hashOf, manifest, ownerLabels } from './ownership';

export function grantedAccountsOf({ spec }: Csv): string[] {
  const { permissions = [], clusterPermissions = [] } = spec?.install?.spec ?? {};
  return [...new Set([...permissions, ...clusterPermissions].flatMap((granted) => granted.serviceAccountName ?? []))];
}

/** The service accounts, roles and bindings that OLM derives from a CSV's permissions. */
export function derivedRbac(csv: Csv, namespace: string): KubeObject[] {
  const { permissions = [], clusterPermissions = [] } = csv.spec?.install?.spec ?? {};
  const labels = ownerLabels({ ...csv, metadata: { ...csv.metadata, namespace } });
  const grantIn = (scope: string | undefined) => (permission: CsvPermission) => {
    const name = `${csv.metadata.name.slice(0, 24)}-${hashOf([csv.metadata.name, namespace, scope, permission], 38)}`;
    const accounts = [{ name: permission.serviceAccountName ?? 'default', namespace }];
    return grant({ name, namespace: scope, labels }, permission.rules ?? [], accounts);
  };
  return [
    ...grantedAccountsOf(csv).map((name) => manifest(RESOURCES.serviceAccounts, { name, namespace })),
    ...permissions.flatMap(grantIn(namespace)),
    ...clusterPermissions.flatMap(grantIn(undefined)),
  ];
}

/** A role and its binding, of one name; cluster-wide where the metadata has no namespace. */
export function grant(
  metadata: ObjectMeta,
  rules: PolicyRule[],
  accounts: { name: string; namespace?: string }[],
): [Role, RoleBinding] {
  const [roles, bindings] = metadata.namespace
    ? [RESOURCES.roles, RESOURCES.roleBindings]
    : [RESOURCES.clusterRoles, RESOURCES.clusterRoleBindings];
  const roleRef = { apiGroup: roles.group, kind: roles.kind, name: metadata.name };
  const subjects = accounts.map(({ name, namespace }) => ({ kind: 'ServiceAccount', name, namespace }));
  return [manifest(roles, metadata, { rules }), manifest(bindings, metadata, { roleRef, subjects })];
}
