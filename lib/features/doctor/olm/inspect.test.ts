import { describe, expect, it } from 'vitest';
import { fullResourceName, OLM_RESOURCES, RESOURCES } from '@/lib/base/kube/resources';
import { matchesQuery } from '@/server/sources/cluster';
import { lacksShared } from '@/server/testing/shared';
import { Clock } from '../clock';
import { diagnose } from '../diagnose';
import { readRecorded } from '../testing/recorded';
import { inspectOlm } from './inspect';
import { mayInstall, nextSteps } from './next-steps';

const object = (kind, name, namespace?, rest = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, namespace },
  ...rest,
});

function installation(home = 'olm', operators = 'operators') {
  return [
    ...Object.values(OLM_RESOURCES).map((type) => object('CustomResourceDefinition', fullResourceName(type))),
    ...[home, operators, 'openshift-marketplace'].map((name) => object('Namespace', name)),
    ...['olm-operator', 'catalog-operator'].map((name) =>
      object('Deployment', name, home, { status: { availableReplicas: 1 } }),
    ),
    object('ClusterServiceVersion', 'packageserver', home, {
      spec: { version: '0.30.0' },
      status: { phase: 'Succeeded' },
    }),
    object('APIService', 'v1.packages.operators.coreos.com', undefined, {
      status: { conditions: [{ type: 'Available', status: 'True' }] },
    }),
    object('OperatorGroup', 'olm-operators', home),
    object('OperatorGroup', 'global-operators', operators),
    ...['edit', 'view'].map((level) => object('ClusterRole', `aggregate-olm-${level}`)),
  ];
}

function sourceOf(items, { forbidden = [], globalNamespace = undefined, overrides = {} } = {}) {
  const list = (type, query = {}) =>
    forbidden.includes(type.kind)
      ? { status: 'forbidden', reason: 'No.', items: [] }
      : ['Infrastructure', 'Project', 'ClusterExtension'].includes(type.kind) &&
          !items.some(({ kind }) => kind === type.kind)
        ? { status: 'not-served', items: [] }
        : { status: 'ready', items: items.filter((item) => item.kind === type.kind && matchesQuery(item, query)) };
  const collections = Object.fromEntries(Object.entries(RESOURCES).map(([key, type]) => [key, list(type)]));
  return {
    state: { ...collections, catalogs: {}, globalNamespace, ...overrides },
    read: async (type, query) => list(type, query),
    isSnapshot: false,
    clock: new Clock(0),
  };
}

const without = (items, ...names) =>
  items.filter(({ kind, metadata }) => !names.includes(kind) && !names.includes(metadata.name));
const commandsOf = (report) =>
  nextSteps(report)
    .flatMap(({ commands = [] }) => commands)
    .join('\n');

