import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeRecord, historyAsCsv, historyIn } from './history-entries';

const ready = (...items) => ({ status: 'ready', items });
const day = (number) => `2027-01-${String(number).padStart(2, '0')}T10:00:00Z`;
const record = (number, more) => ({
  time: day(number),
  action: 'approve',
  namespace: 'shop',
  package: 'anvil',
  outcome: 'done',
  ...more,
});
const stored = (records, namespace = 'shop') => ({
  metadata: { name: 'olmscope-history-1', namespace },
  data: Object.fromEntries(records.map((each, index) => [`k${index}`, JSON.stringify(each)])),
});
const extension = (version, annotations = {}) => ({
  kind: 'ClusterExtension',
  metadata: { name: 'anvil', annotations },
  spec: { namespace: 'shop', source: { sourceType: 'Catalog', catalog: { packageName: 'anvil' } } },
  status: { install: { bundle: { name: `anvil.v${version}`, version } }, conditions: [] },
});

function history(
  { records = [], extensions = [], csvs = [], events = [], configMaps = [stored(records)] },
  namespace?,
) {
  const kinds = [
    'subscriptions',
    'installPlans',
    'csvs',
    'catalogSources',
    'operatorGroups',
    'operatorConditions',
    'packageManifests',
    'clusterCatalogs',
  ];
  const state = {
    ...Object.fromEntries(kinds.map((kind) => [kind, ready()])),
    csvs: ready(...csvs),
    clusterExtensions: ready(...extensions),
    catalogs: {},
  };
  return historyIn({ state, configMaps, events }, namespace);
}

describe('a move that no entry explains', () => {
  const approved = record(1, { from: '1.0.0', to: '1.2.0' });

  test('shows as made outside olmscope, between two entries and after the last', () => {
    const records = [approved, record(3, { from: '1.3.0', to: '1.4.0' })];
    expect(history({ records, extensions: [extension('2.0.0')] }).map(describeRecord)).toEqual([
      'Approved anvil 1.0.0 → 1.2.0',
      'anvil 1.2.0 → 1.3.0 happened outside olmscope, by this time',
      'Approved anvil 1.3.0 → 1.4.0',
      'anvil 1.4.0 → 2.0.0 happened outside olmscope, by this time',
    ]);
  });

  test.each(['1.0.0', '1.1.0', '1.2.0'])('is not claimed while an approved upgrade is at %s', (version) => {
    expect(history({ records: [approved], extensions: [extension(version)] })).toHaveLength(1);
  });

  test('is not claimed across an uninstall', () => {
    const records = [approved, record(2, { action: 'uninstall', from: '1.2.0' })];
    expect(history({ records, extensions: [extension('3.0.0')] })).toHaveLength(2);
  });
});

test.each([
  ['never ran', ['Pending', 'Failed'], 'failed'],
  ['ran, and broke later', ['Succeeded', 'Failed'], 'done'],
])('an approval whose CSV %s has that outcome', (_, phases, outcome) => {
  const properties = [{ type: 'olm.package', value: { packageName: 'anvil', version: '1.2.0' } }];
  const annotations = { 'operatorframework.io/properties': JSON.stringify({ properties }) };
  const csv = {
    kind: 'ClusterServiceVersion',
    metadata: { name: 'anvil.v1.2.0', namespace: 'shop', annotations },
    spec: { version: '1.2.0' },
    status: { phase: 'Failed', conditions: phases.map((phase) => ({ phase })) },
  };
  const records = [record(1, { from: '1.0.0', to: '1.2.0' })];
  expect(history({ records, csvs: [csv] })[0].outcome).toBe(outcome);
});

test("an earlier release's annotations and Events show, each once", () => {
  const note = { 'olmscope/approved-by': 'ada', 'olmscope/approved-at': day(2), 'olmscope/ticket': 'CHG-1' };
  const hold = { 'olmscope/hold': 'Audit', 'olmscope/held-by': 'bo', 'olmscope/held-at': day(3) };
  const event = (plan) => ({
    metadata: {
      namespace: 'shop',
      annotations: { ...note, 'olmscope/approved-at': day(1), 'olmscope/moves': 'tongs 1.0.0 → 1.1.0, forge 2.0.0' },
    },
    involvedObject: { name: plan },
  });
  const found = history({
    records: [record(1, { package: 'bellows', plan: 'install-stored' })],
    extensions: [
      extension('1.2.0', { ...note, ...hold, 'olmscope/approved-from': '1.1.0', 'olmscope/approved-version': '1.2.0' }),
    ],
    events: [event('install-pruned'), event('install-stored')],
  });
  expect(found.map((each) => [describeRecord(each), each.by])).toEqual([
    ['Approved bellows', undefined],
    ['Approved tongs 1.0.0 → 1.1.0', 'ada'],
    ['Approved the install of forge 2.0.0', 'ada'],
    ['Approved anvil 1.1.0 → 1.2.0', 'ada'],
    ['Held anvil', 'bo'],
  ]);
});

test("one namespace cannot write another's history", () => {
  const configMaps = [stored([record(1, {})], 'tenant')];
  expect(history({ configMaps })).toMatchObject([{ namespace: 'tenant' }]);
  expect(history({ configMaps }, 'shop')).toEqual([]);
});

describe('as CSV', () => {
  const cellsOf = (line) =>
    [...`${line},`.matchAll(/("(?:[^"]|"")*"|[^",]*),/gy)].map(([, cell]) =>
      cell.replace(/^"(.*)"$/s, '$1').replaceAll('""', '"'),
    );
  const ticketOf = (ticket) => cellsOf(historyAsCsv([record(1, { ticket })])[1])[7];

  test.each(['=1+1', '+1', '-2', '@SUM(A1)', ' =A1', '\t=A1', '0042', '1.10', '1e5'])('%j stays text', (ticket) => {
    expect(ticketOf(ticket)).toBe(`'${ticket}`);
  });

  test('any text is one cell of one row, and reads back', () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'a1 ,;"\n\r=é') }), (ticket) => {
        const [header, row] = historyAsCsv([record(1, { ticket })]);
        expect(cellsOf(row)).toHaveLength(cellsOf(header).length);
        expect(ticketOf(ticket).replace(/^'/, '')).toBe(ticket.replace(/[\r\n]+/g, ' '));
        expect(ticketOf(ticket)).not.toMatch(/^\s*=/);
      }),
    );
  });
});
