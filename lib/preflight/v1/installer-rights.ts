import { groupBy } from '@/lib/base/group-by';
import type { PolicyRule, Role, RoleBinding } from '@/lib/base/kube/builtin';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { fullResourceName, RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { grantsBeyond, type Grant, type ScopedRules } from '../grants';
import type { AppliedObject } from './applied-objects';

/** What an installer account needs. A `ScopedRules` here has at most one namespace. */
export interface InstallerRights {
  /** To write and watch the bundle's objects. */
  manage: ScopedRules[];
  /** Kubernetes lets an account grant only what it holds, so it needs all that the bundle's roles allow. */
  pass: ScopedRules[];
}

const RBAC = RESOURCES.roles.group;
const scoped = (namespace: string | undefined, ...rules: PolicyRule[]): ScopedRules => ({
  rules,
  namespaces: namespace ? [namespace] : undefined,
});

/** The least that installs, upgrades and repairs these objects. Only `create`, `list` and `watch` cannot go by name. */
export function installerRights(extension: string, objects: AppliedObject[], objectSets?: string): InstallerRights {
  const groups = groupBy(objects, ({ type, namespace }) => `${fullResourceName(type)} ${namespace}`);
  const manage = [...groups.values()].flatMap((members) => {
    const { type, namespace } = members[0]!;
    const on = { apiGroups: [type.group], resources: [type.plural] };
    const resourceNames = [...new Set(members.map(({ name }) => name))].sort();
    return [
      // OLM v1 watches each kind across the cluster.
      scoped(undefined, { ...on, verbs: ['list', 'watch'] }),
      scoped(
        namespace,
        { ...on, verbs: ['create'] },
        { ...on, resourceNames, verbs: ['get', 'update', 'patch', 'delete'] },
      ),
    ];
  });
  const ownFinalizers = scoped(undefined, {
    apiGroups: [CLUSTER_EXTENSIONS.group],
    resources: [`${CLUSTER_EXTENSIONS.plural}/finalizers`],
    resourceNames: [extension],
    verbs: ['update'],
  });
  const pass = objects.flatMap(({ rules, roleRef, namespace }) => {
    if (rules) return [scoped(namespace, ...rules)];
    const isShipped = objects.some(({ type, name }) => type.kind === roleRef?.kind && name === roleRef.name);
    if (!roleRef || isShipped) return [];
    const resources = [`${roleRef.kind.toLowerCase()}s`];
    return [scoped(namespace, { apiGroups: [RBAC], resources, resourceNames: [roleRef.name], verbs: ['bind'] })];
  });
  // Under Boxcutter a numbered object set owns the objects, so its name is not known beforehand.
  const setFinalizers = objectSets
    ? [
        scoped(undefined, {
          apiGroups: [CLUSTER_EXTENSIONS.group],
          resources: [`${objectSets}/finalizers`],
          verbs: ['update'],
        }),
      ]
    : [];
  return { manage: [ownFinalizers, ...setFinalizers, ...manage], pass };
}

export interface Rbac {
  /** ClusterRoles and Roles. */
  roles: Role[];
  /** ClusterRoleBindings and RoleBindings. */
  bindings: RoleBinding[];
}

/** What RBAC gives a service account, by its name and through the groups that it is in. */
export function rulesHeldBy(namespace: string, account: string, { roles, bindings }: Rbac): ScopedRules[] {
  const aliases = [
    `User system:serviceaccount:${namespace}:${account}`,
    `Group system:serviceaccounts:${namespace}`,
    'Group system:serviceaccounts',
    'Group system:authenticated',
  ];
  return bindings.flatMap(({ metadata, roleRef, subjects = [] }) => {
    const isBound = subjects.some(({ kind, name, namespace: home = metadata.namespace }) =>
      kind === 'ServiceAccount' ? name === account && home === namespace : aliases.includes(`${kind} ${name}`),
    );
    const home = roleRef?.kind === 'Role' ? metadata.namespace : undefined;
    const role =
      isBound && roles.find((each) => each.metadata.name === roleRef?.name && each.metadata.namespace === home);
    return role ? [scoped(metadata.namespace, ...(role.rules ?? []))] : [];
  });
}

/** The rights whose lack stops an install. OLM v1 gets by without `update` and `delete`, and says nothing of them. */
export function missingRights({ manage, pass }: InstallerRights, held: ScopedRules[]): Grant[] {
  const escalation = scoped(undefined, {
    apiGroups: [RBAC],
    resources: ['clusterroles', 'roles'],
    verbs: ['escalate', 'bind'],
  });
  const mayGrantAnything = grantsBeyond([escalation], held).length === 0;
  return [
    ...grantsBeyond(manage, held).filter(({ verb }) => verb !== 'update' && verb !== 'delete'),
    ...(mayGrantAnything ? [] : grantsBeyond(pass, held)),
  ];
}

/** Such as "create/patch deployments.apps and list secrets". */
export function describeRights(grants: Grant[], limit = 4): string {
  const byResource = groupBy(grants, ({ group, resource }) => (group ? `${resource}.${group}` : resource));
  const parts = [...byResource].map(
    ([resource, each]) => `${[...new Set(each.map(({ verb }) => verb))].join('/')} ${resource}`,
  );
  return listOf(parts, limit);
}
