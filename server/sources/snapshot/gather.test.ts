import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { toYaml } from '@/lib/base/documents/yaml';
import { groupBy } from '@/lib/base/group-by';
import { gvkOf } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { diagnosisOf } from '@/server/features/doctor/diagnosis';
import { scratch } from '@/server/testing/scratch';
import { openTestSession, recordingOptions } from '@/server/testing/sessions';
import { lacksShared } from '@/server/testing/shared';
import { objectsInText } from './object-files';
import { readSnapshot } from './read-snapshot';
import { SnapshotCluster } from './snapshot-cluster';

const OLM = 'operators.coreos.com';
const object = (apiVersion, kind, namespace, name, resourceVersion = '1') => ({
  apiVersion,
  kind,
  metadata: { namespace, name, resourceVersion },
});
const olm = (kind, namespace, name) => object(`${OLM}/v1alpha1`, kind, namespace, name);
const listOf = (...items) => toYaml({ apiVersion: 'v1', items, kind: 'List' });
const NOT_YAML = '{[ never read';

const GATHER = {
  timestamp: 'then',
  'aggregated-discovery-api.yaml': 'items: []',
  'audit_logs/kube-apiserver/audit.yaml': NOT_YAML,
  [`namespaces/kitchen/${OLM}/subscriptions/kettle.yaml`]: toYaml(olm('Subscription', 'kitchen', 'kettle')),
  [`namespaces/kitchen/${OLM}/subscriptions/._kettle.yaml`]: NOT_YAML,
  [`namespaces/namespaces/${OLM}/subscriptions.yaml`]: listOf(olm('Subscription', 'namespaces', 'toaster')),
  [`namespaces/kitchen/${OLM}/catalogsources/own.yaml`]: toYaml(olm('CatalogSource', 'kitchen', 'own')),
  'namespaces/kitchen/kitchen.yaml': toYaml(object('v1', 'Namespace', undefined, 'kitchen')),
  'namespaces/kitchen/core/pods.yaml': listOf(object('v1', 'Pod', 'kitchen', 'kettle-1', '10')),
  'namespaces/kitchen/pods/kettle-1/kettle-1.yaml': toYaml(object('v1', 'Pod', 'kitchen', 'kettle-1', '9')),
  'namespaces/kitchen/pods/kettle-1/manager/manager/logs/current.log': `${'old line\n'.repeat(200_000)}boiling\n`,
  'namespaces/kitchen/core/events.yaml': 'apiVersion: v1\nitems: null\nkind: EventList\n',
  'namespaces/kitchen/apps/deployments.yaml': 'items:\n- {cut short',
  'namespaces/kitchen/batch/jobs.yaml': '',
  'namespaces/kitchen/core/secrets.yaml': NOT_YAML,
  'namespaces/unrelated/core/pods.yaml': listOf(object('v1', 'Pod', 'unrelated', 'other')),
};

