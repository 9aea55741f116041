import { describe, expect, test } from 'vitest';
import { CLUSTER_CATALOGS, clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { catalogEdit } from '@/lib/changes/catalog-source-requests';
import { observeCatalog } from '@/server/changes/observe-catalog';
import { annotate, stage } from '@/server/changes/testing/stage';
import { withOptions } from '@/server/session/open-source';
import { addExtension } from '@/server/sources/sandbox/extension-scenes';
import { addGroup, approveWaiting, subscribe, subscribeManually } from '@/server/sources/sandbox/scenes';
import { addCatalogChange, editCatalogChange } from './changes';

const CURATED = { namespace: 'olm', name: 'curated-operators' };
const NEXT = 'registry.example/catalogs/curated-operators:next';
const MISSING = 'registry.example/missing/catalog:2';
const toImage =
  (image, id = CURATED) =>
  (session) =>
    editCatalogChange(session, { ...id, action: 'image', image });
const served = ({ expected }) => expected.find(({ kind }) => kind === 'catalog-ready');

async function withThreeOperators() {
  const scene = await stage('operators');
  const within = (namespace, act) => (cluster) => act(cluster, namespace);
  await scene.play(
    (cluster) => cluster.create(RESOURCES.namespaces, { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'a' } }),
    within('a', addGroup()),
    within('a', subscribe('buoy')),
    within('default', addGroup()),
    within('default', subscribeManually('sextant', '1.3.0')),
  );
  await scene.play(within('default', approveWaiting));
  return scene;
}

describe("a CatalogSource's new image", () => {
  test('is previewed with who upgrades and who is stranded, and OLM then does that', async () => {
    const scene = await withThreeOperators();
    const { change } = await scene.preview(toImage(NEXT));
    expect(change.consequences.slice(0, 4)).toEqual([
      'With the new image, 1 operator is stranded, 1 operator upgrades without approval and 1 operator is offered another version.',
      'buoy-operator 0.5.0 in a is stranded. No edge in its channel leads on from 0.5.0.',
      'seal-operator 1.15.1 in operators goes to 1.16.0, without approval.',
      'sextant-operator 1.3.0 in default can then go to 1.4.0, once that is approved.',
    ]);
    expect(change.confirmByTyping).toBe('curated-operators');
    expect(change.restarts.map(({ name }) => name)).toEqual(['seal-operator']);

    await scene.cluster.patch({ type: RESOURCES.catalogSources, ...CURATED }, { spec: { image: NEXT } });
    expect((await observeCatalog(scene.cluster, served(change))).status).toBe('pending');
    await scene.play();
    expect((await observeCatalog(scene.cluster, served(change))).status).toBe('met');
    expect((await scene.list('subscriptions'))[0].status.installedCSV).toBe('seal-operator.v1.16.0');
  });

  test('takes no credit for what is stuck for another reason', async () => {
    const { change } = await (await stage('scheduling')).preview(toImage(NEXT));
    expect(change.consequences[0]).toBe('With the new image, no operator upgrades, and none is stranded.');
    expect(change.expected).toEqual([served(change)]);
  });

  test('meets the hold of an operator that it upgrades', async () => {
    const scene = await stage('operators');
    await scene.play(annotate('subscriptions', 'seal-operator', { 'olmscope/hold': 'Audit' }));
    await expect(scene.apply(toImage(NEXT))).rejects.toThrow('seal-operator in operators is held');
  });

  test('that cannot be read says so, promises nothing, and is seen to fail', async () => {
    const scene = await stage('operators');
    const { change } = await scene.preview(toImage(MISSING));
    const said = change.consequences.join(' ');
    expect(said).toContain('could not be read, so who upgrades and who is stranded is not known');
    expect(said).not.toContain('No operator is upgraded');
    expect(change.confirmByTyping).toBe('curated-operators');
    await scene.apply(toImage(MISSING));
    expect(await observeCatalog(scene.cluster, served(change))).toMatchObject({
      status: 'failed',
      happened: expect.stringContaining('cannot pull its image'),
    });
  });

  test('is forecast also while the old one is down', async () => {
    const scene = await withThreeOperators();
    await scene.apply(toImage(MISSING));
    const { change } = await scene.preview(toImage(NEXT));
    expect(change.consequences[0]).toContain('1 operator is stranded, 1 operator upgrades without approval');
  });

  test('must be an image, and another one', async () => {
    const fault = (image) => catalogEdit.safeParse({ ...CURATED, action: 'image', image }).error?.issues[0].message;
    expect(fault('https://registry.example/a:1')).toContain('leave out the scheme');
    expect(fault('registry.example/A b')).toContain('not an image');
    expect(fault(` ${NEXT}\n`)).toBeUndefined();
    const scene = await stage('operators');
    await expect(scene.preview(toImage(NEXT.replace('next', 'latest')))).rejects.toThrow('already has the image');
  });
});

test("a ClusterCatalog's new image names the extensions that move, and a digest ends its polling", async () => {
  const scene = await stage('training', { withV1: true });
  await scene.play((cluster) => addExtension(cluster, 'ballast', 'capacity', '^1'));
  const id = clusterCatalogId('extensions');
  const next = toImage('registry.example/catalogs/extensions:next', id);
  const { change } = await scene.preview(next);
  expect(change.consequences).toContain('ballast 1.1.0 in capacity goes to 1.2.0, without approval.');
  expect(change.restarts.map(({ name }) => name)).toEqual(['ballast']);
  await scene.apply(next);
  expect((await observeCatalog(scene.cluster, served(change))).status).toBe('met');

  const polled = { spec: { source: { image: { pollIntervalMinutes: 5 } } } };
  await scene.cluster.patch({ type: CLUSTER_CATALOGS, name: id.name }, polled);
  const ref = `registry.example/catalogs/extensions@sha256:${'0'.repeat(64)}`;
  const { change: unread } = await scene.preview(toImage(ref, id));
  expect(unread.steps[0].patch.spec.source.image).toEqual({ ref, pollIntervalMinutes: null });
  expect(unread.restarts.map(({ name }) => name)).toEqual(['ballast']);
});

test('a shared server pulls a typed image only from a registry that is listed', async () => {
  const cluster = { list: async () => ({ items: [] }) };
  const finderWith = (options) =>
    withOptions({ info: { kind: 'live', shared: true }, cluster, supplied: [] }, options).bundles;
  await expect(finderWith({}).pullNamed(NEXT)).rejects.toThrow('that its administrator lists');
  await expect(finderWith({ pullFrom: ['other.example'] }).pullNamed(NEXT)).rejects.toThrow('is not in a registry');
});

test.each([
  ['image', MISSING, 'cannot pull its image'],
  ['address', 'nowhere.example:50051', 'Nothing answers at nowhere.example:50051'],
])('a catalog that is added with a wrong %s is seen to fail', async (from, location, words) => {
  const scene = await stage('training');
  const add = (session) => addCatalogChange(session, { namespace: 'training', name: 'mine', from, location });
  const { change } = await scene.preview(add);
  await scene.apply(add);
  const { status, happened } = await observeCatalog(scene.cluster, served(change));
  expect([status, happened]).toEqual(['failed', expect.stringContaining(words)]);
});
