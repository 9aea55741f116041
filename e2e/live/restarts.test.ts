import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { clearInheritedStatus } from '@/server/changes/inherited-status';
import { openSource } from '@/server/session/open-source';
import {
  addNamespace,
  approveByHand,
  create,
  environment,
  eventually,
  find,
  installByHand,
  kubectl,
  list,
  olmscope,
  openApp,
  patch,
  running,
  serveCatalog,
  subscribe,
  unique,
  waitingPlan,
  buildCatalog,
} from './lab';

const CATALOG = unique('restarts');
const SHUT = `${new Date(Date.now() + 3 * 86_400_000).toUTCString().slice(0, 3)} 02:00-03:00 UTC`;
const THREE = { '1.0.0': {}, '1.1.0': {}, '1.2.0': {} };
const RECIPES = {
  back: THREE,
  host: THREE,
  guest: THREE,
  broken: THREE,
  heir: THREE,
  lost: THREE,
  freed: THREE,
  unseen: THREE,
  mover: { '1.0.0': { fields: ['colour'] }, '1.1.0': { fields: [] } },
  halting: THREE,
  beside: { '1.0.0': {} },
};

/** An invented operator, in a namespace of the same name. */
function operator(short: keyof typeof RECIPES, namespace = unique(short)) {
  const name = `${unique(short)}-operator`;
  return { namespace, name, crd: `kettles.${unique(short)}.example.com`, csv: (version) => `${name}.v${version}` };
}

const recipeOf = (short) => ({ name: unique(short), versions: RECIPES[short] });
const csvsIn = async (namespace) =>
  (await list('csv', namespace))
    .filter(({ status }) => status?.reason !== 'Copied')
    .map(({ metadata }) => metadata.name)
    .sort();
/** A step as the preview prints it, which leaves the cluster as a server would that died right after it. */
const runByHand = (command) => promisify(execFile)('sh', ['-c', command]);

