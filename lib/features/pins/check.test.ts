import { describe, expect, test } from 'vitest';
import { chain, kettle } from '@/lib/catalog/testing/packages';
import { requires } from '@/lib/state/testing/inputs';
import { namespaceWith, renamed, subscriptionTo } from '@/lib/state/testing/namespace';
import { checkManifests } from './check';
import { factsOfExtensions } from './extension-facts';
import { manifestsAmong } from './manifests';
import { factsOfSubscriptions } from './subscription-facts';

const LINE = { stable: chain('1.0.0', '1.1.0', '1.2.0') };
const supporting = (type) => ({ csv: { installModes: [{ type, supported: true }] } });
const HEATER = { provides: [{ group: 'example.test', version: 'v1', kind: 'Heater' }] };
const packages = [
  kettle(
    { ...LINE, jump: { ...chain('1.0.0', '1.1.0'), '1.2.0': { replaces: '1.1.0', skipRange: '<1.2.0' } } },
    { '1.0.0': { deprecation: 'It leaks.' } },
  ),
  renamed(kettle(LINE, { '1.1.0': requires('tap', '>=1.2.0') }), 'sink'),
  renamed(kettle(LINE, { '1.1.0': requires('tap', '<1.2.0') }), 'basin'),
  renamed(kettle(LINE, { '1.1.0': requires('well', '>=1.0.0') }), 'pump'),
  renamed(kettle(LINE), 'tap'),
  renamed(kettle(LINE, { '1.0.0': HEATER, '1.1.0': HEATER }), 'stove'),
  renamed(kettle(LINE, { '1.1.0': HEATER }), 'oven'),
  renamed(
    kettle(LINE, {
      '1.0.0': supporting('OwnNamespace'),
      '1.1.0': supporting('OwnNamespace'),
      '1.2.0': supporting('AllNamespaces'),
    }),
    'lamp',
  ),
];

const declare = (objects) => manifestsAmong(objects, 'all.yaml').declared;
function run(facts) {
  const { findings, unchecked } = checkManifests(facts);
  return [
    ...findings,
    ...unchecked.map(({ rule, isOutOfReach }) => ({ rule, severity: isOutOfReach ? 'unseen' : 'gap' })),
  ];
}
const findingsOf = (objects, cluster?, others = []) =>
  run(
    factsOfSubscriptions(declare(objects), {
      catalogsOf: () => [{ key: 'olm/main', contents: { packages } }, ...others],
      globalNamespaces: ['olm'],
      cluster,
    }),
  );
const group = (name, spec?, namespace = 'team') => ({
  apiVersion: 'operators.coreos.com/v1',
  kind: 'OperatorGroup',
  metadata: { name, namespace },
  spec,
});
const brief = (findings) => findings.map(({ severity, rule }) => `${severity} ${rule}`);
const check = (...given) => brief(findingsOf(...given));
const errors = (...objects) =>
  findingsOf(objects).flatMap(({ severity, rule, subject }) => (severity === 'error' ? `${subject.name} ${rule}` : []));
const from = (name, start, pin, spec = {}) => subscriptionTo(name, { pin, startingCSV: `${name}.v${start}`, ...spec });
const named = (name, object) => ({ ...object, metadata: { ...object.metadata, name } });

