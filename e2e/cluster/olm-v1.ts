import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { toBlobs } from '@/lib/catalog/to-blobs';
import { V1_NAMESPACE } from '@/server/sources/olm-model/extension-rendering';
import { clusterCatalogs, clusterExtensions, contentsOfClusterCatalog } from '@/server/sources/olm-model/extensions';
import { createOlmModel } from '@/server/sources/olm-model/olm-model';
import { sandboxRegistry } from '@/server/sources/sandbox/catalogs';
import { installOlmV1, registerOlmV1Apis } from '@/server/sources/sandbox/extension-scenes';
import { add } from '@/server/sources/sandbox/olm-install';
import { garbageCollection } from './garbage';
import { startCluster } from './index';
import { listen, until } from './processes';

const ENDPOINTS = { group: '', version: 'v1', kind: 'Endpoints', plural: 'endpoints', namespaced: true };
/** An address reserved for examples. Nothing dials it, since the tunnel leads to this machine's loopback. */
const POD_IP = '192.0.2.1';

/** A Service may not lead to a loopback address, so the API server reaches the "cluster network" through this tunnel. */
async function startTunnel() {
  const folder = mkdtempSync(path.join(tmpdir(), 'olmscope-egress-'));
  const [udsName, config] = [path.join(folder, 'socket'), path.join(folder, 'config.json')];
  const server = createHttpServer().on('connect', (request, socket) => {
    const upstream = connect(Number(request.url.split(':').at(-1)), '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(upstream).pipe(socket);
    });
    upstream.on('error', () => socket.destroy());
    socket.on('error', () => upstream.destroy());
  });
  await once(server.listen(udsName), 'listening');
  const egressSelections = [
    { name: 'cluster', connection: { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName } } } },
  ];
  writeFileSync(
    config,
    JSON.stringify({ apiVersion: 'apiserver.k8s.io/v1beta1', kind: 'EgressSelectorConfiguration', egressSelections }),
  );
  return {
    flag: `--egress-selector-config-file=${config}`,
    stop() {
      server.close();
      rmSync(folder, { recursive: true });
    },
  };
}

/** Stands in for the garbage collector's part in a delete with `propagationPolicy: Orphan`. */
const orphaning = {
  type: CLUSTER_EXTENSIONS,
  async reconcile(world, extension) {
    if (!extension.metadata.finalizers?.includes('orphan')) return;
    for (const { type, items } of world.mirrors.values()) {
      for (const object of items.filter(
        ({ metadata }) => metadata.ownerReferences?.[0]?.uid === extension.metadata.uid,
      )) {
        await world.patch(type, object, { metadata: { ownerReferences: null } });
      }
    }
    await world.patch(CLUSTER_EXTENSIONS, extension, { metadata: { finalizers: null } });
  },
};

/** A real API server with both generations of OLM, and a stand-in catalogd behind its real service proxy. */
export async function startClusterWithV1({ olm = true } = {}) {
  const tunnel = await startTunnel();
  const cluster = await startCluster({ olm, apiServerArgs: [tunnel.flag] });
  const { admin } = cluster;
  const registry = sandboxRegistry();

  /** The sandbox's catalog, with each bundle's manifests in it as `olm.bundle.object`. */
  async function linesOf(name: string) {
    const catalog = contentsOfClusterCatalog(registry, await admin.get({ type: CLUSTER_CATALOGS, name }));
    return toBlobs(catalog).map((blob) => {
      const objects = (registry.manifests(blob.image) ?? []).map((object) => ({
        type: 'olm.bundle.object',
        value: { data: Buffer.from(JSON.stringify(object)).toString('base64') },
      }));
      return `${JSON.stringify(objects.length > 0 ? { ...blob, properties: [...blob.properties, ...objects] } : blob)}\n`;
    });
  }

  const catalogd = {
    /** The status of each reply. */
    replies: [],
    lastModified: new Date(0).toUTCString(),
    /** `(name) => iterable of chunks`, in place of the sandbox's catalog. */
    body: undefined,
  };
  const server = createServer(cluster.tls, async ({ url, headers }, response) => {
    const [, name] = /^\/catalogs\/([^/]+)\/api\/v1\/all$/.exec(url) ?? [];
    const status = !name ? 404 : headers['if-modified-since'] === catalogd.lastModified ? 304 : 200;
    catalogd.replies.push(status);
    response.writeHead(status, { 'content-type': 'application/jsonl', 'last-modified': catalogd.lastModified });
    const chunks = status === 200 ? await (catalogd.body ?? linesOf)(name) : [];
    Readable.from(chunks)
      .on('error', () => response.destroy())
      .pipe(response);
  });
  const port = await listen(server);

  await registerOlmV1Apis(admin);
  for (const type of [CLUSTER_EXTENSIONS, CLUSTER_CATALOGS])
    await until(type.plural, () => admin.list(type).catch(() => false));
  await installOlmV1(admin);
  const [pod, service] = [
    { namespace: V1_NAMESPACE, name: 'catalogd' },
    { namespace: V1_NAMESPACE, name: 'catalogd-service' },
  ];
  await add(admin, RESOURCES.pods, pod, { spec: { containers: [{ name: 'manager', image: 'catalogd' }] } });
  await admin.patch(
    { type: RESOURCES.pods, ...pod },
    { status: { podIP: POD_IP, podIPs: [{ ip: POD_IP }] } },
    { subresource: 'status' },
  );
  await add(admin, RESOURCES.services, service, { spec: { ports: [{ name: 'https', port: 443, targetPort: port }] } });
  const addresses = [{ ip: POD_IP, targetRef: { kind: 'Pod', ...pod } }];
  await add(admin, ENDPOINTS, service, { subsets: [{ addresses, ports: [{ name: 'https', port }] }] });
  const slice = {
    addressType: 'IPv4',
    endpoints: [{ addresses: [POD_IP], targetRef: addresses[0].targetRef }],
    ports: [{ name: 'https', port }],
  };
  await add(
    admin,
    RESOURCES.endpointSlices,
    { ...service, labels: { 'kubernetes.io/service-name': service.name } },
    slice,
  );

  let model;
  const surroundings = { cluster: admin, registry, logs: cluster.logs, now: () => new Date() };
  return {
    ...cluster,
    catalogd,
    registry,
    /** Runs the models of both generations until they have nothing left to do. It needs OLM v0's APIs. */
    async settle() {
      model ??= await createOlmModel(surroundings, [clusterCatalogs, clusterExtensions, orphaning, garbageCollection]);
      await model.settle();
    },
    async stop() {
      await model?.stop();
      server.close().closeAllConnections();
      await cluster.stop();
      tunnel.stop();
    },
  };
}
