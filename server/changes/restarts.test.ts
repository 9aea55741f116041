import { describe, expect, test } from 'vitest';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { ProblemTracker } from '@/lib/features/watch/problem-tracker';
import { Settling } from '@/lib/features/watch/settling';
import { isWaiting } from '@/lib/state/plan';
import { readRecords } from './read-history';
import { installedRows } from '@/server/engines/engines';
import { approve as approvePlan } from '@/server/gate/approve';
import { buildGoBack } from '@/server/features/approvals/go-back';
import { buildHold, buildRelease } from '@/server/features/approvals/hold';
import { readInbox } from '@/server/features/approvals/inbox';
import { addCatalogChange, editCatalogChange } from '@/server/features/catalog-sources/changes';
import { diagnosisOf } from '@/server/features/doctor/diagnosis';
import { repairChange } from '@/server/features/doctor/repairs';
import { buildSettingsChange } from '@/server/features/pins/subscription-views';
import { collectObjects } from '@/server/features/snapshot/collect-objects';
import { addExtension } from '@/server/sources/sandbox/extension-scenes';
import { approveWaiting, subscribe, subscribeManually } from '@/server/sources/sandbox/scenes';
import { applyChange } from './apply-change';
import { bringBack } from './bring-back';
import { previewChange } from './preview-change';
import { annotate, SHUT, stage } from './testing/stage';

const [namespace, name] = ['databases', 'tidepool-operator'];
const OLD = `${name}.v2.1.0`;
const goBack = (session) => buildGoBack(session, { namespace, name, csv: OLD });

/** Tidepool, upgraded from 2.1.0 to 2.2.0 under a ticket, with the plan for 2.2.1 waiting. */
async function upgraded() {
  const scene = await stage(namespace);
  const waiting = async () => (await readInbox(await scene.open(), { namespace })).plans.at(-1);
  await approvePlan(await scene.open(), { ...(await waiting()), ticket: 'CHG-1', reason: 'Quarterly' });
  await scene.play();
  const running = async () =>
    (await scene.list('csvs')).map(({ metadata, status }) => `${metadata.name} ${status.phase}`);
  return { ...scene, waiting, running };
}

const errorsIn = async (session, where = namespace) =>
  (await diagnosisOf(session, { namespace: where }, true)).findings.filter(({ severity }) => severity === 'error');

const firstRepair = (where) => async (session) => {
  const [finding] = (await diagnosisOf(session, { namespace: where }, true)).findings;
  return repairChange(session, { finding: finding.id, repair: finding.repairs[0].id });
};