test.each([
  [from('kettle', '1.0.0', '1.2.0'), []],
  [subscriptionTo('kettle', { pin: '1.2.0' }), []],
  [subscriptionTo('kettle', { pin: '1.2.0', channel: undefined }), []],
  [subscriptionTo('kettle', { installPlanApproval: 'Automatic' }), []],
  [from('kettle', '1.1.0', '1.2.0', { source: 'other' }), ['error unknown-catalog']],
  [from('teapot', '1.1.0', '1.2.0'), ['error unknown-package']],
  [from('kettle', '1.1.0', '1.2.0', { channel: 'beta' }), ['error unknown-channel']],
  [from('kettle', '0.9.0', '1.2.0'), ['error unknown-starting-csv']],
  [from('kettle', '1.1.0', '1.5.0'), ['error unknown-version']],
  [from('kettle', '1.1.0', '1.2.0', { installPlanApproval: undefined }), ['error not-manual']],
  [from('kettle', '1.0.0', '1.1.0', { channel: 'jump' }), ['error pin-unreachable']],
  [from('kettle', '1.2.0', '1.1.0'), ['error pin-unreachable']],
  [subscriptionTo('kettle', { pin: '1.1.0' }), ['error pin-unreachable']],
  [from('kettle', '1.0.0', '1.0.0'), ['warning deprecated']],
  [subscriptionTo('kettle', { channel: 4.1 }), ['error unknown-channel']],
  [subscriptionTo('kettle', { source: undefined }), ['error invalid-field']],
  [subscriptionTo('kettle', { sourceNamespace: undefined }), ['error invalid-field']],
  [subscriptionTo('kettle', { installPlanApproval: 'manual' }), ['error invalid-field']],
  [subscriptionTo('kettle', { startingCsv: 'kettle.v1.0.0' }), ['error unknown-field']],
  [subscriptionTo('kettle', { channel: '${CHANNEL:=stable}' }), ['gap not-checked']],
  [subscriptionTo('kettle', { channel: '<path:secret/data/olm#channel>', pin: '$PIN' }), ['gap not-checked']],
  [
    subscriptionTo('kettle', { source: '<source>', installPlanApproval: '$(APPROVAL)', pin: '1.2.0' }),
    ['gap not-checked'],
  ],
  [subscriptionTo('teapot', { channel: '${CHANNEL}' }), ['error unknown-package', 'gap not-checked']],
  [from('pump', '1.0.0', '1.0.0'), []],
  [from('pump', '1.1.0', '1.1.0'), ['error missing-dependency']],
  [from('pump', '1.0.0', '1.2.0'), ['error missing-dependency']],
  [from('pump', '1.0.0', undefined), ['error missing-dependency']],
  [from('sink', '1.0.0', '1.0.0'), []],
  [from('sink', '1.0.0', '1.2.0'), ['warning unpinned-dependency']],
])('case %# gives what it should', (subscription, findings) => {
  expect(check([subscription]), JSON.stringify(subscription)).toEqual(findings);
});

test('a dependency is not called missing while a catalog that may have it is unread', () => {
  expect(check([from('pump', '1.1.0', '1.1.0')], undefined, [{ key: 'olm/other' }])).toEqual([
    'gap missing-dependency',
  ]);
});

describe('neighbours', () => {
  test('meet a dependency only with a pin at a version that provides it', () => {
    expect(check([from('sink', '1.1.0', '1.1.0'), from('tap', '1.2.0', '1.2.0')])).toEqual(
      Array(2).fill('warning shared-namespace'),
    );
    for (const start of ['1.0.0', '1.1.0']) {
      expect(errors(from('sink', start, '1.1.0'), from('tap', '1.1.0', '1.1.0'))).toEqual([
        'sink missing-dependency',
        'tap dependency-conflict',
      ]);
    }
  });

  test('conflict over an API or a range, and the rest is still checked', () => {
    expect(
      errors(from('stove', '1.1.0', '1.1.0'), from('oven', '1.1.0', '1.1.0'), from('kettle', '1.2.0', '1.1.0')),
    ).toEqual(['stove dependency-conflict', 'oven dependency-conflict', 'kettle pin-unreachable']);
    expect(errors(from('sink', '1.1.0', '1.1.0'), from('basin', '1.1.0', '1.1.0'))).toEqual([
      'sink dependency-conflict',
      'basin dependency-conflict',
    ]);
  });

  test('conflict at their pins, though OLM would move one of them on', () => {
    expect(errors(from('stove', '1.1.0', '1.1.0'), from('oven', '1.0.0', '1.1.0'))).toEqual([
      'stove dependency-conflict',
      'oven dependency-conflict',
    ]);
  });

  test('may not name one package, but copies of one Subscription are each checked', () => {
    const tap = from('tap', '1.0.0', '1.0.0');
    expect(errors(tap, named('spare', tap))).toEqual(['tap duplicate-subscription', 'spare duplicate-subscription']);
    expect(errors(tap, from('tap', '1.0.0', '7.0.0'))).toEqual(['tap unknown-version']);
  });
});