describe.concurrent('changes that restart an operator', () => {
  let app;
  beforeAll(async () => {
    await serveCatalog(
      CATALOG,
      Object.keys(RECIPES)
        .filter((short) => short !== 'unseen')
        .map(recipeOf),
      { v1: true },
    );
    app = await openApp(['--pull']);
  });
  afterAll(() => app?.stop());

  const problem = (namespace, cause) =>
    eventually(cause, async () =>
      (await app.get(`problems?namespace=${namespace}`)).findings.find(
        (each) => each.cause === cause && each.severity === 'error',
      ),
    );
  const repairOf = async (namespace, cause, id?) => {
    const finding = await problem(namespace, cause);
    return { finding: finding.id, repair: id ?? finding.repairs[0].id };
  };
  const offered = (name, input) =>
    eventually(`a preview of ${name}`, async () => {
      const preview = await app.post(`changes/${name}`, { mode: 'preview', input });
      return preview.change && !preview.change.refusal && preview;
    });
  const historyOf = async (name) => (await app.get(`v1/history?package=${name}`)).entries;

  async function upgradedTo110({ namespace, name, csv }, note = {}) {
    await addNamespace(namespace);
    await installByHand(namespace, CATALOG, name, csv('1.0.0'));
    const { metadata } = await waitingPlan(namespace, csv('1.1.0'));
    await eventually('the approval', async () => {
      const shown = await app.get(`plans/summary?namespace=${namespace}&name=${metadata.name}`);
      return (await app.post('plans/approve', { ...shown, ...note })).outcome === 'approved';
    });
    await running(namespace, csv('1.1.0'));
    return waitingPlan(namespace, csv('1.2.0'));
  }

  test('Go back honours the window and the hold, carries on, and keeps them and the record', async () => {
    const { namespace, name, csv } = operator('back');
    const held = await upgradedTo110(operator('back'), { ticket: 'CHG-1' });
    await patch('installplan', held.metadata.name, namespace, {
      metadata: { annotations: { 'olmscope/hold': 'Audit' } },
    });
    await patch('subscription', name, namespace, { metadata: { annotations: { 'olmscope/window': SHUT } } });
    const input = { namespace, name, csv: csv('1.0.0') };
    await eventually('both objections', async () => (await offered('go-back', input)).objections.length === 2);
    await expect(app.apply('go-back', input)).rejects.toThrow(/is closed.*give a reason/);
    expect(await csvsIn(namespace)).toEqual([csv('1.1.0')]);

    const change = await app.apply('go-back', input, {
      windowOverride: 'Outage',
      holdOverride: 'Outage',
      ticket: 'INC-7',
    });
    await app.follow(change);
    expect(await csvsIn(namespace)).toEqual(change.approves.bundles.map((each) => each.csv));
    const next = await waitingPlan(namespace, csv('1.1.0'));
    await eventually(
      'the hold on the next plan',
      async () => (await app.get(`plans/summary?namespace=${namespace}&name=${next.metadata.name}`)).hold,
    );
    expect((await find('subscription', name, namespace)).metadata.annotations['olmscope/window']).toBe(SHUT);
    await eventually('the outcome on record', async () =>
      (await historyOf(name)).some(({ action, outcome }) => action === 'go-back' && outcome === 'done'),
    );
    expect(await historyOf(name)).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ from: '1.0.0', to: '1.1.0', ticket: 'CHG-1', by: 'admin' }),
        expect.objectContaining({ action: 'go-back', ticket: 'INC-7', windowOverride: 'Outage' }),
      ]),
    );
    expect((await olmscope(['doctor', '--namespace', namespace])).code).toBe(0);
  });

  test('Go back beside a neighbour names the upgrade that comes with it', async () => {
    const host = operator('host');
    const { namespace } = host;
    const guest = operator('guest', namespace);
    await addNamespace(namespace);
    await installByHand(namespace, CATALOG, host.name, host.csv('1.0.0'));
    await waitingPlan(namespace, host.csv('1.1.0'));
    await installByHand(namespace, CATALOG, guest.name, guest.csv('1.0.0'));
    await running(namespace, host.csv('1.1.0'));
    await waitingPlan(namespace, guest.csv('1.1.0'));
    const input = { namespace, name: host.name, csv: host.csv('1.0.0') };
    await offered('go-back', input);
    const change = await app.apply('go-back', input);
    expect(change.consequences.join()).toContain(`also upgrades ${guest.name} from 1.0.0 to 1.1.0`);
    await app.follow(change);
    await eventually('the old CSV to go', async () => (await csvsIn(namespace)).length === 2);
    expect(await csvsIn(namespace)).toEqual(change.approves.bundles.map(({ csv }) => csv).sort());
  });

  test("a new Subscription that OLM gave the old one's status gets its plan once that is cleared", async () => {
    const { namespace, name, csv } = operator('heir');
    await addNamespace(namespace);
    await installByHand(namespace, CATALOG, name, csv('1.0.0'));
    await waitingPlan(namespace, csv('1.1.0'));
    const { status } = await eventually('the old status', async () => {
      const old = await find('subscription', name, namespace);
      return old.status.state === 'UpgradePending' && old;
    });
    // The plan stays, as it does where a neighbour owns it too.
    await kubectl(`delete -n ${namespace} subscription/${name} --cascade=orphan`);
    await kubectl(`delete -n ${namespace} csv/${csv('1.0.0')}`);
    // The wrong channel keeps OLM from writing a plan before the old status is back.
    await subscribe(namespace, CATALOG, name, { startingCSV: csv('1.0.0'), channel: 'none' });
    await eventually('OLM to give up', async () =>
      (await find('subscription', name, namespace)).status?.conditions?.some(({ type }) => type === 'ResolutionFailed'),
    );
    await eventually('the old status to stay', async () => {
      const edit = ['--subresource=status', '--type=merge', '-p', JSON.stringify({ status })];
      await kubectl(['patch', 'subscription', name, '-n', namespace, ...edit]);
      await sleep(10_000);
      return (await find('subscription', name, namespace)).status.installPlanRef;
    });
    await patch('subscription', name, namespace, { spec: { channel: null } });
    await sleep(30_000);
    const isItsOwn = ({ spec }) => !spec.approved && spec.clusterServiceVersionNames.includes(csv('1.0.0'));
    expect((await list('installplans', namespace)).filter(isItsOwn)).toEqual([]);

    const { cluster } = await openSource({ kubeconfig: environment('admin').KUBECONFIG });
    const target = { type: RESOURCES.subscriptions, namespace, name };
    await clearInheritedStatus(
      cluster,
      ['delete', 'create'].map((action) => ({ action, target })),
    );
    await approveByHand(namespace, csv('1.0.0'));
    await running(namespace, csv('1.0.0'));
  });

  test('a Go back that broke off is an error everywhere, until the operator runs', async () => {
    const { namespace, name, csv } = operator('broken');
    await upgradedTo110(operator('broken'));
    const { commands, change } = await offered('go-back', { namespace, name, csv: csv('1.0.0') });
    const creation = change.steps.findIndex(({ action }) => action === 'create');
    const expectError = async () => {
      const { code, findings } = await olmscope(['doctor', '--namespace', namespace]);
      expect([code, findings[0].cause]).toEqual([1, 'unfinished-reinstall']);
      const { operators } = await olmscope(['status', '--namespace', namespace]);
      expect(operators.filter((each) => each.namespace === namespace)).toMatchObject([
        { name, state: { kind: 'failed' } },
      ]);
    };
    for (const command of commands.slice(0, creation)) await runByHand(command);
    await expectError();

    const finish = await offered('repair', await repairOf(namespace, 'unfinished-reinstall'));
    expect(finish.change.approves.bundles).toEqual(change.approves.bundles);
    for (const command of finish.commands) await runByHand(command);
    await waitingPlan(namespace, csv('1.0.0'));
    await expectError();
    expect((await olmscope(['plans', '--namespace', namespace])).plans).toMatchObject([{ stopped: [name] }]);
    await approveByHand(namespace, csv('1.0.0'));
    await running(namespace, csv('1.0.0'));
    expect((await olmscope(['doctor', '--namespace', namespace])).code).toBe(0);
  });

  test('a reinstall under Manual approval ends with the operator running', async () => {
    const { namespace, name, csv } = operator('lost');
    await addNamespace(namespace);
    await installByHand(namespace, CATALOG, name, csv('1.2.0'));
    await kubectl(`delete csv ${csv('1.2.0')} -n ${namespace}`);
    const change = await app.apply('repair', await repairOf(namespace, 'csv-deleted'));
    await app.follow(change);
    expect(await csvsIn(namespace)).toEqual([csv('1.2.0')]);
  });

  const catalogSource = (namespace, name, spec) => ({
    apiVersion: 'operators.coreos.com/v1alpha1',
    kind: 'CatalogSource',
    metadata: { namespace, name },
    spec: { sourceType: 'grpc', ...spec },
  });

  test('removing a catalog that is down names each upgrade that OLM then makes', async () => {
    const { namespace, name, csv } = operator('freed');
    await addNamespace(namespace);
    await create(catalogSource(namespace, 'gone', { image: 'registry.example/missing:1' }));
    await problem(namespace, 'catalog-unreachable');
    await subscribe(namespace, CATALOG, name, { installPlanApproval: 'Automatic', startingCSV: csv('1.1.0') });
    const input = await repairOf(namespace, 'catalog-unreachable', 'remove');
    await eventually('the forecast', async () =>
      (await offered('repair', input)).change.consequences
        .join()
        .includes(`installs ${csv('1.1.0')}, then ${csv('1.2.0')} in ${namespace} without asking`),
    );
    await app.follow(await app.apply('repair', input));
    await running(namespace, csv('1.2.0'));
  });

  test('refreshing a catalog says that it cannot know what follows, and asks', async () => {
    const { namespace, name, csv } = operator('unseen');
    const publish = (versions) => buildCatalog(unique('unseen'), [{ name: unique('unseen'), versions }]);
    await addNamespace(namespace);
    await create(catalogSource(namespace, 'own', { image: await publish({ '1.0.0': {} }) }));
    await subscribe(namespace, 'own', name, { installPlanApproval: 'Automatic', sourceNamespace: namespace });
    await running(namespace, csv('1.0.0'));
    await publish(RECIPES.unseen);
    const input = { namespace, name: 'own', action: 'refresh' };
    const { change, fingerprint } = await offered('edit-catalog', input);
    expect(change.consequences).toContainEqual(expect.stringMatching(`cannot know.*${name} in ${namespace}`));
    const untyped = await app.post('changes/edit-catalog', { mode: 'apply', input, fingerprint });
    expect(untyped.error.message).toBe('Type own to confirm.');
    await app.apply('edit-catalog', input);
    await eventually('the upgrade', async () => (await csvsIn(namespace)).some((each) => each !== csv('1.0.0')));
  });

  const addKettle = ({ namespace, crd }) =>
    create({
      apiVersion: `${crd.replace('kettles.', '')}/v1`,
      kind: 'Kettle',
      metadata: { name: 'kept', namespace },
      spec: {},
    });
  const uidsOf = async ({ namespace, crd }) => [
    (await find('crd', crd)).metadata.uid,
    (await find(crd, 'kept', namespace)).metadata.uid,
  ];

  test('a move takes the window, the hold and the record along, and tells truly what comes after', async () => {
    const mover = operator('mover');
    const { namespace, name, csv, crd } = mover;
    await addNamespace(namespace);
    await installByHand(namespace, CATALOG, name, csv('1.0.0'));
    const held = await waitingPlan(namespace, csv('1.1.0'));
    await patch('installplan', held.metadata.name, namespace, {
      metadata: { annotations: { 'olmscope/hold': 'Audit' } },
    });
    await patch('subscription', name, namespace, { metadata: { annotations: { 'olmscope/window': SHUT } } });
    await addKettle(mover);
    const uids = await uidsOf(mover);
    const [said] = (await olmscope(['migrate', 'check', '--namespace', namespace])).operators;
    expect(said).toMatchObject({ verdict: 'ready', nextUpgrade: { version: '1.1.0', outcome: 'refused' } });
    expect(said.differences.join()).toContain('admin, edit and view access to its resources stay');

    await offered('move-to-v1', { namespace, name });
    await expect(app.apply('move-to-v1', { namespace, name })).rejects.toThrow(/give a reason/);
    await app.follow(
      await app.apply('move-to-v1', { namespace, name }, { windowOverride: 'Drill', holdOverride: 'Drill' }),
    );
    expect(await uidsOf(mover)).toEqual(uids);
    expect((await find('clusterextension', name)).metadata.annotations).toMatchObject({
      'olmscope/window': SHUT,
      'olmscope/hold': 'Audit',
    });
    expect((await historyOf(name)).map(({ action }) => action)).toEqual(['approve', 'migrate']);
    for (const level of ['admin', 'edit', 'view'])
      expect(await find('clusterrole', `${crd}-v1-${level}`)).toBeDefined();

    await patch('clusterextension', name, undefined, { spec: { source: { catalog: { version: '1.1.0' } } } });
    await eventually('the refusal', async () =>
      JSON.stringify((await find('clusterextension', name)).status).includes('validating upgrade for CRD'),
    );
  });

  test('a move that is interrupted after each step goes on from there, and leaves no plan behind', async ({
    expect,
  }) => {
    const halting = operator('halting');
    const { namespace, name, csv } = halting;
    const beside = operator('beside', namespace);
    await addNamespace(namespace);
    await installByHand(namespace, CATALOG, beside.name, beside.csv('1.0.0'));
    await installByHand(namespace, CATALOG, name, csv('1.0.0'));
    await waitingPlan(namespace, csv('1.1.0'));
    await addKettle(halting);
    const uids = await uidsOf(halting);
    const wordsOf = ({ change }) => change.steps.map(({ words }) => words);
    const whole = wordsOf(await offered('move-to-v1', { namespace, name }));
    for (let done = 0; done < whole.length - 1; done++) {
      let preview;
      await expect
        .poll(async () => wordsOf((preview = await app.preview('move-to-v1', { namespace, name }))), {
          timeout: 60_000,
          interval: 1000,
        })
        .toEqual(whole.slice(done));
      await runByHand(preview.commands[0]);
      await problem(namespace, 'unfinished-move');
    }
    await eventually(
      'the last step',
      async () => wordsOf(await app.preview('move-to-v1', { namespace, name })).length === 1,
    );
    await app.follow(await app.apply('move-to-v1', { namespace, name }));
    expect(await uidsOf(halting)).toEqual(uids);
    expect(await csvsIn(namespace)).toEqual([beside.csv('1.0.0')]);
    expect((await list('installplans', namespace)).filter(({ spec }) => !spec.approved)).toEqual([]);
    expect((await olmscope(['doctor', '--namespace', namespace])).code).toBe(0);
  });
});
