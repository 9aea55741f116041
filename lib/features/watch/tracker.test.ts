import { describe, expect, test } from 'vitest';
import { chain, kettle } from '@/lib/catalog/testing/packages';
import { listOperators } from '@/lib/state/installed';
import { namespaceWith, subscriptionTo } from '@/lib/state/testing/namespace';
import { webhookBody } from './event';
import { whyUnreadable } from './reading';
import { Tracker } from './tracker';
import { waitsIn } from './waits';

const SETTLE = 5;
const KETTLE = kettle({ stable: chain('1.0.0', '1.1.0', '1.2.0') });

const problem = (rule, more = {}) => ({
  rule,
  severity: 'error',
  subject: { kind: 'Subscription', namespace: 'team', name: 'kettle' },
  summary: 'It is stuck.',
  symptoms: [],
  ...more,
});

/** `look(seconds, …)` gives what happened, once the tracker has taken its first look at kettle 1.0.0. */
function watching({ findings = [], unchecked = [], pin = undefined } = {}) {
  const team = namespaceWith([KETTLE], [subscriptionTo('kettle', { pin })]);
  team.install('kettle', '1.0.0');
  const tracker = new Tracker(SETTLE);
  const reading = (seen = {}) => {
    const state = { ...team.state(), ...seen.state };
    return { findings: [], unchecked: [], ...seen, state, rows: listOperators(state, 0) };
  };
  const look = (now, seen = {}) =>
    tracker.see(reading(seen), now).map(({ type, cause, to, moves }) => `${type} ${cause ?? to ?? moves[0].to}`);
  return { team, tracker, reading, look, first: look(0, { findings, unchecked }) };
}

test('a plan is reported once, and is counted apart where it passes a pin', () => {
  const { team, look, reading } = watching({ pin: '1.0.0' });
  team.write({ kettle: '1.1.0' });
  expect([look(1), look(2)]).toEqual([['plan-waiting 1.1.0'], []]);
  expect(waitsIn(reading())).toMatchObject([
    { state: 'past-pin', occurrence: { message: 'kettle 1.0.0 → 1.1.0 waits for approval. It goes past a pin.' } },
  ]);
});

test('an upgrade fails once however often its CSV flaps, and may succeed after all', () => {
  const { team, look } = watching();
  const inPhase = (phase, ...times) => (team.install('kettle', '1.1.0', phase), times.flatMap((now) => look(now)));
  expect(inPhase('Installing', 1, 10)).toEqual([]);
  expect(inPhase('Failed', 11, 15)).toEqual([]);
  expect(inPhase('Failed', 16)).toEqual(['upgrade-failed 1.1.0']);
  expect([...inPhase('Installing', 20, 30), ...inPhase('Failed', 40, 50)]).toEqual([]);
  expect(inPhase('Succeeded', 51, 60)).toEqual(['upgrade-succeeded 1.1.0']);
});

test('an operator that fails and recovers at one version has had no upgrade', () => {
  const { team, look } = watching();
  team.install('kettle', '1.0.0', 'Failed');
  expect([look(1), look(10)].flat()).toEqual([]);
  team.install('kettle', '1.0.0');
  expect(look(11)).toEqual([]);
});

describe('a problem', () => {
  const findings = [problem('dead-end')];

  test('must last to appear, and stay away to clear', () => {
    const { look, tracker } = watching();
    expect([look(1, { findings }), look(2), look(7, { findings })].flat()).toEqual([]);
    expect(tracker.dueAt).toBe(12);
    expect(look(12, { findings })).toEqual(['problem-appeared dead-end']);
    expect([look(13), look(14, { findings }), look(20)].flat()).toEqual([]);
    expect([look(25), look(99)]).toEqual([['problem-cleared dead-end'], []]);
  });

  test('that is there at the start comes with the first look, and a note never comes', () => {
    const { first } = watching({ findings: [...findings, problem('obsolete-object', { severity: 'info' })] });
    expect(first).toEqual(['problem-appeared dead-end']);
  });

  test.each([
    ['a kind cannot be read', { unchecked: [{ rule: 'operator-not-ready', what: 'Pods', namespaces: ['team'] }] }],
    ['its catalog cannot be read', { state: { catalogs: { 'olm/main': { status: 'unavailable', reason: 'Down.' } } } }],
    ['it is a symptom of a deeper cause', { findings: [problem('no-operator-group', { symptoms: findings })] }],
  ])('neither clears nor repeats while %s', (_, seen) => {
    const { look } = watching({ findings });
    const happened = [look(1, seen), look(50, seen), look(60, { findings }), look(70, { findings })].flat();
    expect(happened.filter((each) => each.includes('dead-end'))).toEqual([]);
  });

  test('clears despite what could never be read, and despite the catalog of another namespace', () => {
    const { look, team } = watching({ findings, unchecked: [{ rule: 'olm-incomplete', reason: 'One reason.' }] });
    const seen = {
      unchecked: [
        { rule: 'olm-incomplete', reason: 'Another.' },
        { rule: 'unknown-forecast', namespaces: ['far'] },
      ],
      state: { catalogs: { ...team.state().catalogs, 'far/own': { status: 'unavailable', reason: 'Down.' } } },
    };
    expect([look(1, seen), look(6, seen)]).toEqual([[], ['problem-cleared dead-end']]);
  });

  test('does not settle in the time in which nothing was seen', () => {
    const { look, tracker } = watching({ findings });
    look(1);
    tracker.skipTo(2);
    expect([look(60), look(65)]).toEqual([[], ['problem-cleared dead-end']]);
  });
});

test.each([
  ['operatorGroups', 'stale', 'The connection to the cluster is down.'],
  ['installPlans', 'forbidden', 'The InstallPlans cannot be read.'],
  ['operatorGroups', 'forbidden', undefined],
  ['packageManifests', 'stale', undefined],
])('with %s %s, the reason to report nothing is: %s', (kind, status, reason) => {
  expect(whyUnreadable({ ...watching().team.state(), [kind]: { status, items: [] } }, undefined)).toBe(reason);
});

test('text from the cluster stays text in the webhook’s message', () => {
  const event = { type: 'problem-appeared', cluster: 'prod', namespace: 'team', object: 'Subscription/kettle' };
  const textOf = (message) => webhookBody({ ...event, message }).text.replace('Problem in prod / team / ', '');
  expect(textOf('<!channel> & <https://a.example|b>\n@here [c](d) image@sha256:0')).toBe(
    'Subscription/kettle: &lt;!channel&gt; &amp; &lt;https://a.example|b&gt; @\u200bhere [c]\u200b(d) image@sha256:0',
  );
  expect(webhookBody({ ...event, message: 'x'.repeat(9999) })).toMatchObject({
    text: expect.stringMatching(/^.{2999}…$/),
    mrkdwn: false,
  });
});