test('the OperatorGroup must be alone, and suit each bundle up to the pin', () => {
  const own = group('own', { targetNamespaces: ['team'] });
  expect(check([own, own, from('lamp', '1.0.0', '1.1.0')])).toEqual([]);
  expect(check([own, from('lamp', '1.0.0', '1.2.0')])).toEqual(['error unsupported-install-mode']);
  expect(check([group('all'), from('lamp', '1.2.0', '1.2.0')])).toEqual([]);
  expect(check([group('all'), from('lamp', '1.1.0', '1.2.0')])).toEqual(['error unsupported-install-mode']);
  expect(check([own, group('all'), from('lamp', '1.0.0', '1.0.0')])).toEqual(['error multiple-operator-groups']);
  expect(check([own, from('tap', '1.0.0', '1.0.0')])).toEqual(['unseen unsupported-install-mode']);
});

test('a catalog serves its own namespace, and all others only from the global one', () => {
  const elsewhere = (namespace) =>
    check([subscriptionTo('kettle', { namespace, sourceNamespace: 'shop' })], undefined, [
      { key: 'shop/main', contents: { packages } },
    ]);
  expect([elsewhere('shop'), elsewhere('team')]).toEqual([[], ['error unknown-catalog']]);
  const alone = group('alone');
  alone.metadata.annotations = { 'olm.operatorframework.io/exclude-global-namespace-resolution': 'true' };
  expect(check([alone, subscriptionTo('kettle')])).toEqual(['error unknown-catalog']);
});

test('a namespace needs one OperatorGroup, and some come with theirs', () => {
  const made = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  const lamp = (namespace, version = '1.2.0') => from('lamp', version, version, { namespace });
  expect(check([made('team'), lamp('team')])).toEqual(['warning no-operator-group']);
  expect(check([lamp('team')], namespaceWith(packages, []).state())).toEqual(['error no-operator-group']);
  expect(check([made('operators'), lamp('operators')])).toEqual([]);
  expect(check([group('global-operators', {}, 'operators'), lamp('operators')])).toEqual([]);
  expect(check([group('mine', {}, 'operators'), lamp('operators')])).toEqual(['warning multiple-operator-groups']);
  expect(check([group('mine', {}, 'openshift-operators')])).toEqual(['error multiple-operator-groups']);
  expect(check([lamp('openshift-operators', '1.1.0')])).toEqual(['error unsupported-install-mode']);
});

test('a note in an annotation is no placeholder', () => {
  const held = subscriptionTo('kettle');
  held.metadata.annotations['olmscope/held-by'] = 'Ada <ada@example.test>';
  expect(check([held])).toEqual([]);
});

test('a window that cannot be read is an error', () => {
  const namespace = {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: 'team', annotations: { 'olmscope/window': 'weekends' } },
  };
  expect(errors(namespace, from('tap', '1.0.0', '1.0.0'))).toEqual(['tap invalid-window']);
});

test('with a cluster, the route starts from what is installed', () => {
  const cluster = (version) => {
    const namespace = namespaceWith(packages, [subscriptionTo('kettle')]);
    namespace.install('kettle', version);
    return { ...namespace.state(), operatorGroups: { status: 'forbidden', items: [] } };
  };
  const declared = subscriptionTo('kettle', { pin: '1.1.0' });
  expect(check([declared], cluster('1.0.0'))).toEqual([]);
  expect(check([declared], cluster('1.2.0'))).toEqual(['error pin-unreachable']);
  expect(check([named('renamed', declared)], cluster('1.1.0'))).toEqual(['warning duplicate-subscription']);
});

