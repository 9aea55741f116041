import type { Pod } from '@/lib/base/kube/builtin';
import type { CatalogSource } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Controller } from './controller';
import { MANAGED, manifest, ownerReferencesTo } from './ownership';
import { isPodReady, isPodStuck, podsOf, startPod } from './workloads';
import type { World } from './world';

export const REGISTRY_PORT = 50051;

/** Runs a Pod and a Service for each catalog image, and reports the connection to it. */
export const catalogSources: Controller<CatalogSource> = {
  type: RESOURCES.catalogSources,
  async reconcile(world, source) {
    const { name, namespace } = source.metadata;
    const { image, address = `${name}.${namespace}.svc:${REGISTRY_PORT}` } = source.spec ?? {};
    const pod = image ? await ensureRegistry(world, source, image) : undefined;
    const starting = pod ? !isPodReady(pod) && !isPodStuck(pod) : !source.status?.connectionState;
    const serves = (!pod || isPodReady(pod)) && world.surroundings.registry.catalog(source) !== undefined;
    const lastObservedState = starting ? 'CONNECTING' : serves ? 'READY' : 'TRANSIENT_FAILURE';
    if (source.status?.connectionState?.lastObservedState === lastObservedState) return;

    const time = world.timestamp();
    const service = { serviceName: name, serviceNamespace: namespace, port: `${REGISTRY_PORT}`, protocol: 'grpc' };
    await world.setStatus(RESOURCES.catalogSources, source, {
      connectionState: { address, lastObservedState, lastConnect: time },
      registryService: pod && { ...service, createdAt: pod.metadata.creationTimestamp },
      latestImageRegistryPoll: source.spec?.updateStrategy?.registryPoll && time,
    });
  },
};

async function ensureRegistry(world: World, source: CatalogSource, image: string): Promise<Pod> {
  const { name, namespace } = source.metadata;
  const labels = { ...MANAGED, 'olm.catalogSource': name };
  const ports = [{ name: 'grpc', port: REGISTRY_PORT, targetPort: REGISTRY_PORT }];
  const metadata = {
    name: name.replaceAll('.', '-'),
    namespace,
    labels: MANAGED,
    ownerReferences: ownerReferencesTo(source),
  };
  await world.ensure(RESOURCES.services, manifest(RESOURCES.services, metadata, { spec: { selector: labels, ports } }));

  const [pod] = podsOf(world, source);
  if (pod?.spec?.containers?.[0]?.image === image) return pod;
  if (pod) await world.remove(RESOURCES.pods, pod);
  const container = { name: 'registry-server', image, ports: [{ name: 'grpc', containerPort: REGISTRY_PORT }] };
  return startPod(world, source, { metadata: { labels }, spec: { containers: [container] } });
}
