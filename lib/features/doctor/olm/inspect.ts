import { idOf, type KubeObject, type ObjectId } from '@/lib/base/kube/objects';
import type { OperatorGroup } from '@/lib/base/kube/olm';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { fullResourceName, OLM_RESOURCES, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import { compareVersionText } from '@/lib/base/versions/version';
import type { Collection } from '@/lib/state/collection';
import { isCopy } from '@/lib/state/csv';
import { packageServersIn } from '@/lib/state/global-namespace';
import {
  faultOfApiService,
  faultOfCsv,
  faultOfDeployment,
  judgePart,
  layoutOf,
  OPENSHIFT,
  PACKAGE_API,
  readNamed,
  versionOfDeployment,
  type Layout,
  type OlmPart,
  type OlmSource,
  type PartGroup,
} from './parts';

export type Presence = 'present' | 'absent' | 'unknown';

export interface OlmReport extends Layout {
  /** `healthy` only where the controllers were seen to run. With nothing against them and no sight of them, `unknown`. */
  verdict: 'healthy' | 'unhealthy' | 'partly-installed' | 'not-installed' | 'unknown';
  generations: { v0: Presence; v1: Presence };
  /** OpenShift with a hosted control plane, where OLM's controllers run in another cluster. */
  isHosted: boolean;
  version?: string;
  globalNamespace?: string;
  parts: OlmPart[];
  /** Early OpenShift 4's OperatorSources and CatalogSourceConfigs. */
  obsolete: ObjectId[];
}

const OBSOLETE_TYPES: ResourceType[] = [
  ['v1', 'OperatorSource'],
  ['v1', 'CatalogSourceConfig'],
  ['v2', 'CatalogSourceConfig'],
].map(([version = '', kind = '']) => ({
  group: 'operators.coreos.com',
  version,
  kind,
  plural: `${kind.toLowerCase()}s`,
  namespaced: true,
}));

type Infrastructure = KubeObject & { status?: { controlPlaneTopology?: string } };

const globalGroupIn = memoize((groups: OperatorGroup[]) =>
  groups.find(({ metadata }) => metadata.name === 'global-operators'),
);

/** Reads each part by name, so that it costs the same on a cluster of any size. */
export async function inspectOlm(source: OlmSource): Promise<OlmReport> {
  const { state, read } = source;
  const [olmOperators, catalogOperators, apiServices, infrastructures, openShiftHome, projects, ...obsolete] =
    await Promise.all([
      readNamed(source, RESOURCES.deployments, 'olm-operator'),
      readNamed(source, RESOURCES.deployments, 'catalog-operator'),
      readNamed(source, RESOURCES.apiServices, PACKAGE_API),
      read(RESOURCES.infrastructures as ResourceType<Infrastructure>),
      readNamed(source, RESOURCES.namespaces, OPENSHIFT.namespace, true),
      read(RESOURCES.projects),
      ...OBSOLETE_TYPES.map((type) => read(type, { metadataOnly: true })),
    ]);
  const server = packageServersIn(state.csvs).find((csv) => !isCopy(csv));
  const home = [server, ...olmOperators.items, ...catalogOperators.items].find(Boolean)?.metadata.namespace;
  // On OpenShift everyone may list Projects, whatever else they may not read.
  const isOpenShift =
    infrastructures.items.length > 0 || (!home && (projects.status === 'ready' || openShiftHome.items.length > 0));
  const layout = layoutOf(state, home, isOpenShift, apiServices.items[0]?.spec?.service?.namespace);
  const { namespace, distribution } = layout;
  const globalGroup = globalGroupIn(state.operatorGroups.items);
  const operatorsNamespace = globalGroup?.metadata.namespace ?? layout.operatorsNamespace;
  const version =
    server?.metadata.labels?.['olm.version'] ?? versionOfDeployment(olmOperators.items[0]) ?? server?.spec?.version;

  const byName = async (group: PartGroup, type: ResourceType, name: string): Promise<OlmPart> =>
    judgePart(source, group, { kind: type.kind, name }, await readNamed(source, type, name, true));
  const group = (namespace: string, name: string): OlmPart =>
    judgePart(source, 'OperatorGroups', { kind: 'OperatorGroup', namespace, name }, state.operatorGroups);
  const workloads = [
    judgePart(
      source,
      'Controllers',
      { kind: 'Deployment', namespace, name: 'olm-operator' },
      olmOperators,
      faultOfDeployment,
    ),
    judgePart(
      source,
      'Controllers',
      { kind: 'Deployment', namespace, name: 'catalog-operator' },
      catalogOperators,
      faultOfDeployment,
    ),
    judgePart(
      source,
      'Package server',
      { kind: 'ClusterServiceVersion', namespace, name: 'packageserver' },
      state.csvs,
      faultOfCsv,
    ),
  ];
  const topology = infrastructures.items[0]?.status?.controlPlaneTopology;
  // Where the topology cannot be read, a package API with nothing in the cluster behind it tells the same.
  const seemsHosted = !home && apiServices.items.length > 0 && workloads.every(({ status }) => status === 'missing');
  // Some providers host the control plane, and still run OLM on the cluster's own nodes.
  const runsHere = olmOperators.items.length + catalogOperators.items.length > 0;
  const isHosted = distribution === 'OpenShift' && !runsHere && (topology ? topology === 'External' : seemsHosted);
  const mayBeHosted = distribution === 'OpenShift' && !topology && !home;
  const elsewhere = (part: OlmPart): OlmPart => {
    if (part.status === 'present' || part.status === 'unhealthy') return part;
    if (isHosted)
      return { ...part, status: 'hosted', detail: 'The hosted control plane runs it, outside this cluster.' };
    const detail = 'A hosted control plane may run it, outside this cluster.';
    return mayBeHosted && part.status === 'missing' ? { ...part, status: 'unknown', detail } : part;
  };

  const all = await Promise.all([
    ...Object.entries(OLM_RESOURCES).map(async ([key, type]) =>
      servedInstead(source, key, await byName('CRDs', RESOURCES.crds, fullResourceName(type))),
    ),
    byName('Namespaces', RESOURCES.namespaces, namespace).then(elsewhere),
    // A cluster can do without global catalogs, as OpenShift does where its marketplace is turned off.
    ...(operatorsNamespace === namespace ? [] : [byName('Namespaces', RESOURCES.namespaces, operatorsNamespace)]),
    ...workloads.map(elsewhere),
    judgePart(source, 'Package server', { kind: 'APIService', name: PACKAGE_API }, apiServices, faultOfApiService),
    // This group exists for the package server's CSV, and so is wherever that is.
    elsewhere(group(namespace, 'olm-operators')),
    group(operatorsNamespace, 'global-operators'),
    ...['aggregate-olm-edit', 'aggregate-olm-view'].map((name) =>
      byName('Aggregated roles', RESOURCES.clusterRoles, name),
    ),
  ]);
  const v0Parts = all.filter((part) => !isNewerThan(version, part, all));
  const v0 = presenceOf(v0Parts, source);
  const v1 = await inspectOlmV1(source, distribution === 'OpenShift');
  // OLM v1 needs nothing of v0, so a cluster that has v1 alone lacks nothing.
  const parts = [...(v0 === 'absent' && v1.presence === 'present' ? [] : v0Parts), ...v1.parts.map(elsewhere)];

  const obsoleteIds = obsolete.flatMap(({ items }) => items.map(idOf));
  return {
    ...layout,
    operatorsNamespace,
    verdict: v0 === 'absent' && v1.presence !== 'present' ? 'not-installed' : verdictOf(parts, distribution),
    generations: { v0, v1: v1.presence },
    isHosted,
    version,
    globalNamespace: state.globalNamespace,
    parts,
    obsolete: [...new Map(obsoleteIds.map((id) => [JSON.stringify(id), id])).values()],
  };
}

/** Someone who may not read CRDs can still tell whether the kind is served. */
function servedInstead({ state, isSnapshot }: OlmSource, key: string, crd: OlmPart): OlmPart {
  const { status } = (state as unknown as Record<string, Collection | undefined>)[key] ?? {};
  if (crd.status !== 'unknown' || isSnapshot || (status !== 'ready' && status !== 'not-served')) return crd;
  return { ...crd, status: status === 'ready' ? 'present' : 'missing', detail: undefined };
}

/** OLMConfig came with 0.20. Where the version cannot be read, being the only CRD that is missing says the same. */
function isNewerThan(version: string | undefined, { object, status }: OlmPart, parts: OlmPart[]): boolean {
  if (status !== 'missing' || object.name !== fullResourceName(RESOURCES.olmConfigs)) return false;
  if (version) return compareVersionText(version.replace(/^v/, ''), '0.20.0') < 0;
  return parts.filter((part) => part.group === 'CRDs' && part.status === 'missing').length === 1;
}

function presenceOf(parts: OlmPart[], { state }: OlmSource): Presence {
  // A policy may demand that the namespaces are created beforehand, so they alone are no leftover.
  const statuses = parts.filter(({ group }) => group !== 'Namespaces').map(({ status }) => status);
  const hasObjects = [state.subscriptions, state.csvs, state.installPlans].some(({ items }) => items.length > 0);
  if (hasObjects || statuses.includes('present') || statuses.includes('unhealthy')) return 'present';
  return statuses.includes('missing') ? 'absent' : 'unknown';
}

function verdictOf(parts: OlmPart[], distribution: Layout['distribution']): OlmReport['verdict'] {
  const has = (status: OlmPart['status'], among = parts): boolean => among.some((part) => part.status === status);
  // Nobody installs OpenShift's OLM by hand, so a part that is missing there is a fault, and no unfinished install.
  if (has('missing')) return distribution === 'OpenShift' ? 'unhealthy' : 'partly-installed';
  if (has('unhealthy')) return 'unhealthy';
  const running = parts.filter(({ object }) => object.kind === 'Deployment' || object.kind === 'APIService');
  return has('unknown', running) ? 'unknown' : 'healthy';
}

/** Each controller's Deployment, and its namespace on OpenShift. Upstream has both in one. */
const CONTROLLERS = {
  'operator-controller-controller-manager': 'openshift-operator-controller',
  'catalogd-controller-manager': 'openshift-catalogd',
};

async function inspectOlmV1(
  source: OlmSource,
  isOpenShift: boolean,
): Promise<{ presence: Presence; parts: OlmPart[] }> {
  const [extensions, crds] = await Promise.all([
    source.state.clusterExtensions ?? source.read(CLUSTER_EXTENSIONS),
    readNamed(source, RESOURCES.crds, fullResourceName(CLUSTER_EXTENSIONS), true),
  ]);
  if (extensions.status !== 'ready' && crds.items.length === 0) {
    const isAbsent = extensions.status === 'not-served' || (crds.status === 'ready' && !source.isSnapshot);
    return { presence: isAbsent ? 'absent' : 'unknown', parts: [] };
  }
  const parts = Object.entries(CONTROLLERS).map(async ([name, onOpenShift]) => {
    const deployments = await readNamed(source, RESOURCES.deployments, name);
    const namespace = deployments.items[0]?.metadata.namespace ?? (isOpenShift ? onOpenShift : 'olmv1-system');
    return judgePart(source, 'OLM v1', { kind: 'Deployment', namespace, name }, deployments, faultOfDeployment);
  });
  return { presence: 'present', parts: await Promise.all(parts) };
}
