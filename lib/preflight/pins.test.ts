import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareVersionText } from '@/lib/base/versions/version';
import { firstInstall, nextHop } from '@/lib/catalog/next-hop';
import { anyPackage, chain, kettle } from '@/lib/catalog/testing/packages';
import { pinStateOf } from '@/lib/state/pin-state';
import { namespaceWith, renamed, subscriptionTo } from '@/lib/state/testing/namespace';
import { gate } from './gate';
import { judgeApproval } from './judge';

const LINE = kettle({ stable: chain('1.0.0', '1.1.0', '1.2.0', '1.3.0') });
const JUMP = kettle({ stable: { ...chain('1.0.0', '1.1.0'), '1.2.0': { replaces: '1.1.0', skipRange: '<1.2.0' } } });

function objectionsTo(state, plan) {
  const policy = { followsPins: true };
  const checks = judgeApproval({ state, plan, policy, bundles: [], window: { state: 'none' } });
  return gate({ checks }, policy, []).open.map(({ rule }) => rule);
}

function decide({ pkg = LINE, pin, installed = '1.0.0', phase = undefined, to = '1.1.0', annotations = {} }, edit?) {
  const namespace = namespaceWith([pkg, renamed(LINE, 'stove')], [subscriptionTo('kettle', { pin })]);
  namespace.install('kettle', installed, phase);
  const plan = namespace.write({ kettle: to }, annotations);
  const state = edit?.(namespace) ?? namespace.state();
  return [objectionsTo(state, plan).join() || 'approve', pinStateOf(state, state.subscriptions.items[0])?.state];
}

describe('a plan, judged by the pins', () => {
  test.each([
    ['on the route', { pin: '1.2.0' }, ['approve', 'on-the-way']],
    ['with no pin', { pin: undefined }, ['unpinned', undefined]],
    ['beyond a reached pin', { pin: '1.0.0' }, ['past-pin', 'reached']],
    ['beyond a passed pin', { pin: '0.9.0' }, ['past-pin', 'passed']],
    ['that jumps over the pin', { pkg: JUMP, pin: '1.1.0', to: '1.2.0' }, ['past-pin', 'blocked']],
    ['towards a pin that the channel lacks', { pin: '1.2.5' }, ['off-route', 'blocked']],
    ['with a pin that is no version', { pin: 'v1.2.0' }, ['unknown-route', 'blocked']],
    [
      'before its predecessor has Succeeded',
      { pin: '1.2.0', phase: 'Installing' },
      ['predecessor-not-ready', 'on-the-way'],
    ],
    ['that is held', { pin: '1.2.0', annotations: { 'olmscope/hold': 'freeze' } }, ['held', 'blocked']],
    ['that is stale', { pkg: JUMP, pin: '1.2.0' }, ['off-route,stale-plan', 'blocked']],
    ['that is stale, but exactly the pin', { pkg: JUMP, pin: '1.1.0' }, ['approve', 'on-the-way']],
  ])('%s', (_, setting, expected) => expect(decide(setting)).toEqual(expected));

  test('that a newer one supersedes, which brings an unpinned dependency', () => {
    const edit = (namespace) => void namespace.write({ kettle: '1.1.0', stove: '1.3.0' });
    expect(decide({ pin: '1.1.0' }, edit)).toEqual([expect.stringContaining('superseded-plan'), 'blocked']);
  });

  test('whose catalog cannot be read, even if it is exactly the pin', () => {
    const unread = (namespace) => ({ ...namespace.state(), catalogs: {} });
    expect(decide({ pin: '1.1.0' }, unread)).toEqual(['unknown-route', 'unknown']);
  });
});

const anyOperator = fc.record({
  pkg: anyPackage,
  start: fc.nat(),
  pin: fc.option(fc.nat(), { freq: 8, nil: undefined }),
  isInstalled: fc.boolean(),
});
/** For each round, and each operator: the bundle of a stale or foreign plan, or else OLM's own choice. */
const anyRounds = fc.array(fc.array(fc.option(fc.nat(), { freq: 2 }), { minLength: 3, maxLength: 3 }), {
  minLength: 6,
  maxLength: 6,
});

test('over random graphs and namespaces, no approval takes an operator past its pin or moves one that has none', () => {
  let approvals = 0;
  fc.assert(
    fc.property(fc.array(anyOperator, { minLength: 1, maxLength: 3 }), anyRounds, (given, rounds) => {
      const pick = (items, index) => items[index % items.length];
      const operators = given.map(({ pkg, start, pin, isInstalled }, index) => {
        const versions = pkg.channels[0].entries.map(({ name }) => name.slice('kettle.v'.length));
        const name = `operator${index}`;
        const pinned = pin === undefined ? undefined : pick(versions, pin);
        return { name, pkg: renamed(pkg, name), start: pick(versions, start), pin: pinned, isInstalled };
      });
      const namespace = namespaceWith(
        operators.map(({ pkg }) => pkg),
        operators.map(({ name, pin, start }) => subscriptionTo(name, { pin, startingCSV: `${name}.v${start}` })),
      );
      for (const { name, start, isInstalled } of operators) if (isInstalled) namespace.install(name, start);

      for (const round of rounds) {
        const moves = operators.flatMap(({ name, pkg, start }, index) => {
          const csv = namespace.csvs.get(name);
          const due = csv
            ? nextHop(pkg, 'stable', { name: csv.metadata.name, version: csv.spec.version })
            : firstInstall(pkg, 'stable', `${name}.v${start}`);
          const version = round[index] === null ? due?.version : pick(pkg.bundles, round[index]).version;
          return version && version !== csv?.spec.version ? [[name, version]] : [];
        });
        const plan = namespace.write(Object.fromEntries(moves));
        if (objectionsTo(namespace.state(), plan).length > 0) continue;
        approvals++;
        for (const [name, version] of moves) {
          const { pin } = operators.find((operator) => operator.name === name);
          expect(pin).toBeDefined();
          expect(compareVersionText(version, pin)).toBeLessThanOrEqual(0);
          namespace.install(name, version);
        }
        plan.spec.approved = true;
        plan.status.phase = 'Complete';
      }
    }),
    { numRuns: 600 },
  );
  expect(approvals).toBeGreaterThan(60);
});
