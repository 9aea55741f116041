import { groupBy } from '@/lib/base/group-by';
import type { Role, RoleBinding } from '@/lib/base/kube/builtin';
import { idOf, keyOf, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, Subscription } from '@/lib/base/kube/olm';
import { matchesSelector } from '@/lib/base/kube/selectors';
import { meetsRequirement } from '@/lib/catalog/requirements';
import { subscribedCatalog } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject, inNamespace, isKnown } from '@/lib/state/collection';
import { marksOn } from '@/lib/state/crd-ownership';
import { COPIED_FROM, copiedFrom, factsOfCsv, installedCsv } from '@/lib/state/csv';
import { crdNamesOf } from '@/lib/state/operator';
import { movesOf, parsedManifestOf } from '@/lib/state/plan';
import { groupsOf } from '../find-operator';
import type { InstalledOperator } from '../namespace-model';
import { hasOwnerLabels, here, isOwnedBy, OperatorMembers, there } from './gather';
import { memberKey, OWNER_REFERENCE, type Member, type Part } from './member';

const PART_OF_KIND = new Map<string, Part>([
  ['Deployment', 'deployment'],
  ['ReplicaSet', 'replica-sets'],
  ['Pod', 'pods'],
  ['ServiceAccount', 'service-account'],
  ['Role', 'roles'],
  ['RoleBinding', 'bindings'],
  ['ClusterRole', 'cluster-roles'],
  ['ClusterRoleBinding', 'cluster-bindings'],
  ['OperatorCondition', 'condition'],
  ['CustomResourceDefinition', 'apis'],
  ['APIService', 'apis'],
]);

/** The parts whose owned objects belong to the operator too, and the part that those get where it is not by kind. */
const OWNING_PARTS = new Map<Part, Part | undefined>([
  ['csv', undefined],
  ['copies', undefined],
  ['deployment', undefined],
  ['replica-sets', undefined],
  ['unpacking', 'unpacking'],
  ['condition', 'condition-rbac'],
  ['apis', 'api-roles'],
]);

const partOf = ({ kind }: KubeObject): Part => PART_OF_KIND.get(kind) ?? 'bundled';

/**
 * Every object that OLM made or used for an operator, with the evidence for each. `inventory` holds the candidates
 * that `state` lacks: workloads, RBAC, CRDs, copied CSVs, and the like.
 */
export function membersOfOperator(
  state: ClusterState,
  installed: InstalledOperator,
  inventory: KubeObject[],
): Member[] {
  const members = new OperatorMembers([...inventory, ...inNamespace(state.operatorConditions, installed.namespace)]);
  addSupply(members, state, installed);
  for (const group of groupsOf(state, installed)) members.add(group, 'group');
  for (const csv of installed.csvs) addCsv(members, state, installed, csv);
  addOwned(members);
  addLabelled(members, installed);
  addRbacLinks(members);
  return [...members.found.values()];
}

function addSupply(members: OperatorMembers, state: ClusterState, installed: InstalledOperator): void {
  const { subscription, plans, namespace } = installed;
  if (!subscription) return;
  const catalog = subscribedCatalog(subscription);
  const source = findObject(state.catalogSources, catalog.namespace, catalog.name);
  members.add(source, 'catalog');
  members.add(subscription, 'subscription', source && here(source, 'spec.source'));

  const ownPackage = subscription.spec?.name;
  for (const plan of plans) {
    const isCurrent = subscription.status?.installPlanRef?.name === plan.metadata.name;
    const isOwned = plan.metadata.ownerReferences?.some(({ name }) => name === subscription.metadata.name);
    members.add(plan, 'plan', isCurrent ? there(subscription, 'status.installPlanRef') : undefined);
    if (isOwned) members.add(plan, 'plan', here(subscription, OWNER_REFERENCE));
    // A plan covers the whole namespace, so some of its bundles are the neighbours'.
    const own = movesOf(state, plan).filter((move) => move.package === ownPackage);
    for (const step of plan.status?.plan ?? []) {
      const pointer = own.some(({ csv }) => csv === step.resolving) ? parsedManifestOf(step) : undefined;
      if (pointer?.kind !== 'ConfigMap' || !pointer.catalogSourceName) continue;
      const bundle = members.lookUp({ kind: 'ConfigMap', namespace: `${pointer.namespace}`, name: `${pointer.name}` });
      members.add(bundle, 'unpacking', there(plan, 'status.plan'));
      if (source && bundle && isOwnedBy(bundle, source))
        members.add(bundle, 'unpacking', here(source, OWNER_REFERENCE));
    }
  }

  for (const other of inNamespace(state.subscriptions, namespace)) {
    const planName = other.metadata.annotations?.['olm.generated-by'];
    if (!planName || other === subscription) continue;
    const plan = plans.find(({ metadata }) => metadata.name === planName);
    if (!(isRequired(state, installed, other) ?? plan)) continue;
    members.add(other, 'dependencies', plan && here(plan, 'olm.generated-by'));
  }
}

