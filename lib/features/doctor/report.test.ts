import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import { reportAsMarkdown } from './report';

const reportWith = (text) => ({
  olm: { verdict: 'healthy' },
  unchecked: [{ what: text, reason: text }],
  findings: [
    {
      ...{
        rule: 'unknown',
        title: 'Unrecognised failure',
        severity: 'error',
        namespace: text,
        object: text,
        summary: text,
        advice: text,
      },
      evidence: [{ object: text, note: text, raw: `x${text}` }],
      bystanders: [{ namespace: text, object: text }],
      symptoms: [{ summary: text }],
      fixes: [{ kind: 'nudge', summary: text, refusal: `x${text}` }],
      repairs: [{ title: text, consequences: [text], commands: [`x${text}`] }],
    },
  ],
});

const parser = new MarkdownIt({ html: true });
const structureOf = (text) =>
  parser
    .parse(reportAsMarkdown(reportWith(text), text), {})
    .flatMap((token) => token.children ?? [token])
    .map(({ type }) => type)
    .filter((type) => type !== 'text');

it('gives cause, evidence, repair and what was not checked', () => {
  const report = reportAsMarkdown(reportWith('words'), 'prod');
  expect(report.match(/^(#+ .*|\*\*\w[\w ]*)/gm)).toEqual([
    '# OLM diagnosis of prod',
    '## Error: Unrecognised failure (words)',
    '**Also blocks',
    '**Repair',
    '**Evidence',
    '## Not checked',
  ]);
});

it('has the same structure whatever text the cluster holds', () => {
  const pieces = [
    '\n',
    '\r',
    '```',
    '`',
    '# ',
    '- ',
    '1. ',
    '> ',
    '[a](b)',
    '![a](b)',
    '<img>',
    '*',
    '_',
    '\\',
    '    ',
    '---',
    '===',
    '~~~',
    '|',
    'a',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 10 }).map((parts) => `${parts.join('')}a`);
  fc.assert(fc.property(text, (each) => void expect(structureOf(each)).toEqual(structureOf('a'))));
});
