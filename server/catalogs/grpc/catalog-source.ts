import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { valueAt } from '@/lib/base/documents/paths';
import { Failure, isFailure } from '@/lib/base/errors';
import type { Right } from '@/lib/base/kube/access';
import type { Pod, Service } from '@/lib/base/kube/builtin';
import { trueCondition } from '@/lib/base/kube/objects';
import type { CatalogSource } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Catalog } from '@/lib/catalog/model';
import { catalogKey, type CatalogId } from '@/lib/state/cluster-state';
import { getNamed, naming, type Cluster } from '@/server/sources/cluster';
import { findValue, keepValue } from '../disk-cache';
import type { ReadOptions } from './read-registry';

/** gRPC is a large library, and a catalog that is on disk needs none of it. */
async function readRegistryAt(address: string, options: ReadOptions): Promise<Catalog> {
  return (await import('./read-registry')).readRegistryAt(address, options);
}

/** From inside the cluster. The host is built from the Service's own name, never from what the CatalogSource says. */
export async function readByService(cluster: Cluster, id: CatalogId, options: ReadOptions): Promise<Catalog> {
  const { service, port } = await findCatalogService(cluster, id);
  return readRegistryAt(`${service.metadata.name}.${id.namespace}.svc:${port}`, options);
}

/** From outside the cluster. What a Pod has served is kept on disk, for those who may reach that Pod. */
export async function readByPortForward(cluster: Cluster, id: CatalogId, options: ReadOptions): Promise<Catalog> {
  const { pod, port } = await findCatalogPod(cluster, await findCatalogService(cluster, id));
  const right: Right = { verb: 'create', type: RESOURCES.pods, subresource: 'portforward', namespace: id.namespace };
  const keys = contentKeysOf(pod, port);
  const mayRead = keys && (await cluster.can({ ...right, name: pod.metadata.name }).catch(() => false));
  const kept = mayRead ? findValue<Catalog>(keys) : undefined;
  if (kept) return kept;
  const catalog = await readThrough(
    await naming(right, cluster.portForward(id.namespace, pod.metadata.name, port)),
    options,
  );
  if (keys && !catalog.unreadPackages) await keepValue(keys, catalog);
  return catalog;
}

/**
 * A Pod of OLM's serves what its images held when it started. The digests alone would not do: a Pod's settings choose
 * what it serves from them, and one cluster could claim the digest of another's catalog.
 */
function contentKeysOf({ metadata, status }: Pod, port: number): unknown[] | undefined {
  const containers = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  const starts = containers.map((each) => [valueAt(each, ['imageID']), valueAt(each, ['restartCount'])]);
  const hasDigests = starts.length > 0 && starts.every(([image]) => /sha256:[0-9a-f]{64}$/.test(String(image)));
  return hasDigests && metadata.labels?.['olm.catalogSource'] ? ['pod', metadata.uid, port, starts] : undefined;
}

/** grpc-js can only dial an address, so the tunnel gets a loopback port for one connection. */
async function readThrough(tunnel: Duplex, options: ReadOptions): Promise<Catalog> {
  tunnel.on('error', () => undefined);
  const listener = createServer({ noDelay: true }, (socket) => {
    listener.close();
    // A broken tunnel closes the socket, which the gRPC call reports.
    pipeline(socket, tunnel, socket).catch(() => undefined);
  });
  try {
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    return await readRegistryAt(`127.0.0.1:${(listener.address() as AddressInfo).port}`, options);
  } finally {
    listener.close();
    tunnel.destroy();
  }
}

const DEFAULT_PORT = 50051;
const SERVICE_ADDRESS = /^([a-z0-9-]+)\.([a-z0-9-]+)(?:\.svc(?:\.cluster\.local\.?)?)?(?::(\d{1,5}))?$/;

interface CatalogService {
  service: Service;
  port: number;
}

/** The Service behind a catalog. A CatalogSource is anyone's text, so it can only ever lead to Pods of its own namespace. */
async function findCatalogService(cluster: Cluster, id: CatalogId): Promise<CatalogService> {
  const { namespace } = id;
  const source = await cluster.get({ type: RESOURCES.catalogSources, ...id }).catch((error) => {
    // Trainees often see a global catalog's packages but not its CatalogSource. OLM names the Service after it.
    if (!isFailure(error, 'forbidden')) throw error;
    return undefined;
  });
  const { name, port } = serviceNamedBy(source, id);
  const service = await getNamed(cluster, { type: RESOURCES.services, namespace, name });
  if (service.spec?.type === 'ExternalName' || Object.keys(service.spec?.selector ?? {}).length === 0) {
    throw new Failure(
      'invalid',
      `Service ${namespace}/${name} selects no Pods, so it could lead anywhere and is not followed.`,
    );
  }
  return { service, port: source ? port : (service.spec?.ports?.[0]?.port ?? port) };
}

async function findCatalogPod(
  cluster: Cluster,
  { service, port }: CatalogService,
): Promise<{ pod: Pod; port: number }> {
  const { namespace, name } = service.metadata;
  const query = { namespace, labels: { matchLabels: service.spec?.selector } };
  const { items } = await naming(
    { verb: 'list', type: RESOURCES.pods, namespace },
    cluster.list(RESOURCES.pods, query),
  );
  const pod = items.find(
    ({ metadata, status }) => !metadata.deletionTimestamp && trueCondition(status?.conditions, 'Ready'),
  );
  if (!pod) throw new Failure('unavailable', `Service ${namespace}/${name} has no Pod that is ready.`);
  const target = service.spec?.ports?.find((candidate) => candidate.port === port)?.targetPort ?? port;
  const named = pod.spec?.containers
    ?.flatMap(({ ports }) => ports ?? [])
    .find((candidate) => candidate.name === target);
  return { pod, port: typeof target === 'number' ? target : (named?.containerPort ?? port) };
}

function serviceNamedBy(source: CatalogSource | undefined, id: CatalogId): { name: string; port: number } {
  const { serviceName = id.name, serviceNamespace = id.namespace, port = '' } = source?.status?.registryService ?? {};
  const address =
    (!source?.spec?.image && source?.spec?.address) || `${serviceName}.${serviceNamespace}:${port || DEFAULT_PORT}`;
  const [, name, namespace, addressPort] = SERVICE_ADDRESS.exec(address) ?? [];
  if (!name || namespace !== id.namespace) {
    const own = `a Service in namespace ${id.namespace}`;
    throw new Failure(
      'invalid',
      `The address of ${catalogKey(id)}, ${address}, does not name ${own}, so it is not followed.`,
    );
  }
  return { name, port: Number(addressPort ?? DEFAULT_PORT) };
}
