import { expect, test } from 'vitest';
import { Failure } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import { clearInheritedStatus } from './inherited-status';

const target = { type: RESOURCES.subscriptions, namespace: 'kitchen', name: 'kettle' };
const at = (second) => ({ metadata: { creationTimestamp: `2026-01-01T00:00:0${second}Z`, resourceVersion: '7' } });
const OTHERS = { before: at(1), after: at(3), 'kettle.v2': at(4) };
const OWN = { installPlanRef: { name: 'after' }, currentCSV: 'kettle.v1' };

/** The Subscription was created at second 2. It has this status at the first look, and its own plan at the next. */
async function patchesFor(status, { actions = ['delete', 'create'], answer = async () => undefined } = {}) {
  const [statuses, patches] = [[status], []];
  const cluster = {
    get: async ({ name }) =>
      name === target.name
        ? { ...at(2), status: statuses.length > 0 ? statuses.shift() : OWN }
        : (OTHERS[name] ?? Promise.reject(new Failure('not-found', name))),
    patch: (_, patch, options) => (patches.push({ ...patch, ...options }), answer()),
  };
  await clearInheritedStatus(
    cluster,
    actions.map((action) => ({ action, target })),
    0,
  );
  return patches;
}

test.each([
  ['a plan from before it', { installPlanRef: { name: 'before' }, currentCSV: 'kettle.v1' }],
  ['a plan that is gone', { installPlanRef: { name: 'gone' } }],
  ['an installed CSV that is gone, and a plan that came late', { ...OWN, installedCSV: 'kettle.v0' }],
])('a new Subscription with %s has its status cleared, if that has not changed', async (_, status) => {
  expect(await patchesFor(status)).toMatchObject([
    { subresource: 'status', metadata: { resourceVersion: '7' }, status: { installPlanRef: null, installedCSV: null } },
  ]);
});

test.each([
  ['no status yet', undefined],
  ['its own plan', OWN],
  ['an upgrade that has just replaced its CSV', { ...OWN, installedCSV: 'kettle.v1', currentCSV: 'kettle.v2' }],
])('one with %s is left alone', async (_, status) => {
  expect(await patchesFor(status)).toEqual([]);
});

test('one that replaces none is left alone, and a missing right ends the attempts', async () => {
  const inherited = { installPlanRef: { name: 'before' } };
  expect(await patchesFor(inherited, { actions: ['create'] })).toEqual([]);
  const answer = () => Promise.reject(new Failure('forbidden', 'no'));
  expect(await patchesFor(inherited, { answer })).toHaveLength(1);
});
