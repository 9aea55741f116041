import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { withItem, withoutMember, withValue } from './edit-in-place';
import { parseDocuments } from './parse';
import { toYaml } from './yaml';

const TEXT = `---
# The channel.
entries:
    # The first.
    - name: a   # oldest
    # The second.
    -   replaces: "a"
        name: b
        skips: [x, y]

# The end.
name: stable
`;

test.each([
  [withValue(TEXT, ['entries', 1, 'replaces'], 'z'), '"a"', '"z"'],
  [withValue(TEXT, ['Entries', 0, 'skipRange'], '>=1.0.0'), '# oldest\n', "# oldest\n      skipRange: '>=1.0.0'\n"],
  [withItem(TEXT, ['entries', 1, 'skips', 2], '4.10'), 'y]', "y, '4.10']"],
  [
    withItem(TEXT, ['entries', 2], { name: 'c', skips: ['b'] }),
    'y]\n',
    'y]\n    - name: c\n      skips:\n        - b\n',
  ],
  [withItem(TEXT, ['entries', 0], { name: 'c' }), 'entries:\n', 'entries:\n    - name: c\n'],
  [withoutMember(TEXT, ['entries', 0]), '    - name: a   # oldest\n', ''],
  [withoutMember(TEXT, ['entries', 1, 'replaces']), 'replaces: "a"\n        ', ''],
  [withoutMember(TEXT, ['entries', 1, 'skips', 0]), 'x, ', ''],
])('an edit changes nothing but its own place (%#)', (edited, old, replacement) => {
  expect(edited).toBe(TEXT.replace(old, replacement));
});

test('what lies behind an alias is refused', () => {
  expect(() => withItem('a: &list [x]\nentries: *list\n', ['entries', 1], 'y')).toThrow('YAML alias');
});

const LAYOUTS = [
  toYaml,
  (value) => toYaml(value).trimEnd(),
  (value) => toYaml(value).replaceAll('\n', ' # note\r\n'),
  (value) => stringify(value, { version: '1.1', indent: 4 }),
  (value) => `# flow\n${stringify(value, { version: '1.1', collectionStyle: 'flow' })}`,
  (value) => JSON.stringify(value),
  (value) => JSON.stringify(value, undefined, '\t'),
];

test('in any layout, the edited text reads as the edited value', () => {
  const word = fc.constantFrom('a.v1.0.0', '4.10', 'no', '>=1 <2', 'x: y', "it's", '#', '- b');
  const entry = fc.record(
    { name: word, replaces: word, skips: fc.array(word, { maxLength: 2 }) },
    { requiredKeys: ['name'] },
  );
  const entries = fc.array(entry, { minLength: 2, maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom(...LAYOUTS), entries, fc.nat(), entry, (layout, list, seed, other) => {
      const [text, at] = [layout({ entries: list, schema: 's' }), seed % list.length];
      const place = seed % (list.length + 1);
      const { replaces, ...bare } = list[at];
      const skips = [other.name];
      for (const [edited, expected] of [
        [withItem(text, ['entries', place], other), list.toSpliced(place, 0, other)],
        [withoutMember(text, ['entries', at]), list.toSpliced(at, 1)],
        [withoutMember(text, ['entries', at, 'replaces']), list.with(at, bare)],
        [withValue(text, ['entries', at, 'replaces'], other.name), list.with(at, { ...bare, replaces: other.name })],
        [withValue(text, ['entries', at, 'skips'], skips), list.with(at, { ...list[at], skips })],
      ])
        expect(parseDocuments(edited, edited)).toEqual([{ entries: expected, schema: 's' }]);
    }),
    { numRuns: 300 },
  );
});
