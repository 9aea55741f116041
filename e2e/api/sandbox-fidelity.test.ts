import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { isCopy } from '@/lib/state/csv';
import { add } from '@/server/sources/sandbox/olm-install';
import { approveWaiting, remove } from '@/server/sources/sandbox/scenes';
import { startSandbox } from '@/server/sources/sandbox/start-sandbox';
import { lacksCluster, lacksRecordedCluster, startCluster, until } from '../cluster';
import { recordedObjects } from '../cluster/recordings';

const SCENES = ['databases', 'billing', 'messaging', 'tracing', 'edge', 'backups', 'caching', 'operators'];
const TIDEPOOLS = {
  group: 'tidepool.example.com',
  version: 'v1',
  kind: 'Tidepool',
  plural: 'tidepools',
  namespaced: true,
};

describe.skipIf(lacksCluster())('the sandbox and a real API server', () => {
  let real, sandbox;
  beforeAll(async () => {
    [real, sandbox] = await Promise.all([startCluster(), startSandbox({ scenes: SCENES, stepMs: 999_999 })]);
    await real.playScenes(...SCENES);
  });
  afterAll(() => (sandbox.stop(), real.stop()));

  /** Runs the same script on both, and returns the result that they agree on. */
  async function agreed(script) {
    const expected = await script(real.admin, real.settle);
    expect(await script(sandbox.cluster, sandbox.settle)).toEqual(expected);
    return expected;
  }

  async function summary(cluster) {
    const kinds = [
      'subscriptions',
      'installPlans',
      'csvs',
      'deployments',
      'roles',
      'operatorConditions',
      'packageManifests',
    ];
    const objects = (await Promise.all(kinds.map((kind) => cluster.list(RESOURCES[kind])))).flatMap(
      ({ items }) => items,
    );
    return objects
      .filter((object) => SCENES.includes(object.metadata.namespace) || object.kind === 'PackageManifest')
      .map(({ kind, metadata: { namespace, name, generateName }, status = {} }) =>
        [
          kind,
          namespace,
          generateName ?? name,
          status.state,
          status.phase,
          status.reason,
          status.readyReplicas || '',
        ].join(' '),
      )
      .sort();
  }

  test('come to the same state through installs, upgrades, failures and an uninstall', async () => {
    await agreed(summary);
    const after = await agreed(async (cluster, settle) => {
      for (const namespace of ['databases', 'billing']) await approveWaiting(cluster, namespace);
      await remove('subscriptions', 'seal-operator')(cluster, 'operators');
      await remove('csvs', 'seal-operator.v1.15.1')(cluster, 'operators');
      await settle();
      return summary(cluster);
    });
    expect(after).toContainEqual(expect.stringMatching(/tidepool-operator.v2.2.0 +Succeeded/));
    expect(after.join()).not.toContain('seal-operator.v');
  });

  test('accept and refuse the same writes', async () => {
    const outcomes = await agreed(async (cluster) => {
      const ref = { type: TIDEPOOLS, namespace: 'caching', name: 'probe' };
      const create = (changes = {}, spec = { replicas: 1 }) =>
        add(
          cluster,
          TIDEPOOLS,
          { namespace: 'caching', name: 'probe', ...changes },
          { spec, status: { ignored: true } },
        );
      const created = await create();
      const attempts = [
        () => create(),
        () => create({ name: 'Bad_Name' }),
        () => create({ namespace: 'absent' }),
        () => create({ name: 'big' }, { replicas: 9 }),
        () => create({ name: 'typed' }, { replicas: 'two' }),
        () => create({ name: 'misspelt' }, { replica: 2 }),
        () => cluster.patch(ref, { spec: { replicas: 3 } }, { dryRun: true }),
        () => cluster.get(ref),
        () => cluster.patch(ref, { spec: { replicas: 2 }, status: { ignored: true } }),
        () => cluster.patch(ref, { spec: { replicas: 4 }, status: { kept: true } }, { subresource: 'status' }),
        () => cluster.replace(TIDEPOOLS, created),
        () =>
          cluster.patch(ref, {
            metadata: { resourceVersion: created.metadata.resourceVersion },
            spec: { replicas: 5 },
          }),
        () => cluster.delete(ref, { preconditions: { uid: crypto.randomUUID() } }),
        () => cluster.list({ ...TIDEPOOLS, version: 'v9' }),
        () => cluster.patch(ref, { metadata: { finalizers: ['example.com/wait'] } }),
        () => cluster.delete(ref),
        () => cluster.get(ref).then(({ metadata }) => ({ spec: 'deletionTimestamp' in metadata })),
        () => cluster.patch(ref, { metadata: { finalizers: null } }),
        () => cluster.get(ref),
      ];
      const results = [];
      for (const attempt of attempts)
        results.push(
          await attempt().then(
            (object) => [object?.spec, object?.status],
            ({ kind }) => kind,
          ),
        );
      return results;
    });
    expect(outcomes.slice(0, 4)).toEqual(['conflict', 'invalid', 'not-found', 'invalid']);
  });

  test('tell a watch the same, as an object enters and leaves its selector', async () => {
    const events = await agreed(async (cluster) => {
      const query = { namespace: 'caching', labels: { matchLabels: { shown: 'yes' } } };
      const { resourceVersion } = await cluster.list(RESOURCES.configMaps, query);
      const ref = { type: RESOURCES.configMaps, namespace: 'caching', name: 'watched' };
      await add(cluster, ref.type, { namespace: ref.namespace, name: ref.name });
      for (const labels of [{ shown: 'yes' }, { other: 'a' }, { other: 'a' }, { shown: null }])
        await cluster.patch(ref, { metadata: { labels } });
      const seen = [];
      const stop = new AbortController();
      const onEvent = ({ type }) => type !== 'BOOKMARK' && seen.push(type) && type === 'DELETED' && stop.abort();
      await cluster.watch(ref.type, query, { resourceVersion, signal: stop.signal, onEvent });
      return seen;
    });
    expect(events).toEqual(['ADDED', 'MODIFIED', 'DELETED']);
  });

  test('serve the same icon and log', async () => {
    const [, firstLine] = await agreed(async (cluster) => {
      const { mediaType, bytes } = await cluster.icon('default', 'lantern-operator');
      const [pod] = (await cluster.list(RESOURCES.pods, { namespace: 'caching' })).items;
      const stop = new AbortController();
      for await (const line of cluster.log({ ...pod.metadata, follow: true }, stop.signal)) {
        stop.abort();
        return [`${mediaType} ${Buffer.from(bytes)}`, line.trim().replace(/^\S+ /, '')];
      }
    });
    expect(firstLine).toBe('INFO starting manager from registry.example/locker/operator:6.2.0');
  });
});

describe.skipIf(lacksRecordedCluster())('the model on the recorded Grafana bundles', () => {
  test('takes the waiting install to where real OLM took it', async ({ onTestFinished }) => {
    const cluster = await startCluster();
    onTestFinished(cluster.stop);
    await cluster.loadRecording('walkthrough/1-install-waiting');
    await cluster.startModel();
    const originals = async () =>
      (await cluster.admin.list(RESOURCES.csvs, { namespace: 'operators' })).items.filter((csv) => !isCopy(csv));
    await until('the upgrade', async () => {
      await approveWaiting(cluster.admin, 'operators');
      const csvs = await originals();
      return csvs.length === 1 && csvs[0].spec.version === '5.24.0' && csvs[0].status?.phase === 'Succeeded';
    });
    const stepsOf = (objects) =>
      objects
        .filter(({ kind }) => kind === 'InstallPlan')
        .sort((a, b) => a.spec.generation - b.spec.generation)
        .map(({ status }) => status.plan.map((step) => `${step.resource.kind} ${step.status}`));
    const plans = (await cluster.admin.list(RESOURCES.installPlans)).items;
    expect(stepsOf(plans)).toEqual(stepsOf(recordedObjects('walkthrough/3-upgraded')));
  });
});
