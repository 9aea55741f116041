import yaml from 'js-yaml';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Failure } from '@/lib/base/errors';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { stakesOf } from '@/lib/changes/backup';
import { lostSince } from '@/lib/changes/inventory';
import { filterStep } from '@/lib/changes/v1/extension';
import { ticketOf } from '@/lib/features/approvals/ticket';
import { deleteOperand } from '@/lib/features/operands/changes';
import { describeLoss } from '@/lib/preflight/data-loss';
import { UPGRADE_RULES } from '@/lib/preflight/judge';
import { backUp, readInventory } from '@/server/changes/backup';
import { previewChange } from '@/server/changes/preview-change';
import { submitChange } from '@/server/changes/submit-change';
import { installChangeFor } from '@/server/engines/v0/install';
import { CachedSession } from '@/server/session/cached-session';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import { openSource } from '@/server/session/open-source';
import { crdManifest } from '@/server/sources/sandbox/bundle-manifests';
import { EXTENSION_RECIPES } from '@/server/sources/sandbox/extension-recipes';
import { addExtension } from '@/server/sources/sandbox/extension-scenes';
import { add } from '@/server/sources/sandbox/olm-install';
import { CURATED } from '@/server/sources/sandbox/recipes';
import { addGroup, approveWaiting, subscribeManually } from '@/server/sources/sandbox/scenes';
import { startSandbox } from '@/server/sources/sandbox/start-sandbox';
import { approve as approvePlan } from '@/server/gate/approve';
import { buildGoBack } from './approvals/go-back';
import { readInbox } from './approvals/inbox';
import { readPlanReview } from './approvals/review';
import { readRouteReview } from './approvals/route-review';
import { diagnosisOf } from './doctor/diagnosis';
import { repairChange } from './doctor/repairs';
import { extensionReports } from './extensions/extension';
import { followPins } from './pins/approver';
import { uninstallChangeFor } from './uninstall/uninstall';

const typeOf = (name, kind) => ({
  ...{ group: `${name}.example.com`, version: 'v1' },
  ...{ kind, plural: `${kind.toLowerCase()}s`, namespaced: true },
});
const [KETTLES, URNS, SPOONS] = [typeOf('kettle', 'Kettle'), typeOf('urn', 'Urn'), typeOf('urn', 'Spoon')];
const recipe = (name, kind, versions) => ({ ...EXTENSION_RECIPES[0], name, kind, versions });

CURATED.push(
  recipe('kettle', 'Kettle', {
    '1.0.0': { fields: ['lid', 'spout', 'base'] },
    '1.1.0': { fields: ['base', 'whistle'] },
    '1.2.0': { fields: [] },
    '1.3.0': { fields: ['lid', 'spout', 'base'] },
  }),
);
EXTENSION_RECIPES.push(
  recipe('urn', 'Urn', {
    '1.0.0': {
      fields: ['lid', 'tap'],
      ships: [crdManifest(SPOONS, ['v1'], { type: 'object', 'x-kubernetes-preserve-unknown-fields': true })],
    },
    '1.1.0': { fields: ['tap'] },
    '1.2.0': { fields: [] },
    '1.3.0': { ships: [] },
  }),
);

let sandbox, source;
beforeAll(async () => {
  sandbox = await startSandbox({ stepMs: 50 });
  source = await openSource({ sandbox: true, sandboxAs: { context: 'both', start: async () => sandbox } });
});
afterAll(() => sandbox.stop());

/** A new session has seen all that has happened. It may list the `narrowed` kind in one namespace alone. */
async function open({ narrowed = '', ...edits } = {}) {
  const list = (type, query) =>
    type.kind === narrowed && query?.namespace !== 'kitchen'
      ? Promise.reject(new Failure('forbidden', `${type.kind} is forbidden.`))
      : source.cluster.list(type, query);
  const cluster = { ...source.cluster, list, namespaces: ['kitchen'] };
  const session = new CachedSession({ ...source, cluster, close: undefined, ...edits });
  onTestFinished(() => session.close());
  await session.state({ withCatalogs: true });
  await stateWithClusterCatalogs(session);
  return session;
}