describe('Go back', () => {
  test('carries on to a running operator, and keeps the record of every approval', async () => {
    const { apply, running, list, open, waiting } = await upgraded();
    const plans = (await list('installPlans')).map(({ metadata }) => metadata.uid);
    const result = await apply(goBack, { ticket: 'INC-7' });
    expect(result).toMatchObject({ ok: true, comeback: { outcome: 'done' } });
    expect(await running()).toEqual([`${OLD} Succeeded`]);
    expect((await waiting()).moves).toMatchObject([{ from: '2.1.0', to: '2.2.0' }]);
    expect((await list('installPlans')).filter(({ metadata }) => plans.includes(metadata.uid))).toEqual([]);

    const session = await open();
    expect(await errorsIn(session)).toEqual([]);
    expect((await readRecords(session, { namespace })).records).toMatchObject([
      { action: 'approve', to: '2.1.0', via: 'approved-elsewhere' },
      { action: 'approve', from: '2.1.0', to: '2.2.0', ticket: 'CHG-1', reason: 'Quarterly' },
      { action: 'go-back', from: '2.2.0', to: '2.1.0', ticket: 'INC-7', outcome: 'done' },
      { action: 'approve', to: '2.1.0', ticket: 'INC-7' },
    ]);
    const { objects } = await collectObjects(session, await session.state());
    const [kept] = objects.filter(({ metadata }) => metadata.labels?.['olmscope/history']);
    expect([kept.metadata.namespace, kept.metadata.ownerReferences]).toEqual([namespace, undefined]);
  });

  test.each([1, 2, 3, 4, 5])('is told of, and can be finished, when the server dies after write %i', async (writes) => {
    const { apply, dyingAfter, open, running, play, list } = await upgraded();
    expect((await apply(goBack, {}, dyingAfter(writes))).ok).toBe(false);
    const session = await open();
    const errors = await errorsIn(session);
    expect(errors.map(({ rule }) => rule)).toEqual(writes > 1 ? ['unfinished-reinstall'] : []);
    if (writes > 2) {
      const rows = await installedRows(session, await session.state(), namespace);
      expect(rows.map(({ state }) => state.kind)).toEqual(['failed']);
    }
    if (writes > 3) {
      expect((await readInbox(session, { namespace })).plans).toMatchObject([
        { moves: [{ csv: OLD, isStopped: true }] },
      ]);
      await play(approveWaiting);
    }
    if (writes < 5) expect((await apply(firstRepair(namespace))).ok).toBe(true);
    expect(await running()).toEqual([`${writes > 1 ? OLD : `${name}.v2.2.0`} Succeeded`]);
    expect((await diagnosisOf(await open(), { namespace }, true)).findings).toEqual([]);
    expect((await list('operatorGroups'))[0].metadata.annotations).not.toHaveProperty('olmscope/reinstalling');
  });

  test('approves no other plan than the one previewed, and does not wait for ever', async () => {
    const { open, cluster, play, list, whileOlmRuns } = await upgraded();
    const session = await open();
    const change = await goBack(session);
    const follow = (bundles, patienceMs?) =>
      bringBack(session, {
        change: { ...change, approves: { ...change.approves, bundles } },
        earlier: new Set(),
        note: {},
        patienceMs,
      });
    await whileOlmRuns(applyChange(cluster, change));
    await play();
    const [own] = change.approves.bundles;
    for (const [bundles, why] of [
      [[{ ...own, image: 'registry.example/other:1' }], /from the image/],
      [[{ ...own, catalog: 'olm/other' }], /from catalog olm\/curated-operators/],
      [[own, { csv: 'anchor-operator.v1.0.0' }], /leaves out anchor/],
    ] as const)
      expect(await follow(bundles)).toEqual({ outcome: 'failed', message: expect.stringMatching(why) });
    expect(await follow([{ csv: 'never.v1' }], 1)).toMatchObject({ outcome: 'uncertain' });
    expect((await list('installPlans')).map(isWaiting)).toEqual([true]);
  });

  test("names a neighbour's upgrade that comes with it, and is refused where that passes a pin", async () => {
    const { play, preview, list, cluster } = await upgraded();
    await play(subscribeManually('lantern', '1.0.0'));
    const newest = (await list('installPlans')).sort((a, b) => b.spec.generation - a.spec.generation)[0];
    await cluster.patch({ type: RESOURCES.installPlans, ...newest.metadata }, { spec: { approved: true } });
    await play();
    const back = (session) => buildGoBack(session, { namespace, name, csv: `${name}.v2.2.0` });
    expect((await preview(back)).change.consequences.join()).toContain(
      'also upgrades lantern-operator from 1.0.0 to 1.1.0',
    );
    await play(annotate('subscriptions', 'lantern-operator', { 'olmscope/window': SHUT }));
    expect((await preview(back)).objections).toMatchObject([{ message: expect.stringContaining('lantern-operator') }]);
    await play(annotate('subscriptions', 'lantern-operator', { 'olmscope/pin': '1.0.0' }));
    expect((await preview(back)).change.refusal).toContain('past its pin at 1.0.0');
  });

  test('says so where the user may not keep the record', async () => {
    const { preview, apply, running } = await upgraded();
    const limited = { can: async ({ type }) => !['configmaps', 'operatorgroups'].includes(type.plural) };
    const { change, permission } = await preview(goBack, limited);
    expect(permission).toEqual({ allowed: true });
    expect(change.consequences.join('\n')).toMatch(
      /may not annotate the OperatorGroup[^]*ticket, may be lost.*configmaps/,
    );
    await apply(goBack, {}, limited);
    expect(await running()).toEqual([`${OLD} Succeeded`]);
  });
});

