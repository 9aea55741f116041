import { afterAll, beforeAll, expect, test } from 'vitest';
import { progressOf } from '@/lib/features/install/progress';
import { installChangeFor, installView } from '@/server/engines/v0/install';
import { CachedSession } from '@/server/session/cached-session';
import { openSource } from '@/server/session/open-source';

let session;
beforeAll(async () => {
  session = new CachedSession(await openSource({ sandbox: true }));
  await session.state({ withCatalogs: true });
});
afterAll(() => session.close());

const request = (name, fields) => ({ catalog: 'olm/curated-operators', package: `${name}-operator`, ...fields });
const own = (namespace, fields = {}) => ({ namespace, mode: 'OwnNamespace', ...fields });
const created = async (...args) =>
  (await installChangeFor(session, request(...args))).steps.map(({ object }) => object);

test('creates a namespace and an OperatorGroup only where they are missing', async () => {
  const kinds = async (namespace) => (await created('lantern', own(namespace))).map(({ kind }) => kind);
  expect(await kinds('fresh')).toEqual(['Namespace', 'OperatorGroup', 'Subscription']);
  expect(await kinds('training')).toEqual(['OperatorGroup', 'Subscription']);
  expect(await kinds('messaging')).toEqual(['Subscription']);
});

test('puts on a new namespace the labels and annotations that were typed', async () => {
  const [{ metadata }] = await created(
    'lantern',
    own('fresh', { labels: 'team=a\r\ntier: "1"', annotations: 'owner=a b' }),
  );
  expect(metadata).toMatchObject({ labels: { team: 'a', tier: '1' }, annotations: { owner: 'a b' } });
});

test('an older version is Manual, and says why', async () => {
  const older = own('training', { version: 'lantern-operator.v1.0.0', approval: 'Automatic' });
  expect((await installView(session, request('lantern', older))).manualBecause).toContain(
    '1.0.0 is not the head of stable',
  );
  expect((await created('lantern', older)).at(-1).spec).toMatchObject({
    installPlanApproval: 'Manual',
    startingCSV: 'lantern-operator.v1.0.0',
  });
});

test('offers only the supported modes, the suggested namespace, and the dependencies', async () => {
  expect((await installView(session, request('seal'))).modes).toEqual(['AllNamespaces']);
  expect((await installView(session, request('lantern'))).namespace).toBe('training');
  const { dependencies } = await installView(session, request('ferry', own('fresh')));
  expect(dependencies.map(({ provider }) => provider)).toEqual(['anchor-operator.v1.1.0', 'buoy-operator.v0.5.0']);
});

test.each([
  ['tidepool', own('databases'), 'already subscribes'],
  ['lantern', own('caching'), 'several OperatorGroups'],
  ['lantern', own('operators'), 'only one group'],
  ['ferry', { namespace: 'operators', mode: 'AllNamespaces' }, 'already provides'],
  ['kraken', own('fresh', { catalog: 'olm/community-operators' }), 'harpoon-operator'],
  ['capstan', own('fresh', { catalog: 'olm/community-operators' }), /would fail.*Job/],
  ['lantern', { namespace: 'fresh', mode: 'SingleNamespace', targets: 'trainign' }, 'trainign does not exist'],
  [
    'lantern',
    own('fresh', { labels: 'pod-security.kubernetes.io/enforce=restricted' }),
    /would fail.*PodSecurity level/,
  ],
  ['lantern', own('Not A Name'), 'cannot be a namespace'],
])('refuses %s with %j', (name, fields, message) => expect(created(name, fields)).rejects.toThrow(message));

test('warns of a Manual neighbour', async () => {
  const { consequences } = await installChangeFor(
    session,
    request('lantern', own('databases', { approval: 'Automatic' })),
  );
  expect(consequences.join()).toContain('waits for approval too');
});

test('shows the plans to come, and what of them was due anyway', async () => {
  const bundles = (plan) => plan.map(({ bundle }) => bundle);
  const { plans } = await installView(
    session,
    request('lantern', own('databases', { version: 'lantern-operator.v1.1.0' })),
  );
  expect(plans.slice(0, 2).map(({ caused, due }) => [bundles(caused), bundles(due)])).toEqual([
    [['lantern-operator.v1.1.0'], ['tidepool-operator.v2.2.0']],
    [['lantern-operator.v1.2.0'], ['tidepool-operator.v2.2.1']],
  ]);
});

test('offers cluster monitoring in an openshift- namespace, to an operator that asks for it', async () => {
  const monitoring = async (name, namespace) => (await installView(session, request(name, own(namespace)))).monitoring;
  expect([
    await monitoring('compass', 'openshift-compass'),
    await monitoring('compass', 'fresh'),
    await monitoring('lantern', 'openshift-lantern'),
  ]).toEqual([false, undefined, undefined]);
  const [namespace, role, binding] = await created('compass', own('openshift-compass', { monitoring: 'on' }));
  expect(namespace.metadata.labels).toEqual({ 'openshift.io/cluster-monitoring': 'true' });
  expect(binding).toMatchObject({ roleRef: { name: role.metadata.name }, subjects: [{ name: 'prometheus-k8s' }] });
});

test.each([
  ['logging', 'logbook-operator', 'InstallPlan', /ResolutionFailed.*stabel/],
  ['migrations', 'capstan-operator', 'Objects', /Plan install-\w+ failed/],
])('the progress in %s says at which stage the install failed, and why', async (namespace, name, title, why) => {
  const { stages, isRunning } = progressOf(await session.state(), namespace, name);
  expect(isRunning).toBe(false);
  expect(stages.find(({ status }) => status === 'failed')).toMatchObject({ title, detail: expect.stringMatching(why) });
});