async function lostFrom({ inventory }) {
  await sandbox.settle();
  const stakes = inventory.map(({ stake }) => stake);
  return lostSince(inventory, await readInventory(await open(), stakes));
}

async function submit(change, shown = change) {
  const session = await open();
  const { fingerprint } = await previewChange(session, shown);
  return submitChange(session, change, { mode: 'apply', fingerprint, typed: shown.confirmByTyping });
}

const put = (type, namespace, name, spec) => add(sandbox.cluster, type, { namespace, name }, { spec });
const savedBy = async (change) => yaml.loadAll((await backUp(await open(), stakesOf(change))).yaml);

// Each test leaves the cluster as the next one needs it.
describe("under OLM v0, in the operator's own namespace", () => {
  const operator = { namespace: 'kitchen', name: 'kettle-operator' };
  const waitingPlan = async (session) => {
    const [{ name }] = (await readInbox(session, { namespace: 'kitchen' })).plans;
    return readPlanReview(session, { namespace: 'kitchen', name });
  };
  const decide = async (session, allowUnchecked) =>
    (await followPins(session, 'kitchen', { dryRun: true, allowUnchecked })).decisions[0];

  beforeAll(async () => {
    await add(sandbox.cluster, RESOURCES.namespaces, { name: 'kitchen' });
    for (const act of [
      addGroup(),
      subscribeManually('kettle', '1.0.0', 'stable', { 'olmscope/pin': '1.1.0' }),
      approveWaiting,
    ]) {
      await act(sandbox.cluster, 'kitchen');
      await sandbox.settle();
    }
  });

  test('a dropped field that nothing uses is no loss', async () => {
    await put(KETTLES, 'kitchen', 'plain', { replicas: 1 });
    expect((await waitingPlan(await open())).plan.concerns).toEqual([]);
    expect(await decide(await open(), [])).toMatchObject({ action: 'approve' });
  });

  test('resources that cannot be listed are not checked, and the approval asks', async () => {
    const session = await open({ narrowed: 'Kettle' });
    const { plan } = await waitingPlan(session);
    expect(plan.verdict.notChecked).toContain('data-loss');
    expect(await approvePlan(session, plan)).toMatchObject({
      outcome: 'needs-confirmation',
      message: expect.stringContaining('At stake: the resources of kettles.kettle.example.com.'),
    });
    const others = UPGRADE_RULES.filter((name) => name !== 'data-loss');
    expect(await decide(session, others)).toMatchObject({ cause: 'not-checked' });
    expect(await decide(session, UPGRADE_RULES)).toMatchObject({ action: 'approve' });
  });

  test('a field in use fails the review, and no unattended approval passes it', async () => {
    await put(KETTLES, 'kitchen', 'big', { lid: 'on', spout: 'long', base: 'wide' });
    expect((await waitingPlan(await open())).plan.verdict).toMatchObject({
      tone: 'error',
      text: 'loses data in Kettle kitchen/big',
    });
    for (const session of [await open(), await open({ narrowed: 'Kettle' })]) {
      expect(await decide(session, UPGRADE_RULES)).toMatchObject({
        cause: 'data-loss',
        reason: expect.stringContaining('Kettle kitchen/big loses spec.lid and spec.spout.'),
      });
    }
  });

  test('the ticket counts what is lost on the way, though the last hop has every field again', async () => {
    const ticket = ticketOf(await readRouteReview(await open(), operator));
    expect(ticket).toContain('- At `1.2.0`: Kettle kitchen/big loses spec.base.');
    expect(ticket).toContain('1 of 2 existing resources affected');
    expect(ticket).not.toMatch(/will fail/i);
  });

  test('an acknowledgement is for that very loss, which is then seen to happen', async () => {
    const session = await open();
    const { plan } = await waitingPlan(session);
    const accept = ({ concerns }) => approvePlan(session, { ...plan, acknowledged: concerns.map(({ id }) => id) });
    await put(KETTLES, 'kitchen', 'small', { lid: 'off' });
    const second = await accept(plan);
    await sandbox.cluster.patch({ type: KETTLES, namespace: 'kitchen', name: 'small' }, { spec: { spout: 'short' } });
    const third = await accept(second);
    const { outcome, backup } = await accept(third);
    expect([second.outcome, third.outcome, outcome]).toEqual(['needs-confirmation', 'needs-confirmation', 'approved']);
    expect(yaml.loadAll(backup.yaml).map(({ metadata, spec }) => [metadata, spec.lid])).toEqual([
      [{ namespace: 'kitchen', name: 'big' }, 'on'],
      [{ namespace: 'kitchen', name: 'small' }, 'off'],
    ]);
    expect(await lostFrom(backup)).toEqual({ losses: third.dataLoss.losses, gaps: [] });
  });

  test('going back, and installing an older version over the CRD, name what they lose', async () => {
    await put(KETTLES, 'kitchen', 'loud', { whistle: 'shrill' });
    const back = await buildGoBack(await open(), { ...operator, csv: 'kettle-operator.v1.0.0' });
    await submit(await uninstallChangeFor(await open(), { ...operator, operands: false, crds: false }));
    await sandbox.settle();
    const request = { catalog: 'olm/curated-operators', package: 'kettle-operator', namespace: 'kitchen' };
    const install = await installChangeFor(await open(), { ...request, version: 'kettle-operator.v1.0.0' });
    for (const { dataLoss, confirmByTyping, refusal } of [back, install]) {
      expect(dataLoss.losses.map(describeLoss)).toEqual(['Kettle kitchen/loud loses spec.whistle.']);
      expect({ confirmByTyping, refusal }).toEqual({ confirmByTyping: 'kettle-operator', refusal: undefined });
    }
  });

  test('a resource that is deleted is in the backup, and reported gone', async () => {
    const change = deleteOperand(
      KETTLES,
      await sandbox.cluster.get({ type: KETTLES, namespace: 'kitchen', name: 'loud' }),
    );
    expect(await savedBy(change)).toMatchObject([{ kind: 'Kettle', spec: { whistle: 'shrill' } }]);
    expect((await lostFrom((await submit(change)).backup)).losses).toMatchObject([{ name: 'loud', deleted: true }]);
  });
});