function write(files, prefix = 'must-gather.local.1/image') {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(folder, 'in', prefix, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  return path.join(folder, 'in');
}

function packed(folder, flags = '-czf') {
  execFileSync('tar', [flags, `${folder}.archive`, '-C', folder, '.']);
  return `${folder}.archive`;
}

describe.each([
  ['a must-gather', () => write(GATHER)],
  ['an inspection', () => write(GATHER, '')],
  ['a .tar.gz', () => packed(write(GATHER))],
  ['a .tar', () => packed(write(GATHER), '-cf')],
])('%s', (_name, location) => {
  it('gives OLM’s objects, what lies beside them and their logs, and calls the rest unknown', async () => {
    const { objects, facts } = await readSnapshot(location());
    const cluster = new SnapshotCluster(objects, facts);
    expect(objects.map(({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.resourceVersion}`).sort()).toEqual([
      'CatalogSource own 1',
      'Namespace kitchen 1',
      'Pod kettle-1 10',
      'Subscription kettle 1',
      'Subscription toaster 1',
    ]);
    const list = (kind, query) =>
      cluster.list(RESOURCES[kind], query).then(
        ({ items, partial }) => [items.length, partial?.namespaces],
        ({ kind }) => kind,
      );
    expect(await list('subscriptions', {})).toEqual([2, undefined]);
    expect(await list('events', { namespace: 'kitchen' })).toEqual([0, undefined]);
    expect(await list('pods', {})).toEqual([1, ['kitchen']]);
    expect(await list('catalogSources', {})).toEqual([1, ['kitchen']]);
    expect(await list('pods', { namespace: 'unrelated' })).toBe('unknown');
    expect(await list('deployments', { namespace: 'kitchen' })).toBe('unknown');
    expect(await list('jobs', { namespace: 'kitchen' })).toBe('unknown');
    expect(await list('namespaces', { fields: { 'metadata.name': 'kitchen' } })).toEqual([1, undefined]);
    expect(await list('namespaces', { fields: { 'metadata.name': 'other' } })).toBe('unknown');

    const lines = [];
    for await (const line of cluster.log({ namespace: 'kitchen', name: 'kettle-1', container: 'manager' }))
      lines.push(line);
    expect([lines.length, lines.at(-1)]).toEqual([500, 'boiling']);
    const absent = cluster.log({ namespace: 'kitchen', name: 'kettle-1', container: 'proxy' });
    await expect(absent.next()).rejects.toThrow('does not hold that log of Pod kettle-1');
  });
});

it('parses one copy of a CSV, and gives the others their own identity', async () => {
  const csv = (namespace, labels) => ({
    ...olm('ClusterServiceVersion'),
    metadata: { labels, name: 'kettle.v1', namespace, resourceVersion: `${namespace.length}`, uid: `uid-${namespace}` },
    spec: { version: '1.0.0' },
  });
  const csvs = [csv('a', { 'olm.copiedFrom': 'home' }), csv('bb', { 'olm.copiedFrom': 'home' }), csv('home', {})];
  const files = csvs.map((each) => [
    `namespaces/${each.metadata.namespace}/${OLM}/clusterserviceversions/kettle.v1.yaml`,
    toYaml(each),
  ]);
  const { objects } = await readSnapshot(write(Object.fromEntries(files)));
  expect(objects).toEqual(csvs);
  expect(objects.map(({ spec }) => spec === objects[0].spec)).toEqual([true, true, false]);
});

it.skipIf(lacksShared())('gives the diagnosis of the recording that it was made from', async () => {
  const options = recordingOptions('troubled/cluster.json');
  const lists = groupBy(JSON.parse(readFileSync(options.snapshot, 'utf8')).items, (item) => {
    const { group, kind } = gvkOf(item);
    const plural = Object.values(RESOURCES).find((type) => type.kind === kind)?.plural ?? `${kind.toLowerCase()}s`;
    const { namespace } = item.metadata;
    return `${namespace ? `namespaces/${namespace}` : 'cluster-scoped-resources'}/${group || 'core'}/${plural}.json`;
  });
  const snapshot = write(
    Object.fromEntries([...lists].map(([file, items]) => [file, JSON.stringify({ kind: 'List', items })])),
  );
  const findingsIn = async (source) =>
    (await diagnosisOf(await openTestSession(source), {}, true)).findings.map(({ id }) => id);
  const expected = await findingsIn(options);
  expect(expected.length).toBeGreaterThan(20);
  expect(await findingsIn({ ...options, snapshot })).toEqual(expected);
});

describe('a gather that cannot be used', () => {
  it('names a damaged file of OLM’s own', async () => {
    const files = { ...GATHER, [`namespaces/kitchen/${OLM}/installplans/install-1.yaml`]: 'kind: [' };
    await expect(readSnapshot(write(files))).rejects.toThrow(/installplans\/install-1\.yaml, line \d: invalid YAML/);
  });

  it('says how to gather OLM’s objects when it has none', async () => {
    const files = { 'namespaces/kitchen/core/pods.yaml': listOf() };
    await expect(readSnapshot(write(files))).rejects.toThrow('run oc adm inspect -A olm');
  });

  it('says that an archive is cut short, or holds something else', async () => {
    const archive = packed(write(GATHER));
    writeFileSync(archive, readFileSync(archive).subarray(0, 1500));
    await expect(readSnapshot(archive)).rejects.toThrow('is cut short');
    await expect(readSnapshot(packed(write({ 'a.yaml': listOf() })))).rejects.toThrow('holds no must-gather');
  });
});

describe('outputs of kubectl that were appended to one file', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((name) => olm('Subscription', 'kitchen', name));
  const json = (item) => JSON.stringify({ apiVersion: 'v1', items: [item], kind: 'List' }, undefined, 4);

  it.each([
    ['Lists', listOf(a) + listOf() + listOf(b, c)],
    ['single objects', [a, b, c].map((item) => toYaml(item)).join('')],
    ['both, and a separator', `${listOf(a)}# next\n${toYaml(b)}---\n${listOf(c)}`],
    ['Lists saved on Windows', [a, b, c].map((item) => listOf(item).replaceAll('\n', '\r\n')).join('\ufeff')],
    [
      'Lists that begin with their kind',
      [a, b, c].map((item) => toYaml({ kind: 'List', apiVersion: 'v1', items: [item] })).join(''),
    ],
    ['JSON', [a, b, c].map(json).join('\n')],
  ])('are all read: %s', (_name, text) => {
    expect(objectsInText(text, 'file')).toEqual([a, b, c]);
  });

  it('are refused where it is unclear where one ends', () => {
    const text = 'kind: List\nitems: []\nitems: []\n';
    expect(() => objectsInText(text, 'file')).toThrow('file, line 3: "items" is given twice.');
  });
});
