import { Failure, isFailure } from '@/lib/base/errors';
import type { ConfigMap } from '@/lib/base/kube/builtin';
import { keyOf, trueCondition, type Condition, type KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { fullResourceName, OLM_RESOURCES, RESOURCES, typeOfCrd, type ResourceType } from '@/lib/base/kube/resources';
import { hasLabel } from '@/lib/base/kube/selectors';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown, type Collection } from '@/lib/state/collection';
import { HISTORY } from '@/lib/state/history';
import { targetsOf } from '@/lib/state/install-modes';
import { parsedManifestOf } from '@/lib/state/plan';
import { MIRROR_TYPES } from '@/server/catalogs/image-puller';
import type { Session } from '@/server/session/session';
import type { SnapshotIndex } from '@/server/sources/snapshot/format';
import { kindKey } from '@/server/sources/snapshot/snapshot-cluster';

export interface Collected {
  objects: KubeObject[];
  kinds: SnapshotIndex['kinds'];
  /** What could not be read, and why. */
  gaps: string[];
}

const { configMaps, crds, pods, services, serviceAccounts, events, deployments, replicaSets, jobs } = RESOURCES;
const { roles, roleBindings, clusterRoles, clusterRoleBindings, packageManifests, namespaces, apiServices } = RESOURCES;
const { resourceQuotas, limitRanges, priorityClasses, endpointSlices } = RESOURCES;
const WHOLE = [
  ...Object.values(OLM_RESOURCES),
  ...[packageManifests, namespaces, apiServices, clusterRoles, clusterRoleBindings, priorityClasses],
];
/** Most clusters lack these, so it is no gap when the source does not hold them. */
const WHERE_SERVED = [CLUSTER_EXTENSIONS, CLUSTER_CATALOGS, RESOURCES.clusterVersions, RESOURCES.infrastructures];
const WHERE_OLM_WORKS = [
  ...[pods, services, endpointSlices, serviceAccounts, events, deployments, replicaSets, jobs],
  ...[roles, roleBindings, resourceQuotas, limitRanges],
];
const OLM_ITSELF = [
  { matchLabels: { app: 'catalog-operator' } },
  {
    matchExpressions: [{ key: 'app.kubernetes.io/name', operator: 'In', values: ['operator-controller', 'catalogd'] }],
  },
];

/** OLM's objects and all that the rules read beside them. Never Secrets, nor the workloads of unrelated namespaces. */
export async function collectObjects(session: Session, state: ClusterState): Promise<Collected> {
  const collected: Collected = { objects: [], kinds: {}, gaps: [] };
  const add = (type: ResourceType, collection: Collection, keptOnlyIn?: string[]): void => {
    if (collection.status === 'stale' || ['unreachable', 'unauthorized'].includes(collection.failure ?? '')) {
      throw new Failure('unreachable', `The cluster stopped answering. ${collection.reason}`);
    }
    if (collection.status === 'unknown' && WHERE_SERVED.some((optional) => optional === type)) return;
    if (!isKnown(collection) && !collection.namespaces) {
      collected.gaps.push(`${fullResourceName(type)}: ${collection.reason}`);
      return;
    }
    collected.kinds[kindKey(type)] = {
      namespaces: collection.namespaces,
      keptOnlyIn,
      notServed: collection.status === 'not-served' || undefined,
    };
    const kept = keptOnlyIn && new Set(keptOnlyIn);
    for (const item of collection.items) {
      if (kept?.has(item.metadata.namespace ?? '') ?? true) collected.objects.push(item);
    }
  };

  for (const type of [...WHOLE, ...WHERE_SERVED])
    add(type, type === RESOURCES.csvs ? state.csvs : await session.read<KubeObject>(type));
  // Only `--pull` reads these, so it is no gap to be without them.
  for (const type of MIRROR_TYPES) {
    const mirrors = await session.read(type);
    if (isKnown(mirrors)) add(type, mirrors);
  }
  const relevant = await relevantNamespaces(session, state);
  for (const type of WHERE_OLM_WORKS) add(type, await session.read<KubeObject>(type), relevant);
  add(configMaps, await keptConfigMaps(session, state));

  const definitions = await session.read(crds);
  add(crds, definitions);
  const operandCrds = operandCrdNames(state);
  const undeleted = undeletedResources(collected.objects);
  for (const crd of definitions.items) {
    const { name, labels } = crd.metadata;
    const isOperand =
      operandCrds.has(name) || labels?.['olm.managed'] || labels?.['olm.operatorframework.io/owner-name'];
    const type = isOperand || undeleted.has(name) ? typeOfCrd(crd) : undefined;
    if (type && !collected.kinds[kindKey(type)]) add(type, await session.read(type));
  }
  return collected;
}

