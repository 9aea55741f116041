import { split } from 'shlex';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { olmscopeCommand } from '@/lib/changes/command-line';
import { annotate, SHUT, stage } from '@/server/changes/testing/stage';
import { addExtension } from '@/server/sources/sandbox/extension-scenes';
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
  test('an approval that freed a stalled OLM, and then refuses, says what it wrote', async () => {
    vi.stubEnv('OLMSCOPE_PATIENCE_SECONDS', '0.2');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { cluster, list, open } = await stage('databases');
    const [subscription] = await list('subscriptions');
    const finished = (await list('installPlans')).find(({ spec }) => spec.approved);
    const message = 'clusterserviceversion tidepool-operator.v2.0.0 exists and is not referenced by a subscription';
    const { installedCSV } = subscription.status;
    const status = {
      ...{ installedCSV, currentCSV: installedCSV, installPlanRef: { name: finished.metadata.name } },
      conditions: [{ type: 'ResolutionFailed', status: 'True', message }],
    };
    // The model of OLM never stalls.
    const stalled = { Subscription: [{ ...subscription, status }], InstallPlan: [finished] };
    const session = await open({
      list: (type, query) =>
        stalled[type.kind] ? { items: stalled[type.kind], resourceVersion: '1' } : cluster.list(type, query),
      watch: () => new Promise(() => undefined),
    });
    const command = await loadCommand('approve');
    const caller = { isLocal: true, session: async () => session, print: () => undefined };
    const { reply } = await command.run(caller, command.input.parse({ ...tidepool, yes: true }));
    expect(reply.message).toContain(`${finished.metadata.name} was annotated to free it. Nothing else was changed.`);
  });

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

  test('of a Manual install is done once its plan waits', async () => {
    const { run, running } = await terminalOn('databases');
    const flags = { package: 'sextant-operator', namespace: 'fresh', yes: true };
    expect(await run('install', { ...flags, approval: 'Manual', version: '1.1.0' })).toMatchObject({ status: 0 });
    expect(await running('fresh')).toEqual([]);
    expect(await run('approve', flags)).toMatchObject({ status: 0, outcome: 'done' });
    expect(await running('fresh')).toEqual(['1.1.0 Succeeded']);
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

describe.each(['v0', 'v1'])('under OLM %s', (olm) => {
  const sextant = { package: olm === 'v0' ? 'sextant-operator' : 'semaphore-operator', yes: true };
  async function terminal() {
    const staged = await terminalOn('delivery', { withV1: olm === 'v1' });
    if (olm === 'v1') await staged.play((cluster) => addExtension(cluster, 'semaphore', 'signals', '1.0.0'));
    return staged;
  }

  test('approve passes no hold and no other version, and is done once the new one runs', async () => {
    const { run, history } = await terminal();
    await run('hold', { ...sextant, reason: 'Audit' });
    const held = await run('approve', { ...sextant, acknowledge: ['held'], reason: 'Now' });
    expect([held.status, held.outcome, rulesOf(held)]).toEqual([1, 'refused', ['held']]);
    await run('release', sextant);
    expect(await run('approve', { ...sextant, to: '9.9.9' })).toMatchObject({ status: 1, outcome: 'refused' });
    expect(await run('approve', { ...sextant, dryRun: true })).toMatchObject({ status: 0, outcome: 'previewed' });
    expect(await run('approve', { ...sextant, to: '1.1.0', ticket: 'CHG-3' })).toMatchObject({
      status: 0,
      outcome: 'done',
    });
    expect(await run('upgrade', { ...sextant, to: '1.1.0' })).toMatchObject({ status: 0, outcome: 'done', steps: [] });
    expect(await run('go-back', { ...sextant, ticket: 'INC-4' })).toMatchObject({ status: 0, outcome: 'done' });
    expect((await history(sextant.package)).filter(({ from }) => from)).toMatchObject([
      { action: 'approve', from: '1.0.0', to: '1.1.0', ticket: 'CHG-3', via: null },
      { action: 'go-back', from: '1.1.0', to: '1.0.0', ticket: 'INC-4', outcome: 'done' },
    ]);
  });
});

test('upgrade takes every hop, and passes a pin only where that is acknowledged', async () => {
  const { run, running, history } = await terminalOn('delivery');
  const flags = { package: 'sextant-operator', to: '1.3.0', yes: true, ticket: 'CHG-5' };
  const refused = await run('upgrade', flags);
  expect([refused.outcome, rulesOf(refused), await running()]).toEqual(['refused', ['past-pin'], ['1.0.0 Succeeded']]);
  const { status, steps } = await run('upgrade', { ...flags, acknowledge: ['past-pin'] });
  expect([status, steps.map(({ outcome }) => outcome), await running()]).toEqual([
    0,
    ['done', 'done', 'done'],
    ['1.3.0 Succeeded'],
  ]);
  expect((await history(flags.package)).filter(({ ticket }) => ticket).map(({ to }) => to)).toEqual([
    '1.1.0',
    '1.2.0',
    '1.3.0',
  ]);
});

test('an approval that is predicted to fail needs its rule, and then ends as failed', async () => {
  vi.stubEnv('OLMSCOPE_PATIENCE_SECONDS', '0.5');
  onTestFinished(() => vi.unstubAllEnvs());
  const { run, history } = await terminalOn('billing');
  const flags = { package: 'purser-operator', yes: true };
  const refused = await run('approve', flags);
  expect([refused.status, refused.outcome]).toEqual([1, 'refused']);
  expect(await run('approve', { ...flags, acknowledge: rulesOf(refused) })).toMatchObject({
    status: 1,
    outcome: 'failed',
  });
  expect((await history(flags.package)).at(-1)).toMatchObject({
    outcome: 'failed',
    acknowledged: refused.findings.map(({ id }) => id),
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
