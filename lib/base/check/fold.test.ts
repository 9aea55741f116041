import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bySeverity, isError, SEVERITIES } from './finding';
import { fold } from './fold';

const finding = (rule, causedBy?, severity = 'error') => ({ rule, severity, subject: {}, causedBy });
const shapeOf = (findings) => fold(findings).map(({ rule, symptoms }) => [rule, ...symptoms.map((each) => each.rule)]);

test('a symptom goes under the end of its chain', () => {
  expect(shapeOf([finding('c', 'b'), finding('b', 'a'), finding('a'), finding('d', 'gone')])).toEqual([
    ['a', 'c', 'b'],
    ['d'],
  ]);
});

test('of findings that explain each other, the first stays and names no cause', () => {
  const findings = [finding('tail', 'b'), finding('a', 'b'), finding('b', 'a')];
  expect(shapeOf(findings)).toEqual([['a', 'tail', 'b']]);
  expect(fold(findings)[0]).not.toHaveProperty('causedBy');
});

test('a long chain folds', () => {
  const chain = Array.from({ length: 50_000 }, (_, index) => finding(`r${index}`, `r${index + 1}`));
  expect(fold(chain).map(({ rule }) => rule)).toEqual(['r49999']);
});

test('whatever the links, nothing is lost, and the last error is never hidden', () => {
  const rule = fc.constantFrom(...'abcdef');
  fc.assert(
    fc.property(fc.array(fc.tuple(rule, fc.option(rule), fc.constantFrom(...SEVERITIES))), (rows) => {
      const findings = rows.map(([own, cause, severity]) => finding(own, cause ?? undefined, severity));
      const roots = fold(findings);
      expect(roots.flatMap((root) => [root, ...root.symptoms])).toHaveLength(findings.length);
      expect(roots.some(isError)).toBe(findings.some(isError));
      expect(roots.every((root) => root.symptoms.every((symptom) => bySeverity(root, symptom) <= 0))).toBe(true);
    }),
  );
});