async function relevantNamespaces(session: Session, state: ClusterState): Promise<string[]> {
  const olmItself = await Promise.all(OLM_ITSELF.map((labels) => session.read(deployments, { labels })));
  const terminating = await session.read(namespaces, { fields: { 'status.phase': 'Terminating' } });
  const holders = [state.subscriptions, state.csvs, state.catalogSources, state.operatorGroups, ...olmItself];
  const names = [
    ...holders.flatMap(({ items }) => items.map(({ metadata }) => metadata.namespace ?? '')),
    ...state.operatorGroups.items.flatMap((group) => targetsOf(group) ?? []),
    ...(state.clusterExtensions?.items ?? []).map(({ spec }) => spec?.namespace ?? ''),
    ...terminating.items.map(({ metadata }) => metadata.name),
  ];
  return [...new Set(names)].filter(Boolean).sort();
}

/**
 * OLM's own ConfigMaps, and the operators' history. Older releases do not label a bundle's, so those that plans point
 * at are fetched by name.
 */
async function keptConfigMaps(session: Session, state: ClusterState): Promise<Collection> {
  const managed = await session.read(configMaps, { labels: hasLabel('olm.managed') });
  const history = await session.read(configMaps, { labels: HISTORY });
  const held = new Map<string, ConfigMap | undefined>(
    [...managed.items, ...history.items].map((item) => [keyOf(item), item]),
  );
  for (const step of state.installPlans.items.flatMap(({ status }) => status?.plan ?? [])) {
    const { catalogSourceName, namespace, name } = parsedManifestOf(step) ?? {};
    if (!catalogSourceName || typeof namespace !== 'string' || typeof name !== 'string') continue;
    if (held.has(`${namespace}/${name}`) || !isKnown(managed, namespace)) continue;
    const absent = (error: unknown): undefined => {
      if (!isFailure(error, 'not-found', 'forbidden')) throw error;
    };
    held.set(`${namespace}/${name}`, await session.cluster.get({ type: configMaps, namespace, name }).catch(absent));
  }
  return { ...managed, items: [...held.values()].filter((item) => item !== undefined) };
}

function operandCrdNames({ csvs, installPlans }: ClusterState): Set<string | undefined> {
  const steps = installPlans.items.flatMap(({ status }) => status?.plan ?? []);
  return new Set([
    ...csvs.items.flatMap(({ spec }) => spec?.customresourcedefinitions?.owned ?? []).map(({ name }) => name),
    ...steps.filter(({ resource }) => resource?.kind === crds.kind).map(({ resource }) => resource?.name),
  ]);
}

/** A Terminating namespace lists what holds it up, as "kettles.example.com has 2 resource instances". */
function undeletedResources(objects: KubeObject[]): Set<string> {
  const messages = objects
    .filter(({ kind }) => kind === namespaces.kind)
    .map(({ status }) => (status as { conditions?: Condition[] } | undefined)?.conditions)
    .map((conditions) => trueCondition(conditions, 'NamespaceContentRemaining')?.message ?? '');
  return new Set(messages.flatMap((message) => message.split(/[\s,]+/)));
}
