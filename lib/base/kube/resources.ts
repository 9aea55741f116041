import type * as builtin from './builtin';
import type { Gvk, KubeObject } from './objects';
import type * as olm from './olm';

export interface ResourceType<T extends KubeObject = KubeObject> extends Gvk {
  plural: string;
  namespaced: boolean;
  /** As for a TokenReview, which can only be created. */
  unlistable?: boolean;
  /** Never set: it lets a read infer the type of its objects. */
  objectType?: T;
}

export interface ObjectRef<T extends KubeObject = KubeObject> {
  type: ResourceType<T>;
  namespace?: string;
  name: string;
}

const OLM = 'operators.coreos.com';
const RBAC = 'rbac.authorization.k8s.io';
const ADMISSION = 'admissionregistration.k8s.io';

function namespaced<T extends KubeObject>(group: string, version: string, kind: string): ResourceType<T> {
  return { group, version, kind, plural: `${kind.toLowerCase()}s`, namespaced: true };
}

function clusterScoped<T extends KubeObject>(group: string, version: string, kind: string): ResourceType<T> {
  return { ...namespaced<T>(group, version, kind), namespaced: false };
}

/** The kinds of OLM's eight CRDs. */
export const OLM_RESOURCES = {
  subscriptions: namespaced<olm.Subscription>(OLM, 'v1alpha1', 'Subscription'),
  installPlans: namespaced<olm.InstallPlan>(OLM, 'v1alpha1', 'InstallPlan'),
  csvs: namespaced<olm.ClusterServiceVersion>(OLM, 'v1alpha1', 'ClusterServiceVersion'),
  catalogSources: namespaced<olm.CatalogSource>(OLM, 'v1alpha1', 'CatalogSource'),
  operatorGroups: namespaced<olm.OperatorGroup>(OLM, 'v1', 'OperatorGroup'),
  operatorConditions: namespaced<olm.OperatorCondition>(OLM, 'v2', 'OperatorCondition'),
  operators: clusterScoped<olm.OperatorObject>(OLM, 'v1', 'Operator'),
  olmConfigs: clusterScoped<olm.OlmConfig>(OLM, 'v1', 'OLMConfig'),
};

export const RESOURCES = {
  ...OLM_RESOURCES,
  packageManifests: namespaced<olm.PackageManifest>(`packages.${OLM}`, 'v1', 'PackageManifest'),
  namespaces: clusterScoped('', 'v1', 'Namespace'),
  pods: namespaced<builtin.Pod>('', 'v1', 'Pod'),
  services: namespaced<builtin.Service>('', 'v1', 'Service'),
  serviceAccounts: namespaced('', 'v1', 'ServiceAccount'),
  configMaps: namespaced<builtin.ConfigMap>('', 'v1', 'ConfigMap'),
  secrets: namespaced('', 'v1', 'Secret'),
  events: namespaced<builtin.KubeEvent>('', 'v1', 'Event'),
  deployments: namespaced<builtin.Deployment>('apps', 'v1', 'Deployment'),
  replicaSets: namespaced<builtin.Deployment>('apps', 'v1', 'ReplicaSet'),
  jobs: namespaced<builtin.Job>('batch', 'v1', 'Job'),
  roles: namespaced<builtin.Role>(RBAC, 'v1', 'Role'),
  roleBindings: namespaced<builtin.RoleBinding>(RBAC, 'v1', 'RoleBinding'),
  clusterRoles: clusterScoped<builtin.Role>(RBAC, 'v1', 'ClusterRole'),
  clusterRoleBindings: clusterScoped<builtin.RoleBinding>(RBAC, 'v1', 'ClusterRoleBinding'),
  crds: clusterScoped<builtin.CustomResourceDefinition>('apiextensions.k8s.io', 'v1', 'CustomResourceDefinition'),
  apiServices: clusterScoped<builtin.ApiService>('apiregistration.k8s.io', 'v1', 'APIService'),
  resourceQuotas: namespaced<builtin.ResourceQuota>('', 'v1', 'ResourceQuota'),
  limitRanges: namespaced<builtin.LimitRange>('', 'v1', 'LimitRange'),
  nodes: clusterScoped('', 'v1', 'Node'),
  endpointSlices: namespaced('discovery.k8s.io', 'v1', 'EndpointSlice'),
  priorityClasses: { ...clusterScoped('scheduling.k8s.io', 'v1', 'PriorityClass'), plural: 'priorityclasses' },
  validatingWebhooks: clusterScoped(ADMISSION, 'v1', 'ValidatingWebhookConfiguration'),
  mutatingWebhooks: clusterScoped(ADMISSION, 'v1', 'MutatingWebhookConfiguration'),
  projects: clusterScoped('project.openshift.io', 'v1', 'Project'),
  clusterVersions: clusterScoped('config.openshift.io', 'v1', 'ClusterVersion'),
  infrastructures: clusterScoped('config.openshift.io', 'v1', 'Infrastructure'),
};

/** The name that is never ambiguous to kubectl, such as `subscriptions.operators.coreos.com`. */
export function fullResourceName({ plural, group }: Pick<ResourceType, 'plural' | 'group'>): string {
  return group ? `${plural}.${group}` : plural;
}

export function refOf<T extends KubeObject>(type: ResourceType<T>, { metadata }: KubeObject): ObjectRef<T> {
  return { type, namespace: type.namespaced ? metadata.namespace : undefined, name: metadata.name };
}

/** The type that a CRD defines, at the given version or else at one that it serves. */
export function typeOfCrd({ spec }: builtin.CustomResourceDefinition, version?: string): ResourceType | undefined {
  const served = spec?.versions?.filter((candidate) => candidate.served) ?? [];
  const chosen = version ?? (served.find((candidate) => candidate.storage) ?? served[0])?.name;
  if (!spec?.group || !spec.names || !chosen) return undefined;
  const { kind, plural } = spec.names;
  return { group: spec.group, version: chosen, kind, plural, namespaced: spec.scope !== 'Cluster' };
}