/** `undefined` until both operators have a CSV to judge by. */
function isRequired(state: ClusterState, { csvs }: InstalledOperator, other: Subscription): boolean | undefined {
  const provider = installedCsv(state, other);
  if (!provider || csvs.length === 0) return undefined;
  return csvs
    .flatMap((csv) => factsOfCsv(csv).requires)
    .some((requirement) => meetsRequirement(requirement, other.spec?.name ?? '', factsOfCsv(provider)) !== false);
}

function addCsv(
  members: OperatorMembers,
  state: ClusterState,
  installed: InstalledOperator,
  csv: ClusterServiceVersion,
): void {
  const { name, annotations } = csv.metadata;
  const { subscription, namespace } = installed;
  const plan = installed.plans.find(({ spec }) => spec?.clusterServiceVersionNames?.includes(name));
  const group = groupsOf(state, installed).find(({ metadata }) => metadata.name === annotations?.['olm.operatorGroup']);
  members.add(csv, 'csv', plan && there(plan, 'spec.clusterServiceVersionNames'), true);
  if (subscription?.status?.installedCSV === name) members.add(csv, 'csv', there(subscription, 'status.installedCSV'));
  if (group) members.add(csv, 'csv', here(group, 'olm.operatorGroup'));

  const apis = [
    ...(csv.spec?.customresourcedefinitions?.owned ?? []).map((api) => ({
      id: { kind: 'CustomResourceDefinition', name: api.name ?? '' },
      field: 'customresourcedefinitions.owned',
    })),
    ...(csv.spec?.apiservicedefinitions?.owned ?? []).map((api) => ({
      id: { kind: 'APIService', name: `${api.version}.${api.group}` },
      field: 'apiservicedefinitions.owned',
    })),
  ];
  for (const { id, field } of apis) members.add(members.lookUp(id), 'apis', there(csv, field));

  for (const object of members.inventory) {
    if (object.kind === csv.kind) {
      const isItsCopy = object.metadata.name === name && copiedFrom(object as ClusterServiceVersion) === namespace;
      if (isItsCopy) members.add(object, 'copies', here(csv, COPIED_FROM), true);
    } else if (object.kind === 'CustomResourceDefinition' && isOnlyShippedWith(csv, object)) {
      members.add(object, 'apis', here(csv, 'operatorframework.io/installed-alongside-…'));
    } else if (!isKnown(state.operatorConditions, namespace) && isOfCondition(csv, object)) {
      members.add(object, 'condition-rbac', undefined, true);
    } else if (hasOwnerLabels(object, csv) && !isOwnedBy(object, csv)) {
      // An owner reference cannot reach out of a namespace. OLM removes what it labelled, but never a CRD.
      members.add(object, partOf(object), here(csv, 'olm.owner'), object.kind !== 'CustomResourceDefinition');
    }
  }
}

const isOnlyShippedWith = (csv: ClusterServiceVersion, crd: KubeObject): boolean =>
  marksOn(crd, 'v0').includes(keyOf(csv)) && !crdNamesOf(csv.spec).includes(crd.metadata.name);

