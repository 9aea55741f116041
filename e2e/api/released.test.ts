import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { OPERATIONS } from '@/server/operations/table';
import { lacksShared, projectRoot, sharedPath } from '@/server/testing/shared';
import { until } from '../cluster';
import { runCli, runJson, startApp } from '../support/app';
import { fieldsOf } from '../support/fields';
import released from './released-c91b1e8.json';

const changelog = readFileSync(path.join(projectRoot, 'CHANGELOG.md'), 'utf8');
/** A route may go, or change its reply, only with an upgrade step that names it. */
const hasUpgradeStep = (route) =>
  new RegExp(`/api/${route.replace(/^(GET |POST |\/api\/)|\?.*/g, '')}[\`?]`).test(changelog);
const served = OPERATIONS.map(({ kind, name }) => `${kind === 'read' ? 'GET' : 'POST'} ${name}`);
const lostRoutes = (routes) => routes.filter((route) => !served.includes(route) && !hasUpgradeStep(route));

const recorded = (release, file = 'fields.json') =>
  JSON.parse(readFileSync(sharedPath('released', release, file), 'utf8'));
const missing = (wanted, replies) =>
  wanted.filter((field) => !replies.flatMap((each) => fieldsOf(each)).includes(field));

describe('what release c91b1e8 offered', () => {
  it.each(Object.entries(released.flags))('%s keeps its flags', async (command, flags) => {
    const { stdout } = await runCli([...command.split(' '), '--help']);
    expect(stdout).toContain(`Usage: olmscope ${command}`);
    expect(stdout.match(/(?<= )--?[\w-]+/g)).toEqual(expect.arrayContaining(flags.split(' ')));
  });

  it('keeps every route', () => expect(lostRoutes(released.routes)).toEqual([]));
});

describe.skipIf(lacksShared())('on the snapshots that releases wrote', () => {
  const snapshots = ['c91b1e8/troubled', 'c91b1e8/walkthrough', 'afcc921/extensions'].map((name) =>
    sharedPath('released', name),
  );
  const [troubled, walkthrough, extensions] = snapshots.map((snapshot) => ['--snapshot', snapshot]);
  const catalog = (name) => sharedPath('catalogs', name);
  const grafana = [
    sharedPath('recordings/walkthrough/catalogs/community-operators'),
    '--package',
    'grafana-operator',
    '--from',
    '5.22.2',
  ];
  const RUNS = {
    doctor: [troubled, walkthrough],
    plans: [troubled, walkthrough],
    'pins export': [troubled, walkthrough],
    status: [troubled],
    forecast: [troubled],
    extensions: [[...extensions, '--with', sharedPath('recordings/extensions/bundles')]],
    'migrate check': [extensions],
    readiness: [[...extensions, '--kubernetes', '1.35']],
    find: [[...troubled, 'operator']],
    compare: [snapshots.slice(0, 2)],
    'mirror plan': [troubled],
    review: [['--catalog', catalog('bundle-dirs'), '--package', 'argocd-operator', '--from', '0.15.0']],
    graph: [[catalog('community-v4.16')]],
    lint: [[catalog('community-v4.20')]],
    route: [grafana],
    diff: [[catalog('community-v4.20'), catalog('community-v4.16')]],
  };

  it('every command of release afcc921 is tried, and every route is kept', () => {
    expect(Object.keys(RUNS).sort()).toEqual(Object.keys(recorded('afcc921')).sort());
    expect(lostRoutes(recorded('afcc921', 'routes.json'))).toEqual([]);
  });

  it.each(Object.entries(RUNS))('%s keeps its fields', async (command, runs) => {
    const replies = await Promise.all(runs.map((args) => runJson([...command.split(' '), ...args])));
    const wanted = ['c91b1e8', 'afcc921'].flatMap((release) => recorded(release)[command] ?? []);
    expect(
      missing(
        wanted,
        replies.map(({ code, ...reply }) => ({ ...reply, status: code })),
      ),
    ).toEqual([]);
  });

  describe('the routes', () => {
    let app;
    beforeAll(async () => {
      app = await startApp(troubled);
      await until('the reviews', async () => (await app.get('plans')).plans.every(({ verdict }) => verdict));
    });
    afterAll(() => app?.stop());

    it('keep their input and their fields', async () => {
      const wanted = Object.entries(recorded('c91b1e8')).filter(([name]) => name.startsWith('/api/'));
      const lost = {};
      for (const [route, fields] of [...wanted, ...Object.entries(released.replies)]) {
        const name = route.replace('/api/', '');
        if (!served.includes(`GET ${name.split('?')[0]}`)) continue;
        const reply = await app.get(name);
        const gone = reply.error ?? (hasUpgradeStep(route) ? [] : missing(fields, [reply]));
        if (gone.length !== 0) lost[route] = gone;
      }
      expect(lost).toEqual({});
    });
  });
});
