import { describe, expect, it } from 'vitest';
import { forecastOfRemoval } from '@/lib/changes/catalog-forecast';
import { writeProperties } from '@/lib/catalog/properties';
import { needs, packageOf } from '@/lib/resolver/v0/testing/inputs';
import { graphForecastOf } from '@/lib/state/graph-forecast';
import { listOperators } from '@/lib/state/installed';
import { namespaceModel } from '@/lib/state/namespace-model';
import { namespaceWith, subscriptionTo } from '@/lib/state/testing/namespace';
import { changesSince } from './changes-since';
import { operatorListingOf } from './operator-list';
import { plansToComeOf } from './plans-to-come';

const NOW = Date.parse('2026-01-01T00:00:00Z');
const anvil = packageOf('anvil', { '1.0.0': {}, '1.1.0': {}, '1.2.0': { requires: [needs('bellows', '<2.0.0')] } });
const bellows = packageOf('bellows', { '1.0.0': {}, '2.0.0': {} });

/** `installed` is `{ package: 'VERSION [PHASE]' }`. */
function stateWith(installed, edit = (csvs) => csvs) {
  const packages = [anvil, bellows];
  const namespace = namespaceWith(
    packages,
    Object.keys(installed).map((name) => subscriptionTo(name)),
  );
  for (const [packageName, text] of Object.entries(installed)) {
    const [version, phase] = text.split(' ');
    namespace.install(packageName, version, phase);
    const bundle = packages.flatMap(({ bundles }) => bundles).find(({ name }) => name === `${packageName}.v${version}`);
    const properties = JSON.stringify({ properties: writeProperties({ ...bundle, packageName }) });
    namespace.csvs.get(packageName).metadata.annotations = { 'operatorframework.io/properties': properties };
  }
  edit(namespace.csvs);
  return {
    ...namespace.state(),
    operatorGroups: { status: 'ready', items: [{ metadata: { name: 'group', namespace: 'team' } }] },
  };
}

const rowOf = (state, name) => listOperators(state, NOW).find((row) => row.name === name);

describe('an operator', () => {
  it('has its head, its hops to it, and the plans that bring them with their dependencies', () => {
    const state = stateWith({ anvil: '1.0.0' });
    expect(rowOf(state, 'anvil')).toMatchObject({ version: '1.0.0', next: '1.1.0', head: '1.2.0', hopsBehind: 2 });
    expect(plansToComeOf(namespaceModel(state, 'team'), 'anvil')).toMatchObject({
      end: 'head',
      obstacle: undefined,
      plans: [
        { number: 1, from: '1.0.0', version: '1.1.0', dependencies: [] },
        { number: 2, from: '1.1.0', version: '1.2.0', dependencies: [{ package: 'bellows', version: '1.0.0' }] },
      ],
    });
  });

  it('says which neighbour holds it back, in its row and on the graph', () => {
    const state = stateWith({ anvil: '1.2.0', bellows: '1.0.0' });
    const message = 'bellows stays at 1.0.0, because anvil 1.2.0 requires <2.0.0.';
    expect(rowOf(state, 'bellows')).toMatchObject({ state: { kind: 'behind' }, hopsBehind: 1, heldBack: message });
    expect(graphForecastOf(namespaceModel(state, 'team'), 'bellows').blocked).toEqual([
      { from: 'bellows.v1.0.0', bundle: 'bellows.v2.0.0', heldBy: ['anvil'], message },
    ]);
  });

  it('is not healthy while its dependency has Failed', () => {
    expect(rowOf(stateWith({ anvil: '1.2.0', bellows: '1.0.0' }), 'anvil').state.kind).toBe('at-head');
    expect(rowOf(stateWith({ anvil: '1.2.0', bellows: '1.0.0 Failed' }), 'anvil').state).toEqual({
      kind: 'dependency-failed',
      summary: 'It runs, but its dependency bellows.v1.0.0 does not.',
      detail: expect.stringContaining('its dependency bellows.v1.0.0 does not'),
    });
  });
});

