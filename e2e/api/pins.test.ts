import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseDocuments } from '@/lib/base/documents/parse';
import { RESOURCES } from '@/lib/base/kube/resources';
import { matchesSelector } from '@/lib/base/kube/selectors';
import { isWaiting } from '@/lib/state/plan';
import { subscriptionTo } from '@/lib/state/testing/namespace';
import { followPins } from '@/server/features/pins/approver';
import { addGroup, subscribeManually } from '@/server/sources/sandbox/scenes';
import { openTestSession, recordingOptions } from '@/server/testing/sessions';
import { projectRoot, sharedPath } from '@/server/testing/shared';
import { lacksCluster, lacksRecordedCluster, startCluster, until } from '../cluster';
import { runCli, runJson, spawnCli } from '../support/app';
import { asPod } from '../support/shared-app';

const ACCOUNT = 'system:serviceaccount:olmscope-pins:approver';

describe.skipIf(lacksCluster())('pins, on a real API server and under the RBAC of deploy/pins', () => {
  let cluster;
  let pod;
  const args = {};
  beforeAll(async () => {
    cluster = await startCluster();
    await cluster.playScenes('databases', 'billing');
    for (const [variant, kind] of Object.entries({ hook: 'job', watch: 'deployment' })) {
      await cluster.kubectl(['apply', '--warnings-as-errors', '-k', path.join(projectRoot, 'deploy/pins', variant)]);
      args[variant] = JSON.parse(
        await cluster.field(`${kind}/approve-pins`, 'olmscope-pins', '.spec.template.spec.containers[0].args'),
      );
    }
    pod = await asPod(cluster, (await cluster.kubectl(['create', 'token', 'approver', '-n', 'olmscope-pins'])).trim());
  });
  afterAll(() => cluster?.stop());

  const plansIn = async (namespace) =>
    (await cluster.admin.list(RESOURCES.installPlans, { namespace })).items
      .sort((a, b) => a.spec.generation - b.spec.generation)
      .map(
        (plan) =>
          `${plan.spec.clusterServiceVersionNames} ${isWaiting(plan) ? 'waits' : plan.metadata.annotations?.['olmscope/approved-by']}`,
      );
  const approved = (...versions) => versions.map((version) => `sextant-operator.v${version} ${ACCOUNT}`);
  const AT_PIN = [...approved('1.0.0', '1.1.0', '1.2.0'), 'sextant-operator.v1.3.0 waits'];

  function pin(namespace, version) {
    const spec = { source: 'curated-operators', startingCSV: 'sextant-operator.v1.0.0' };
    const input = JSON.stringify(subscriptionTo('sextant-operator', { namespace, pin: version, ...spec }));
    return cluster.kubectl(['apply', '-f', '-'], { input });
  }

  async function installPinned(namespace) {
    await cluster.addNamespaces(namespace);
    await addGroup()(cluster.admin, namespace);
    await cluster.startModel();
    onTestFinished(() => cluster.stopModel());
    await pin(namespace, '1.0.0');
    expect(await runCli(args.hook, pod)).toMatchObject({ code: 0 });
    await expect
      .poll(() => plansIn(namespace), { timeout: 30_000 })
      .toEqual([...approved('1.0.0'), 'sextant-operator.v1.1.0 waits']);
  }
  const expectAtPin = (namespace) => expect.poll(() => plansIn(namespace), { timeout: 60_000 }).toEqual(AT_PIN);

  it('grants no wildcard and no Secret', async () => {
    const objects = parseDocuments(
      await cluster.kubectl(['kustomize', path.join(projectRoot, 'deploy/pins/hook')]),
      'hook',
    );
    const rules = objects.flatMap((object) => object.rules ?? []);
    expect(rules.length).toBeGreaterThan(0);
    expect(JSON.stringify(rules)).not.toMatch(/\*|secrets/);
  });

  it('a pin raised by two hops gets exactly those plans approved', async () => {
    await installPinned('raised');
    await pin('raised', '1.2.0');
    const rehearsal = await runJson(['pins', 'approve', '--dry-run'], pod);
    expect(rehearsal).toMatchObject({ code: 0, decisions: [{ action: 'approve', approved: false }] });
    expect(await runCli(args.hook, pod)).toMatchObject({ code: 0 });
    await expectAtPin('raised');
    expect(await runCli(args.hook, pod)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('refused (past-pin)'),
    });
    expect(await plansIn('databases')).toContain('tidepool-operator.v2.2.0 waits');
  });

  it('an approver that is killed midway and started again gets the same result', async () => {
    await installPinned('killed');
    await cluster.stopModel();
    await pin('killed', '1.2.0');
    const first = spawnCli(args.hook, pod);
    await until('the first approval', () => first.output.stdout.includes(': approved'));
    first.child.kill('SIGKILL');
    await first.exited;
    expect(await plansIn('killed')).toEqual(approved('1.0.0', '1.1.0'));
    await cluster.startModel();
    expect(await runCli(args.hook, pod)).toMatchObject({ code: 0 });
    await expectAtPin('killed');
  });

  it('two copies that watch approve each plan once', async () => {
    await installPinned('watched');
    const copies = [spawnCli(args.watch, pod), spawnCli(args.watch, pod)];
    onTestFinished(() => copies.forEach(({ child }) => child.kill()));
    await until('both to start', () => copies.every(({ output }) => output.stdout.includes('watched/')));
    await pin('watched', '1.2.0');
    await expectAtPin('watched');
    for (const { child } of copies) child.kill();
    const ends = await Promise.all(copies.map(({ exited }) => exited));
    expect(ends.map(({ code }) => code)).toEqual([0, 0]);
    expect(ends.flatMap(({ stdout }) => stdout.match(/: approved/g) ?? [])).toHaveLength(2);
  });

  it('waits for the Namespace’s window, refuses one that cannot be read, and goes on in the Subscription’s own', async () => {
    await installPinned('windowed');
    const setWindow = (object, text) =>
      cluster.kubectl(['annotate', '--overwrite', object, '-n', 'windowed', `olmscope/window=${text}`]);
    const run = (...flags) => runJson(['pins', 'approve', '--namespace', 'windowed', ...flags], pod);
    const inThreeDays = new Date(Date.now() + 3 * 86_400_000).toUTCString().slice(0, 3);
    await setWindow('namespace/windowed', 'weekends');
    await pin('windowed', '1.2.0');
    expect(await run('--dry-run')).toMatchObject({ code: 1, decisions: [{ cause: 'invalid-window' }] });
    await setWindow('namespace/windowed', `${inThreeDays} 02:00-03:00 UTC`);
    expect(await run('--timeout', '1s')).toMatchObject({
      code: 1,
      outcome: 'timeout',
      decisions: [{ action: 'wait', opensAt: expect.stringContaining('T02:00') }],
    });

    const waiting = spawnCli(['pins', 'approve', '--namespace', 'windowed'], pod);
    onTestFinished(() => void waiting.child.kill());
    await until('the wait', () => waiting.output.stdout.includes('It next opens'));
    expect(await plansIn('windowed')).toEqual([...approved('1.0.0'), 'sextant-operator.v1.1.0 waits']);
    await setWindow('subscription/sextant-operator', 'daily 00:00-24:00 UTC');
    expect((await waiting.exited).code).toBe(0);
    await expectAtPin('windowed');
  });

  it('a window that daylight saving skips stays shut, and opens a week later by the new clock', async () => {
    await cluster.addNamespaces('spring');
    await addGroup()(cluster.admin, 'spring');
    const annotations = { 'olmscope/pin': '1.0.0', 'olmscope/window': 'Sun 02:00-03:00 Europe/Berlin' };
    await subscribeManually('sextant', '1.0.0', 'stable', annotations)(cluster.admin, 'spring');
    await cluster.settle();
    await cluster.stopModel();
    const session = await openTestSession({ kubeconfig: cluster.kubeconfig() });
    await session.state({ withCatalogs: true });
    const decideAt = async (now) => {
      vi.setSystemTime(now);
      const pass = followPins(session, 'spring', { allowUnchecked: [] });
      return (await pass.finally(() => vi.useRealTimers())).decisions;
    };
    expect(await decideAt('2027-03-28T01:30Z')).toMatchObject([
      { action: 'wait', opensAt: '2027-04-04T00:00:00.000Z' },
    ]);
    expect(await plansIn('spring')).toEqual(['sextant-operator.v1.0.0 waits']);
    await decideAt('2027-04-04T00:30Z');
    expect(await plansIn('spring')).toEqual(['sextant-operator.v1.0.0 admin']);
  });

  const annotate = (namespace, version) =>
    cluster.kubectl(['annotate', 'subscriptions', '--all', '-n', namespace, `olmscope/pin=${version}`]);
  const decide = async (namespace, ...flags) => {
    const { code, decisions } = await runJson(['pins', 'approve', '--namespace', namespace, ...flags], pod);
    return [code, decisions[0].cause ?? decisions[0].action];
  };

  it('a plan that is predicted to fail is refused, and the command exits 1', async () => {
    await annotate('billing', '2.0.0');
    expect(await decide('billing')).toEqual([1, 'will-fail']);
  });

  it('a prediction that cannot run is a refusal, until it is allowed or the operands may be read', async () => {
    await annotate('databases', '2.2.0');
    expect(await decide('databases', '--dry-run')).toEqual([1, 'not-checked']);
    expect(await decide('databases', '--dry-run', '--allow-unchecked', 'crd-schema-conflict')).toEqual([0, 'approve']);

    // No controller manager runs here, so the test aggregates the role.
    const { items } = await cluster.admin.list(RESOURCES.clusterRoles);
    const { aggregationRule } = items.find(({ metadata }) => metadata.name === 'olmscope-pins-operands');
    const rules = items
      .filter(({ metadata }) => matchesSelector(aggregationRule.clusterRoleSelectors[0], metadata.labels))
      .flatMap((role) => role.rules);
    await cluster.admin.patch({ type: RESOURCES.clusterRoles, name: 'olmscope-pins-operands' }, { rules });
    expect(await decide('databases', '--dry-run')).toEqual([0, 'approve']);
  });

  it('gives up after --timeout where OLM does nothing', async () => {
    expect(await runJson(['pins', 'approve', '--namespace', 'databases', '--timeout', '2s'], pod)).toMatchObject({
      code: 1,
      outcome: 'timeout',
    });
  });

  it('a plan that would drop a field from another namespace’s CRD is refused', async () => {
    await cluster.startModel();
    onTestFinished(() => cluster.stopModel());
    expect((await runCli(['pins', 'approve', '--namespace', 'databases'], pod)).code).toBe(0);
    await cluster.addNamespaces('latecomer');
    await addGroup()(cluster.admin, 'latecomer');
    await subscribeManually('tidepool', '2.1.0', 'stable-2', { 'olmscope/pin': '2.1.0' })(cluster.admin, 'latecomer');
    expect(await runJson(['pins', 'approve', '--namespace', 'latecomer'], pod)).toMatchObject({
      code: 1,
      decisions: [{ cause: 'affects-others', reason: expect.stringMatching(/databases.*backupSchedule/) }],
    });
    expect(await plansIn('latecomer')).toEqual(['tidepool-operator.v2.1.0 waits']);
  });

  it.skipIf(lacksRecordedCluster())(
    'what export writes for the healthy operators of the recording passes check, and is accepted',
    async () => {
      const { snapshot, catalog } = recordingOptions('troubled/cluster.json');
      const catalogs = catalog.flatMap((each) => ['--catalog', each]);
      const expected = (await import(sharedPath('recordings/troubled/cluster.expected.json'))).default;
      const healthy = Object.keys(expected).filter((namespace) => expected[namespace].cause === null);
      const exports = [];
      for (const namespace of healthy)
        exports.push((await runCli(['pins', 'export', '--snapshot', snapshot, '--namespace', namespace])).stdout);
      const input = exports.join('---\n');
      expect(input.match(/olmscope\/pin/g)).toHaveLength(healthy.length + 2);
      expect(input).not.toMatch(/uid|resourceVersion|status:|olm\.providedAPIs/);

      const { code, findings } = await runJson(['pins', 'check', '-', ...catalogs], { input });
      expect([code, findings.filter(({ severity }) => severity === 'error')]).toEqual([0, []]);
      await cluster.kubectl(['apply', '-f', '-'], { input });
      expect(await cluster.field('subscriptions', 'team-01', '.items[*].spec.startingCSV')).toBe(
        'alder-operator.v2.0.0',
      );
    },
  );
});