/** A CSV's OperatorCondition has its name. A namespace's admin may read the Role that it owns, and not the condition. */
const isOfCondition = ({ metadata: csv }: ClusterServiceVersion, { metadata }: KubeObject): boolean =>
  metadata.namespace === csv.namespace &&
  Boolean(metadata.ownerReferences?.some(({ kind, name }) => kind === 'OperatorCondition' && name === csv.name));

/** Follows owner references down. The map is visited in order of insertion, so it takes in what each step adds. */
function addOwned(members: OperatorMembers): void {
  const references = members.inventory.flatMap((object) =>
    (object.metadata.ownerReferences ?? []).map(({ name }) => ({ name, object })),
  );
  const byOwnerName = groupBy(references, ({ name }) => name);
  for (const { object: owner, part, goesWithCsv } of members.found.values()) {
    if (!OWNING_PARTS.has(part)) continue;
    for (const { object } of byOwnerName.get(owner.metadata.name) ?? []) {
      if (!isOwnedBy(object, owner)) continue;
      // Garbage collection waits for the last owner, and a ServiceAccount may be shared with another operator.
      const goes =
        goesWithCsv && members.of(part).filter((co) => isOwnedBy(object, co)).length >= ownerCount(object, owner);
      members.add(object, OWNING_PARTS.get(part) ?? partOf(object), here(owner, OWNER_REFERENCE), goes);
    }
  }
}

function ownerCount({ metadata }: KubeObject, { kind }: KubeObject): number {
  return (metadata.ownerReferences ?? []).filter((reference) => reference.kind === kind).length;
}

/** OLM's Operator object collects everything under one label, which also finds the CRDs of earlier versions. */
function addLabelled(members: OperatorMembers, { subscription, csvs, namespace }: InstalledOperator): void {
  const [first] = subscription ? [subscription] : csvs;
  const packageName = subscription?.spec?.name ?? (csvs[0] && factsOfCsv(csvs[0]).packageName);
  if (!first || !packageName) return;
  const name = `${packageName}.${namespace}`;
  const label = `operators.coreos.com/${name.slice(0, 63).replace(/[^A-Za-z0-9]+$/, '')}`;
  const operator = members.lookUp({ kind: 'Operator', name });
  members.add(operator, 'operator', there(first, 'operators.coreos.com/… label'));
  for (const object of members.inventory) {
    const isFound = members.found.has(memberKey(idOf(object)));
    if (isFound || object.metadata.labels?.[label] === undefined || object.kind === 'OperatorCondition') continue;
    members.add(object, partOf(object), operator && here(operator, 'operators.coreos.com/… label'));
  }
  addOwned(members);
}

function addRbacLinks(members: OperatorMembers): void {
  for (const binding of members.of('bindings', 'cluster-bindings') as RoleBinding[]) {
    const { roleRef, subjects = [], metadata } = binding;
    for (const { kind, name, namespace = metadata.namespace } of subjects) {
      const account = members.found.get(memberKey({ kind, namespace, name }))?.object;
      if (account) members.add(binding, partOf(binding), here(account, 'subjects'));
    }
    if (!roleRef) continue;
    const namespace = roleRef.kind === 'Role' ? metadata.namespace : undefined;
    const role = members.found.get(memberKey({ ...roleRef, namespace }));
    if (role) members.add(role.object, role.part, there(binding, 'roleRef'));
  }

  const apiRoles = members.of('api-roles');
  for (const group of members.of('group')) {
    for (const role of members.inventory.filter((object) => hasOwnerLabels(object, group)) as Role[]) {
      const selectors = role.aggregationRule?.clusterRoleSelectors ?? [];
      for (const apiRole of apiRoles) {
        if (!selectors.some((selector) => matchesSelector(selector, apiRole.metadata.labels))) continue;
        members.add(role, 'group-roles', here(group, 'olm.owner'));
        members.add(role, 'group-roles', here(apiRole, 'aggregationRule'));
      }
    }
  }
}
