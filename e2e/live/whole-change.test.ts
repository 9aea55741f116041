import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { spawnCli } from '../support/app';
import { environment, eventually, find, kubectl, list, olmscope, serveCatalog, unique } from './lab';

const PACKAGE = 'bookkeeper-operator';
const [catalog, namespace] = [unique('whole'), unique('whole')];
const operator = ['--package', PACKAGE, '--namespace', namespace, '--pull'];

afterAll(async () => {
  await kubectl(`delete clusterextension ${PACKAGE} --ignore-not-found`);
  await kubectl(`delete subscriptions,csv --all -n ${namespace}`);
  const crds = (await list('crds')).map(({ metadata }) => metadata.name).filter((name) => name.includes('bookkeeper'));
  if (crds.length > 0) await kubectl(['delete', 'crd', ...crds]);
});

async function change(command: string, ticket: string, ...flags: string[]) {
  const reply = await olmscope([...command.split(' '), ...operator, '--yes', '--ticket', ticket, ...flags]);
  expect(reply, JSON.stringify(reply, undefined, 2)).toMatchObject({ code: 0, outcome: 'done' });
}

async function startWatch() {
  const events = [];
  const webhook = createServer(async (request, response) => {
    events.push((await json(request)).event);
    response.end();
  });
  await once(webhook.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${webhook.address().port}`;
  const { child, output } = spawnCli(['watch', '-n', namespace, '--webhook', url], { env: environment('admin') });
  onTestFinished(() => void (child.kill(), webhook.close()));
  await eventually('the watch', () => output.stderr.includes('Watching'));
  return events;
}

const versions = async () =>
  (await list('csv', namespace))
    .filter(({ spec }) => /bookkeeper/i.test(spec.displayName))
    .map(({ spec }) => spec.version);

test(
  'a published operator goes three hops under a ticket, back one and to OLM v1, and all of it is on record',
  { timeout: 2_400_000 },
  async () => {
    await serveCatalog(catalog, [PACKAGE], { v1: true });
    await kubectl(`create namespace ${namespace}`);
    const events = await startWatch();

    await change(
      'install',
      'CHG-1',
      '--from-catalog',
      catalog,
      '--version',
      '0.17.1',
      '--approval',
      'Manual',
      '--mode',
      'AllNamespaces',
    );
    await change('approve', 'CHG-1', '--to', '0.17.1');
    await change('upgrade', 'CHG-2', '--to', '0.17.9', '--reason', 'Quarterly');
    expect(await versions()).toEqual(['0.17.9']);
    await change('go-back', 'INC-3');
    expect(await versions()).toEqual(['0.17.7']);
    await change('migrate apply', 'CHG-4');
    expect([await versions(), (await find('clusterextension', PACKAGE)).status.install.bundle.version]).toEqual([
      [],
      '0.17.7',
    ]);

    await change('hold', 'CHG-5', '--reason', 'Audit');
    expect(await olmscope(['approve', ...operator, '--yes'])).toMatchObject({
      code: 1,
      outcome: 'refused',
      findings: [{ rule: 'held' }],
    });
    await change('release', 'CHG-5');
    await change('upgrade', 'CHG-6', '--to', '0.17.10');
    await change('go-back', 'INC-7');
    await change('uninstall', 'CHG-8');

    const story = [
      'install CHG-1 → 0.17.1',
      'approve CHG-1 → 0.17.1',
      'approve CHG-2 0.17.1 → 0.17.5',
      'approve CHG-2 0.17.5 → 0.17.7',
      'approve CHG-2 0.17.7 → 0.17.9',
      'go-back INC-3 0.17.9 → 0.17.7',
      'approve INC-3 → 0.17.7',
      'migrate CHG-4 0.17.7 → 0.17.7',
      'hold CHG-5 →',
      'release CHG-5 →',
      'approve CHG-6 0.17.7 → 0.17.10',
      'go-back INC-7 0.17.10 → 0.17.7',
      'uninstall CHG-8 0.17.7 →',
    ];
    const told = ({ action, ticket, from, to }) => [action, ticket, from, '→', to].filter(Boolean).join(' ');
    const { code, entries } = await olmscope(['history', ...operator]);
    expect([code, entries.map(told)]).toEqual([0, story]);
    expect(new Set(entries.map(({ by, outcome }) => `${by} ${outcome}`))).toEqual(new Set(['admin done']));

    const sent = () => events.filter(({ type, outcome }) => type === 'change' && outcome === 'done').map(told);
    await expect.poll(() => sent().sort(), { timeout: 60_000 }).toEqual(story.toSorted());
  },
);
