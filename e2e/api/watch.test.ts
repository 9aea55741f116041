import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { addExtension } from '@/server/sources/sandbox/extension-scenes';
import { addGroup, approveWaiting, remove, subscribe, subscribeManually } from '@/server/sources/sandbox/scenes';
import { projectRoot } from '@/server/testing/shared';
import { lacksCluster, until } from '../cluster';
import { startClusterWithV1 } from '../cluster/olm-v1';
import { listen } from '../cluster/processes';
import { runCli, spawnCli } from '../support/app';
import { startFaultProxy } from '../support/fault-proxy';
import { asPod } from '../support/shared-app';

const DEPLOY = path.join(projectRoot, 'deploy/watch');
const SECRET_PATH = '/services/s3cret';

/** A webhook that fails its first request. */
async function startWebhook() {
  const bodies = [];
  let requests = 0;
  const server = createServer(async (request, response) => {
    const body = JSON.parse(await text(request));
    if (++requests > 1) bodies.push(body);
    response.writeHead(requests > 1 ? 200 : 503).end();
  });
  const url = `http://127.0.0.1:${await listen(server)}${SECRET_PATH}`;
  return { url, bodies, stop: () => server.close().closeAllConnections() };
}

async function startWatch(args, options) {
  const run = spawnCli([...args, '--metrics-port', '0'], options);
  await until('the watch to start', () => {
    if (run.child.exitCode !== null) throw new Error(run.output.stderr);
    return run.output.stderr.includes('Watching');
  });
  const events = () => (run.output.stdout.match(/.+\n/g) ?? []).map((line) => JSON.parse(line));
  return {
    ...run,
    events,
    metrics: async () => (await fetch(/http\S+metrics/.exec(run.output.stderr)[0])).text(),
    /** Waits until a namespace has had exactly these events. */
    expectIn: (namespace, expected) =>
      expect
        .poll(
          () =>
            events()
              .filter((event) => event.namespace === namespace)
              .map(({ type, cause, to, moves }) => `${type} ${cause ?? to ?? moves[0].to}`)
              .sort(),
          { timeout: 60_000 },
        )
        .toEqual(expected.toSorted()),
  };
}

