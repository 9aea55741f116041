import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checksOf, gapsIn, readingChecksOf, runChecks, runReadingChecks, uncheckedOf } from './check';
import { known, outOfReach, unknown, type Fact } from './fact';
import { findingId } from './finding';

const about = { title: 'Too many', about: 'Over two.', severity: 'error', advice: 'Remove one.' } as const;
const tooMany = checksOf<{ name: string; count: Fact<number> }>()({
  rule: 'too-many',
  ...about,
  appliesTo: ({ name }) => name !== 'exempt',
  needs: ['count'],
  run: ({ name, count }) => (count > 2 ? [{ subject: { name }, summary: `It has ${count}.` }] : []),
});

describe('a check', () => {
  test('fills in its rule, severity and advice', () => {
    const [result] = runChecks([tooMany], { name: 'a', count: known(3) });
    expect(result.findings).toEqual([
      {
        ...{ rule: 'too-many', severity: 'error', subject: { name: 'a' }, summary: 'It has 3.' },
        ...{ advice: 'Remove one.', evidence: [], repairs: [] },
      },
    ]);
  });

  test('has no result where it does not apply', () => {
    expect(runChecks([tooMany], { name: 'exempt', count: known(3) })).toEqual([]);
  });

  test('is a gap without a fact that it needs, unless no such source has it or the caller accepts that', () => {
    const unchecked = (count) => uncheckedOf(runChecks([tooMany], { name: 'a', count }));
    expect(gapsIn(unchecked(unknown('Forbidden.')))).toEqual([{ rule: 'too-many', reason: 'Forbidden.' }]);
    expect(gapsIn(unchecked(unknown('Forbidden.')), ['too-many'])).toEqual([]);
    expect(unchecked(outOfReach('A snapshot.'))).toHaveLength(1);
    expect(gapsIn(unchecked(outOfReach('A snapshot.')))).toEqual([]);
  });

  test('passes only if every part ran and found nothing, and a finding hides no gap', async () => {
    const [found, blind, fine] = [{ subject: {}, summary: 'Bad.' }, unknown('Blind.'), { passes: 'Fine.' }];
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(found, blind, fine)), async (parts) => {
        const check = readingChecksOf()({ rule: 'parts', ...about, run: async () => parts });
        const [{ outcome, unchecked }] = await runReadingChecks([check], {});
        expect(outcome).toBe(parts.includes(found) ? 'fails' : parts.includes(blind) ? 'not-checked' : 'passes');
        expect(unchecked).toHaveLength(parts.includes(blind) ? 1 : 0);
      }),
    );
  });
});

test("a finding's id tells subjects apart, and ignores the line", () => {
  const id = (subject) => findingId({ rule: 'r', subject });
  expect(id({ kind: 'Subscription', namespace: 'a', name: 'b' })).toBe('r/a/Subscription/b');
  expect(id({ package: 'p', channel: 'x' })).not.toBe(id({ package: 'p', bundle: 'x' }));
  expect(id({ file: 'f', line: 1 })).toBe(id({ file: 'f', line: 2 }));
});