describe('a ClusterExtension', () => {
  const extension = (catalog, name = 'one') => ({
    apiVersion: 'olm.operatorframework.io/v1',
    kind: 'ClusterExtension',
    metadata: { name },
    spec: {
      namespace: 'team',
      serviceAccount: { name: 'installer' },
      source: { sourceType: 'Catalog', catalog: { packageName: 'tap', ...catalog } },
    },
  });
  const catalogs = (...names) =>
    names.map((name) => ({ name, priority: 0, labels: {}, contents: { status: 'ready', catalog: { packages } } }));
  const judge = (objects, more = {}) =>
    brief(run(factsOfExtensions(declare(objects), { catalogs: catalogs('main'), ...more })));

  test.each([
    [{ version: '1.1.0', channels: ['stable'] }, []],
    [{ version: '1.x' }, []],
    [{ packageName: 'teapot' }, ['error unknown-package']],
    [{ channels: ['beta'] }, ['error unknown-channel']],
    [{ channels: 'stable' }, ['error invalid-field']],
    [{ channels: ['beta', 'stable'] }, ['warning unknown-channel']],
    [{ version: '1.5.0' }, ['error unknown-version']],
    [{ version: 1.1 }, ['error invalid-version']],
    [{ version: '1.0.0 - 1.1.0' }, ['error invalid-version']],
    [{ packageName: 'sink', version: '1.1.0' }, ['error unsupported-bundle']],
    [{ packageName: 'lamp', version: '1.1.0' }, ['error unsupported-bundle']],
    [{ packageName: 'kettle', version: '1.0.0' }, ['warning deprecated']],
    [{ selector: { matchLabels: { tier: 'gold' } } }, ['unseen ambiguous-catalog']],
    [{ channel: 'stable' }, ['error unknown-field']],
    [{ upgradeConstraintPolicy: 'selfCertified' }, ['error invalid-field']],
    [{ version: '${VERSION}' }, ['gap not-checked']],
    [{ version: '<v1.2.0 >v1.0.0' }, []],
  ])('with %j gives %j', (filter, findings) => expect(judge([extension(filter)])).toEqual(findings));

  test.each([
    ['1.1.0', 'team', []],
    ['1.1.0', 'shop', ['error unsupported-install-mode']],
    ['1.2.0', 'team', ['error unsupported-install-mode']],
  ])('at %s, watching %s, gives %j', (version, watchNamespace, findings) => {
    const lamp = extension({ packageName: 'lamp', version });
    lamp.spec.config = { configType: 'Inline', inline: { watchNamespace } };
    expect(judge([lamp])).toEqual(findings);
  });

  test('moves one edge at a time from what the cluster runs', () => {
    const live = [{ ...extension({}), status: { install: { bundle: { name: 'tap.v1.0.0', version: '1.0.0' } } } }];
    expect(judge([extension({ version: '1.2.0' })], { live })).toEqual(['error no-upgrade-edge']);
    expect(judge([extension({ version: '<=1.2.0' })], { live })).toEqual([]);
    expect(judge([extension({}, 'other')], { live })).toEqual(['error ownership-conflict']);
  });

  test('takes priorities from the ClusterCatalogs beside it', () => {
    const both = { catalogs: catalogs('main', 'copy') };
    expect(judge([extension({})], both)).toEqual(['error ambiguous-catalog']);
    expect(
      judge(
        [
          extension({}),
          {
            apiVersion: 'olm.operatorframework.io/v1',
            kind: 'ClusterCatalog',
            metadata: { name: 'main' },
            spec: { priority: 1, source: { type: 'Image', image: { ref: 'example.test/index:1' } } },
          },
        ],
        both,
      ),
    ).toEqual([]);
  });
});
