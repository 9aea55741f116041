import * as z from 'zod';
import { quotedLines } from '@/lib/base/text/terminal';
import {
  describeBystanders,
  describeOlm,
  describeTotals,
  type Report,
  type ReportedFinding,
} from '@/lib/features/doctor/report';
import { markdownOf, reportOf } from '@/server/features/doctor/report';
import { command } from '../command';
import { formatFlag } from '../fields';

export default command({
  about: 'say why operators are stuck, and how to repair them; exits 1 on any error',
  input: z.object({
    format: formatFlag(['text', 'markdown'], 'markdown gives a report to paste into a ticket', { conflicts: ['json'] }),
  }),
  reply: z.object({
    findings: z.array(
      z.object({
        cause: z.string(),
        severity: z.string(),
        namespace: z.string(),
        object: z.string(),
        summary: z.string(),
        evidence: z.array(z.object({ object: z.string(), note: z.string() })),
        repair: z.string(),
        fixes: z.array(z.object({ kind: z.string(), summary: z.string(), refusal: z.string().nullish() })),
      }),
    ),
    unchecked: z.array(z.object({ reason: z.string() })),
    olm: z.object({ verdict: z.string() }),
  }),
  async run(caller, { namespace, format }) {
    const session = await caller.session();
    const report = await reportOf(session, { namespace }, true);
    return {
      reply: report,
      text: () =>
        format === 'markdown' ? markdownOf(session, report, { namespace }).split('\n') : reportLines(report),
      fails: report.findings.some(({ severity }) => severity === 'error'),
    };
  },
});

function reportLines(report: Report): string[] {
  const { findings, unchecked, olm } = report;
  const hasCommands = findings.some(({ repairs }) => repairs.length > 0);
  return [
    ...findings.flatMap((finding) => [...findingLines(finding), '']),
    ...(unchecked.length > 0
      ? ['Not checked:', ...unchecked.map(({ what, reason }) => `  ${what}. ${reason}`), '']
      : []),
    describeOlm(olm),
    describeTotals(report) + (hasCommands ? ' --json gives the kubectl commands of each repair.' : ''),
  ];
}

function findingLines(finding: ReportedFinding): string[] {
  const { severity, cause, namespace, object, summary, evidence, symptoms, repair, repairs, fixes } = finding;
  const blocked = describeBystanders(finding);
  const lines = [
    summary,
    ...(blocked ? [`Also blocks: ${blocked}`] : []),
    ...evidence.flatMap(({ object, note, raw }) => [`- ${object}: ${note}`, ...(raw ? quotedLines(raw) : [])]),
    ...symptoms.map((symptom) => `Symptom: ${symptom.summary}`),
    ...(repair.includes('\n') ? ['Repair:', ...quotedLines(repair)] : [`Repair: ${repair}`]),
    ...fixes.map(({ summary: title, refusal }) =>
      refusal
        ? `> ${title} (refused). ${refusal}`
        : `> ${title}. ${repairs.find((each) => each.title === title)?.consequences.join(' ')}`,
    ),
  ];
  return [`${severity}  ${cause}  ${namespace}  ${object}`, ...lines.map((line) => `  ${line}`)];
}
