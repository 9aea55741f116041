import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { approveWaiting } from '@/server/sources/sandbox/scenes';
import { lacksCluster, startCluster, until } from '../cluster';
import { freePorts } from '../cluster/processes';
import { runCli, runJson, startApp } from '../support/app';
import { startFaultProxy } from '../support/fault-proxy';

describe.skipIf(lacksCluster())('a fleet of real API servers', () => {
  let staging, production, silent, unchosen, env;
  beforeAll(async () => {
    [staging, production] = await Promise.all([startCluster(), startCluster()]);
    await Promise.all([staging, production].map((cluster) => cluster.playScenes('databases')));
    await approveWaiting(staging.admin, 'databases');
    await staging.settle();
    [silent, unchosen] = await Promise.all([startFaultProxy(production), startFaultProxy(production)]);
    silent.isSilent = true;
    const [closedPort] = await freePorts(1);
    // Merged kubeconfigs keep the first user of each name, so the two clusters' admins need names of their own.
    const asAdminOf = (cluster, user) => ({ user, credentials: { token: cluster.tokens.admin } });
    const files = [
      production.kubeconfig({ context: 'production' }),
      staging.kubeconfig({ context: 'staging', ...asAdminOf(staging, 'stager') }),
      production.kubeconfig({ context: 'locked', user: 'alice' }),
      production.kubeconfig({ context: 'gone', cluster: { server: `https://127.0.0.1:${closedPort}` } }),
      silent.kubeconfig({ context: 'slow' }),
      unchosen.kubeconfig({ context: 'unchosen' }),
    ];
    env = { KUBECONFIG: files.join(path.delimiter) };
  });
  afterAll(async () => {
    for (const proxy of [silent, unchosen]) proxy?.stop();
    await Promise.all([staging?.stop(), production?.stop()]);
  });

  it('compares contexts and snapshots in the order given', async () => {
    const snapshot = path.join(staging.folder, 'staging-snapshot');
    expect(await runCli(['snapshot', '-o', snapshot, '--context', 'staging'], { env })).toMatchObject({ code: 0 });
    expect(await runJson(['compare', 'context:production', 'context:staging', snapshot], { env })).toEqual({
      code: 1,
      operators: [
        {
          namespace: 'databases',
          package: 'tidepool-operator',
          versions: ['2.1.0', '2.2.0', '2.2.0'],
          differences: [],
        },
      ],
    });
    expect(await runJson(['compare', snapshot, 'context:staging'], { env })).toMatchObject({ code: 0 });
  });

  it('exits 2, and names the cluster, when one cannot be read', async () => {
    const { code, stdout, stderr } = await runCli(['compare', 'context:staging', 'context:locked', 'context:gone'], {
      env,
    });
    expect(code).toBe(2);
    expect(stdout).toMatch(/tidepool-operator +2\.2\.0 .* unknown +unknown/);
    expect(stderr).toMatch(/context:locked: .*\n.*context:gone: /);
  });

  it('shows each cluster as it is while one never answers, and contacts only those asked for', async () => {
    const app = await startApp(['--fleet', 'context:staging'], { env });
    onTestFinished(() => app.stop());
    const column = (context) => app.get(`fleet/cluster?context=${context}`);
    const statusOf = async (context) => (await column(context)).freshness.status;
    expect(await app.get('shell')).toMatchObject({ fleet: ['staging'] });
    expect(await statusOf('slow')).toBe('loading');
    for (const [context, status] of Object.entries({ staging: 'ready', locked: 'forbidden', gone: 'failed' }))
      await until(`${context} to be ${status}`, async () => (await statusOf(context)) === status);
    expect((await column('staging')).operators).toMatchObject([
      {
        version: '2.2.0',
        channel: 'stable-2',
        state: { kind: 'waiting' },
        waitingPlan: expect.stringMatching(/^install-/),
      },
    ]);
    expect(silent.requests.length).toBeGreaterThan(0);
    expect(unchosen.requests).toEqual([]);
  });

  it("prints pins that bring production to staging's version and no further", async () => {
    const { code, stdout } = await runCli(['compare', 'context:staging', 'context:production', '--pins'], { env });
    expect(code).toBe(1);
    await production.kubectl(['apply', '-f', '-'], { input: stdout });
    await production.startModel();
    expect(await runCli(['pins', 'approve', '--timeout', '2m'], { env })).toMatchObject({ code: 0 });
    expect(await runJson(['compare', 'context:staging', 'context:production'], { env })).toMatchObject({ code: 0 });
  });
});
