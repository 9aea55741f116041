import type { KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { extensionManifest } from '@/lib/changes/v1/extension';
import type { Cluster } from '@/server/sources/cluster';
import { grant } from '@/server/sources/olm-model/bundle-rbac';
import { V1_NAMESPACE } from '@/server/sources/olm-model/extension-rendering';
import { crdManifest, deploymentSpec } from './bundle-manifests';
import { catalogImage } from './catalogs';
import { EXTENSIONS_CATALOG } from './extension-recipes';
import { add } from './olm-install';
import { packageNameOf } from './recipe';
import { addOperand } from './scenes';

const INSTALLER = 'installer';
const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

/** OLM v1's two CRDs. They check no field, but ask for an installer account as the real one does. */
export async function registerOlmV1Apis(cluster: Cluster): Promise<void> {
  const withInstaller = { ...OPEN, properties: { spec: { ...OPEN, required: ['serviceAccount'] } } };
  await cluster.create<KubeObject>(RESOURCES.crds, crdManifest(CLUSTER_EXTENSIONS, ['v1'], withInstaller));
  await cluster.create<KubeObject>(RESOURCES.crds, crdManifest(CLUSTER_CATALOGS, ['v1'], OPEN));
}

/** OLM v1's two controllers, and the sandbox's ClusterCatalog. */
export async function installOlmV1(cluster: Cluster): Promise<void> {
  await add(cluster, RESOURCES.namespaces, { name: V1_NAMESPACE });
  for (const part of ['catalogd', 'operator-controller']) {
    const labels = { 'app.kubernetes.io/name': part };
    const spec = deploymentSpec(labels, { name: 'manager', image: `registry.example/${part}:v1` });
    await add(
      cluster,
      RESOURCES.deployments,
      { name: `${part}-controller-manager`, namespace: V1_NAMESPACE, labels },
      { spec },
    );
  }
  const source = { type: 'Image', image: { ref: catalogImage(EXTENSIONS_CATALOG) } };
  await add(
    cluster,
    CLUSTER_CATALOGS,
    { name: EXTENSIONS_CATALOG },
    { spec: { availabilityMode: 'Available', priority: 0, source } },
  );
}

/** An extension in a namespace of its own, whose installer account may do anything, as is common. */
export async function addExtension(cluster: Cluster, name: string, namespace: string, version: string): Promise<void> {
  await add(cluster, RESOURCES.namespaces, { name: namespace });
  await add(cluster, RESOURCES.serviceAccounts, { name: INSTALLER, namespace });
  const everything = [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }];
  const [role, binding] = grant({ name: `${name}-installer` }, everything, [{ name: INSTALLER, namespace }]);
  await cluster.create(RESOURCES.clusterRoles, role);
  await cluster.create(RESOURCES.clusterRoleBindings, binding);
  await cluster.create(
    CLUSTER_EXTENSIONS,
    extensionManifest(name, namespace, { packageName: packageNameOf(name), version }, INSTALLER),
  );
}

/** One extension waits for approval, one follows a range, and one is stuck on a pin that is two edges away. */
export async function playExtensionScenes(cluster: Cluster, settle: () => Promise<void>): Promise<void> {
  await installOlmV1(cluster);
  await addExtension(cluster, 'semaphore', 'alerts', '1.0.0');
  await addExtension(cluster, 'ballast', 'capacity', '^1');
  await addExtension(cluster, 'rudder', 'traffic', '3.0.0');
  await settle();
  await addOperand('signals.semaphore.example.com', 'on-call')(cluster, 'alerts');
  await cluster.patch(
    { type: CLUSTER_EXTENSIONS, name: 'rudder' },
    { spec: { source: { catalog: { version: '3.2.0' } } } },
  );
  await settle();
}
