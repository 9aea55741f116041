import type { PolicyRule } from '@/lib/base/kube/builtin';
import type { ClusterServiceVersion as Csv, OperatorCondition } from '@/lib/base/kube/olm';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { apisOf, isCopy } from '@/lib/state/csv';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import { grant, grantedAccountsOf } from './bundle-rbac';
import type { Controller } from './controller';
import { aggregationLabel, notedTargetsOf } from './operator-groups';
import { componentLabelsOf, hasOwnerUid, MANAGED, manifest, ownerReferencesTo } from './ownership';
import type { World } from './world';

const READ = ['get', 'list', 'watch'];

/** What OLM adds beside each CSV, outside any plan. */
export const csvAccessories: Controller<Csv> = {
  type: RESOURCES.csvs,
  async reconcile(world, csv) {
    if (isCopy(csv)) return;
    await ensureCondition(world, csv);
    await ensureApiRoles(world, csv);
    if (notedTargetsOf(csv).includes(ALL_NAMESPACES)) await promoteRoles(world, csv);
  },
};

/** An operator writes its conditions in the spec, and OLM acknowledges them in the status. */
export const operatorConditions: Controller<OperatorCondition> = {
  type: RESOURCES.operatorConditions,
  async reconcile(world, condition) {
    const observedGeneration = condition.metadata.generation;
    const conditions = (condition.spec?.conditions ?? []).map((entry) => ({ ...entry, observedGeneration }));
    await world.setStatus(RESOURCES.operatorConditions, condition, { conditions });
  },
};

/** Cluster-wide RBAC has only labels to tie it to its owner, so Kubernetes cannot collect it. */
export const clusterRoleCleanup: Controller[] = [RESOURCES.clusterRoles, RESOURCES.clusterRoleBindings].map((type) => ({
  type,
  async reconcile(world, object) {
    const {
      'olm.owner': name,
      'olm.owner.kind': kind,
      'olm.owner.namespace': namespace,
    } = object.metadata.labels ?? {};
    const ownerType: ResourceType | undefined = [RESOURCES.csvs, RESOURCES.operatorGroups].find(
      (candidate) => candidate.kind === kind,
    );
    if (ownerType && !world.in(ownerType, namespace).some(({ metadata }) => metadata.name === name)) {
      await world.remove(type, object);
    }
  },
}));

async function ensureCondition(world: World, csv: Csv): Promise<void> {
  const { name, namespace } = csv.metadata;
  const type = RESOURCES.operatorConditions;
  if (world.find(type, namespace, name)) return;
  const serviceAccounts = grantedAccountsOf(csv);
  const spec = { deployments: csv.spec?.install?.spec?.deployments?.map((entry) => entry.name), serviceAccounts };
  const metadata = { name, namespace, labels: componentLabelsOf(csv), ownerReferences: ownerReferencesTo(csv, true) };
  const condition = await world.create(type, manifest(type, metadata, { spec }));
  const [role, binding] = grant(
    { name, namespace, labels: MANAGED, ownerReferences: ownerReferencesTo(condition, true) },
    [{ apiGroups: [type.group], resources: [type.plural], resourceNames: [name], verbs: ['get', 'update', 'patch'] }],
    serviceAccounts.map((account) => ({ name: account })),
  );
  await world.ensure(RESOURCES.roles, role);
  await world.ensure(RESOURCES.roleBindings, binding);
}

/** The roles that let a namespace's admins, editors and viewers use the operator's APIs. They last as long as the CRD. */
async function ensureApiRoles(world: World, csv: Csv): Promise<void> {
  for (const api of apisOf(csv.spec, 'owned')) {
    const crd = world.find(RESOURCES.crds, undefined, api.name);
    const prefix = `${api.name}-${api.version}`;
    if (!crd || world.find(RESOURCES.clusterRoles, undefined, `${prefix}-crdview`)) continue;
    const onResources = { apiGroups: [api.group], resources: [crd.spec?.names?.plural ?? ''] };
    const onCrd = { apiGroups: [RESOURCES.crds.group], resources: [RESOURCES.crds.plural] };
    const roles: [suffix: string, level: string, rule: PolicyRule][] = [
      ['admin', 'admin', { ...onResources, verbs: ['*'] }],
      ['edit', 'edit', { ...onResources, verbs: ['create', 'update', 'patch', 'delete'] }],
      ['view', 'view', { ...onResources, verbs: READ }],
      ['crdview', 'view', { ...onCrd, resourceNames: [crd.metadata.name], verbs: ['get'] }],
    ];
    for (const [suffix, level, rule] of roles) {
      const builtIn = `rbac.authorization.k8s.io/aggregate-to-${level}`;
      const labels = { ...MANAGED, [aggregationLabel(api, level)]: 'true', [builtIn]: 'true' };
      // OLM writes this one kind in lower case.
      const ownerReferences = ownerReferencesTo({ ...crd, kind: crd.kind.toLowerCase() });
      const metadata = { name: `${prefix}-${suffix}`, labels, ownerReferences };
      await world.ensure(RESOURCES.clusterRoles, manifest(RESOURCES.clusterRoles, metadata, { rules: [rule] }));
    }
  }
}

/** An operator that watches every namespace gets its namespace permissions everywhere. */
async function promoteRoles(world: World, csv: Csv): Promise<void> {
  for (const { metadata, rules = [] } of world.in(RESOURCES.roles, csv.metadata.namespace)) {
    const binding = world.find(RESOURCES.roleBindings, metadata.namespace, metadata.name);
    if (!binding || !hasOwnerUid(binding, csv) || !metadata.labels?.['olm.owner']) continue;
    const [clusterRole, clusterBinding] = grant(
      { name: metadata.name, labels: metadata.labels },
      [...rules, { apiGroups: [''], resources: ['namespaces'], verbs: READ }],
      binding.subjects ?? [],
    );
    await world.ensure(RESOURCES.clusterRoles, clusterRole);
    await world.ensure(RESOURCES.clusterRoleBindings, clusterBinding);
  }
}
