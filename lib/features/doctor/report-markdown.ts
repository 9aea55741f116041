import {
  bullets,
  code,
  codeBlock,
  heading,
  item,
  markdown,
  paragraph,
  section,
  strong,
  type Block,
} from '@/lib/base/text/markdown';
import { CAUSES } from './causes';
import { describeBystanders, describeOlm, describeTotals, type Report, type ReportedFinding } from './report';

/** Notes are many and alike, and a ticket needs only to know of them. */
const MAX_NOTES = 20;

/** A report to paste into a ticket. `subject` says which cluster, and which part of it. */
export function reportAsMarkdown(report: Report, subject: string): string {
  const { findings, unchecked, olm } = report;
  const notes = findings.filter(({ severity }) => severity === 'info');
  return markdown(
    heading(1, `OLM diagnosis of ${subject}`),
    paragraph(`${describeTotals(report)} ${describeOlm(olm)}`),
    findings.filter(({ severity }) => severity !== 'info').map(findingBlocks),
    section(
      'Notes',
      bullets([
        ...notes.slice(0, MAX_NOTES).map(({ namespace, summary }) => `${namespace}: ${summary}`),
        notes.length > MAX_NOTES && `And ${notes.length - MAX_NOTES} more.`,
      ]),
    ),
    section(
      'Not checked',
      bullets(unchecked.map(({ what, reason }) => `${what}. ${reason}`)),
      'Everything that the diagnosis needs could be read.',
    ),
  );
}

function findingBlocks(finding: ReportedFinding): Block {
  const { severity, cause, namespace, object, summary, evidence, symptoms, repair, fixes, repairs } = finding;
  const blocked = describeBystanders(finding);
  return [
    heading(2, `${severity === 'error' ? 'Error' : 'Warning'}: ${CAUSES[cause].title} (${namespace})`),
    paragraph(strong('Cause'), ' (', code(cause), `, on ${object}): ${summary}`),
    blocked && paragraph(strong('Also blocks:'), ` ${blocked}`),
    paragraph(strong('Evidence')),
    bullets([
      ...evidence.map(({ object, note, raw }) => item(`${object}: ${note}`, codeBlock(raw))),
      ...symptoms.map((symptom) => `Symptom: ${symptom.summary}`),
    ]),
    paragraph(strong('Repair:'), ` ${repair}`),
    bullets(
      fixes.map(({ summary: title, refusal }) => {
        const { consequences = [], commands = [] } = repairs.find((each) => each.title === title) ?? {};
        const words = [`${title}.`, ...(refusal ? [`Refused: ${refusal}`] : []), ...consequences].join(' ');
        return item(words, codeBlock(commands.join('\n')));
      }),
    ),
  ];
}