test('a reinstall carries on too, and the watch clears its problem only once the operator runs', async () => {
  const { open, cluster, whileOlmRuns, play, apply, list } = await stage('scheduling');
  await play((_, where) =>
    cluster.patch(
      { type: RESOURCES.subscriptions, namespace: where, name: 'bosun-operator' },
      { spec: { installPlanApproval: 'Manual' } },
    ),
  );
  const [tracker, settling] = [new ProblemTracker(), new Settling(0)];
  const look = async () => {
    const session = await open();
    const reading = { state: await session.state(), rows: [], ...(await diagnosisOf(session, {}, true)) };
    return tracker.see(reading, settling).map(({ type, cause }) => `${type} ${cause}`);
  };
  expect(await look()).toEqual(['problem-appeared csv-deleted']);
  await whileOlmRuns(applyChange(cluster, await firstRepair('scheduling')(await open())));
  expect(await look()).toEqual(['problem-appeared unfinished-reinstall']);
  await play(approveWaiting);
  expect(await look()).toEqual(['problem-cleared csv-deleted', 'problem-cleared unfinished-reinstall']);

  await play(() => cluster.delete({ type: RESOURCES.csvs, namespace: 'scheduling', name: 'bosun-operator.v2.0.0' }));
  expect(await apply(firstRepair('scheduling'))).toMatchObject({ comeback: { outcome: 'done' } });
  expect((await list('csvs')).map(({ status }) => status.phase)).toEqual(['Succeeded']);
});

describe('windows and holds', () => {
  test('each needs its own reason, and both outlive Go back', async () => {
    const { play, apply, preview, running, waiting, open, list } = await upgraded();
    await play(annotate('subscriptions', name, { 'olmscope/window': SHUT }));
    const held = await waiting();
    await apply((session) => buildHold(session, { ...held, reason: 'Audit', at: '2030-01-01T00:00:00.000Z' }));
    expect((await preview(goBack)).objections).toMatchObject([
      { kind: 'window', message: expect.stringContaining('is closed') },
      { kind: 'hold', message: expect.stringContaining('(Audit)') },
    ]);
    await expect(apply(goBack, { holdOverride: 'Outage', windowOverride: ' ' })).rejects.toThrow(
      /is closed.*give a reason/,
    );
    await expect(apply(goBack, { windowOverride: 'Outage' })).rejects.toThrow(/is held.*give a reason/);
    expect(await running()).toEqual([`${name}.v2.2.0 Succeeded`]);

    await apply(goBack, { windowOverride: 'Outage', holdOverride: 'Outage' });
    expect(await running()).toEqual([`${OLD} Succeeded`]);
    const next = await waiting();
    expect(next).toMatchObject({ hold: { reason: 'Audit' } });
    expect((await list('subscriptions'))[0].metadata.annotations['olmscope/window']).toBe(SHUT);
    expect(await approvePlan(await open(), { ...next, windowOverride: 'Now' })).toMatchObject({ outcome: 'held' });
    const { records } = await readRecords(await open(), { namespace });
    expect(records.find(({ action }) => action === 'go-back')).toMatchObject({
      windowOverride: 'Outage',
      holdOverride: 'Outage',
    });
    await apply((session) => buildRelease(session, next));
    expect((await waiting()).hold).toBeUndefined();
  });

  test('follow from the steps of any change, under either OLM', async () => {
    const { play, open, list, cluster } = await stage(namespace, { withV1: true });
    await play((api) => addExtension(api, 'semaphore', 'alerts', '1.0.0'));
    for (const where of [namespace, 'alerts']) await play(annotate('namespaces', where, { 'olmscope/window': SHUT }));
    let session = await open();
    const asks = async (build) => (await previewChange(session, await build(session))).objections.length > 0;
    const step = (action, type, target, patch?) => () => ({
      title: 'Edit',
      steps: [
        {
          action,
          words: '',
          target: { type, namespace: type.namespaced ? namespace : undefined, name: target },
          patch,
        },
      ],
    });
    const settings = (edit) => (session) => buildSettingsChange(session, namespace, name, edit);
    const version = (to) =>
      step('patch', CLUSTER_EXTENSIONS, 'semaphore', { spec: { source: { catalog: { version: to } } } });
    const [{ metadata: deployment }] = await list('deployments');
    const restarting = [
      step('delete', RESOURCES.csvs, OLD),
      step('delete', RESOURCES.deployments, deployment.name),
      step('patch', RESOURCES.operatorGroups, 'default', { spec: { targetNamespaces: null } }),
      step('patch', RESOURCES.subscriptions, name, { spec: { config: { env: null } } }),
      step('patch', RESOURCES.operatorConditions, OLD, { spec: { overrides: [] } }),
      step('delete', CLUSTER_EXTENSIONS, 'semaphore'),
      settings({ approval: 'Automatic' }),
      version('1.1.0'),
    ];
    const harmless = [
      settings({ channel: 'fast' }),
      settings({ pin: '2.2.0' }),
      step('patch', CLUSTER_EXTENSIONS, 'semaphore', { metadata: { annotations: { 'olmscope/hold': 'Audit' } } }),
      version('<1.1.0'),
    ];
    expect(await Promise.all(restarting.map(asks))).toEqual(restarting.map(() => true));
    expect(await Promise.all(harmless.map(asks))).toEqual(harmless.map(() => false));
    await cluster.patch(
      { type: RESOURCES.subscriptions, namespace, name },
      { metadata: { annotations: { 'olmscope/window': 'daily 00:00-24:00 UTC' } } },
    );
    session = await open();
    expect(await asks(restarting[0])).toBe(false);
  });
});

