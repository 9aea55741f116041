import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { packageOf } from '@/lib/resolver/v0/testing/inputs';
import { joinNamespaces } from './collection';
import { listOperators } from './installed';
import { namespaceModel, namespaceModels } from './namespace-model';
import { subscriptionTo } from './testing/namespace';

const START = Date.parse('2026-01-01T00:00:00Z');
const ready = (items) => ({ status: 'ready', items });

/** Keeps one array for each namespace, as a session does. */
function cluster() {
  const groups = { subscriptions: new Map(), csvs: new Map() };
  const fixed = {
    installPlans: ready([]),
    operatorGroups: { status: 'unknown', items: [] },
    operatorConditions: ready([]),
    packageManifests: ready([]),
    catalogSources: ready([{ metadata: { name: 'main', namespace: 'olm' } }]),
    catalogs: {
      'olm/main': { status: 'ready', catalog: { packages: [packageOf('kettle', { '1.0.0': {}, '2.0.0': {} })] } },
    },
    globalNamespace: 'olm',
  };
  const joined = (kind) => ready(joinNamespaces([...groups[kind].keys()].sort().map((key) => groups[kind].get(key))));
  return {
    subscribe(namespace, version) {
      const status = { installedCSV: `kettle.v${version}` };
      groups.subscriptions.set(namespace, [{ ...subscriptionTo('kettle', { namespace }), status }]);
    },
    run(namespace, version, phase, now) {
      const metadata = { namespace, name: `kettle.v${version}`, creationTimestamp: new Date(now).toISOString() };
      groups.csvs.set(namespace, [{ metadata, spec: { version }, status: { phase } }]);
    },
    unsubscribe: (namespace) => groups.subscriptions.delete(namespace),
    remove: (namespace) => groups.csvs.delete(namespace),
    state: () => ({ ...fixed, subscriptions: joined('subscriptions'), csvs: joined('csvs') }),
  };
}

describe('after an event', () => {
  it('a namespace has a new model only where a catalog that concerns it has changed', () => {
    const { subscribe, state } = cluster();
    subscribe('a', '1.0.0');
    const before = state();
    const [main] = before.catalogSources.items;
    const sourceIn = (namespace) => ({ metadata: { name: 'extra', namespace } });
    const withSources = (...items) => ({ ...before, catalogSources: ready(items) });
    const isKept = (after) => namespaceModel(after, 'a') === namespaceModel(before, 'a');

    expect(isKept(withSources(main, sourceIn('b')))).toBe(true);
    expect(isKept({ ...before, catalogs: { ...before.catalogs, 'b/extra': { status: 'loading' } } })).toBe(true);
    expect(isKept(withSources(main, sourceIn('a')))).toBe(false);
    expect(isKept(withSources(main, sourceIn('olm')))).toBe(false);
    expect(isKept(withSources({ ...main }))).toBe(false);
    expect(isKept(withSources())).toBe(false);
    expect(isKept({ ...before, catalogs: { 'olm/main': { status: 'loading' } } })).toBe(false);
    expect(isKept({ ...before, catalogSources: { status: 'stale', items: [main] } })).toBe(false);
  });

  it('a forecast that no namespace shows any more is freed', async () => {
    const { subscribe, run, state } = cluster();
    const moveTo = (version) => {
      for (const namespace of ['a', 'b']) {
        subscribe(namespace, version);
        run(namespace, version, 'Succeeded', START);
      }
    };
    moveTo('1.0.0');
    const forecastIn = (namespace) => namespaceModel(state(), namespace).forecast;
    const old = new WeakRef(forecastIn('a'));
    expect(forecastIn('b')).toBe(old.deref());

    moveTo('2.0.0');
    expect(forecastIn('a').explanation).not.toBe(old.deref().explanation);
    // A WeakRef keeps its target until the turn ends.
    await setImmediate();
    setFlagsFromString('--expose-gc');
    runInNewContext('gc')();
    expect(old.deref() === undefined).toBe(true);
    expect(forecastIn('b')).toBe(forecastIn('a'));
  });

  it('only its namespace has a new model and a new row', () => {
    const { subscribe, state } = cluster();
    for (const namespace of ['a', 'b', 'c']) subscribe(namespace, '1.0.0');
    const before = state();
    const [models, rows] = [namespaceModels(before), listOperators(before, START)];
    subscribe('b', '2.0.0');
    const after = state();
    expect(namespaceModels(after).map((model) => models.includes(model))).toEqual([true, false, true]);
    expect(listOperators(after, START).map((row) => rows.includes(row))).toEqual([true, false, true]);
  });

  it('the rows are those of a state that is seen for the first time', () => {
    const event = fc.tuple(
      fc.constantFrom('subscribe', 'subscribe', 'run', 'run', 'unsubscribe', 'remove'),
      fc.constantFrom('a', 'a-b', 'b', 'c', 'd'),
      fc.constantFrom('1.0.0', '2.0.0'),
      fc.constantFrom('Pending', 'Succeeded', 'Failed'),
    );
    const batch = fc.tuple(fc.array(event, { maxLength: 3 }), fc.constantFrom(0, 1000, 45_000));
    const rowsAgree = (batches) => {
      const live = cluster();
      let now = START;
      for (const [events, pause] of batches) {
        for (const [action, ...details] of events) live[action](...details, now);
        now += pause;
        const state = live.state();
        expect(listOperators(state, now)).toEqual(listOperators(structuredClone(state), now));
      }
    };
    fc.assert(fc.property(fc.array(batch, { minLength: 12, maxLength: 20 }), rowsAgree), { seed: 1, numRuns: 30 });
  });
});