describe('OLM itself', () => {
  it.each([
    ['upstream', 'olm', 'operators', 'olm'],
    ['upstream', 'operator-lifecycle-manager', 'operators', 'operator-lifecycle-manager'],
    ['OpenShift', 'openshift-operator-lifecycle-manager', 'openshift-operators', 'openshift-marketplace'],
  ])('is healthy as %s installs it in %s', async (distribution, namespace, operators, globalNamespace) => {
    const source = sourceOf(installation(namespace, operators), { globalNamespace });
    expect(await inspectOlm(source)).toMatchObject({
      verdict: 'healthy',
      distribution,
      namespace,
      globalNamespace,
      version: '0.30.0',
    });
    expect(await diagnose(source)).toEqual({ findings: [], unchecked: [] });
  });

  it('is not installed where only its namespaces were made, and is then applied by hand', async () => {
    expect(commandsOf(await inspectOlm(sourceOf([])))).toContain('operator-sdk olm install');
    const report = await inspectOlm(sourceOf([object('Namespace', 'olm')]));
    expect(report.verdict).toBe('not-installed');
    expect(commandsOf(report)).toMatch(/^kubectl apply --server-side -f \S+crds.yaml\n.*\n.*olm.yaml$/);
  });

  it('names the leftovers of a partial install', async () => {
    const leftovers = installation().filter(({ kind }) => kind === 'ClusterRole' || kind === 'APIService');
    const { findings } = await diagnose(sourceOf(leftovers));
    expect(findings).toMatchObject([
      { rule: 'olm-incomplete', severity: 'error', summary: expect.stringContaining('partly installed') },
    ]);
    expect(findings[0].evidence.filter(({ note }) => note === 'present').map(({ object }) => object.name)).toEqual(
      leftovers.map(({ metadata }) => metadata.name),
    );
  });

  it('only warns of a part that OLM works without', async () => {
    const { findings } = await diagnose(sourceOf(without(installation(), 'global-operators')));
    expect(findings).toMatchObject([{ rule: 'olm-incomplete', severity: 'warning' }]);
  });

  it('names a controller that is scaled to zero', async () => {
    const items = [
      ...without(installation(), 'olm-operator'),
      object('Deployment', 'olm-operator', 'olm', { spec: { replicas: 0 } }),
    ];
    expect((await diagnose(sourceOf(items))).findings).toMatchObject([
      { rule: 'olm-incomplete', subject: { name: 'olm-operator' } },
    ]);
  });

  it('calls nothing missing that may not be read, or that a hosted control plane runs', async () => {
    const forbidden = ['CustomResourceDefinition', 'Namespace', 'Deployment', 'APIService', 'ClusterRole'];
    expect((await diagnose(sourceOf(installation(), { forbidden }))).findings).toEqual([]);
    const hosted = without(
      installation('openshift-operator-lifecycle-manager', 'openshift-operators'),
      'Deployment',
      'packageserver',
    );
    expect((await diagnose(sourceOf(hosted, { globalNamespace: 'openshift-marketplace' }))).findings).toEqual([]);
  });

  it('is not called healthy by someone who cannot see its controllers', async () => {
    expect((await inspectOlm(sourceOf(installation(), { forbidden: ['Deployment'] }))).verdict).toBe('unknown');
  });

  it.each([
    [
      'its topology',
      [object('Infrastructure', 'cluster', undefined, { status: { controlPlaneTopology: 'External' } })],
      [],
    ],
    ['its shape alone', [], ['Infrastructure']],
  ])('is healthy on hosted OpenShift, known by %s, and is never to be installed there', async (_, extra, forbidden) => {
    const items = without(
      installation('openshift-operator-lifecycle-manager', 'openshift-operators'),
      'Deployment',
      'packageserver',
      'olm-operators',
    );
    items.find(({ kind }) => kind === 'APIService').spec = { service: { namespace: 'default', name: 'packageserver' } };
    const source = sourceOf([...items, ...extra], { forbidden });
    expect(await inspectOlm(source)).toMatchObject({ verdict: 'healthy', distribution: 'OpenShift', isHosted: true });
    expect(await diagnose(source)).toEqual({ findings: [], unchecked: [] });
    const broken = await inspectOlm(sourceOf([...without(items, 'global-operators'), ...extra], { forbidden }));
    expect([broken.verdict, mayInstall(broken), commandsOf(broken)]).toEqual(['unhealthy', false, '']);
  });

  it('misses its controllers on an OpenShift that is not hosted', async () => {
    const topology = object('Infrastructure', 'cluster', undefined, {
      status: { controlPlaneTopology: 'HighlyAvailable' },
    });
    const items = without(
      installation('openshift-operator-lifecycle-manager', 'openshift-operators'),
      'Deployment',
      'packageserver',
    );
    const report = await inspectOlm(sourceOf([...items, topology]));
    expect(report).toMatchObject({ verdict: 'unhealthy', isHosted: false });
    expect(commandsOf(report)).toContain('describe clusteroperators');
  });

  it.each([
    ['0.19.1', 'healthy'],
    ['0.20.0', 'partly-installed'],
  ])('at %s with no OLMConfig CRD is %s', async (version, verdict) => {
    const items = without(installation(), 'olmconfigs.operators.coreos.com');
    items.find(({ metadata }) => metadata.name === 'packageserver').spec.version = version;
    expect((await inspectOlm(sourceOf(items))).verdict).toBe(verdict);
  });

  it('says whether the cluster has v0, v1, both or neither, and misses nothing with v1 alone', async () => {
    const v1 = [
      object('CustomResourceDefinition', 'clusterextensions.olm.operatorframework.io'),
      ...['operator-controller', 'catalogd'].map((name) =>
        object('Deployment', `${name}-controller-manager`, 'olmv1-system', { status: { availableReplicas: 1 } }),
      ),
    ];
    const reports = await Promise.all(
      [installation(), v1, [...installation(), ...v1], []].map((items) => inspectOlm(sourceOf(items))),
    );
    expect(reports.map(({ generations: { v0, v1 }, verdict }) => `${v0} ${v1} ${verdict}`)).toEqual([
      'present absent healthy',
      'absent present healthy',
      'present present healthy',
      'absent absent not-installed',
    ]);
    expect((await diagnose(sourceOf(v1))).findings).toEqual([]);
  });

  it('names obsolete objects once', async () => {
    const items = [...installation(), object('OperatorSource', 'a', 'x'), object('CatalogSourceConfig', 'b', 'x')];
    expect((await diagnose(sourceOf(items))).findings.map(({ id }) => id)).toEqual([
      'obsolete-object/x/CatalogSourceConfig/b',
      'obsolete-object/x/OperatorSource/a',
    ]);
  });

  it.skipIf(lacksShared())('finds the package server down from its APIService, or from a 503 alone', async () => {
    const items = [
      ...without(installation(), 'APIService'),
      readRecorded('walkthrough/http/apiservice-server-down.json').body,
    ];
    expect((await diagnose(sourceOf(items))).findings).toMatchObject([
      { rule: 'package-server-down', evidence: [{ raw: expect.stringContaining('connection refused') }] },
    ]);
    const packageManifests = {
      status: 'failed',
      items: [],
      reason: readRecorded('walkthrough/http/packagemanifests-server-down.json').body,
    };
    const blind = sourceOf(items, { forbidden: ['APIService'], overrides: { packageManifests } });
    expect((await diagnose(blind)).findings).toMatchObject([{ rule: 'package-server-down' }]);
  });
});
