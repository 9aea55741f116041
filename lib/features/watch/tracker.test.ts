import { describe, expect, test } from 'vitest';
import { chain, kettle } from '@/lib/catalog/testing/packages';
import { listOperators } from '@/lib/state/installed';
import { namespaceWith, subscriptionTo } from '@/lib/state/testing/namespace';
import { webhookBody } from './event';
import { isUp, whyUnreadable } from './reading';
import { Tracker } from './tracker';
import { waitsIn, withVerdict } from './waits';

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
    return { findings: [], unchecked: [], history: [], ...seen, state, rows: listOperators(state, 0) };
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

test('a safe plan, a doomed one and one that could not be reviewed read differently', () => {
  const wait = { type: 'plan-waiting', message: 'It waits.' };
  const reviewed = (tone, text, notChecked = [], willFail = []) =>
    withVerdict(wait, { known: true, value: { headline: { tone, text, notChecked }, willFail } });
  expect([
    reviewed('calm', 'no change'),
    reviewed('info', 'no change', ['pod-rejected']),
    reviewed('error', 'will fail: its selector changes', [], ['immutable-selector']),
    withVerdict(wait, { known: false, reason: 'Timed out.' }),
  ]).toMatchObject([
    { severity: 'info', message: 'It waits. Verdict: no change.' },
    { severity: 'info', message: 'It waits. Verdict: no change. 1 check could not run.' },
    { severity: 'error', willFail: ['immutable-selector'], verdict: 'will fail: its selector changes' },
    { severity: 'warning', message: 'It waits. Verdict: it could not be reviewed. Timed out.' },
  ]);
});

test('an operator is up while its CSV has succeeded', () => {
  const { team, reading } = watching();
  const upIn = (phase) => (team.install('kettle', '1.0.0', phase), isUp(reading(), reading().rows[0]));
  expect(['Succeeded', 'Pending', 'Failed'].map(upIn)).toEqual([true, false, false]);
});

describe('a change', () => {
  const stored = (...records) => ({
    history: [
      {
        metadata: { namespace: 'team' },
        data: Object.fromEntries(
          records.map((record) => [
            record.action,
            JSON.stringify({
              time: new Date(0).toISOString(),
              namespace: 'team',
              package: 'kettle',
              outcome: 'done',
              ...record,
            }),
          ]),
        ),
      },
    ],
  });

  test.each(['approve', 'hold', 'go-back', 'migrate', 'uninstall'])(
    'such as %s is reported once, with its ticket',
    (action) => {
      const { tracker, reading } = watching();
      const seen = reading(stored({ action, ticket: 'CHG-1', by: 'ann' }));
      expect([tracker.see(seen, 1), tracker.see(seen, 9)]).toMatchObject([
        [
          {
            type: 'change',
            action,
            outcome: 'done',
            ticket: 'CHG-1',
            message: expect.stringContaining('By ann. Ticket: CHG-1.'),
          },
        ],
        [],
      ]);
    },
  );

  test('that takes a while is reported when it has begun, and again with its outcome', () => {
    const { tracker, reading } = watching();
    const outcomesAt = (now, outcome) =>
      tracker.see(reading(stored({ action: 'go-back', outcome })), now).map((each) => each.outcome);
    expect([
      outcomesAt(1, 'uncertain'),
      outcomesAt(6, 'uncertain'),
      outcomesAt(20, 'uncertain'),
      outcomesAt(30, 'failed'),
    ]).toEqual([[], ['uncertain'], [], ['failed']]);
  });

  test('is no news if it was there at the start, is old, or was made by OLM', () => {
    const { reading } = watching();
    const tracker = new Tracker(SETTLE);
    const before = { action: 'hold' };
    expect(tracker.see(reading(stored(before)), 0)).toEqual([]);
    const later = stored(
      before,
      { action: 'repair', time: '1969-01-01T00:00:00Z' },
      { action: 'approve', via: 'automatic' },
    );
    expect(tracker.see(reading(later), 9)).toEqual([]);
  });

  test('passes its ticket on to the end of the upgrade', () => {
    const { team, tracker, reading } = watching();
    team.install('kettle', '1.1.0');
    expect(tracker.see(reading(stored({ action: 'approve', to: '1.1.0', ticket: 'CHG-1' })), 1)).toMatchObject([
      { type: 'change' },
      { type: 'upgrade-succeeded', ticket: 'CHG-1' },
    ]);
  });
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
