import fc from 'fast-check';
import { expect, test } from 'vitest';
import { historyWrites, recordKey, recordsIn } from './history';

const record = (time, more = {}) =>
  ({ time, action: 'approve', namespace: 'shop', package: 'anvil', outcome: 'done', ...more }) as const;

function written(configMaps, records) {
  const byName = new Map(configMaps.map((each) => [each.metadata.name, each]));
  for (const { name, isNew, data } of historyWrites(configMaps, records)) {
    expect(byName.has(name)).toBe(!isNew);
    byName.set(name, { metadata: { name }, data: { ...byName.get(name)?.data, ...data } });
  }
  return [...byName.values()];
}

test('the history rolls over before a ConfigMap is full, and loses nothing', () => {
  const long = { reason: 'é'.repeat(5000), ticket: 'x'.repeat(5000) };
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 250 }), { minLength: 1, maxLength: 4 }), (batches) => {
      let [configMaps, count] = [[], 0];
      for (const length of batches) {
        const keys = Array.from({ length }, () => String(count++).padStart(5, '0'));
        configMaps = written(
          configMaps,
          Object.fromEntries(keys.map((key) => [key, record(new Date(Number(key)).toISOString(), long)])),
        );
      }
      expect(recordsIn(configMaps).map(({ time }) => Date.parse(time))).toEqual([...Array(count).keys()]);
      for (const { data } of configMaps) expect(Buffer.byteLength(JSON.stringify(data))).toBeLessThan(600_000);
    }),
    { numRuns: 10 },
  );
});

test('a stored approval stays as it was, and the record of a change follows its outcome', () => {
  const change = (outcome) => record('2', { action: 'go-back', outcome });
  const first = written([], { a: record('1', { by: 'ada' }), b: change('uncertain') });
  const second = written(first, { a: record('1', { by: 'eve' }), b: change('done') });
  expect(recordsIn(second)).toEqual([record('1', { by: 'ada' }), change('done')]);
});

test('what is no record is passed over, and any name gives a valid key', () => {
  const data = { a: '{', b: '[]', c: '{"time":1}', d: JSON.stringify(record('1')) };
  expect(recordsIn([{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'x' }, data }])).toEqual([record('1')]);
  fc.assert(fc.property(fc.string({ maxLength: 400 }), (name) => /^[\w.-]{1,253}$/.test(recordKey('plan', name))));
});
