import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { writeFolder } from '@/e2e/support/folders';
import { gapsIn } from '@/lib/base/check/check';
import { clusterUpgrade } from '@/lib/base/versions/releases';
import { reasonsOf } from '@/lib/features/readiness/views';
import { maximaOfBundle } from '@/lib/state/max-openshift';
import { readCatalogFiles } from '@/server/catalogs/read-catalog';
import { openTestSession } from '@/server/testing/sessions';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { checkReadiness, readinessView } from './readiness';

const folder = mkdtempSync(path.join(tmpdir(), 'olmscope-readiness-'));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;
function saved(text) {
  const file = path.join(folder, `${files++}.json`);
  writeFileSync(file, text);
  return file;
}

const max = (value) => ({ type: 'olm.maxOpenShiftVersion', value });
const needs = (minKubeVersion) => ({ type: 'olm.csv.metadata', value: { minKubeVersion } });
const ships = (apiVersion, kind) => ({
  type: 'olm.bundle.object',
  value: { data: btoa(JSON.stringify({ apiVersion, kind, metadata: { name: 'shipped' } })) },
});

/** Each version with its properties. Each replaces the one before it in its channel. */
function catalog(versions, channels = { stable: Object.keys(versions) }, name = 'kiln') {
  const blobs = [
    { schema: 'olm.package', name, defaultChannel: Object.keys(channels)[0] },
    ...Object.entries(channels).map(([channel, listed]) => ({
      ...{ schema: 'olm.channel', package: name, name: channel },
      entries: listed.map((version, at) => ({
        name: `${name}.v${version}`,
        replaces: at ? `${name}.v${listed[at - 1]}` : undefined,
      })),
    })),
    ...Object.entries(versions).map(([version, properties]) => ({
      ...{
        schema: 'olm.bundle',
        package: name,
        name: `${name}.v${version}`,
        image: `registry.example/${name}:${version}`,
      },
      properties: [{ type: 'olm.package', value: { packageName: name, version } }, ...properties],
    })),
  ];
  return saved(blobs.map((blob) => JSON.stringify(blob)).join('\n'));
}

const v0 = (kind, metadata, rest) => ({
  apiVersion: 'operators.coreos.com/v1alpha1',
  kind,
  metadata: { namespace: 'works', ...metadata },
  ...rest,
});

/** Judges a cluster on which kiln 1.0.0 runs. */
async function judge({ annotations, spec, today, next, runs, subscribed = true, ...target }) {
  const items = [
    v0(
      'ClusterServiceVersion',
      { name: 'kiln.v1.0.0', annotations },
      { spec: { version: '1.0.0', ...spec }, status: { phase: 'Succeeded' } },
    ),
    v0('CatalogSource', { name: 'main' }, { spec: {}, status: { connectionState: { lastObservedState: 'READY' } } }),
    v0('CatalogSource', { name: 'global', namespace: 'olm' }, { spec: {} }),
    v0(
      'Subscription',
      { name: 'kiln', namespace: subscribed ? 'works' : 'elsewhere' },
      {
        spec: { name: 'kiln', channel: 'stable', source: 'main', sourceNamespace: 'works' },
        status: { installedCSV: 'kiln.v1.0.0', currentCSV: 'kiln.v1.0.0' },
      },
    ),
    ...(runs
      ? [
          {
            apiVersion: 'config.openshift.io/v1',
            kind: 'ClusterVersion',
            metadata: { name: 'version' },
            status: { desired: { version: runs } },
          },
        ]
      : []),
  ];
  const session = await openTestSession({
    snapshot: saved(JSON.stringify({ apiVersion: 'v1', kind: 'List', items })),
    catalog: [`olm/global=${catalog({ '1.0.0': [] }, undefined, 'other')}`, ...(today ? [`works/main=${today}`] : [])],
  });
  const contents = new Map(next ? [['works/main', (await readCatalogFiles(next)).catalog]] : []);
  const [operator] = (await checkReadiness(session, { ...target, namespace: 'works' }, contents)).operators;
  return { ...operator, reasons: reasonsOf(operator) };
}

