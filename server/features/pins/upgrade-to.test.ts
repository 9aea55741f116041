import { expect, onTestFinished, test } from 'vitest';
import { refOf, RESOURCES } from '@/lib/base/kube/resources';
import { agreedRouteOf } from '@/lib/features/approvals/agreed-route';
import { readRouteReview } from '@/server/features/approvals/route-review';
import { CachedSession } from '@/server/session/cached-session';
import { openSource } from '@/server/session/open-source';
import { addGroup, subscribeManually } from '@/server/sources/sandbox/scenes';
import { practiceIn } from '@/server/sources/sandbox/testing/practice';
import { listUpgrades, startUpgrade, stopUpgrade } from './upgrade-runs';
import { advanceUpgrade } from './upgrade-to';

const NAMESPACE = 'training';
const soon = { timeout: 30_000 };

/** Ferry waits for its first install, which brings two dependencies. */
async function ferryWaiting() {
  const practice = await practiceIn(NAMESPACE);
  await practice.play(addGroup(), subscribeManually('ferry', '3.0.0'));
  const source = await openSource({ sandbox: true, sandboxAs: { context: 'test', start: async () => practice } });
  /** With a name, that person's session on a shared server. */
  const open = (name?) => {
    const shared = name && {
      info: { ...source.info, shared: true },
      cluster: { ...source.cluster, whoAmI: async () => name },
    };
    const session = new CachedSession({ ...source, close: undefined, ...shared });
    onTestFinished(() => session.close());
    return session;
  };
  const review = await readRouteReview(open(), { namespace: NAMESPACE, name: 'ferry-operator', to: '3.1.0' });
  const request = { namespace: NAMESPACE, ...agreedRouteOf(review), companions: [] };
  const advance = (more = {}) => advanceUpgrade(open(), { ...request, ...more });
  const approvals = async () => (await practice.list('installPlans')).filter(({ spec }) => spec.approved).length;
  const setWindow = (text) =>
    practice.cluster.patch(
      { type: RESOURCES.namespaces, name: NAMESPACE },
      { metadata: { annotations: { 'olmscope/window': text } } },
    );
  return { practice, open, request, advance, approvals, setWindow };
}

const SHUT = `${new Date(Date.now() + 3 * 86_400_000).toUTCString().slice(0, 3)} 02:00-03:00 UTC`;

test('an upgrade asks about a dependency that was not shown, and goes on once that is accepted', async () => {
  const { practice, request, advance, approvals } = await ferryWaiting();
  const gains = request.gains.filter((gain) => gain !== 'operator: buoy-operator');
  const asked = await advance({ gains });
  expect(asked).toMatchObject({ status: 'asking', concerns: [{ summary: 'It gains operator: buoy-operator.' }] });
  expect(await advance({ gains: undefined })).toMatchObject({
    status: 'stopped',
    reason: expect.stringContaining('It also moves'),
  });
  expect(await approvals()).toBe(0);
  for (const count of [1, 2]) {
    await advance({ gains, acknowledged: [asked.concerns[0].id] });
    expect(await approvals()).toBe(count);
    await practice.settle();
  }
  expect(await advance()).toMatchObject({ state: 'reached', status: 'done' });
});

test('an upgrade that OLM has left with a stale error is nudged, through its last plan', async () => {
  const { practice, advance } = await ferryWaiting();
  await advance();
  await practice.settle();
  const subscription = (await practice.list('subscriptions')).find(({ spec }) => spec.name === 'ferry-operator');
  const message = 'clusterserviceversion ferry-operator.v2.0.0 exists and is not referenced by a subscription';
  const status = { conditions: [{ type: 'ResolutionFailed', status: 'True', message }] };
  await practice.cluster.patch(refOf(RESOURCES.subscriptions, subscription), { status }, { subresource: 'status' });
  await advance();
  const nudged = (await practice.list('installPlans')).filter(
    ({ metadata }) => metadata.annotations?.['olmscope/nudged-at'],
  );
  expect(nudged.map(({ metadata }) => metadata.name)).toEqual([subscription.status.installPlanRef.name]);
});

test('a window that cannot be read stops an upgrade, unless a reason is given, which is recorded', async () => {
  const { practice, advance, approvals, setWindow } = await ferryWaiting();
  await setWindow('weekends');
  expect(await advance({ allowUnchecked: true })).toMatchObject({
    reason: expect.stringContaining('counts as closed'),
  });
  expect(await approvals()).toBe(0);
  await advance({ windowOverride: 'A leak' });
  expect((await practice.list('installPlans'))[0].metadata.annotations['olmscope/window-override']).toBe('A leak');
});

test('the server carries on by itself, also once the session that began it is retired, and leaves no mark', async () => {
  const { practice, open, request, approvals } = await ferryWaiting();
  const first = open('carol');
  await startUpgrade(first, request);
  first.retire();
  const later = open('carol');
  await expect
    .poll(async () => practice.settle().then(() => listUpgrades(later, {})), soon)
    .toMatchObject([{ status: 'done' }]);
  expect(await approvals()).toBe(2);
  expect(JSON.stringify(await practice.list('installPlans'))).not.toContain('upgrading-to');
});

test('on a shared server, only the person who began an upgrade sees it, or stops it', async () => {
  const { open, request, approvals, setWindow } = await ferryWaiting();
  await setWindow(SHUT);
  expect(await startUpgrade(open('alice'), request)).toMatchObject({ status: 'running', awaitsWindow: true });
  expect(await listUpgrades(open('bob'), {})).toEqual([]);
  expect(await stopUpgrade(open('bob'), request)).toEqual({ stopped: false });
  expect(await listUpgrades(open('alice'), {})).toMatchObject([{ status: 'running', version: '3.1.0' }]);
  expect(await stopUpgrade(open('alice'), request)).toEqual({ stopped: true });
  expect(await listUpgrades(open('alice'), {})).toMatchObject([{ status: 'stopped' }]);
  expect(await approvals()).toBe(0);
});

test('a server that stops leaves an offer to resume, and the next one approves nothing by itself', async () => {
  const { open, request, approvals, setWindow } = await ferryWaiting();
  await setWindow(SHUT);
  const first = open();
  await startUpgrade(first, { ...request, ticket: 'CHG-4' });
  first.close();
  await setWindow(null);
  expect(await listUpgrades(open(), {})).toMatchObject([{ status: 'interrupted', version: '3.1.0', ticket: 'CHG-4' }]);
  await stopUpgrade(open(), request);
  expect([await listUpgrades(open(), {}), await approvals()]).toEqual([[], 0]);
});
