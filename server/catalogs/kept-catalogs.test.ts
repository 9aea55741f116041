import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startGrpcRegistry } from '@/e2e/cluster/grpc-registry';
import { Failure } from '@/lib/base/errors';
import { toBlobs } from '@/lib/catalog/to-blobs';
import { scratch } from '@/server/testing/scratch';
import { CatalogdReader } from './catalogd';
import { readByPortForward } from './grpc/catalog-source';

const catalogOf = (name) => ({
  packages: [
    {
      name,
      defaultChannel: 'stable',
      channels: [{ name: 'stable', entries: [{ name: `${name}.v1.0.0` }] }],
      bundles: [
        { name: `${name}.v1.0.0`, version: '1.0.0', image: 'registry.example/a:1', provides: [], requires: [] },
      ],
    },
  ],
});
const forbid = () => Promise.reject(new Failure('forbidden', 'no'));

let cache;
beforeEach(() => void vi.stubEnv('OLMSCOPE_CACHE_DIR', (cache = scratch())));
afterEach(() => void vi.unstubAllEnvs());

describe("what a catalog's Pod has served", () => {
  async function serving() {
    const container = { name: 'server', imageID: `registry.example/a@sha256:${'a'.repeat(64)}`, restartCount: 0 };
    const pod = {
      metadata: { name: 'pod', uid: '1', labels: { 'olm.catalogSource': 'a' } },
      status: { conditions: [{ type: 'Ready', status: 'True' }], containerStatuses: [container] },
    };
    const scene = { pod, container, contents: catalogOf('first') };
    const registry = await startGrpcRegistry(async () => scene.contents);
    onTestFinished(registry.stop);
    const cluster = {
      get: async () => ({ metadata: { namespace: 'olm', name: 'a' }, spec: { selector: { app: 'a' } } }),
      list: async () => ({ items: [pod] }),
      can: async () => true,
      portForward: async () => connect(registry.port, '127.0.0.1'),
    };
    const read = (as = {}) => readByPortForward({ ...cluster, ...as }, { namespace: 'olm', name: 'a' }, {});
    return Object.assign(scene, { registry, read, nameRead: async () => (await read()).packages[0]?.name });
  }

  it('is read from disk the second time, and only by someone who may reach that Pod', async () => {
    const { read, registry } = await serving();
    const first = await read();
    registry.calls.length = 0;
    expect([await read(), registry.calls]).toEqual([first, []]);
    await expect(read({ can: async () => false, portForward: forbid })).rejects.toThrow('You lack the right');
    await expect(read({ can: forbid, portForward: forbid })).rejects.toThrow('You lack the right');
    await expect(read({ list: forbid })).rejects.toThrow('You lack the right');
  });

  it.each([
    ['its image changes', ({ container }) => (container.imageID = container.imageID.replace(/a$/, 'b'))],
    ['its image has no digest', ({ container }) => (container.imageID = '')],
    ['it restarts', ({ container }) => container.restartCount++],
    ['another Pod claims the same digest', ({ pod }) => (pod.metadata.uid = '2')],
    [
      'a byte on disk changes',
      () => {
        const pack = path.join(cache, 'images', readdirSync(path.join(cache, 'images'))[0], 'pack');
        writeFileSync(pack, readFileSync(pack, 'utf8').replace('first', 'fIrst'));
      },
    ],
  ])('is read anew when %s', async (_, change) => {
    const scene = await serving();
    await scene.read();
    scene.contents = catalogOf('second');
    change(scene);
    expect(await scene.nameRead()).toBe('second');
  });

  it('is not kept where a package failed, and needs no cache that can be written', async () => {
    const scene = await serving();
    scene.contents = { packages: ['first', 'second'].flatMap((name) => catalogOf(name).packages) };
    scene.registry.brokenPackages.push('second');
    expect((await scene.read()).unreadPackages).toHaveLength(1);
    scene.registry.brokenPackages.pop();
    expect((await scene.read()).packages).toHaveLength(2);
    vi.stubEnv('OLMSCOPE_CACHE_DIR', '/dev/null/cache');
    expect(await scene.nameRead()).toBe('first');
  });
});

describe('catalogd', () => {
  const status = {
    urls: { base: 'https://catalogd-service.olm.svc/catalogs/a' },
    conditions: [{ type: 'Serving', status: 'True' }],
  };
  const lines = toBlobs(catalogOf('first')).map((blob) => Buffer.from(`${JSON.stringify(blob)}\n`));
  const contents = () => ({ notModified: false, lastModified: 'then', body: lines });
  const read = (proxyGet) =>
    new CatalogdReader({ get: async () => ({ metadata: { name: 'a', uid: '1' }, status }), proxyGet }).read('a');

  it('is asked each time, and sends a catalog only once', async () => {
    const first = await read(async () => contents());
    const again = await read(async (_, __, { ifModifiedSince }) => ({ notModified: ifModifiedSince === 'then' }));
    expect(again).toEqual(first);
    await expect(read(forbid)).rejects.toThrow('You lack the right');
  });

  it('is asked again while a replica that is not the leader answers 404', async () => {
    const missing = (times) => async () => (times-- > 0 ? Promise.reject(new Failure('not-found', '404')) : contents());
    expect((await read(missing(5))).packages).toHaveLength(1);
    vi.stubEnv('OLMSCOPE_PATIENCE_SECONDS', '0.1');
    await expect(read(missing(Infinity))).rejects.toThrow('a new leader may still be starting');
  });
});