describe('under OLM v1', () => {
  const ref = { type: CLUSTER_EXTENSIONS, name: 'urn' };
  const edit = async (patch) => {
    await sandbox.cluster.patch(ref, patch);
    await sandbox.settle();
  };
  const turnOff = { install: { preflight: { crdUpgradeSafety: { enforcement: 'None' } } } };
  const enforcement = async () => (await sandbox.cluster.get(ref)).spec.install.preflight.crdUpgradeSafety.enforcement;
  const reviewed = async (session) => readPlanReview(session, { namespace: '-', name: 'urn' });
  const accepting = (session, plan, { concerns }) =>
    approvePlan(session, { ...plan, acknowledged: concerns.map(({ id }) => id) });
  const repair = async (cause, id) => {
    const session = await open();
    const finding = (await diagnosisOf(session, { namespace: 'tea' })).findings.find((each) => each.rule === cause);
    return repairChange(session, { finding: finding.id, repair: id });
  };

  beforeAll(async () => {
    await addExtension(sandbox.cluster, 'urn', 'tea', '1.0.0');
    await sandbox.settle();
    await put(URNS, 'default', 'hall', { lid: 'on', tap: 'brass' });
    await put(SPOONS, 'tea', 'silver', { size: 5 });
  });

  test('the repair turns the safety check off for one upgrade, even within a range', async () => {
    await edit({ spec: { source: { catalog: { version: '<1.3.0' } } } });
    const change = await repair('crd-upgrade-unsafe', 'skip-crd-safety');
    expect(change.consequences.filter((line) => line.includes('predicted to fail'))).toEqual([
      expect.stringMatching(/^1\.2\.0 /),
    ]);
    const { ok, backup } = await submit(change);
    expect((await lostFrom(backup)).losses.map(describeLoss)).toEqual(['Urn default/hall loses spec.lid.']);
    expect(change.dataLoss.losses).toMatchObject([{ fields: ['spec.lid'] }]);
    expect([ok, await enforcement()]).toEqual([true, 'Strict']);
    expect(await sandbox.cluster.get(ref)).toMatchObject({
      spec: { source: { catalog: { version: '<1.3.0' } } },
      status: { install: { bundle: { version: '1.1.0' } } },
    });
  });

  test('the next upgrade ends the exception of a repair that was interrupted', async () => {
    const metadata = { annotations: { 'olmscope/crd-safety-off-for': '1.1.0' } };
    await edit({ metadata, spec: { ...turnOff, source: { catalog: { version: '1.1.0' } } } });
    const { verdict } = (await reviewed(await open())).plan;
    expect(verdict.text).toContain('will fail: a CRD fails the safety check');
    const { patch } = filterStep(await sandbox.cluster.get(ref), { version: '1.2.0' }, '');
    expect(patch.spec.install.preflight.crdUpgradeSafety).toEqual({ enforcement: 'Strict' });
    await edit({ metadata: { annotations: { 'olmscope/crd-safety-off-for': null } } });
  });

  test('with that check off, ours runs, the disabled one does not pass, and one click is not enough', async () => {
    const session = await open();
    const { plan, review } = await reviewed(session);
    const [{ checks }] = review.bundles;
    expect(checks.filter(({ outcome }) => outcome !== 'passes')).toMatchObject([
      { rule: 'crd-upgrade-unsafe', outcome: 'not-checked' },
      { rule: 'crd-safety-off', outcome: 'fails' },
      { rule: 'data-loss', outcome: 'fails', findings: [{ summary: 'Urn default/hall loses spec.tap.' }] },
    ]);
    expect(await extensionReports(session, 'tea')).toMatchObject([
      { willFail: [], losses: [{ fields: ['spec.tap'] }] },
    ]);
    const first = await approvePlan(session, plan);
    await put(URNS, 'tea', 'porch', { tap: 'steel' });
    const second = await accepting(session, plan, first);
    expect([first.outcome, second.outcome]).toEqual(['needs-confirmation', 'needs-confirmation']);
    const { backup } = await accepting(session, plan, second);
    expect(await lostFrom(backup)).toEqual({ losses: second.dataLoss.losses, gaps: [] });
  });

  test('the doctor reports the check that is left off, and turns it on', async () => {
    await submit(await repair('crd-safety-off', 'enforce-crd-safety'));
    await sandbox.settle();
    expect(await enforcement()).toBe('Strict');
    expect((await diagnosisOf(await open(), { namespace: 'tea' })).findings).toEqual([]);
  });

  test('an uninstall saves the CRDs that it deletes, ahead of their resources', async () => {
    const saved = await savedBy(await uninstallChangeFor(await open(), { namespace: '-', name: 'urn', crds: true }));
    expect(saved.map(({ kind }) => kind).join()).toMatch(
      /^(CustomResourceDefinition,){2}(Urn,Urn,Spoon|Spoon,Urn,Urn)$/,
    );
    expect(saved[0].metadata).toEqual({ name: expect.any(String) });
  });

  test('a bundle that was not read asks, and says what is at stake', async () => {
    const session = await open({
      bundles: { manifests: async () => ({ known: false, reason: 'It was not pulled.' }) },
    });
    const { outcome, concerns, dataLoss } = await approvePlan(session, (await reviewed(session)).plan);
    expect([outcome, concerns.map(({ rule }) => rule)]).toEqual(['needs-confirmation', ['manifests']]);
    expect(dataLoss.gaps.join(' ')).toMatch(/1 resource of spoons.urn.example.com.*OLM v1 deletes a CRD/);
  });

  test('a CRD that the bundle drops takes its resources along, though the CSV never listed it', async () => {
    const session = await open();
    const { plan } = await reviewed(session);
    expect(plan.verdict).toMatchObject({ tone: 'error', text: 'deletes Spoon tea/silver' });
    const { backup, dataLoss } = await accepting(session, plan, plan);
    expect(yaml.loadAll(backup.yaml).map(({ kind }) => kind)).toEqual(['CustomResourceDefinition', 'Spoon']);
    expect(await lostFrom(backup)).toEqual({ losses: dataLoss.losses, gaps: [] });
  });
});
