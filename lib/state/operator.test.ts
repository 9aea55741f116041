import { describe, expect, test } from 'vitest';
import { isRolledOut, isStillStarting } from './extension-objects';
import { objectsOfOperator, requireOperator } from './find-operator';
import { operatorNamed, operatorOfPackage } from './operator';
import { namespaceWith, subscriptionTo } from './testing/namespace';

const ready = (...items) => ({ status: 'ready', items });
const extension = {
  kind: 'ClusterExtension',
  metadata: { name: 'tea' },
  spec: { namespace: 'kitchen', source: { catalog: { packageName: 'kettle' } } },
};
const stateWith = (subscriptions, more = {}) => ({ ...namespaceWith([], subscriptions).state(), ...more });

describe('the operator of a package', () => {
  const twice = stateWith([subscriptionTo('kettle')], { clusterExtensions: ready(extension) });

  test('is found under either OLM', () => {
    expect(operatorOfPackage(twice, { package: 'kettle', namespace: 'team' })).toMatchObject({
      ...{ generation: 'v0', name: 'kettle', channel: 'stable' },
      catalog: { namespace: 'olm', name: 'main' },
    });
    expect(operatorOfPackage(twice, { package: 'kettle', namespace: 'kitchen' }).name).toBe('tea');
    expect(operatorNamed(twice, { namespace: '-', name: 'tea' }).package).toBe('kettle');
  });

  test('is never guessed among several', () => {
    expect(() => operatorOfPackage(twice, { package: 'kettle' })).toThrow(
      'kettle is installed more than once: kettle in team (OLM v0) and ClusterExtension tea. Choose one with --namespace.',
    );
  });

  test('is absent only where every kind could be read', () => {
    expect(() => operatorOfPackage(twice, { package: 'kettle', namespace: 'hall' })).toThrow(
      /^No operator of the package kettle is installed in namespace hall\. There is kettle in team/,
    );
    const blind = stateWith([], { clusterExtensions: { status: 'failed', reason: 'It answered 500.', items: [] } });
    expect(() => operatorOfPackage(blind, { package: 'kettle' })).toThrow(/is unknown.*ClusterExtensions.*500/);
  });
});

test("a copy has its original's OperatorGroup, and never the viewer's", () => {
  const group = (namespace, targetNamespaces?) => ({
    kind: 'OperatorGroup',
    metadata: { name: `group-of-${namespace}`, namespace },
    spec: { targetNamespaces },
  });
  const metadata = { name: 'kettle.v1', namespace: 'team', labels: { 'olm.copiedFrom': 'global' } };
  const address = { namespace: 'team', name: 'kettle.v1' };
  const seen = (...groups) => {
    const csvs = ready({ kind: 'ClusterServiceVersion', metadata });
    const state = stateWith([], { csvs, operatorGroups: ready(...groups) });
    const names = objectsOfOperator(state, requireOperator(state, address)).map((object) => object.metadata.name);
    return [names, operatorNamed(state, address).watches];
  };
  expect(seen(group('team', ['team']))).toEqual([['kettle.v1'], undefined]);
  expect(seen(group('team', ['team']), group('global'))).toEqual([['kettle.v1', 'group-of-global'], ['']]);
});

test.each([
  ['the controller has not seen the edit', 1, [1, 1, 1], 'NewReplicaSetAvailable', 'starting'],
  ['it gave up on the edit before', 1, [2, 1, 1], 'ProgressDeadlineExceeded', 'starting'],
  ['only the old Pod runs', 2, [1, undefined, 1], 'NewReplicaSetAvailable', 'starting'],
  ['the old Pod has gone first', 2, [undefined, undefined, undefined], 'NewReplicaSetAvailable', 'starting'],
  ['both Pods run', 2, [2, 1, 1], 'ReplicaSetUpdated', 'starting'],
  ['the new Pod is ready', 2, [1, 1, 1], 'NewReplicaSetAvailable', 'done'],
  ['the new Pod has crashed since', 2, [1, 1, undefined], 'NewReplicaSetAvailable', 'failed'],
  ['it has given up', 2, [2, 1, 1], 'ProgressDeadlineExceeded', 'failed'],
])('a rollout where %s', (_, observedGeneration, [replicas, updatedReplicas, readyReplicas], reason, expected) => {
  const conditions = [{ type: 'Progressing', reason }];
  const deployment = {
    metadata: { generation: 2 },
    status: { observedGeneration, replicas, updatedReplicas, readyReplicas, conditions },
  };
  expect(isRolledOut(deployment) ? 'done' : isStillStarting(deployment) ? 'starting' : 'failed').toBe(expected);
});
