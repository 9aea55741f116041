import { expect, test } from 'vitest';
import { refOf, RESOURCES } from '@/lib/base/kube/resources';
import { withAnnotation, withSubscription } from '@/lib/features/pins/with-pin';
import { readRouteReview } from '@/server/features/approvals/route-review';
import { addGroup, subscribeManually } from '@/server/sources/sandbox/scenes';
import { practiceIn } from '@/server/sources/sandbox/testing/practice';
import { openTestSession } from '@/server/testing/sessions';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { passOver } from './pass';
import { advanceUpgrade } from './upgrade-to';

const NAMESPACE = 'training';

/** Ferry waits for its first install, which brings two dependencies. */
async function ferryWaiting() {
  const practice = await practiceIn(NAMESPACE);
  await practice.play(addGroup(), subscribeManually('ferry', '3.0.0'));
  const open = () => openTestSession({ sandbox: true, sandboxAs: { context: 'test', start: async () => practice } });
  const review = await readRouteReview(await open(), { namespace: NAMESPACE, name: 'ferry-operator' });
  const advance = async (request = {}) =>
    advanceUpgrade(await open(), {
      ...{ namespace: NAMESPACE, subscription: 'ferry-operator', version: '3.1.0', allowUnchecked: false },
      ...{ bundles: review.hops.map(({ bundle }) => bundle), gains: review.gains },
      ...request,
    });
  const approvals = async () => (await practice.list('installPlans')).filter(({ spec }) => spec.approved).length;
  return { practice, review, advance, approvals };
}

test('an upgrade asks about a dependency that was not shown, and installs one that was', async () => {
  const { practice, review, advance, approvals } = await ferryWaiting();
  const gains = review.gains.filter((gain) => gain !== 'operator: buoy-operator');
  expect(await advance({ gains })).toMatchObject({ state: 'blocked', notShown: ['operator: buoy-operator'] });
  expect(await advance({ gains: undefined })).toMatchObject({ reason: expect.stringContaining('It also moves') });
  expect(await approvals()).toBe(0);
  for (const count of [1, 2]) {
    await advance();
    expect(await approvals()).toBe(count);
    await practice.settle();
  }
  expect(await advance()).toMatchObject({ state: 'reached' });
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
  const nudged = (await practice.list('installPlans')).filter(({ metadata }) => metadata.annotations?.['olmscope/nudged-at']);
  expect(nudged.map(({ metadata }) => metadata.name)).toEqual([subscription.status.installPlanRef.name]);
});

test('a window that cannot be read stops an upgrade, unless a reason is given, which is recorded', async () => {
  const { practice, advance, approvals } = await ferryWaiting();
  const metadata = { annotations: { 'olmscope/window': 'weekends' } };
  await practice.cluster.patch({ type: RESOURCES.namespaces, name: NAMESPACE }, { metadata });
  expect(await advance({ allowUnchecked: true })).toMatchObject({
    reason: expect.stringContaining('counts as closed'),
  });
  expect(await approvals()).toBe(0);
  await advance({ windowOverride: 'A leak' });
  expect((await practice.list('installPlans'))[0].metadata.annotations['olmscope/window-override']).toBe('A leak');
});

test.skipIf(lacksShared())('the recorded plan that drops a field from another namespace’s CRD is refused', async () => {
  const session = await openTestSession({
    snapshot: sharedPath('recordings/knots/cluster.json'),
    catalog: [`olm/knot-operators=${sharedPath('recordings/knots/catalogs/olm/knot-operators')}`],
  });
  const adjust = (state) => {
    const subscription = state.subscriptions.items.find(({ metadata }) => metadata.namespace === 'knot-23');
    return withSubscription(state, withAnnotation(subscription, 'olmscope/pin', '1.0.0'));
  };
  const options = { dryRun: true, allowUnchecked: ['affects-others'], reasonFor: String, adjust };
  expect((await passOver(session, 'knot-23', options)).decisions).toMatchObject([
    { action: 'refuse', cause: 'affects-others', reason: expect.stringContaining('knot-22') },
  ]);
});