const declared = (...values) => ({
  'olm.properties': `[${values.map((value) => `{"type": "olm.maxOpenShiftVersion", "value": ${value}}`)}]`,
});
const alone = () => catalog({ '1.0.0': [] });

describe('the maximum OpenShift version', () => {
  test.each([
    ['"4.10"', '4.9', 'ready'],
    ['4.10', '4.10', 'ready'],
    ['4.10', '4.11', 'blocked'],
    ['"4.9"', '4.10', 'blocked'],
    ['"v4.21.0"', '4.21.7', 'ready'],
    ['"4.21.3"', '4.20', 'blocked'],
    ['""', '4.20', 'blocked'],
    ['"4.23"', '5.0', 'ready'],
    ['"5.0"', '4.23', 'ready'],
    ['"4.22"', '5.0', 'blocked'],
  ])('%s against %s is %s', async (value, openshift, verdict) => {
    expect(await judge({ annotations: declared(value), today: alone(), openshift })).toMatchObject({ verdict });
  });

  test('a bare number over gRPC gets its zero back', () => {
    expect(maximaOfBundle({ otherProperties: [max(JSON.parse('4.20'))] })).toEqual(['4.20']);
  });

  test("two values block, and OLM's record wins over the author's annotation", async () => {
    const twice = await judge({ annotations: declared('"4.30"', '"4.30"'), today: alone(), openshift: '4.21' });
    expect(twice.reasons[0]).toContain('more than once');
    const annotations = {
      ...declared('"4.8"'),
      'operatorframework.io/properties': JSON.stringify({ properties: [max('4.21')] }),
    };
    expect(await judge({ annotations, today: alone(), openshift: '4.21' })).toMatchObject({ verdict: 'ready' });
  });

  test('applies to a Kubernetes target only on OpenShift', async () => {
    const cluster = { annotations: declared('"4.21"'), today: alone(), kubernetes: '1.35' };
    expect([(await judge(cluster)).verdict, (await judge({ ...cluster, runs: '4.21.3' })).verdict]).toEqual([
      'ready',
      'blocked',
    ]);
  });
});

describe('the route', () => {
  const old = { annotations: declared('"4.19"'), openshift: '4.20' };

  test('ends at the first version that clears every reason', async () => {
    const today = catalog({ '1.0.0': [], '1.1.0': [max('4.19')], '1.2.0': [max('4.20')], '1.3.0': [] });
    expect(await judge({ ...old, today })).toMatchObject({
      verdict: 'upgrade-first',
      clearedBy: '1.2.0',
      route: ['1.1.0', '1.2.0'],
    });
    const next = catalog({ '1.3.0': [] });
    expect(await judge({ ...old, today, next })).toMatchObject({ verdict: 'upgrade-first', clearedBy: '1.3.0' });
  });

  test('is unknown without the catalog, but only where it is needed', async () => {
    expect(await judge(old)).toMatchObject({ verdict: 'unknown', clearedBy: null });
    expect(await judge({ openshift: '4.20' })).toMatchObject({ verdict: 'ready' });
  });

  test('does not exist without a Subscription', async () => {
    const { verdict, reasons } = await judge({ ...old, today: alone(), subscribed: false });
    expect([verdict, reasons[1]]).toEqual(['blocked', 'It has no Subscription, so OLM never upgrades it.']);
  });

  test('may be in another channel', async () => {
    const today = catalog({ '1.0.0': [], '2.0.0': [] }, { stable: ['1.0.0'], fast: ['1.0.0', '2.0.0'] });
    expect(await judge({ ...old, today })).toMatchObject({
      verdict: 'blocked',
      notes: ['Channel fast leads to 2.0.0. Switch to it, and check again.'],
    });
  });

  test('stops at a version that needs a newer cluster', async () => {
    const today = catalog({ '1.0.0': [], '1.1.0': [needs('1.33.0')] });
    expect(await judge({ today, openshift: '4.20' })).toMatchObject({ verdict: 'ready', afterCluster: '1.1.0' });
    expect(await judge({ today, openshift: '4.21' })).toMatchObject({ verdict: 'ready', afterCluster: null });
    expect(await judge({ ...old, today })).toMatchObject({ verdict: 'blocked', notes: [] });
    expect(await judge({ ...old, today, runs: '4.18.2', openshift: '4.21' })).toMatchObject({
      verdict: 'blocked',
      notes: ['Take the cluster to Kubernetes 1.33.0 first, and check again from there.'],
    });
  });
});

