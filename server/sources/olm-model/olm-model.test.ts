import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { groupBy } from '@/lib/base/group-by';
import { RESOURCES } from '@/lib/base/kube/resources';
import { isCopy } from '@/lib/state/csv';
import { isWaiting } from '@/lib/state/plan';
import { add } from '@/server/sources/sandbox/olm-install';
import {
  addGroup,
  addOperand,
  approveWaiting,
  remove,
  subscribe,
  subscribeManually,
} from '@/server/sources/sandbox/scenes';
import { edit, practiceIn, SUCCEEDED } from '@/server/sources/sandbox/testing/practice';
import { lacksShared, sharedPath } from '@/server/testing/shared';

/** For each kind, the states that each of its objects went through. */
function storiesOf(events) {
  const told = events.filter(({ object }) => object?.metadata.namespace === 'operators' && !isCopy(object));
  const stateOf = ({ type, object: { status = {} } }) =>
    type === 'DELETED' ? type : [status.state, status.phase, status.reason].filter(Boolean).join('/');
  const stories = [...groupBy(told, ({ object }) => object.metadata.uid).values()].map((story) => ({
    kind: story[0].object.kind,
    states: story.map(stateOf).filter((state, index, states) => state && state !== states[index - 1]),
  }));
  return Object.fromEntries(groupBy(stories, ({ kind }) => kind));
}

const failureOf = async ({ list }) =>
  (await list('installPlans')).find(({ status }) => status.phase === 'Failed')?.status.message;
const conditionOf = ({ status }, type) => status.conditions.find((condition) => condition.type === type);

describe.skipIf(lacksShared())('against the recorded walkthrough', () => {
  test('each object goes through the same phases in the same order', async () => {
    const { cluster, settle } = await practiceIn('training');
    const events = [];
    for (const type of [RESOURCES.subscriptions, RESOURCES.installPlans, RESOURCES.csvs]) {
      const { resourceVersion } = await cluster.list(type);
      void cluster.watch(
        type,
        {},
        { resourceVersion, signal: new AbortController().signal, onEvent: (event) => events.push(event) },
      );
    }
    const story = [subscribeManually('compass', '0.9.0'), approveWaiting, approveWaiting];
    for (const act of [
      ...story,
      remove('subscriptions', 'compass-operator'),
      remove('csvs', 'compass-operator.v1.0.0'),
    ]) {
      await act(cluster, 'operators');
      await settle();
    }
    const recorded = readFileSync(sharedPath('recordings/walkthrough/events.jsonl'), 'utf8').trim().split('\n');
    const expected = storiesOf(recorded.map((line) => JSON.parse(line)));
    expect(Object.keys(expected)).toHaveLength(3);
    expect(storiesOf(events)).toEqual(expected);
  });
});

describe('plans', () => {
  test('an Automatic Subscription goes hop by hop to the head, past a skipped version', async () => {
    const { play, list, phases } = await practiceIn('training');
    await play(addGroup(), subscribe('tidepool', { channel: 'stable-2', startingCSV: 'tidepool-operator.v2.0.0' }));
    const hops = (await list('installPlans')).map(({ spec }) => spec.clusterServiceVersionNames[0].split('.v')[1]);
    expect(hops).toEqual(['2.0.0', '2.2.0', '2.2.1', '2.3.0']);
    expect(await phases()).toEqual({ 'tidepool-operator.v2.3.0': SUCCEEDED });
  });

  test('a Manual neighbour makes the one plan of the namespace wait', async () => {
    const { play, list } = await practiceIn('delivery');
    await play(subscribe('compass'));
    const newest = (await list('installPlans')).at(-1);
    expect(isWaiting(newest)).toBe(true);
    expect(newest.spec.clusterServiceVersionNames).toEqual(['sextant-operator.v1.1.0', 'compass-operator.v1.0.0']);
    expect(newest.metadata.ownerReferences).toHaveLength(2);
  });

  test('a waiting plan goes stale on a change of channel, and is written again once deleted', async () => {
    const { play, list } = await practiceIn('training');
    await play(addGroup(), subscribe('lantern', { installPlanApproval: 'Manual' }));
    await play(edit('subscriptions', 'lantern-operator', { spec: { channel: 'fast' } }));
    const [stale, ...others] = await list('installPlans');
    expect([stale.spec.clusterServiceVersionNames, others]).toEqual([['lantern-operator.v1.2.0'], []]);
    await play(remove('installPlans', stale.metadata.name));
    expect(await list('installPlans')).toMatchObject([
      { spec: { clusterServiceVersionNames: ['lantern-operator.v1.3.0'] } },
    ]);
  });

  test('dependencies get generated Subscriptions', async () => {
    const { list } = await practiceIn('messaging');
    const [plan] = await list('installPlans');
    const generated = (await list('subscriptions')).filter(
      ({ metadata }) => metadata.annotations?.['olm.generated-by'] === plan.metadata.name,
    );
    expect(generated.map(({ status }) => status.installedCSV)).toEqual([
      'anchor-operator.v1.1.0',
      'buoy-operator.v0.5.0',
    ]);
  });

  test('a dropped stored version fails the plan after the CSV exists; reinstalling keeps the resources', async () => {
    const practice = await practiceIn('billing');
    const { play, phases, names } = practice;
    await play(approveWaiting);
    expect(await failureOf(practice)).toMatch(/^risk of data loss updating "ledgers.purser.example.com".* v1alpha1 /);
    expect(await phases()).toEqual({
      'purser-operator.v1.4.0': 'Replacing/BeingReplaced',
      'purser-operator.v2.0.0': 'Pending/RequirementsNotMet',
    });
    const csvs = (await names('csvs')).map((name) => remove('csvs', name));
    await play(remove('subscriptions', 'purser-operator'), ...csvs, subscribeManually('purser', '1.4.0'));
    await play(approveWaiting);
    expect(await phases()).toEqual({ 'purser-operator.v1.4.0': SUCCEEDED });
    expect(await names('deployments')).toEqual(['ledger-teams', 'purser-operator']);
  });

  test('a schema that rejects an existing resource fails the plan', async () => {
    const practice = await practiceIn('training');
    await practice.play(addGroup(), subscribeManually('almanac', '1.0.0'));
    await practice.play(approveWaiting);
    await practice.play(addOperand('reports.almanac.example.com', 'weekly'), approveWaiting);
    expect(await failureOf(practice)).toMatch(
      /^error validating existing CRs .*"training\/weekly".*spec.timeZone: Required value$/,
    );
  });

  test('a kind that is not served fails the plan', async () => {
    const practice = await practiceIn('training');
    await practice.play(addGroup(), subscribe('foghorn'));
    expect(await failureOf(practice)).toMatch(/^api-server resource not found installing ServiceMonitor foghorn/);
  });
});

