import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { operatorRuns } from '@/lib/changes/expectation';
import { affectsOf } from '@/lib/features/approvals/report';
import { observeOutcome } from '@/server/changes/observe-outcome';
import { previewChange } from '@/server/changes/preview-change';
import { submitChange } from '@/server/changes/submit-change';
import { approve as approvePlan } from '@/server/gate/approve';
import { buildHold } from '@/server/features/approvals/hold';
import { readPlanReview } from '@/server/features/approvals/review';
import { openTestSession } from '@/server/testing/sessions';
import { lacksCluster, startCluster } from '../cluster';
import { startFaultProxy } from '../support/fault-proxy';
import { homeOf, kettle, kettleBundle, waitingPlan } from '../support/plans';

const DAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
const inThreeDays = () => `${DAYS[(new Date().getUTCDay() + 3) % 7]} 02:00-04:00 UTC`;
const windowOf = (text) => ({ annotations: { 'olmscope/window': text } });

describe.skipIf(lacksCluster())('approving, on a real API server', () => {
  let cluster;
  beforeAll(async () => void (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  const refOf = (namespace) => ({ type: RESOURCES.installPlans, namespace, name: 'install' });
  const addPlan = (namespace, metadata = {}, bundle = kettleBundle(namespace)) =>
    cluster.load([...homeOf(namespace, metadata), waitingPlan(namespace, bundle)]);

  /** Someone who looks at the plan. `beforeWrite` runs once, between their last read of it and their write. */
  async function personAt(namespace, { user = 'admin', beforeWrite = undefined } = {}) {
    const proxy = await startFaultProxy(cluster);
    onTestFinished(proxy.stop);
    proxy.intercept = ({ method, url, forward }) => {
      if (method !== 'PATCH' || url.searchParams.has('dryRun') || !beforeWrite) return false;
      proxy.intercept = undefined;
      return beforeWrite().then(() => forward());
    };
    const session = await openTestSession({ kubeconfig: proxy.kubeconfig({ user }) });
    const { plan } = await readPlanReview(session, { namespace, name: 'install' });
    const holdFor = (reason) => buildHold(session, { ...plan, reason, at: '2026-01-01T00:00:00Z' });
    return {
      session,
      plan,
      // No Subscription asks for these plans, so each is stale.
      approve: ({ accepting = [], ...input } = {}) =>
        approvePlan(session, {
          ...plan,
          ...input,
          acknowledged: [plan.concerns.find(({ rule }) => rule === 'stale-plan').id, ...accepting],
        }),
      /** The preview of a hold, and the function that applies it. */
      async previewHold(reason) {
        const change = await holdFor(reason);
        const { fingerprint } = await previewChange(session, change);
        const apply = async () => submitChange(session, await holdFor(reason), { mode: 'apply', fingerprint });
        return { ...change, apply };
      },
    };
  }

  async function written(namespace) {
    const { spec, metadata } = await cluster.admin.get(refOf(namespace));
    return { approved: spec.approved, ...metadata.annotations };
  }

  it('asks before an older CRD drops a field in another namespace, and asks again if the harm grows', async () => {
    const [, newer] = kettleBundle('shared', '1.1.0', { fields: ['zone', 'lid'] });
    await cluster.load([...homeOf('neighbour'), newer, kettle('shared', 'neighbour', { zone: 'north' })]);
    await addPlan('shared');
    const { approve } = await personAt('shared');

    const first = await approve();
    expect(first).toMatchObject({
      outcome: 'needs-confirmation',
      concerns: [
        { subject: { namespace: 'neighbour' }, summary: 'The API server drops spec.zone from Kettle tea.' },
        { summary: 'Kettle neighbour/tea loses spec.zone.' },
        { rule: 'stale-plan' },
      ],
    });
    await cluster.kubectl([
      'patch',
      'kettles.shared.example.com/tea',
      '-n',
      'neighbour',
      '--type=merge',
      '-p',
      '{"spec":{"lid":"on"}}',
    ]);
    const second = await approve({ accepting: first.concerns.map(({ id }) => id) });
    expect(second.outcome).toBe('needs-confirmation');
    expect(await written('shared')).toEqual({ approved: false });
    expect((await approve({ accepting: second.concerns.map(({ id }) => id) })).outcome).toBe('approved');
  });

  it('counts a lost field against a newer neighbour, and not against one that runs the same bundle', async () => {
    const [newerCsv, newerCrd] = kettleBundle('twins', '1.1.0', { fields: ['zone', 'lid'] });
    const placed = (csv, namespace) => ({ ...csv, metadata: { ...csv.metadata, namespace } });
    await cluster.load([...homeOf('ahead'), ...homeOf('level'), newerCrd]);
    await cluster.load([placed(newerCsv, 'ahead'), placed(kettleBundle('twins')[0], 'level')]);
    await addPlan('twins');
    const { session } = await personAt('twins');
    expect(
      affectsOf((await readPlanReview(session, { namespace: 'twins', name: 'install' })).review.checks).affects,
    ).toEqual([{ namespace: 'ahead', reason: expect.stringMatching(/loses .*spec\.lid.*v1\.1\.0 may rely on/) }]);
  });

  describe('a hold', () => {
    it('that lands first stops the approval', async () => {
      await addPlan('stopped');
      const hold = await (await personAt('stopped')).previewHold('Frozen');
      const { approve } = await personAt('stopped', { beforeWrite: hold.apply });
      expect(await approve()).toMatchObject({ outcome: 'held', message: expect.stringContaining('Frozen') });
      expect(await written('stopped')).toMatchObject({ approved: false, 'olmscope/hold': 'Frozen' });
    });

    it('that lands second is reported as too late', async () => {
      await addPlan('late');
      const { approve } = await personAt('late');
      const hold = await (await personAt('late', { beforeWrite: approve })).previewHold('Frozen');
      expect(await hold.apply()).toMatchObject({
        ok: false,
        steps: [{ outcome: 'failed', message: expect.stringContaining('too late') }],
      });
      await expect(hold.apply()).rejects.toThrow('It is too late to hold plan install: it has been approved by admin.');
      expect(await written('late')).not.toHaveProperty(['olmscope/hold']);
    });

    it('replaces another only once that one has been shown', async () => {
      await addPlan('twice');
      const first = await (await personAt('twice')).previewHold('Frozen');
      const { previewHold } = await personAt('twice', { beforeWrite: first.apply });
      const unaware = await previewHold('Mine');
      expect((await unaware.apply()).ok).toBe(false);
      await expect(unaware.apply()).rejects.toThrow('Review it again');
      expect((await written('twice'))['olmscope/hold']).toBe('Frozen');

      const aware = await previewHold('Mine');
      expect(aware.consequences[0]).toContain('already held by admin (Frozen)');
      await aware.apply();
      expect((await written('twice'))['olmscope/hold']).toBe('Mine');
    });
  });

  describe('a maintenance window', () => {
    it('that is closed says when it opens, and yields only to a reason, which is recorded', async () => {
      await addPlan('closed', windowOf(inThreeDays()));
      const { approve } = await personAt('closed');
      for (const input of [{}, { reason: 'Soon' }, { windowOverride: ' ' }]) {
        expect(await approve(input)).toMatchObject({
          outcome: 'needs-confirmation',
          window: { state: 'closed', opensAt: expect.stringMatching(/T02:00:00/) },
        });
      }
      expect((await approve({ windowOverride: 'Outage', ticket: 'CHG-7' })).outcome).toBe('approved');
      expect(await written('closed')).toMatchObject({
        'olmscope/window-override': 'Outage',
        'olmscope/ticket': 'CHG-7',
      });
      expect(await cluster.field('events', 'closed', '.items[*].message')).toContain(
        'under CHG-7, overriding its maintenance window (Outage)',
      );
    });

    it('that is open needs no reason, and records no override', async () => {
      await addPlan('open', windowOf('daily 00:00-24:00 UTC'));
      expect((await (await personAt('open')).approve({ windowOverride: 'Needless' })).outcome).toBe('approved');
      expect(await written('open')).not.toHaveProperty(['olmscope/window-override']);
    });

    it('that was set after the page was drawn, or cannot be parsed, is closed', async () => {
      await addPlan('garbled');
      const { approve } = await personAt('garbled');
      await cluster.admin.patch({ type: RESOURCES.namespaces, name: 'garbled' }, { metadata: windowOf('weekends') });
      expect(await approve()).toMatchObject({ outcome: 'needs-confirmation', window: { state: 'invalid' } });
    });

    it('that the user may not look up is closed', async () => {
      await addPlan('hidden');
      const olm = { apiGroups: ['operators.coreos.com'], resources: ['*'], verbs: ['get', 'list', 'watch', 'patch'] };
      await cluster.grant('alice', [olm]);
      const { approve } = await personAt('hidden', { user: 'alice' });
      const asked = await approve();
      expect(asked).toMatchObject({ outcome: 'needs-confirmation', window: { state: 'unchecked' } });
      const accepting = asked.concerns.map(({ id }) => id);
      expect((await approve({ accepting })).outcome).toBe('needs-confirmation');
      expect((await approve({ accepting, windowOverride: 'Agreed' })).outcome).toBe('approved');
    });
  });

  it('reports success only once both the plan and its CSV have succeeded', async () => {
    const bundle = kettleBundle('followed');
    const [csv] = bundle;
    await addPlan('followed', {}, bundle);
    const { session, approve } = await personAt('followed');
    expect((await approve()).outcome).toBe('approved');
    await cluster.load([
      { ...csv, metadata: { ...csv.metadata, namespace: 'followed' }, status: { phase: 'Succeeded' } },
    ]);
    const seen = {};
    for (const phase of ['Installing', 'Failed', 'Complete']) {
      await cluster.admin.patch(refOf('followed'), { status: { phase } }, { subresource: 'status' });
      seen[phase] = (await observeOutcome(session, [operatorRuns('followed', csv.metadata.name)], {}))[0].status;
    }
    expect(seen).toEqual({ Installing: 'pending', Failed: 'failed', Complete: 'met' });
  });
});
