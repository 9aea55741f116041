import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { namespaceWith, subscriptionTo } from '@/lib/state/testing/namespace';
import { operatorOfPackage } from '@/lib/state/operator';
import { fleetRows } from './matrix';
import { promotionOf } from './promotion';
import { configKeysThatDiffer, differencesAmong, operatorSettingsOf } from './settings';

const cell = (name, version, more = {}) => ({ namespace: 'team', package: name, title: name, version, ...more });
const cluster = (operators, more = {}) => ({ freshness: { status: 'ready' }, operators, ...more });

describe('the rows of Fleet', () => {
  it('lead with different versions, and then with what a cluster lacks', () => {
    const rows = fleetRows([
      cluster([cell('anvil', '1.0.0'), cell('bellows', '1.0.0'), cell('kettle', '1.0.0')]),
      cluster([cell('anvil', '1.0.0'), cell('kettle', '1.1.0')]),
    ]);
    expect(rows.map((row) => [row.package, row.differs])).toEqual([
      ['kettle', true],
      ['bellows', true],
      ['anvil', false],
    ]);
  });

  it('never call an operator absent from a cluster that could not be read', () => {
    const [row] = fleetRows([
      cluster([cell('kettle', '1.0.0', { generation: 'v1' })]),
      undefined,
      cluster([], { freshness: { status: 'forbidden' } }),
      cluster([], { freshness: { status: 'ready', namespaces: ['other'] } }),
      cluster([], { hidesExtensions: true }),
    ]);
    expect(row.cells.slice(1)).toEqual(Array(4).fill('unknown'));
    expect(row.differs).toBe(false);
  });
});

describe('the settings of an operator', () => {
  const settings = (spec) =>
    operatorSettingsOf(
      operatorOfPackage(namespaceWith([], [subscriptionTo('kettle', spec)]).state(), { package: 'kettle' }),
    );
  const between = (...specs) => differencesAmong(specs.map(settings));
  const env = [{ name: 'A', value: '1' }];

  it.each([
    [{ channel: 'fast' }, 'channel'],
    [{ source: 'mirror' }, 'catalog'],
    [{ installPlanApproval: 'Automatic' }, 'approval'],
    [{ pin: '1.0.0' }, 'pin'],
    [{ config: { env } }, 'config'],
  ])('differ with %j', (spec, name) => expect(between({}, {}, spec)).toEqual([name]));

  it('are the same where only the spelling differs', () => {
    expect(between({ installPlanApproval: undefined }, { installPlanApproval: 'Automatic' })).toEqual([]);
    expect(between({}, { config: { resources: {}, env: [] }, startingCSV: 'kettle.v1' })).toEqual([]);
    fc.assert(
      fc.property(fc.dictionary(fc.stringMatching(/^[a-z]+$/), fc.jsonValue()), (config) => {
        const reversed = Object.fromEntries(Object.entries(config).reverse());
        expect(between({ config }, { config: reversed })).toEqual([]);
      }),
    );
  });

  it('name the keys of the config that differ', () =>
    expect(
      configKeysThatDiffer([{ env, nodeSelector: { a: 'b' } }, { env }].map((config) => settings({ config }))),
    ).toEqual(['nodeSelector']));

  it('are compared only within one OLM', () => {
    const objects = [{ spec: { source: { catalog: { version: '1.0.0' } } } }];
    expect(differencesAmong([settings({}), operatorSettingsOf({ generation: 'v1', objects })])).toEqual(['olm']);
  });
});

describe('a promotion', () => {
  const name = (version) => `kettle.v${version}`;
  const channel = (channelName, versions) => ({
    name: channelName,
    entries: versions.map((version, at) => ({
      name: name(version),
      replaces: at ? name(versions[at - 1]) : undefined,
    })),
  });
  const kettle = {
    name: 'kettle',
    defaultChannel: 'stable',
    channels: [channel('stable', ['1.0.0', '1.1.0', '1.3.0']), channel('fast', ['1.1.0', '2.0.0'])],
    bundles: ['1.0.0', '1.1.0', '1.3.0', '2.0.0'].map((version) => ({
      name: name(version),
      version,
      provides: [],
      requires: [],
    })),
  };
  function promote(installed, version, wantedChannel = 'stable', edit = {}) {
    const namespace = namespaceWith([kettle], [subscriptionTo('kettle', { installPlanApproval: 'Automatic' })]);
    namespace.install('kettle', installed);
    const operatorGroups = { status: 'ready', items: [{ metadata: { name: 'group', namespace: 'team' } }] };
    const state = { ...namespace.state(), operatorGroups, ...edit };
    return promotionOf(state, { namespace: 'team', package: 'kettle', version, channel: wantedChannel });
  }

  it('pins the version, and makes the Subscription Manual so that the pin holds', () => {
    expect(promote('1.0.0', '1.3.0')).toMatchObject({
      outcome: 'pinned',
      hops: ['1.1.0', '1.3.0'],
      manifest: { metadata: { annotations: { 'olmscope/pin': '1.3.0' } }, spec: { installPlanApproval: 'Manual' } },
    });
  });

  it("switches to the other cluster's channel only where its own does not lead there", () => {
    expect(promote('1.1.0', '2.0.0', 'fast')).toMatchObject({
      switchesTo: 'fast',
      manifest: { spec: { channel: 'fast' } },
    });
    expect(promote('1.0.0', '1.1.0', 'fast')).toMatchObject({
      switchesTo: undefined,
      manifest: { spec: { channel: 'stable' } },
    });
  });

  it('refuses a downgrade, and a version that the catalog passes over', () => {
    expect(promote('1.3.0', '1.1.0')).toMatchObject({
      outcome: 'refused',
      reason: expect.stringContaining('cannot downgrade'),
    });
    expect(promote('1.0.0', '1.2.0')).toMatchObject({
      outcome: 'refused',
      reason: expect.stringContaining('leads past 1.2.0'),
    });
  });

  it('is unknown where the catalog cannot be read', () => {
    const catalogs = { 'olm/main': { status: 'unavailable', reason: 'No port-forward.' } };
    expect(promote('1.0.0', '1.1.0', 'stable', { catalogs })).toMatchObject({ outcome: 'unknown' });
  });
});
