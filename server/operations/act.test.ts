import { split } from 'shlex';
import { describe, expect, test, vi } from 'vitest';
import { olmscopeCommand } from '@/lib/changes/command-line';
import { annotate, SHUT, stage } from '@/server/changes/testing/stage';
import { conclude } from './command';
import { loadCommand } from './commands';

/** Runs commands on a staged sandbox. With `typed`, a person is at the terminal and gives those answers. */
async function terminalOn(namespace, options?) {
  const staged = await stage(namespace, options);
  async function run(name, flags, typed?: string[]) {
    const command = await loadCommand(name);
    const session = await staged.open();
    const printed = [];
    const caller = {
      isLocal: true,
      session: async () => session,
      say: (line) => printed.push(line),
      print: (lines) => printed.push(...lines),
      ask: typed && (async () => typed.shift() ?? ''),
      stopSignal: () => new AbortController().signal,
    };
    const input = { ...command.input.parse(flags), namespace: flags.namespace };
    const { status, json } = conclude(await staged.whileOlmRuns(command.run(caller, input)), input);
    return { status, ...json, printed: printed.join('\n') };
  }
  const history = async (name) => (await run('history', { package: name })).entries;
  const running = async (where?) =>
    (await staged.list('csvs', where)).map(({ spec, status }) => `${spec.version} ${status.phase}`);
  return { ...staged, run, history, running };
}

const tidepool = { package: 'tidepool-operator' };
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);

describe('consent', () => {
  test('with no terminal and no --yes, or in a dry run, nothing is written', async () => {
    const { run, list, history } = await terminalOn('databases');
    const before = await list('subscriptions');
    const hold = { ...tidepool, reason: 'Audit' };
    expect(await run('hold', hold)).toMatchObject({
      status: 1,
      outcome: 'refused',
      message: expect.stringContaining('--yes'),
    });
    expect(await run('hold', hold, ['n'])).toMatchObject({ status: 1, outcome: 'refused' });
    expect(await run('hold', { ...hold, dryRun: true, yes: true })).toMatchObject({ status: 0, outcome: 'previewed' });
    expect([
      await list('subscriptions'),
      await list('configMaps').then((all) => all.filter(({ metadata }) => /history/.test(metadata.name))),
    ]).toEqual([before, []]);

    expect(await run('hold', { ...hold, ticket: 'CHG-1' }, ['y'])).toMatchObject({ status: 0, outcome: 'done' });
    expect(await run('release', { ...tidepool, yes: true, reason: 'Passed' })).toMatchObject({ outcome: 'done' });
    expect((await history(tidepool.package)).slice(1)).toMatchObject([
      { action: 'hold', by: 'sandbox-user', ticket: 'CHG-1', reason: 'Audit', outcome: 'done' },
      { action: 'release', ticket: null, reason: 'Passed' },
    ]);
  });

  test('--yes deletes no data: that takes its rule, or at a terminal its rule and the name', async () => {
    const { run, running, history } = await terminalOn('databases');
    const all = { ...tidepool, deleteCrds: true };
    const refused = await run('uninstall', { ...all, yes: true, acknowledge: ['window'] });
    expect([refused.status, refused.outcome, rulesOf(refused)]).toEqual([1, 'refused', ['data-loss']]);
    expect((await run('uninstall', all, ['y', 'y'])).outcome).toBe('refused');
    expect((await run('uninstall', all, ['data-loss', 'y'])).outcome).toBe('refused');
    expect(await running()).toEqual(['2.1.0 Succeeded']);

    expect(await run('uninstall', { ...all, yes: true, acknowledge: ['data-loss'] })).toMatchObject({
      status: 0,
      outcome: 'done',
    });
    expect(await running()).toEqual([]);
    expect((await history(tidepool.package)).at(-1)).toMatchObject({
      action: 'uninstall',
      from: '2.1.0',
      acknowledged: ['data-loss'],
    });
  });

  test('a shut window takes both its rule and a reason', async () => {
    const { run, play, history } = await terminalOn('databases');
    await play(annotate('subscriptions', tidepool.package, { 'olmscope/window': SHUT }));
    const flags = { ...tidepool, yes: true };
    expect((await run('uninstall', { ...flags, reason: 'Outage' })).outcome).toBe('refused');
    expect((await run('uninstall', { ...flags, acknowledge: ['window'] })).message).toContain('--reason');
    expect((await run('uninstall', { ...flags, acknowledge: ['window'], reason: 'Outage' })).outcome).toBe('done');
    expect((await history(tidepool.package)).at(-1)).toMatchObject({ windowOverride: 'Outage' });
  });
});

describe('the outcome', () => {
  test('of an install is done once it runs, and is recorded in the namespace that it creates', async () => {
    const { run, running, history } = await terminalOn('databases');
    const flags = { package: 'sextant-operator', namespace: 'fresh', yes: true, ticket: 'CHG-2' };
    expect(await run('install', flags)).toMatchObject({ status: 0, outcome: 'done' });
    expect(await running('fresh')).toEqual(['1.3.0 Succeeded']);
    expect(await history(flags.package)).toContainEqual(
      expect.objectContaining({ action: 'install', to: '1.3.0', ticket: 'CHG-2', outcome: 'done' }),
    );
    const again = await run('install', flags);
    expect([again.status, again.outcome, rulesOf(again)]).toEqual([
      1,
      'refused',
      expect.arrayContaining(['duplicate-subscription']),
    ]);
  });

  test('is uncertain, in the status and the history, where OLM never acts', async () => {
    const staged = await terminalOn('databases');
    const command = await loadCommand('install');
    const session = await staged.open();
    const caller = { isLocal: true, session: async () => session, say: vi.fn(), print: vi.fn() };
    const input = {
      ...command.input.parse({ package: 'sextant-operator', yes: true, timeout: '1ms' }),
      namespace: 'fresh',
    };
    expect(conclude(await command.run(caller, input), input)).toMatchObject({
      status: 2,
      json: { outcome: 'uncertain' },
    });
    expect(await staged.history('sextant-operator')).toMatchObject([{ action: 'install', outcome: 'uncertain' }]);
  });

  test('of a repair is that the problem is gone', async () => {
    const { run, running, history } = await terminalOn('scheduling');
    const flags = { package: 'bosun-operator', yes: true };
    expect(await run('repair', flags)).toMatchObject({ status: 0, outcome: 'done', problem: { rule: 'csv-deleted' } });
    expect(await running()).toEqual(['2.0.0 Succeeded']);
    expect((await history(flags.package)).map(({ action }) => action)).toContain('repair');
    expect(await run('repair', flags)).toMatchObject({ status: 0, steps: [] });
    await expect(run('repair', { ...flags, package: 'bosum' })).rejects.toThrow(/No operator of the package bosum/);
  });
});

test("a dialog's command reads back as the same words, whatever they hold", () => {
  const reason = `--it's "$(touch injected)" \`a\`\n; b !c`;
  const line = { command: 'migrate apply', flags: { package: '-x', reason, adopt: true, channel: undefined } };
  const command = olmscopeCommand(line, { kind: 'live', context: 'a b' });
  expect(split(command)).toEqual([
    'olmscope',
    'migrate',
    'apply',
    '--context=a b',
    '--package=-x',
    `--reason=${reason}`,
    '--adopt',
  ]);
});
