import { describe, expect, test } from 'vitest';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { HISTORY, recordsIn } from '@/lib/state/history';
import { stage } from '@/server/changes/testing/stage';
import { addExtension } from '@/server/sources/sandbox/extension-scenes';
import { addGroup, approveWaiting, subscribe, subscribeManually } from '@/server/sources/sandbox/scenes';
import { buildInstall, engineOf, pendingOf, readOperator } from './engines';

const note = { reason: 'Freeze', at: '2026-01-01T00:00:00Z' };
const change =
  (verb, name, ...more) =>
  async (session) => {
    const operator = await readOperator(session, { package: name });
    return engineOf(operator)[verb](session, operator, ...more);
  };

async function pending(open, name) {
  const session = await open();
  const operator = await readOperator(session, { package: name });
  return { session, operator, waiting: pendingOf(await session.state(), operator) };
}

async function approveNext(open, name, more = {}) {
  const { session, waiting } = await pending(open, name);
  return engineOf(waiting).approve(session, { ...waiting, ...more }, { ticket: 'CHG-1' });
}

/** Sextant runs under OLM v0 and Semaphore under v1, and an upgrade of each waits. */
async function bothOlms() {
  const scene = await stage('training', { withV1: true });
  await scene.play(addGroup(), subscribeManually('sextant', '1.0.0'), (cluster) =>
    addExtension(cluster, 'semaphore', 'alerts', '1.0.0'),
  );
  await scene.play(approveWaiting);
  return scene;
}

describe.each([
  ['v0', 'sextant-operator'],
  ['v1', 'semaphore-operator'],
])('under OLM %s', (generation, name) => {
  test('an operator is held, released, upgraded, taken back and uninstalled by its package', async () => {
    const { open, apply, play } = await bothOlms();
    const { operator, waiting } = await pending(open, name);
    expect(operator.generation).toBe(generation);
    const [{ from, to }] = waiting.moves;
    expect(from).toBe(operator.version);

    expect((await apply(change('hold', name, note))).ok).toBe(true);
    expect((await pending(open, name)).waiting.hold.reason).toBe('Freeze');
    expect((await approveNext(open, name)).outcome).toBe('held');
    expect((await apply(change('release', name))).ok).toBe(true);

    expect((await approveNext(open, name, { fingerprint: 'other' })).outcome).toBe('changed');
    expect((await approveNext(open, name)).outcome).toBe('approved');
    await play();
    expect((await pending(open, name)).operator.version).toBe(to);

    expect((await apply(change('goBack', name))).ok).toBe(true);
    const back = await pending(open, name);
    expect([back.operator.version, back.waiting.moves[0].to]).toEqual([from, to]);

    expect((await apply(change('uninstall', name, { operands: false, crds: false }))).ok).toBe(true);
    await expect(pending(open, name)).rejects.toThrow(`No operator of the package ${name} is installed.`);
  });
});

describe('an extension', () => {
  test('keeps each approval, and follows the edges again after going back', async () => {
    const { open, apply, play, preview, cluster } = await bothOlms();
    const goBack = change('goBack', 'semaphore-operator');
    await expect(preview(goBack)).rejects.toThrow(/No approval says from which version/);
    await approveNext(open, 'semaphore-operator');
    await play();
    await apply(goBack);
    const { spec } = await cluster.get({ type: CLUSTER_EXTENSIONS, name: 'semaphore' });
    expect(spec.source.catalog).toMatchObject({ version: '1.0.0', upgradeConstraintPolicy: 'CatalogProvided' });
    const { items } = await cluster.list(RESOURCES.configMaps, { namespace: 'alerts', labels: HISTORY });
    expect(recordsIn(items)).toMatchObject([
      { action: 'approve', from: '1.0.0', to: '1.1.0', ticket: 'CHG-1' },
      { action: 'go-back', from: '1.1.0', to: '1.0.0', outcome: 'done' },
    ]);
  });

  test('cannot go back where OLM v1 would refuse the old CRD', async () => {
    const { open, play, preview } = await bothOlms();
    await approveNext(open, 'semaphore-operator', { to: '1.2.0' });
    await play();
    const { change: refused } = await preview(change('goBack', 'semaphore-operator'));
    expect(refused.refusal).toMatch(/1\.0\.0 could not return.*quietHours/);
  });
});

test('a hold is refused where OLM approves by itself', async () => {
  const { play, preview } = await stage('training');
  await play(addGroup(), subscribe('cargo'));
  expect((await preview(change('hold', 'cargo-operator', note))).change.refusal).toMatch(/Make its approval Manual/);
});

test('an install finds its catalog and its OLM', async () => {
  const { open } = await stage('training', { withV1: true });
  const session = await open();
  const created = async (order) => (await buildInstall(session, order)).steps.at(-1).object;
  expect(await created({ package: 'cargo-operator', namespace: 'training', version: '2.0.0' })).toMatchObject({
    kind: 'Subscription',
    spec: { startingCSV: 'cargo-operator.v2.0.0' },
  });
  for (const order of [{}, { olm: 'v1' }, { catalog: 'extensions' }])
    expect((await created({ package: 'windlass-operator', ...order })).kind).toBe('ClusterExtension');
  await expect(created({ package: 'windlass-operator', olm: 'v0' })).rejects.toThrow(/No catalog of OLM v0 offers/);
  await expect(created({ package: 'none' })).rejects.toThrow(/No catalog offers none/);
  await expect(created({ package: 'cargo-operator', catalog: 'none' })).rejects.toThrow(/no catalog none/);
});