test.each([
  ['no package kiln', () => catalog({ '1.0.0': [] }, undefined, 'other')],
  ['no channel stable. It has fast, which leads on from 1.0.0', () => catalog({ '1.0.0': [] }, { fast: ['1.0.0'] })],
  ['no edges from 1.0.0', () => catalog({ '3.0.0': [] })],
])('the next catalog has %s', async (words, next) => {
  const { verdict, reasons } = await judge({ today: alone(), next: next(), openshift: '4.21' });
  expect([verdict, reasons[0]]).toEqual(['blocked', expect.stringContaining(words)]);
});

test('a version that only the next catalog has comes after the cluster', async () => {
  const next = catalog({ '1.0.0': [], '2.0.0': [] });
  expect(await judge({ today: alone(), next, openshift: '4.21' })).toMatchObject({
    verdict: 'ready',
    afterCluster: '2.0.0',
  });
});

describe('a removed API', () => {
  const budget = (version) => ships(`policy/${version}`, 'PodDisruptionBudget');

  test('counts where the bundle ships it, until the cluster is past the removal', async () => {
    const today = catalog({ '1.0.0': [budget('v1beta1')], '1.1.0': [budget('v1beta1')], '1.2.0': [budget('v1')] });
    expect(await judge({ today, openshift: '4.12' })).toMatchObject({
      clearedBy: '1.2.0',
      reasons: ['1.0.0 ships PodDisruptionBudget (policy/v1beta1), which Kubernetes 1.25 removes.'],
    });
    expect(await judge({ today, kubernetes: '1.24' })).toMatchObject({ verdict: 'ready' });
    expect(await judge({ today, runs: '4.12.0', openshift: '4.13' })).toMatchObject({ verdict: 'ready' });
  });

  test('counts where the CSV requires it, and unread manifests are named', async () => {
    const spec = { nativeAPIs: [{ group: 'flowcontrol.apiserver.k8s.io', version: 'v1beta3', kind: 'FlowSchema' }] };
    expect(await judge({ spec, today: alone(), kubernetes: '1.32' })).toMatchObject({ verdict: 'blocked' });
    expect(await judge({ spec, today: alone(), kubernetes: '1.31' })).toMatchObject({
      verdict: 'ready',
      unchecked: [{ reason: expect.stringContaining('Whether 1.0.0 ships a removed API'), isOutOfReach: true }],
    });
  });

  test('makes unread manifests a gap only where this upgrade removes one', async () => {
    const { unchecked } = await judge({ today: alone(), kubernetes: '1.32' });
    expect(gapsIn(unchecked)).toMatchObject([{ rule: 'removed-api' }]);
  });
});

test.each([
  {},
  { openshift: '4.21', kubernetes: '1.35' },
  { openshift: '1.35' },
  { openshift: '4' },
  { kubernetes: '4.21' },
  { kubernetes: '' },
])('the target %j is refused', (wanted) =>
  expect(() => clusterUpgrade(wanted, {})).toThrow(/Name one target|is no (OpenShift|Kubernetes) release/),
);

