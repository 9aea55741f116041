import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import { bullets, code, codeBlock, heading, item, markdown, paragraph, section, strong, table } from './markdown';

const PIECES = [
  ...['\n', '\r', '```', '`', '# ', '- ', '1. ', '> ', '[a](b)', '![a](b)', '<img>', '<1@b.c>', '*', '_', '\\', '    '],
  ...['---', '===', '~~', '|', '&amp;', '$', '@', 'a', '#', '1', 'https:', '//b.example', 'www', '.b.example'],
];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 10 }).map((parts) => `${parts.join('')}a`);

const parser = new MarkdownIt({ html: true, linkify: true });
parser.linkify.set({ fuzzyLink: false });
const tokensOf = (text) =>
  parser
    .parse(text, {})
    .flatMap((token) => token.children ?? [token])
    .filter(({ type, content }) => !(type === 'html_inline' && content === '<!-- -->'));

const documentWith = (text) =>
  markdown(
    heading(1, text),
    paragraph(text, ' ', code(text), ' ', strong(text)),
    bullets([text, item(text, codeBlock(text))]),
    table([text, 'b'], [[code(text), text]]),
  );

it('writes each kind of block, and leaves out the empty ones', () => {
  const text = markdown(
    section('Hops', [
      table(['From', 'To'], [[code('1.0'), strong('2.0')]]),
      bullets(['one', false, item('two', bullets(['a']))]),
    ]),
    section('Nothing', [bullets([]), table(['a'], []), paragraph('')]),
    section('CRDs', bullets([]), 'No CRD changes.'),
  );
  expect(text).toBe(
    '## Hops\n\n| From | To |\n| - | - |\n| `1.0` | **2.0** |\n\n- one\n- two\n  - a\n\n## CRDs\n\nNo CRD changes.',
  );
});

it('has the same structure whatever the text', () => {
  const structureOf = (text) => tokensOf(documentWith(text)).flatMap(({ type }) => (type === 'text' ? [] : type));
  fc.assert(fc.property(texts, (text) => void expect(structureOf(text)).toEqual(structureOf('a'))));
});

it('shows the text as it was given, and leaves GitHub nothing to link', () => {
  fc.assert(
    fc.property(texts, texts, (first, second) => {
      const shown = tokensOf(markdown(paragraph(first, [second]))).map(({ content }) => content);
      expect(shown.join('')).toBe((first + second).replace(/\s+/g, ' ').trim());
      expect(shown.filter((run) => /@\w|#\d|:\/\/|www\./.test(run))).toEqual([]);
    }),
  );
});
