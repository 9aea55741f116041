import { expect, test } from 'vitest';
import { chain, kettle } from '@/lib/catalog/testing/packages';
import { namespaceWith, subscriptionTo } from '@/lib/state/testing/namespace';
import { exportPins } from './export';

function stateWith(pin) {
  const namespace = namespaceWith(
    [kettle({ stable: chain('1.0.0', '1.1.0', '1.2.0') })],
    [subscriptionTo('kettle', { pin })],
  );
  namespace.install('kettle', '1.1.0');
  return namespace.state();
}

test.each([
  [undefined, '1.1.0', []],
  ['1.1.0', '1.1.0', []],
  ['1.2.0', '1.2.0', [expect.stringContaining('keeps its pin')]],
  ['1.0.0', '1.1.0', [expect.stringContaining('exported with a pin of 1.1.0')]],
])('at 1.1.0, the pin %s is exported as %s', (pin, exported, notes) => {
  expect(exportPins(stateWith(pin))).toMatchObject({
    objects: [
      { kind: 'Namespace' },
      { metadata: { annotations: { 'olmscope/pin': exported } }, spec: { startingCSV: 'kettle.v1.1.0' } },
    ],
    notes,
  });
});

test('someone limited to a namespace gets that one, and is told what is missing', () => {
  const state = stateWith('1.1.0');
  const limited = (kind) => ({ ...state[kind], namespaces: ['team'] });
  const operatorGroups = { status: 'forbidden', items: [] };
  const { objects, notes } = exportPins({
    ...state,
    subscriptions: limited('subscriptions'),
    csvs: limited('csvs'),
    operatorGroups,
  });
  expect(objects.map(({ kind }) => kind)).toEqual(['Namespace', 'Subscription']);
  expect(notes).toEqual([
    expect.stringContaining('Only team could be read'),
    expect.stringContaining('needs an OperatorGroup'),
  ]);
});

test.each([
  [undefined, '1.1.0'],
  ['>=1.0.0', '1.1.0'],
  ['1.2.0', '1.2.0'],
])('an extension at 1.1.0 with the version %s is exported at %s, without its last approval', (version, exported) => {
  const extension = {
    kind: 'ClusterExtension',
    metadata: { name: 'tap', annotations: { 'olmscope/approved-by': 'ada', 'olmscope/crd-safety-off-for': '1.1.0' } },
    spec: {
      ...{
        namespace: 'shop',
        serviceAccount: { name: 'installer' },
        source: { catalog: { packageName: 'tap', version } },
      },
      install: { preflight: { crdUpgradeSafety: { enforcement: 'None' } } },
    },
    status: { install: { bundle: { name: 'tap.v1.1.0', version: '1.1.0' } } },
  };
  const { objects, notes } = exportPins(
    { ...stateWith('1.1.0'), clusterExtensions: { status: 'ready', items: [extension] } },
    'shop',
  );
  expect(objects).toEqual([
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } },
    {
      ...{ kind: 'ClusterExtension', metadata: { name: 'tap' } },
      spec: {
        namespace: 'shop',
        serviceAccount: { name: 'installer' },
        source: { catalog: { packageName: 'tap', version: exported } },
      },
    },
  ]);
  expect(notes.at(-1)).toContain('needs the ServiceAccount shop/installer');
});

test('extensions that cannot be read are not left out without a word', () => {
  const { notes } = exportPins({ ...stateWith('1.1.0'), clusterExtensions: { status: 'forbidden', items: [] } });
  expect(notes).toEqual([expect.stringContaining('ClusterExtensions cannot be read')]);
});
