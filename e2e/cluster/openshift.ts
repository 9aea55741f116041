import { createServer } from 'node:https';
import { trueCondition } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { manifest } from '@/server/sources/olm-model/ownership';
import { crdManifest } from '@/server/sources/sandbox/bundle-manifests';
import { add, installOlm, PACKAGE_API_SERVICE } from '@/server/sources/sandbox/olm-install';
import { startCluster } from './index';
import { listen, until } from './processes';

export const OLM_HOME = 'openshift-operator-lifecycle-manager';
export const MARKETPLACE = 'openshift-marketplace';
export const GLOBAL_OPERATORS = 'openshift-operators';

const ANY_FIELDS = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const { projects, infrastructures, clusterVersions } = RESOURCES;

/**
 * A real API server that holds what OpenShift holds of OLM. With `hosted`, the controllers, the package server and
 * the catalog's Pod are absent, as they are where the control plane runs in another cluster. No controller runs.
 */
export async function startOpenShift({ hosted = false, version = '4.19.7', apiServerArgs = [] } = {}) {
  const cluster = await startCluster({ apiServerArgs });
  await cluster.addNamespaces(OLM_HOME, MARKETPLACE, GLOBAL_OPERATORS);
  await removeUpstreamNames(cluster, hosted ? 'default' : OLM_HOME);
  await cluster.load([
    ...[infrastructures, clusterVersions].map((type) => crdManifest(type, [type.version], ANY_FIELDS)),
    manifest(
      infrastructures,
      { name: 'cluster' },
      { status: { controlPlaneTopology: hosted ? 'External' : 'HighlyAvailable' } },
    ),
    manifest(
      clusterVersions,
      { name: 'version' },
      { status: { desired: { version }, history: [{ state: 'Completed', version }] } },
    ),
    ...(await olmObjects(hosted)),
    defaultCatalog(hosted),
  ]);
  const projectServer = await startProjectServer(cluster);
  return {
    ...cluster,
    async stop() {
      projectServer.close().closeAllConnections();
      await cluster.stop();
    },
  };
}

/** Moves the package server's Service. No controller would finish deleting a namespace, so that is done here too. */
async function removeUpstreamNames({ admin, kubectl }, packageApiHome: string) {
  const { name, namespace } = PACKAGE_API_SERVICE.spec.service;
  const { spec } = await admin.get({ type: RESOURCES.services, namespace, name });
  await add(admin, RESOURCES.services, { namespace: packageApiHome, name }, { spec });
  const apiService = { type: RESOURCES.apiServices, name: PACKAGE_API_SERVICE.name };
  await admin.patch(apiService, { spec: { service: { namespace: packageApiHome } } });
  await admin.delete({ type: RESOURCES.services, namespace, name });
  for (const upstream of ['olm', 'operators']) {
    const ref = { type: RESOURCES.namespaces, name: upstream };
    await admin.delete(ref);
    const input = JSON.stringify({ ...(await admin.get(ref)), spec: { finalizers: [] } });
    await kubectl(['replace', '--raw', `/api/v1/namespaces/${upstream}/finalize`, '-f', '-'], { input });
  }
}

async function olmObjects(hosted: boolean) {
  const upstream = [];
  await installOlm({ create: async (_, object) => upstream.push(object) });
  const moved = JSON.stringify(upstream)
    .replace(/("--(?:global-)?namespace"),"olm"/g, `$1,"${MARKETPLACE}"`)
    .replaceAll('"olm"', `"${OLM_HOME}"`)
    .replaceAll('"operators"', `"${GLOBAL_OPERATORS}"`);
  const running = {
    Deployment: { replicas: 1, readyReplicas: 1, availableReplicas: 1 },
    ClusterServiceVersion: { phase: 'Succeeded', reason: 'InstallSucceeded' },
  };
  return JSON.parse(moved)
    .filter(({ kind }) => !hosted || !running[kind])
    .map((object) => ({ ...object, status: running[object.kind] }));
}

function defaultCatalog(hosted: boolean) {
  const name = 'community-operators';
  const polled = { image: 'registry.example/community:v4.19', updateStrategy: { registryPoll: { interval: '10m' } } };
  return manifest(
    RESOURCES.catalogSources,
    { namespace: MARKETPLACE, name },
    {
      spec: { sourceType: 'grpc', ...(hosted ? { address: `${name}:50051` } : polled) },
      status: { connectionState: { lastObservedState: 'READY' } },
    },
  );
}

/** Everyone may list Projects, and gets the namespaces in which a RoleBinding names them. A watch stays silent. */
async function startProjectServer({ admin, tls, load }) {
  const groupVersion = `${projects.group}/${projects.version}`;
  async function answer(url: URL, user: string) {
    if (!url.pathname.endsWith('/projects')) {
      const resource = { name: 'projects', singularName: 'project', kind: 'Project', namespaced: false };
      const resources = [{ ...resource, verbs: ['list', 'watch'] }];
      return { kind: 'APIResourceList', apiVersion: 'v1', groupVersion, resources };
    }
    const own = (await admin.list(RESOURCES.roleBindings)).items
      .filter(({ subjects }) => subjects?.some(({ kind, name }) => kind === 'User' && name === user))
      .map(({ metadata }) => metadata.namespace);
    const items = (await admin.list(RESOURCES.namespaces)).items
      .filter(({ metadata }) => user === 'admin' || own.includes(metadata.name))
      .map(({ metadata, status }) => ({ apiVersion: groupVersion, kind: 'Project', metadata, status }));
    return { kind: 'ProjectList', apiVersion: groupVersion, metadata: { resourceVersion: '1' }, items };
  }
  const server = createServer(tls, async (request, response) => {
    const url = new URL(request.url, 'https://localhost');
    response.writeHead(url.pathname.startsWith('/apis/') ? 200 : 404, { 'content-type': 'application/json' });
    if (url.searchParams.has('watch')) return response.flushHeaders();
    response.end(JSON.stringify(await answer(url, request.headers['x-remote-user']).catch(() => ({}))));
  });
  const service = { namespace: 'default', name: 'openshift-apiserver' };
  const name = `${projects.version}.${projects.group}`;
  const spec = {
    ...{ group: projects.group, version: projects.version, groupPriorityMinimum: 9900, versionPriority: 15 },
    insecureSkipTLSVerify: true,
    service: { ...service, port: await listen(server) },
  };
  const rbac = RESOURCES.clusterRoles.group;
  await load([
    manifest(RESOURCES.services, service, { spec: { type: 'ExternalName', externalName: 'localhost' } }),
    manifest(
      RESOURCES.clusterRoles,
      { name: 'basic-user' },
      { rules: [{ apiGroups: [projects.group], resources: ['projects'], verbs: ['list', 'watch'] }] },
    ),
    manifest(
      RESOURCES.clusterRoleBindings,
      { name: 'basic-users' },
      {
        roleRef: { apiGroup: rbac, kind: 'ClusterRole', name: 'basic-user' },
        subjects: [{ apiGroup: rbac, kind: 'Group', name: 'system:authenticated' }],
      },
    ),
  ]);
  await add(admin, RESOURCES.apiServices, { name }, { spec });
  await until('Projects', async () => {
    const { status } = await admin.get({ type: RESOURCES.apiServices, name });
    return trueCondition(status?.conditions, 'Available') && admin.list(projects).catch(() => false);
  });
  return server;
}
