import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { hasLabel } from '@/lib/base/kube/selectors';
import { subscribedCatalog } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace, isKnown } from '@/lib/state/collection';
import { freshnessByKind } from '@/lib/state/connection';
import { COPIED_FROM } from '@/lib/state/csv';
import { ALL_NAMESPACES, targetsOf } from '@/lib/state/install-modes';
import type { InstalledOperator } from '@/lib/state/namespace-model';
import { membersOfOperator } from '@/lib/state/operator-objects/members';
import { OPERATOR_PARTS } from '@/lib/state/operator-objects/parts';
import { discoverRecently } from '@/server/session/recent-reads';
import type { Session } from '@/server/session/session';
import type { Query } from '@/server/sources/cluster';
import type { OperatorObjects } from '../engine';

const MAPPED_KINDS = new Set(Object.values(OPERATOR_PARTS).flatMap(({ kinds }) => kinds));

type Read = [type: ResourceType, query: Query];

/** From the watch cache. Large kinds are read by metadata alone. */
export async function readObjects(
  session: Session,
  state: ClusterState,
  operator: InstalledOperator,
): Promise<OperatorObjects> {
  const reads = [...ownReads(operator), ...remoteReads(state, operator)];
  reads.push(...(await bundledReads(session, operator, new Set(reads.map(([type]) => type.kind)))));

  const [unread, types] = [new Map<string, string>(), new Map<string, ResourceType>()];
  const collections = await Promise.all(reads.map(([type, query]) => session.watched(type, query)));
  collections.forEach((collection, index) => {
    const [type, { namespace }] = reads[index]!;
    // Only the operator's own namespace speaks for a kind: the catalog's is often closed to its users.
    if (!types.has(type.kind) && !isKnown(collection, namespace))
      unread.set(type.kind, collection.reason ?? `${type.kind} objects could not all be read.`);
    types.set(type.kind, type);
  });
  for (const { kind, ...freshness } of freshnessByKind(state)) {
    if (!isKnown(freshness, operator.namespace) && MAPPED_KINDS.has(kind))
      unread.set(kind, freshness.reason ?? `${kind}s could not be read.`);
  }
  const candidates = collections.flatMap(({ items }) => items);
  return { members: membersOfOperator(state, operator, candidates), unread, types };
}

function ownReads({ namespace }: InstalledOperator): Read[] {
  const { deployments, pods, roleBindings, replicaSets, serviceAccounts, services, configMaps, roles } = RESOURCES;
  const ownedHere = { labels: { matchLabels: { 'olm.owner.namespace': namespace } }, metadataOnly: true };
  return [
    ...[deployments, pods, roleBindings].map((type): Read => [type, { namespace }]),
    ...[replicaSets, serviceAccounts, services, configMaps, roles].map((type): Read => [
      type,
      { namespace, metadataOnly: true },
    ]),
    [RESOURCES.clusterRoles, {}],
    [RESOURCES.clusterRoleBindings, {}],
    [RESOURCES.crds, { metadataOnly: true }],
    [RESOURCES.operators, { metadataOnly: true }],
    [RESOURCES.csvs, { labels: { matchLabels: { [COPIED_FROM]: namespace } }, metadataOnly: true }],
    [RESOURCES.apiServices, ownedHere],
    [RESOURCES.validatingWebhooks, ownedHere],
    [RESOURCES.mutatingWebhooks, ownedHere],
  ];
}

/** What lies outside the operator's namespace: the unpacked bundles, and the roles that OLM copies to its targets. */
function remoteReads(state: ClusterState, { namespace, subscription }: InstalledOperator): Read[] {
  const { configMaps, jobs, pods, serviceAccounts, roles, roleBindings } = RESOURCES;
  const catalogNamespace = subscription && subscribedCatalog(subscription).namespace;
  const unpacking =
    catalogNamespace === namespace ? [jobs] : [configMaps, jobs, pods, serviceAccounts, roles, roleBindings];
  const targets = inNamespace(state.operatorGroups, namespace).flatMap((group) => targetsOf(group) ?? []);
  const elsewhere = targets.filter((target) => target !== namespace && target !== ALL_NAMESPACES);
  const copied = { namespace: elsewhere.length === 1 ? elsewhere[0] : undefined, labels: hasLabel('olm.owner') };
  return [
    ...(catalogNamespace ? unpacking : []).map((type): Read => [
      type,
      { namespace: catalogNamespace, metadataOnly: true },
    ]),
    ...(elsewhere.length > 0 ? [roles, roleBindings] : []).map((type): Read => [type, copied]),
  ];
}

/** A bundle may ship other kinds, such as a ServiceMonitor. Its plans name them. */
async function bundledReads(session: Session, operator: InstalledOperator, covered: Set<string>): Promise<Read[]> {
  const wanted = operator.plans
    .flatMap(({ status }) => status?.plan ?? [])
    .filter(({ resolving }) => operator.csvs.some(({ metadata }) => metadata.name === resolving))
    .map(({ resource }) => ({ ...resource, kind: resource?.kind === 'BundleSecret' ? 'Secret' : resource?.kind }))
    .filter(({ kind }) => kind && kind !== 'Subscription' && !covered.has(kind));
  if (wanted.length === 0) return [];
  const { types } = await discoverRecently(session).catch(() => ({ types: Object.values(RESOURCES) }));
  const found = wanted.flatMap(
    ({ group = '', kind }) => types.find((type) => type.group === group && type.kind === kind) ?? [],
  );
  return [...new Set(found)].map((type) => [
    type,
    { namespace: type.namespaced ? operator.namespace : undefined, metadataOnly: true },
  ]);
}
