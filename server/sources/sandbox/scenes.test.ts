import { expect, test } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { addGroup, remove, subscribe } from './scenes';
import { edit, practiceIn, SUCCEEDED } from './testing/practice';

const REPAIRS = {
  search: ['spyglass-operator.v0.8.0', addGroup()],
  caching: ['locker-operator.v6.2.0', remove('operatorGroups', 'second')],
  networking: ['gangway-operator.v1.0.0', edit('operatorGroups', 'default', { spec: { targetNamespaces: null } })],
  logging: ['logbook-operator.v5.1.0', edit('subscriptions', 'logbook-operator', { spec: { channel: 'stable' } })],
  backups: ['lifeboat-operator.v1.3.0', remove('csvs', 'lifeboat-operator.v1.3.0')],
  tracing: ['wake-operator.v1.1.0', remove('deployments', 'wake-operator')],
  scheduling: ['bosun-operator.v2.0.0', remove('subscriptions', 'bosun-operator'), subscribe('bosun')],
  registries: ['cargo-operator.v1.1.0', remove('subscriptions', 'cargo-preview')],
  reports: [
    'almanac-operator.v1.1.0',
    edit('operatorGroups', 'default', { spec: { selector: null, targetNamespaces: ['reports'] } }),
  ],
  edge: ['buoy-operator.v0.5.0', remove('catalogSources', 'edge-operators')],
};

test.each(Object.entries(REPAIRS))('the trouble in %s ends with its repair', async (namespace, [csv, ...repair]) => {
  const { play, phases, list } = await practiceIn(namespace);
  const health = async () => {
    const [{ status }] = await list('subscriptions');
    return [await phases(), status.installedCSV, status.conditions.filter((condition) => condition.status === 'True')];
  };
  const healthy = [{ [csv]: SUCCEEDED }, csv, []];
  expect(await health()).not.toEqual(healthy);
  await play(...repair);
  expect(await health()).toEqual(healthy);
});

test('a neighbour holds back a dependency, and a Job fails its plan', async () => {
  const { phases } = await practiceIn('discovery');
  expect(await phases()).toEqual({ 'mast-operator.v1.0.0': SUCCEEDED, 'rigging-operator.v1.0.0': SUCCEEDED });
  const [{ status }] = await (await practiceIn('migrations')).list('installPlans');
  expect(status).toMatchObject({ phase: 'Failed', message: 'the InstallPlan contains invalid data' });
});

test('an operator puts back what its resource owns, and logs it, but only while it is installed', async () => {
  const { play, list, names, cluster } = await practiceIn('databases');
  const [before] = await list('secrets');
  await play(remove('secrets', 'tidepool-customers'));
  const [after] = await list('secrets');
  expect(after.metadata.uid).not.toBe(before.metadata.uid);
  expect(after).toMatchObject({ redactedKeys: ['password', 'username'] });

  const pod = (await names('pods')).find((name) => name.startsWith('tidepool-operator'));
  const lines = [];
  for await (const line of cluster.log({ namespace: 'databases', name: pod }, AbortSignal.abort())) lines.push(line);
  expect(lines.at(-1)).toContain('created Secret tidepool-customers');

  await play(
    remove('subscriptions', 'tidepool-operator'),
    remove('csvs', 'tidepool-operator.v2.1.0'),
    remove('secrets', 'tidepool-customers'),
  );
  expect(await list('secrets')).toEqual([]);
});

test('a watch that is open during a reset ends up equal to a fresh list', async () => {
  const { cluster, reset, play, list } = await practiceIn('databases');
  const { items, resourceVersion } = await cluster.list(RESOURCES.subscriptions);
  const seen = new Map(items.map((item) => [item.metadata.name, item]));
  const onEvent = ({ type, object }) =>
    type === 'DELETED' ? seen.delete(object.metadata.name) : seen.set(object.metadata.name, object);
  void cluster.watch(RESOURCES.subscriptions, {}, { resourceVersion, signal: new AbortController().signal, onEvent });
  await play(subscribe('compass'));
  expect(seen.size).toBe(2);
  await reset();
  expect([...seen.keys()]).toEqual(['tidepool-operator']);
  expect([...seen.values()]).toEqual(await list('subscriptions'));
});
