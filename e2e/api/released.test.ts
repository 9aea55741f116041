import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { OPERATIONS } from '@/server/operations/table';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { until } from '../cluster';
import { runCli, runJson, startApp } from '../support/app';
import { fieldsOf } from '../support/fields';
import released from './released-c91b1e8.json';

describe('what release c91b1e8 offered', () => {
  it.each(Object.entries(released.flags))('%s keeps its flags', async (command, flags) => {
    const { stdout } = await runCli([...command.split(' '), '--help']);
    expect(stdout).toContain(`Usage: olmscope ${command}`);
    expect(stdout.match(/(?<= )--?[\w-]+/g)).toEqual(expect.arrayContaining(flags.split(' ')));
  });

  it('keeps every route', () => {
    const routes = OPERATIONS.map(({ kind, name }) => `${kind === 'read' ? 'GET' : 'POST'} ${name}`);
    expect(released.routes.filter((route) => !routes.includes(route))).toEqual([]);
  });
});

describe.skipIf(lacksShared())('on the snapshots that release c91b1e8 wrote', () => {
  const snapshots = ['troubled', 'walkthrough'].map((name) => sharedPath('released/c91b1e8', name));
  const recorded = () => JSON.parse(readFileSync(sharedPath('released/c91b1e8/fields.json'), 'utf8'));
  const missing = (wanted, replies) =>
    wanted.filter((field) => !replies.flatMap((each) => fieldsOf(each)).includes(field));
  const catalog = (name) => sharedPath('catalogs', name);

  it.each([
    ...['doctor', 'plans', 'pins export'].map((command) => [
      command,
      snapshots.map((snapshot) => ['--snapshot', snapshot]),
    ]),
    ['graph', [[catalog('community-v4.16')]]],
    ['lint', [[catalog('community-v4.20')]]],
    [
      'route',
      [
        [
          sharedPath('recordings/walkthrough/catalogs/community-operators'),
          '--package',
          'grafana-operator',
          '--from',
          '5.22.2',
        ],
      ],
    ],
    ['diff', [[catalog('community-v4.20'), catalog('community-v4.16')]]],
  ])('%s keeps its fields', async (command, runs) => {
    const replies = await Promise.all(runs.map((args) => runJson([...command.split(' '), ...args])));
    expect(
      missing(
        recorded()[command],
        replies.map(({ code, ...reply }) => ({ ...reply, status: code })),
      ),
    ).toEqual([]);
  });

  describe('the routes', () => {
    let app;
    beforeAll(async () => {
      app = await startApp(['--snapshot', snapshots[0]]);
      await until('the reviews', async () => (await app.get('plans')).plans.every(({ verdict }) => verdict));
    });
    afterAll(() => app?.stop());

    it('keep their fields', async () => {
      const wanted = Object.entries(recorded()).filter(([name]) => name.startsWith('/api/'));
      const lost = {};
      for (const [route, fields] of [...wanted, ...Object.entries(released.replies)]) {
        const reply = await app.get(route.replace('/api/', ''));
        const gone = reply.error ?? missing(fields, [reply]);
        if (gone.length !== 0) lost[route] = gone;
      }
      expect(lost).toEqual({});
    });
  });
});