describe.skipIf(lacksCluster())('watch, on a real API server and under the RBAC of deploy/watch', () => {
  let cluster, proxy, webhook, watch;
  beforeAll(async () => {
    cluster = await startClusterWithV1();
    await cluster.playScenes('databases', 'search');
    await cluster.stopModel();
    await cluster.settle();
    await cluster.kubectl(['apply', '--warnings-as-errors', '-k', DEPLOY]);
    const role = ['-n', 'olmv1-system', 'olmscope-watch'];
    await cluster.kubectl(['create', 'role', ...role, '--verb=get', '--resource=services/proxy']);
    await cluster.kubectl([
      'create',
      'rolebinding',
      ...role,
      '--role=olmscope-watch',
      '--serviceaccount=olmscope-watch:watcher',
    ]);
    const args = await cluster.field(
      'deployment/olmscope-watch',
      'olmscope-watch',
      '.spec.template.spec.containers[0].args',
    );
    const token = await cluster.kubectl(['create', 'token', 'watcher', '-n', 'olmscope-watch']);
    [proxy, webhook] = await Promise.all([startFaultProxy(cluster, ''), startWebhook()]);
    const pod = await asPod(cluster, token.trim(), proxy.port);
    watch = await startWatch([...JSON.parse(args), '--cluster-name=prod', '--settle=1s'], {
      ...pod,
      env: { ...pod.env, OLMSCOPE_WEBHOOK_URL: webhook.url },
    });
  });
  afterAll(async () => {
    watch?.child.kill();
    for (const each of [proxy, webhook, cluster]) await each?.stop();
  });

  async function play(namespace, ...acts) {
    await cluster.addNamespaces(namespace);
    for (const act of acts) await act(cluster.admin, namespace);
    await cluster.settle();
  }

  it('counts what is there at the start, reads all that it needs, and sends none of it', async () => {
    expect(watch.output.stderr).toContain('Watching prod. It has 1 waiting plan and 1 problem');
    expect(watch.output.stderr).not.toContain('Not checked');
    expect((await watch.metrics()).split('\n')).toEqual(
      expect.arrayContaining([
        'olmscope_waiting_plans{namespace="databases",generation="v0",state="open"} 1',
        'olmscope_operator_up{namespace="databases",generation="v0",operator="tidepool-operator",package="tidepool-operator"} 1',
        'olmscope_problems{namespace="search",cause="no-operator-group",severity="error"} 1',
        'olmscope_hops_behind{namespace="databases",generation="v0",operator="tidepool-operator",package="tidepool-operator"} 3',
      ]),
    );
    expect(watch.events()).toEqual([]);
  });

  it('reports the end of an upgrade, and the plan that follows it', async () => {
    await play('databases', approveWaiting);
    await watch.expectIn('databases', ['change 2.2.0', 'upgrade-succeeded 2.2.0', 'plan-waiting 2.2.1']);
  });

  it('reports an upgrade that fails, with its cause', async () => {
    await play('tracing', addGroup(), subscribeManually('wake', '1.0.0'));
    await watch.expectIn('tracing', ['plan-waiting 1.0.0']);
    await play('tracing', approveWaiting);
    const waits = ['plan-waiting 1.0.0', 'change 1.0.0', 'plan-waiting 1.1.0'];
    await watch.expectIn('tracing', waits);
    expect(watch.events().at(-1)).toMatchObject({ severity: 'error', willFail: ['immutable-selector'] });
    await play('tracing', approveWaiting);
    await watch.expectIn('tracing', [
      ...waits,
      'change 1.1.0',
      'upgrade-failed 1.1.0',
      'problem-appeared immutable-selector',
    ]);
  });

  it('reports a pinned extension that waits, and its upgrade', async () => {
    await addExtension(cluster.admin, 'semaphore', 'alerts', '1.0.0');
    await cluster.settle();
    await watch.expectIn('alerts', ['plan-waiting 1.1.0']);
    const spec = { source: { catalog: { version: '1.1.0' } } };
    await play('alerts', (admin) => admin.patch({ type: CLUSTER_EXTENSIONS, name: 'semaphore' }, { spec }));
    await watch.expectIn('alerts', ['plan-waiting 1.1.0', 'upgrade-succeeded 1.1.0', 'plan-waiting 1.2.0']);
  });

  it('reports a hold with its ticket', async () => {
    const hold = ['hold', '--package=tidepool-operator', '--ticket=CHG-7', '--reason=Audit', '--yes'];
    expect(await runCli([...hold, '--kubeconfig', cluster.kubeconfig()])).toMatchObject({ code: 0 });
    await expect
      .poll(() => watch.events().at(-1), { timeout: 60_000 })
      .toMatchObject({ type: 'change', action: 'hold', outcome: 'done', ticket: 'CHG-7' });
  });

  it('is silent while the cluster is out of reach, and then reports only what changed', async () => {
    const before = watch.events().length;
    proxy.intercept = ({ response }) => (response.destroy(), true);
    proxy.endWatches();
    await until('the loss', async () => (await watch.metrics()).includes('olmscope_watch_up 0'));
    await play('search', addGroup());
    await play('logging', addGroup(), subscribe('logbook', { channel: '<!channel>' }));
    expect(await watch.metrics()).toContain('cause="no-operator-group"');
    expect(watch.events()).toHaveLength(before);

    proxy.intercept = undefined;
    await watch.expectIn('search', ['problem-cleared no-operator-group']);
    await watch.expectIn('logging', ['problem-appeared unknown-channel']);
    await play('logging', remove('subscriptions', 'logbook-operator'));
    await watch.expectIn('logging', ['problem-appeared unknown-channel', 'problem-cleared unknown-channel']);
    expect(watch.events()).toHaveLength(before + 3);
  });

  it('has posted each event once and in order, as text, and has never printed the URL', async () => {
    watch.child.kill();
    const { code, stdout, stderr } = await watch.exited;
    expect(webhook.bodies.map(({ event }) => event)).toEqual(watch.events());
    expect(webhook.bodies.at(-1).text).toMatch(/^Problem cleared in prod \/ logging .*&lt;!channel&gt;/);
    expect(stdout + stderr).not.toContain(SECRET_PATH);
    expect(code).toBe(0);
  });

  it('does not start on a cluster that it cannot read', async () => {
    expect(await runCli(['watch', '--kubeconfig', cluster.kubeconfig({ user: 'dave' })])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('The Subscriptions cannot be read'),
    });
  });
});

it('reports what the sandbox holds, with every metric that the example alerts use', async () => {
  const watch = await startWatch(['watch', '--sandbox'], {});
  onTestFinished(() => void watch.child.kill());
  await watch.expectIn('databases', ['plan-waiting 2.2.0']);
  await watch.expectIn('alerts', ['plan-waiting 1.1.0']);
  await watch.expectIn('traffic', ['problem-appeared no-upgrade-edge']);
  const served = (await watch.metrics()).match(/^olmscope_\w+/gm);
  expect(served).toEqual(
    expect.arrayContaining(readFileSync(path.join(DEPLOY, 'prometheus.yaml'), 'utf8').match(/olmscope_\w+/g)),
  );
});

it('refuses a webhook that is no URL, without repeating it', async () => {
  const { code, stderr } = await runCli(['watch', '--sandbox', '--webhook', `hooks.example${SECRET_PATH}`]);
  expect([code, stderr]).toEqual([2, 'olmscope: The webhook must be a URL that starts with https:// or http://.\n']);
});
