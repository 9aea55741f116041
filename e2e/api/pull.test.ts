import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { readDocuments } from '@/lib/base/documents/parse';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { bundleFolder, bundleFolders } from '@/lib/catalog/testing/bundle-folders';
import { chain } from '@/lib/catalog/testing/packages';
import { readSharedCatalogs } from '@/server/session/open-source';
import { openTestSession } from '@/server/testing/sessions';
import { lacksCluster, startCluster } from '../cluster';
import { runJson, startApp } from '../support/app';
import { catalogText, writeScratch } from '../support/files';
import { writeFolder } from '../support/folders';
import { lacksRegistry, startImageRegistry } from '../support/image-registry';
import { startSharedApp } from '../support/shared-app';

const ID = { namespace: 'olm', name: 'kettles' };
const catalogSource = (spec, name = ID.name) => ({
  apiVersion: 'operators.coreos.com/v1alpha1',
  kind: 'CatalogSource',
  metadata: { ...ID, name },
  spec: { sourceType: 'grpc', ...spec },
});
const mirrorSet = (kind, spec) => ({ apiVersion: 'config.openshift.io/v1', kind, metadata: { name: 'mirrors' }, spec });
const outcome = ({ catalog, reason }) => catalog?.packages[0].name ?? reason;

describe.skipIf(lacksRegistry())('--pull', () => {
  let registry;
  let pushed;
  beforeAll(async () => {
    vi.stubEnv('OLMSCOPE_CACHE_DIR', writeFolder({ '.keep': '' }, 'cache'));
    vi.stubEnv('no_proxy', '127.0.0.1');
    registry = await startImageRegistry();
    const push = (tag, name) =>
      registry.push(tag, { layers: [{ 'configs/catalog.json': catalogText(chain('1.0.0'), { name }) }] });
    pushed = {
      running: await push('source/catalog:1', 'running'),
      source: await push('source/catalog:1', 'source'),
      mirror: await push('mirror/catalog:1', 'mirrored'),
      bundle: await registry.push('mirror/bundle:1', { labels: {}, layers: [bundleFolder('', '1.0.0')] }),
    };
  });
  afterAll(() => (vi.unstubAllEnvs(), registry?.stop()));

  const rule = (fields = {}) => [
    { source: `${registry.host}/source`, mirrors: [`${registry.host}/empty`, `${registry.host}/mirror`], ...fields },
  ];
  const open = (items, flags = { pull: true }) =>
    openTestSession({ snapshot: writeScratch('cluster.json', JSON.stringify({ kind: 'List', items })), ...flags });
  const readBy = async (items, flags = undefined, id = ID) =>
    outcome(await (await open(items, flags)).catalog(id, { wait: true }));

  it("reads a catalog from its image only when allowed, and at the digest that the cluster's Pod runs", async () => {
    const { image } = pushed.source;
    const source = catalogSource({ image });
    expect(await readBy([source], {})).toContain('does not hold the contents');
    expect(await readBy([source], { pullFrom: [`${registry.host}/mirror`] })).toContain(
      'not in a registry that --pull-from lists',
    );
    expect(await readBy([source])).toBe('source');
    const pod = {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { ...ID, labels: { 'olm.catalogSource': ID.name } },
      spec: { containers: [{ name: 'server', image }] },
      status: { containerStatuses: [{ name: 'server', imageID: pushed.running.pinned }] },
    };
    expect(await readBy([source, pod])).toBe('running');
    expect(await readBy([catalogSource({ address: 'kettles.olm.svc:50051' })])).toContain('It names no image');
  });

  it('reads a ClusterCatalog, unless --cluster-catalog gives it', async () => {
    const spec = { source: { type: 'Image', image: { ref: pushed.source.image } } };
    const items = [
      catalogSource({}),
      { apiVersion: 'olm.operatorframework.io/v1', kind: 'ClusterCatalog', metadata: { name: 'main' }, spec },
    ];
    expect(await readBy(items, undefined, clusterCatalogId('main'))).toBe('source');
    const given = { pull: true, clusterCatalog: [`main=docker://${pushed.mirror.image}`] };
    expect(await readBy(items, given, clusterCatalogId('main'))).toBe('mirrored');
  });

  it('honours mirror rules, for catalogs and for bundles', async () => {
    const source = catalogSource({ image: pushed.source.image });
    const byTag = (fields) => readBy([source, mirrorSet('ImageTagMirrorSet', { imageTagMirrors: rule(fields) })]);
    const mirrors = [`${registry.host}/empty`];
    expect(await byTag({})).toBe('mirrored');
    expect(await byTag({ mirrors })).toBe('source');
    expect(await byTag({ mirrors, mirrorSourcePolicy: 'NeverContactSource' })).toContain(
      '/empty/catalog:1 cannot be read',
    );

    const wanted = { image: pushed.bundle.pinned.replace('/mirror/', '/source/') };
    expect(await (await open([source])).bundles.manifests(wanted)).toMatchObject({ known: false });
    const session = await open([source, mirrorSet('ImageDigestMirrorSet', { imageDigestMirrors: rule() })]);
    expect(await session.bundles.manifests(wanted)).toMatchObject({
      value: { objects: [{ metadata: { name: 'kettle.v1.0.0' } }] },
    });
  });

  it('on a shared server needs a list of registries', async () => {
    await expect(readSharedCatalogs({ pull: true })).rejects.toThrow('needs each registry listed with --pull-from');
    await expect(readSharedCatalogs({ with: ['cluster:olm/kettles'] })).rejects.toThrow('no rights of its own');
  });

  it.skipIf(lacksCluster())(
    'works on a live cluster: in a command, in a later context, and for many people',
    async () => {
      const cluster = await startCluster();
      onTestFinished(() => cluster.stop());
      const folders = writeFolder({ ...bundleFolders('1.0.0'), ...bundleFolder('1.1.0', '1.1.0', { app: 'renamed' }) });
      const rendered = writeScratch('catalog.json', catalogText(chain('1.0.0', '1.1.0')));
      const flags = [
        '--pull-from',
        `${registry.host}/mirror`,
        '--with',
        folders,
        '--cluster-catalog',
        `main=${rendered}`,
      ];
      const shared = await startSharedApp(cluster, {
        argsFor: (url, port) => ['--shared', '--public-url', url, '--port', String(port), ...flags],
      });
      onTestFinished(() => shared.stop());
      await cluster.admin.create(RESOURCES.catalogSources, catalogSource({ image: pushed.mirror.image }));
      await cluster.admin.create(RESOURCES.catalogSources, catalogSource({ image: pushed.source.image }, 'unlisted'));

      const kubeconfig = cluster.kubeconfig({ user: 'admin' });
      expect(await runJson(['graph', 'cluster:olm/kettles', '--kubeconfig', kubeconfig, '--pull'])).toMatchObject({
        channels: [{ package: 'mirrored' }],
      });

      const config = readDocuments(readFileSync(kubeconfig, 'utf8')).next().value.value;
      config.contexts.push({ ...config.contexts[0], name: 'later' });
      const local = await startApp(['--kubeconfig', writeScratch('config', JSON.stringify(config)), ...flags]);
      onTestFinished(() => local.stop());

      for (const get of [(route) => shared.get('admin', route), (route) => local.get(`${route}&context=later`)]) {
        const read = (name) =>
          expect.poll(async () => outcome(await get(`workbench/catalog?catalog=olm/${name}`)), {
            timeout: 60_000,
            interval: 200,
          });
        await read('kettles').toBe('mirrored');
        await read('unlisted').toContain('not in a registry that --pull-from lists');
      }
      const { namespace } = clusterCatalogId('main');
      expect(await shared.get('admin', `lint/bundles?catalog=${namespace}/main&package=kettle`)).toMatchObject({
        findings: [{ rule: 'immutable-selector' }],
      });
    },
  );
});