describe('a change to a catalog', () => {
  const curated = { namespace: 'olm', name: 'curated-operators' };

  test('says that it cannot know what an Automatic Subscription then gets, and asks', async () => {
    const { play, preview } = await stage(namespace);
    const refresh = (session) => editCatalogChange(session, { ...curated, action: 'refresh' });
    const calm = (await preview(refresh)).change;
    expect(calm.confirmByTyping).toBeUndefined();
    expect(calm.consequences).toContain('No operator is upgraded without approval because of this.');

    await play((cluster) => subscribe('seal', {}, { 'olmscope/window': SHUT })(cluster, 'operators'));
    for (const build of [
      refresh,
      (session) => editCatalogChange(session, { ...curated, action: 'poll', interval: '5m' }),
    ]) {
      const { change, objections } = await preview(build);
      expect(change.consequences[0]).toMatch(/cannot know.*Automatic for seal-operator in operators, so/);
      expect([change.confirmByTyping, objections.length]).toEqual([curated.name, 1]);
    }
    const add = { namespace: 'olm', name: 'more', from: 'image', location: 'registry.example/more:1' } as const;
    expect((await preview((session) => addCatalogChange(session, add))).change.confirmByTyping).toBeUndefined();
  });

  test('names each upgrade that follows, and OLM then makes those', async () => {
    const { play, preview, apply, list, cluster } = await stage('training');
    const broken = { namespace: 'training', name: 'broken' };
    const spec = { sourceType: 'grpc', image: 'registry.example/missing:1' };
    await play((_, where) =>
      cluster.create(RESOURCES.operatorGroups, {
        apiVersion: 'operators.coreos.com/v1',
        kind: 'OperatorGroup',
        metadata: { name: 'own', namespace: where },
        spec: { targetNamespaces: [where] },
      }),
    );
    await play(() =>
      cluster.create(RESOURCES.catalogSources, {
        apiVersion: 'operators.coreos.com/v1alpha1',
        kind: 'CatalogSource',
        metadata: broken,
        spec,
      }),
    );
    await play(subscribe('lantern', { startingCSV: 'lantern-operator.v1.0.0' }));
    const remove = (session) => editCatalogChange(session, { ...broken, action: 'remove' });
    expect((await preview(remove)).change.consequences.join()).toContain(
      'OLM then installs lantern-operator.v1.0.0, then lantern-operator.v1.1.0, then lantern-operator.v1.2.0 in training without asking',
    );
    await apply(remove);
    expect((await list('csvs')).map(({ metadata }) => metadata.name)).toEqual(['lantern-operator.v1.2.0']);
  });
});
