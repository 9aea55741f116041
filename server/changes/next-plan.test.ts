import { afterEach, expect, test, vi } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { addGroup, subscribeManually } from '@/server/sources/sandbox/scenes';
import { practiceIn } from '@/server/sources/sandbox/testing/practice';
import { nudgePlan, stalledAfter } from './next-plan';

const blames = (csv) =>
  `constraints not satisfiable: subscription kettle exists, clusterserviceversion ${csv} exists and is not referenced by a subscription`;
const subscription = (message, installPlanApproval = 'Manual') => ({
  metadata: { name: 'kettle' },
  spec: { installPlanApproval },
  status: {
    installedCSV: 'kettle.v2',
    installPlanRef: { name: 'install-2' },
    conditions: [{ type: 'ResolutionFailed', status: 'True', message }],
  },
});
const csvs = (...names) => names.map((name) => ({ metadata: { name } }));

afterEach(() => vi.useRealTimers());

test('a namespace is stalled only once the CSV that its error blames is out of the way', () => {
  expect(stalledAfter([subscription(blames('kettle.v1'))], csvs('kettle.v2'))).toBe('install-2');
  expect(stalledAfter([subscription(blames('kettle.v2'))], csvs('kettle.v2'))).toBe('install-2');
  expect(stalledAfter([subscription(blames('kettle.v1'))], csvs('kettle.v1', 'kettle.v2'))).toBeUndefined();
  expect(stalledAfter([subscription('no operators found')], csvs('kettle.v2'))).toBeUndefined();
  expect(stalledAfter([subscription(blames('kettle.v1'), 'Automatic')], csvs('kettle.v2'))).toBeUndefined();
});

test('nudges are spaced, and end after five', async () => {
  const practice = await practiceIn('training');
  await practice.play(addGroup(), subscribeManually('ferry', '3.0.0'));
  const [{ metadata }] = await practice.list('installPlans');
  const nudge = async () => {
    await nudgePlan(practice.cluster, 'training', metadata.name);
    const plan = await practice.cluster.get({
      type: RESOURCES.installPlans,
      namespace: 'training',
      name: metadata.name,
    });
    return Number(plan.metadata.annotations['olmscope/nudged-at'].split(' ')[1]);
  };
  vi.useFakeTimers({ toFake: ['Date'] });
  const counts = [await nudge(), await nudge()];
  for (let round = 0; round < 6; round++) {
    vi.advanceTimersByTime(20_000);
    counts.push(await nudge());
  }
  expect(counts).toEqual([1, 1, 2, 3, 4, 5, 5, 5]);
});
