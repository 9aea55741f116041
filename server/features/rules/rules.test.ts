import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { groupBy } from '@/lib/base/group-by';
import { checkIndexes, generatedDocs } from '@/scripts/generated';
import { FAMILIES, listRules } from './rules';

test('what `npm run generate` writes is up to date', async () => {
  for (const [file, text] of [...checkIndexes(), ...(await generatedDocs())])
    expect(readFileSync(file, 'utf8'), file).toBe(text);
});

test('every check in a `checks` folder is listed', async () => {
  const listed = new Set(FAMILIES.flatMap(({ checks }) => checks));
  for (const [file] of checkIndexes()) {
    const { checks } = await import(`${process.cwd()}/${file}`);
    expect(checks.filter((check) => !listed.has(check)).map(({ rule }) => rule)).toEqual([]);
  }
  expect(listRules().rules).toHaveLength(new Set([...listed].map(({ rule }) => rule)).size);
});

test('a rule has one title, in words, and stands once in each family', () => {
  for (const { checks } of FAMILIES) expect(new Set(checks.map(({ rule }) => rule)).size).toBe(checks.length);
  const all = FAMILIES.flatMap(({ checks }) => checks);
  for (const [rule, same] of groupBy(all, ({ rule }) => rule)) {
    expect([...new Set(same.map(({ title }) => title))], rule).toHaveLength(1);
    expect(same[0].title, rule).toMatch(/^[A-Z].*[^.]$/);
  }
});
