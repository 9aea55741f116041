import type { PolicyRule } from '@/lib/base/kube/builtin';
import type { KubeObject, ObjectMeta } from '@/lib/base/kube/objects';
import { OLM_RESOURCES, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import type { Cluster } from '@/server/sources/cluster';
import { grant } from '@/server/sources/olm-model/bundle-rbac';
import { manifest } from '@/server/sources/olm-model/ownership';
import { GLOBAL_NAMESPACE } from '@/server/sources/olm-model/registry';
import { crdManifest, deploymentSpec, installModes } from './bundle-manifests';

const VERSION = '0.46.0';
const ACCOUNT = 'olm-operator-serviceaccount';
const { packageManifests, subscriptions, csvs, installPlans, catalogSources, operatorGroups } = RESOURCES;

export const PACKAGE_API_SERVICE = {
  name: `${packageManifests.version}.${packageManifests.group}`,
  spec: {
    group: packageManifests.group,
    version: packageManifests.version,
    groupPriorityMinimum: 2000,
    versionPriority: 15,
    service: { namespace: GLOBAL_NAMESPACE, name: 'packageserver-service', port: 5443 },
  },
};

export function add<T extends KubeObject>(
  cluster: Cluster,
  type: ResourceType<T>,
  metadata: ObjectMeta,
  body?: object,
): Promise<T> {
  return cluster.create(type, manifest(type, metadata, body));
}

/** OLM's APIs, for a cluster in memory. Its CRDs here check no fields. */
export async function registerOlmApis(cluster: Cluster): Promise<void> {
  const anything = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  for (const type of Object.values(OLM_RESOURCES)) {
    await cluster.create<KubeObject>(RESOURCES.crds, crdManifest(type, [type.version], anything));
  }
  const { name, spec } = PACKAGE_API_SERVICE;
  await add(cluster, RESOURCES.apiServices, { name }, { spec });
  const conditions = [{ type: 'Available', status: 'True', reason: 'Passed', message: 'all checks passed' }];
  await cluster.patch({ type: RESOURCES.apiServices, name }, { status: { conditions } }, { subresource: 'status' });
}

/** The objects of an upstream install of OLM, in namespaces `olm` and `operators`, which must exist. */
export async function installOlm(cluster: Cluster): Promise<void> {
  const namespace = GLOBAL_NAMESPACE;
  const podOf = (name: string, command: string, ...args: string[]): object =>
    deploymentSpec(
      { app: name },
      { name, image: `registry.example/olm:v${VERSION}`, command: [command], args },
      ACCOUNT,
    );

  await add(cluster, RESOURCES.serviceAccounts, { name: ACCOUNT, namespace });
  const everything = [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }];
  const [role, binding] = grant({ name: 'system:controller:operator-lifecycle-manager' }, everything, [
    { name: ACCOUNT, namespace },
  ]);
  await cluster.create(RESOURCES.clusterRoles, role);
  await cluster.create(RESOURCES.clusterRoleBindings, { ...binding, metadata: { name: 'olm-operator-binding-olm' } });
  for (const [name, command] of Object.entries({ 'olm-operator': '/bin/olm', 'catalog-operator': '/bin/catalog' })) {
    const spec = podOf(name, command, '--namespace', namespace);
    await add(cluster, RESOURCES.deployments, { name, namespace, labels: { app: name } }, { spec });
  }

  const shared = [csvs, catalogSources, installPlans, subscriptions];
  await addAggregatedRole(
    cluster,
    ['admin', 'edit'],
    [rule([subscriptions], 'create', 'update', 'patch'), rule(shared, 'delete')],
  );
  await addAggregatedRole(
    cluster,
    ['admin', 'edit', 'view'],
    [
      rule([...shared, operatorGroups], 'get', 'list', 'watch'),
      { ...rule([packageManifests], 'get', 'list', 'watch'), resources: ['packagemanifests', 'packagemanifests/icon'] },
    ],
  );

  await add(cluster, RESOURCES.olmConfigs, { name: 'cluster' });
  await add(cluster, operatorGroups, { name: 'global-operators', namespace: 'operators' }, { spec: {} });
  await add(cluster, operatorGroups, { name: 'olm-operators', namespace }, { spec: { targetNamespaces: [namespace] } });
  const { group, version, kind, plural } = packageManifests;
  const server = podOf('packageserver', '/bin/package-server', '--global-namespace', namespace);
  const spec = {
    displayName: 'Package Server',
    description: 'Serves the packages of every catalog as PackageManifests.',
    version: VERSION,
    installModes: installModes(),
    apiservicedefinitions: { owned: [{ group, version, kind, name: plural, deploymentName: 'packageserver' }] },
    install: { strategy: 'deployment', spec: { deployments: [{ name: 'packageserver', spec: server }] } },
  };
  await add(cluster, csvs, { name: 'packageserver', namespace, labels: { 'olm.version': VERSION } }, { spec });
}

function rule(types: ResourceType[], ...verbs: string[]): PolicyRule {
  return { apiGroups: [types[0]!.group], resources: types.map(({ plural }) => plural), verbs };
}

async function addAggregatedRole(cluster: Cluster, levels: string[], rules: PolicyRule[]): Promise<void> {
  const labels = Object.fromEntries(levels.map((level) => [`rbac.authorization.k8s.io/aggregate-to-${level}`, 'true']));
  await add(cluster, RESOURCES.clusterRoles, { name: `aggregate-olm-${levels.at(-1)}`, labels }, { rules });
}
