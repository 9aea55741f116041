import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold } from './fold';

const exam = { subscriptions: [] };

const observed = fc.array(
  fc.record({
    cause: fc.constantFrom('invalid-webhook', 'immutable-selector', 'unknown', 'dead-end', 'obsolete-object'),
    severity: fc.constantFrom('error', 'warning', 'info'),
    explained: fc.subarray(['0', '1', '2', '3', '4', '5']),
  }),
  { maxLength: 6 },
);

const observationsOf = (drawn) =>
  drawn.map(({ explained, ...rest }, at) => ({
    ...rest,
    object: { kind: 'ClusterServiceVersion', name: String(at) },
    explains: ({ object }) => explained.includes(object.name),
  }));

test('folding shows every observation exactly once, and never removes the last error', () => {
  fc.assert(
    fc.property(observed, (drawn) => {
      const findings = fold(exam, observationsOf(drawn));
      const shown = findings.flatMap((finding) => [finding, ...finding.symptoms]).map(({ object }) => object.name);
      expect(shown.sort()).toEqual(drawn.map((_, at) => String(at)));
      const hasError = (some) => some.some(({ severity }) => severity === 'error');
      expect(hasError(findings)).toBe(hasError(drawn));
    }),
    { numRuns: 500 },
  );
});

test('of two errors that explain each other, the deeper cause stays', () => {
  const both = [
    { cause: 'immutable-selector', explained: ['1'] },
    { cause: 'invalid-webhook', explained: ['0'] },
  ];
  expect(fold(exam, observationsOf(both))).toMatchObject([
    { cause: 'invalid-webhook', symptoms: [{ cause: 'immutable-selector' }] },
  ]);
});