it('the list counts every state, and gives a page of what matches', () => {
  const rows = listOperators(stateWith({ anvil: '1.0.0', bellows: '1.0.0 Failed' }), NOW);
  expect(operatorListingOf(rows, { pageSize: 1, page: 9 })).toMatchObject({
    operators: [{ name: 'anvil' }],
    page: 2,
    states: { failed: 1, behind: 1 },
  });
  expect(operatorListingOf(rows, { q: 'TEAM bell' })).toMatchObject({
    operators: [{ name: 'bellows' }],
    total: 2,
    matching: 1,
  });
});

describe('the changes since a snapshot', () => {
  const between = (...states) =>
    changesSince(...states.map((state) => ({ state, rows: listOperators(state, NOW) }))).map(
      ({ package: name, kind, message }) => `${name} ${kind}: ${message}`,
    );
  const before = stateWith({ anvil: '1.0.0' });

  it('list what moved, appeared, broke and gained rights', () => {
    const rules = [{ apiGroups: [''], resources: ['secrets'], verbs: ['get'] }];
    const after = stateWith({ anvil: '1.1.0', bellows: '1.0.0 Failed' }, (csvs) => {
      csvs.get('anvil').spec.install = { spec: { clusterPermissions: [{ serviceAccountName: 'anvil', rules }] } };
      csvs.get('bellows').status.message = 'Its Pod crashes.';
    });
    expect(between(before, after)).toEqual([
      'bellows appeared: It is new, at 1.0.0.',
      'bellows broke: Its Pod crashes.',
      'anvil moved: It went from 1.0.0 to 1.1.0.',
      'anvil gained-rights: It gained 1 permission: get secrets.',
    ]);
  });

  it('follow an operator whose Subscription is deleted, and say nothing of one that is out of sight', () => {
    expect(between(before, { ...before, subscriptions: { status: 'ready', items: [] } })).toEqual([
      'anvil switched: It followed stable of olm/main, and now follows no channel.',
    ]);
    expect(between(before, { ...before, subscriptions: { status: 'unknown', items: [] } })).toEqual([]);
  });

  it('show a move to OLM v1 as one operator, and the same package elsewhere as another', () => {
    const [old] = listOperators(before, NOW);
    const extension = { ...old, generation: 'v1', name: 'forge', channel: undefined, watches: [''] };
    const state = { ...before, clusterExtensions: { status: 'ready', items: [] } };
    const kinds = (earlier, later) =>
      changesSince({ state, rows: earlier }, { state, rows: later }).map(({ kind, from, to }) =>
        [kind, from, to].join(' ').trim(),
      );
    expect(kinds([old], [extension])).toEqual(['migrated v0 v1']);
    expect(kinds([extension], [old])).toEqual(['migrated v1 v0']);
    expect(kinds([{ ...old, watches: ['team'] }], [extension])).toEqual(['migrated v0 v1', 'gained-rights']);
    expect(kinds([old], [old, extension])).toEqual(['appeared  1.0.0']);
    expect(kinds([old], [{ ...old, namespace: 'other' }])).toEqual(['appeared  1.0.0', 'removed 1.0.0']);
  });

  it('call an operator removed only where its namespace could be read', () => {
    const withNone = (status) => ({ ...before, subscriptions: { status, items: [] }, csvs: { status, items: [] } });
    expect(between(before, withNone('ready'))).toEqual(['anvil removed: It is gone, and was at 1.0.0.']);
    expect(between(before, withNone('forbidden'))).toEqual([
      'anvil not-compared: Its namespace could not be read now.',
    ]);
  });
});

it('removing a catalog names the namespaces that only draw a dependency from it', () => {
  const base = stateWith({ anvil: '1.1.0' });
  const extra = { kind: 'CatalogSource', metadata: { name: 'extra', namespace: 'olm' } };
  const serving = (...packages) => ({ status: 'ready', catalog: { packages } });
  const state = {
    ...base,
    catalogSources: { status: 'ready', items: [...base.catalogSources.items, extra] },
    catalogs: { 'olm/main': serving(anvil), 'olm/extra': serving(bellows) },
  };
  expect(forecastOfRemoval(state, extra)).toEqual([
    expect.stringMatching(/^In team, anvil then ends at 1\.1\.0, and not at 1\.2\.0\. .*requires.*bellows/),
  ]);
});