describe('operators', () => {
  test('a missing dependency is met once a catalog is added', async () => {
    const { play, list, phases } = await practiceIn('training');
    await play(addGroup(), subscribe('kraken'));
    expect(conditionOf((await list('subscriptions'))[0], 'ResolutionFailed').message).toContain(
      'requires an operator with package: harpoon-operator',
    );
    const spec = { sourceType: 'grpc', image: 'registry.example/extra:1' };
    await play((cluster, namespace) => add(cluster, RESOURCES.catalogSources, { name: 'more', namespace }, { spec }));
    expect(await phases()).toEqual({ 'kraken-operator.v0.3.0': SUCCEEDED, 'harpoon-operator.v1.0.0': SUCCEEDED });
  });

  test('a catalog whose image or address is wrong never becomes READY', async () => {
    const { play, list } = await practiceIn('training');
    const catalog = (name, spec) => (cluster, namespace) =>
      add(cluster, RESOURCES.catalogSources, { name, namespace }, { spec: { sourceType: 'grpc', ...spec } });
    await play(
      catalog('typo', { image: 'registry.example/exrta:1' }),
      catalog('nowhere', { address: 'nowhere:50051' }),
    );
    const states = (await list('catalogSources')).map(({ status }) => status.connectionState.lastObservedState);
    expect(states).toEqual(['TRANSIENT_FAILURE', 'TRANSIENT_FAILURE']);
    expect((await list('pods'))[0].status.containerStatuses[0].state.waiting.reason).toBe('ImagePullBackOff');
  });

  test('an image that cannot be pulled fails the CSV, with the reason on the Pod', async () => {
    const { play, list, phases } = await practiceIn('training');
    await play(addGroup(), subscribe('barnacle'));
    expect(await phases()).toEqual({ 'barnacle-operator.v0.2.0': 'Failed/InstallCheckFailed' });
    expect((await list('pods'))[0].status.containerStatuses[0].state.waiting.reason).toBe('ImagePullBackOff');
  });

  test('Upgradeable=False holds the new CSV until it is overridden', async () => {
    const { play, phases } = await practiceIn('delivery');
    const upgradeable = (field, status) =>
      edit('operatorConditions', 'sextant-operator.v1.0.0', { spec: { [field]: [{ type: 'Upgradeable', status }] } });
    await play(upgradeable('conditions', 'False'), approveWaiting);
    expect((await phases())['sextant-operator.v1.1.0']).toBe('Pending/OperatorConditionNotUpgradeable');
    await play(upgradeable('overrides', 'True'));
    expect(await phases()).toEqual({ 'sextant-operator.v1.1.0': SUCCEEDED });
  });

  test('an operator whose API another provides in the same namespaces fails', async () => {
    const { play, phases, cluster, settle } = await practiceIn('training');
    await subscribe('buoy')(cluster, 'operators');
    await settle();
    await play(addGroup(), subscribe('buoy'));
    expect(await phases()).toEqual({ 'buoy-operator.v0.5.0': 'Failed/InterOperatorGroupOwnerConflict' });
  });

  test('uninstalling removes the copies, workloads and RBAC, and leaves the CRD with its roles', async () => {
    const { play, names } = await practiceIn('operators');
    expect(await names('csvs', 'default')).toEqual(['seal-operator.v1.15.1']);
    await play(remove('subscriptions', 'seal-operator'), remove('csvs', 'seal-operator.v1.15.1'));
    const kinds = ['installPlans', 'operatorConditions', 'pods', 'serviceAccounts', 'roles', 'roleBindings'];
    expect([
      ...(await Promise.all(kinds.map((kind) => names(kind)))).flat(),
      ...(await names('csvs', 'default')),
    ]).toEqual([]);
    const left = [...(await names('crds')), ...(await names('clusterRoles')), ...(await names('clusterRoleBindings'))];
    expect(left.filter((name) => name.includes('seal'))).toEqual(
      ['', '-v1-admin', '-v1-crdview', '-v1-edit', '-v1-view'].map((suffix) => `signers.seal.example.com${suffix}`),
    );
  });
});
