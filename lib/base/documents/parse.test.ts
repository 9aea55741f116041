import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseDocuments, readDocuments, typedText } from './parse';
import { toYaml } from './yaml';

const parse = (text, options) => parseDocuments(text, 'f', options);
const records = fc
  .array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), { minLength: 1, maxLength: 4 })
  .map((values) => JSON.parse(JSON.stringify(values)));

describe('documents', () => {
  it('keep text that looks like a number as text, when written and read again', () => {
    const numeric = fc.string({ unit: fc.constantFrom(...'0189_.-+eExXoObB'), maxLength: 6 });
    fc.assert(
      fc.property(numeric, (text) => void expect(parse(toYaml({ text }))).toEqual([{ text }])),
      { numRuns: 2000, examples: [['21_04_439'], ['0X1'], ['089'], ['-.8']] },
    );
  });

  it('come back from JSON, however it is spaced', () => {
    fc.assert(
      fc.property(records, fc.constantFrom(0, 2), fc.constantFrom('', ' ', '\n', '\r\n\r\n'), (values, indent, gap) => {
        expect(parse(values.map((value) => JSON.stringify(value, null, indent)).join(gap))).toEqual(values);
      }),
    );
  });

  it('come back from YAML', () => {
    fc.assert(fc.property(records, (values) => void expect(parse(values.map(toYaml).join('---\n'))).toEqual(values)));
  });

  it.each([
    ['```yaml\na: 1\n```', 'Markdown fence'],
    ['a:\u00a01\nb: 2', 'no-break spaces'],
  ])('pasted from a page, as %j, are refused with the cause', (text, cause) =>
    expect(() => parse(text)).toThrow(cause),
  );

  it('never make the reader throw', () => {
    const texts = fc.string({ unit: fc.constantFrom(...'{}[]",:\\\n a1&*!#%', '---', '<<', '!!int ') });
    fc.assert(
      fc.property(texts, (text) => [...readDocuments(text)].every(({ line }) => line >= 1)),
      { numRuns: 3000 },
    );
  });

  it('fall back from JSON to YAML', () => {
    expect(parse('{a: 1}\n---\nb: 2')).toEqual([{ a: 1 }, { b: 2 }]);
    expect(parse('{"a": 1}\n---\n{"b": 2}\n')).toEqual([{ a: 1 }, { b: 2 }]);
  });

  it('are read as kubectl reads them', () => {
    const text = 'base: &b {x: 1}\nm: {<<: *b, y: 0644, on: yes, day: 2026-01-02, n: 1_000, v: 1.2.3}';
    expect(parse(text)[0].m).toEqual({ x: 1, y: 420, on: true, day: '2026-01-02', n: 1000, v: '1.2.3' });
  });

  it('remember how a scalar was typed', () => {
    const [document] = parse('channel: 4.10\nlist: [1.0, No]\n4.20: key');
    expect(document).toEqual({ channel: 4.1, list: [1, false], '4.20': 'key' });
    expect([typedText(document, 'channel'), typedText(document.list, 0), typedText(document.list, 1)]).toEqual([
      '4.10',
      '1.0',
      'No',
    ]);
  });

  it('keep the last of a repeated key, or refuse it', () => {
    expect(parse('a: 1\na: 2')).toEqual([{ a: 2 }]);
    expect(() => parse('a: 1\na: 2', { uniqueKeys: true })).toThrow('f, line 2: this key is given twice.');
  });

  it('go on after a broken one', () => {
    const values = (text) => [...readDocuments(text)].map(({ value, problem }) => value ?? problem.line);
    expect(values('{"a":1}\n{"b":\n{"c":3}\n{"d":4}')).toEqual([{ a: 1 }, expect.any(Number), { c: 3 }, { d: 4 }]);
    expect(values('a: 1\n---\nb: "\n---\nc: 3')).toEqual([{ a: 1 }, 4, { c: 3 }]);
  });
});

describe('errors', () => {
  const bomb = Array.from({ length: 12 }, (_, i) => `k${i + 1}: &k${i + 1} [${Array(9).fill(`*k${i}`)}]`).join('\n');

  it.each([
    ['a: 1\n---\nb:\n\t- c', /^f, line 4: invalid YAML/],
    ['{"a":1}\n{"b":2}\n{\n  "c": 3,\n  "d" 4\n}', /^f, line 5: invalid JSON/],
    [
      '{"a":1}\n{"b":2}\n{\n  "long enough": 3,\n  "d": oops,\n "e": "long enough"\n}',
      /^f, line 5: invalid JSON: Unexpected token 'o'/,
    ],
    [`{"a":${'['.repeat(300)}${']'.repeat(300)}}`, /limit of 200 levels/],
    [`{\n"a":${'['.repeat(100_000)}`, /limit of 200 levels/],
    ['['.repeat(100_000), /limit of 200 levels/],
    [`a: [${'abcdefgh,'.repeat(1_000_000)}a]`, /over the limit of 1,000,000 items/],
    [`- [${'a,'.repeat(20)}a]\n`.repeat(50_000), /over the limit of 500,000 values/],
    [`[${'a,'.repeat(999)}a]\n---\n`.repeat(1000), /over the limit of 500,000 values/],
    ['{}\n'.repeat(500_001), /line 500001: the file is over the limit of 500,000 documents/],
    ['a: &a\n  b: *a', /alias refers to a value that holds it/],
    [`k0: &k0 x\n${bomb}`, /aliases expand past the limit/],
  ])('name the line and the cause (%#)', (text, message) => {
    expect(() => parse(text)).toThrow(message);
  });
});