describe('an extension', () => {
  async function judgeExtension(versions, openshift) {
    const v1 = (kind, name, rest) => ({ apiVersion: 'olm.operatorframework.io/v1', kind, metadata: { name }, ...rest });
    const items = [
      v1('ClusterCatalog', 'main', { status: { conditions: [{ type: 'Serving', status: 'True' }] } }),
      v1('ClusterExtension', 'kiln', {
        spec: { namespace: 'works', source: { catalog: { packageName: 'kiln', version: '1.0.0' } } },
        status: { install: { bundle: { name: 'kiln.v1.0.0', version: '1.0.0' } } },
      }),
      ...['Subscription', 'ClusterServiceVersion'].map((kind) =>
        v0(kind, { name: 'other', namespace: 'zoo' }, { spec: {} }),
      ),
    ];
    const snapshot = saved(JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    const session = await openTestSession({ snapshot, clusterCatalog: [`main=${catalog(versions)}`] });
    return (await checkReadiness(session, { openshift, namespace: 'works' }, new Map())).operators[0];
  }

  test.each([
    [[max('4.21')], 'ready'],
    [[max('4.21.0')], 'blocked'],
    [[max('v4.21')], 'blocked'],
    [[max('4.21'), max('4.21')], 'blocked'],
  ])('with %j is %s', async (properties, verdict) => {
    expect(await judgeExtension({ '1.0.0': properties }, '4.20')).toMatchObject({ verdict });
  });

  test('is not stopped by a minKubeVersion, which OLM v1 never reads', async () => {
    expect(await judgeExtension({ '1.0.0': [max('4.19')], '1.1.0': [needs('1.33.0')] }, '4.20')).toMatchObject({
      ...{ verdict: 'upgrade-first', clearedBy: '1.1.0', afterCluster: null },
      findings: [{ rule: 'max-openshift-version' }, { rule: 'min-kube-version', severity: 'warning' }],
    });
  });
});

test('a must-gather with no Subscription is judged, unless a plan shows that some were left out', async () => {
  const file = (kind, name) => [
    `image/namespaces/works/operators.coreos.com/${kind.toLowerCase()}s/${name}.yaml`,
    JSON.stringify(v0(kind, { name }, { spec: { version: '1.0.0' }, status: { phase: 'Succeeded' } })),
  ];
  const check = async (...files) => {
    const snapshot = writeFolder(
      Object.fromEntries([file('ClusterServiceVersion', 'packageserver'), ...files]),
      'gather',
    );
    return checkReadiness(await openTestSession({ snapshot }), { openshift: '4.21' }, new Map());
  };
  expect(await check()).toMatchObject({ ready: true });
  await expect(check(file('InstallPlan', 'install-1'))).rejects.toThrow('The Subscriptions cannot be read');
});

test('the sandbox has each stage, for both generations', async () => {
  const session = await openTestSession({ sandbox: true });
  expect(await readinessView(session, {})).toMatchObject({
    wanted: { kubernetes: '1.35' },
    readiness: { ready: true },
  });
  const { operators } = await checkReadiness(session, { openshift: '4.22' }, new Map());
  const said = operators.filter(({ verdict }) => verdict !== 'ready');
  expect(said.map((each) => [each.package, each.verdict, each.clearedBy, each.afterCluster])).toEqual([
    ['buoy-operator', 'blocked', null, null],
    ['semaphore-operator', 'upgrade-first', '1.2.0', '2.0.0'],
    ['tidepool-operator', 'upgrade-first', '2.2.1', null],
  ]);
  await expect(
    checkReadiness(session, { openshift: '4.22' }, new Map([['olm/curatd', { packages: [] }]])),
  ).rejects.toThrow(/has no catalog olm\/curatd\. It has .*olm\/curated-operators/);
});

test.skipIf(lacksShared())('a next ClusterCatalog that is empty stops each extension that resolves today', async () => {
  const recorded = (...parts) => sharedPath('recordings/extensions', ...parts);
  const session = await openTestSession({
    snapshot: recorded('cluster.json'),
    clusterCatalog: ['extensions', 'mirror'].map((name) => `${name}=${recorded('catalogd', `${name}.jsonl`)}`),
  });
  const verdicts = async (contents) => {
    const { operators } = await checkReadiness(
      session,
      { openshift: '4.21' },
      new Map([['olmscope-v1/extensions', contents]]),
    );
    return ['ext-01', 'ext-02', 'ext-04', 'ext-07'].map((name) => operators.find((each) => each.name === name).verdict);
  };
  const same = (await readCatalogFiles(recorded('catalogd/extensions.jsonl'))).catalog;
  expect(await verdicts(same)).toEqual(['ready', 'ready', 'ready', 'ready']);
  expect(await verdicts({ packages: [] })).toEqual(['blocked', 'blocked', 'ready', 'blocked']);
});
