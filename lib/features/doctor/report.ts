import { tally, type Evidence } from '@/lib/base/check/finding';
import type { ObjectId } from '@/lib/base/kube/objects';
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
import { quotedLines } from '@/lib/base/text/terminal';
import { listOf } from '@/lib/base/text/words';
import type { Excerpt } from './excerpt';
import type { DoctorFinding, DoctorUnchecked, RootFinding } from './finding';
import type { OlmReport } from './olm/inspect';
import { VERDICT_WORDS } from './olm/next-steps';
import { groupUnchecked, type Fix } from './views';

// The diagnosis as `olmscope doctor` gives it: as JSON, as text, and as Markdown for a ticket.

interface Named {
  namespace?: string;
  object: string;
}

type ReportedEvidence = Named & Omit<Evidence, 'object'>;

export interface ReportedFinding
  extends Required<Named>, Pick<DoctorFinding, 'rule' | 'severity' | 'title' | 'subject' | 'summary' | 'advice'> {
  cause: string;
  repair: string;
  evidence: ReportedEvidence[];
  bystanders: Named[];
  symptoms: (Named &
    Pick<DoctorFinding, 'rule' | 'severity' | 'summary' | 'advice' | 'causedBy'> & { evidence: ReportedEvidence[] })[];
  fixes: Omit<Fix, 'id'>[];
  /** Only those that are safe to run. One that needs a right that the user lacks is here, for whoever has it. */
  repairs: { title: string; consequences: string[]; commands: string[] }[];
}

export interface DoctorReport {
  findings: ReportedFinding[];
  unchecked: DoctorUnchecked[];
  olm: OlmReport;
  /** Set where the source is a few objects that someone saved. */
  excerpt?: Excerpt;
}

/** Notes are many and alike, and a reader needs only to know of them. */
const MAX_NOTES = 20;
/** A shorter text is quicker to read again than to look up. */
const LONG_TEXT = 80;

const named = ({ kind, name, namespace }: ObjectId): Named => ({ namespace, object: `${kind}/${name}` });
const reported = (evidence: Evidence[]): ReportedEvidence[] =>
  evidence.map(({ object, ...rest }) => ({ ...named(object), ...rest }));

/** A cluster-scoped part of OLM is reported under OLM's own namespace. */
export function toReportedFinding(
  finding: RootFinding,
  olmNamespace: string,
  checked: Pick<ReportedFinding, 'fixes' | 'repairs'>,
): ReportedFinding {
  const { rule, severity, title, subject, summary, advice } = finding;
  return {
    rule,
    cause: rule,
    severity,
    title,
    subject,
    namespace: subject.namespace ?? olmNamespace,
    object: named(subject).object,
    summary,
    advice,
    repair: advice,
    evidence: reported(finding.evidence),
    bystanders: finding.bystanders.map(named),
    symptoms: finding.symptoms.map(({ rule, severity, subject, summary, advice, causedBy, evidence }) => ({
      rule,
      severity,
      ...named(subject),
      summary,
      advice,
      causedBy,
      evidence: reported(evidence),
    })),
    ...checked,
  };
}

/** The answer, in the first lines. */
function verdictLines({ findings, unchecked, olm, excerpt }: DoctorReport): string[] {
  const hasProblems = findings.some(({ severity }) => severity !== 'info');
  const answer = hasProblems
    ? `${tally(findings)}.`
    : unchecked.length > 0
      ? 'No problem found in what could be checked.'
      : 'No problems.';
  if (excerpt) return [answer, ...excerpt.shows];
  const where = olm.globalNamespace ? ` Global catalogs are in ${olm.globalNamespace}.` : '';
  return [`${answer} OLM${olm.version ? ` ${olm.version}` : ''}: ${VERDICT_WORDS[olm.verdict].toLowerCase()}.${where}`];
}

function noteLines({ findings }: DoctorReport): string[] {
  const notes = findings.filter(({ severity }) => severity === 'info');
  const more = notes.length > MAX_NOTES ? [`And ${notes.length - MAX_NOTES} more.`] : [];
  return [...notes.slice(0, MAX_NOTES).map(({ namespace, summary }) => `${namespace}: ${summary}`), ...more];
}

function uncheckedLines({ unchecked }: DoctorReport): string[] {
  return groupUnchecked(unchecked).map(({ what, reason }) => `${what}. ${reason}`.trim());
}

const blockedBy = ({ bystanders }: ReportedFinding): string =>
  listOf(bystanders.map(({ namespace, object }) => `${namespace}/${object.replace('Subscription/', '')}`));

/** One outage, such as a certificate that has expired, puts the same long message on many objects. */
function onlyOnce(): (text: string) => string {
  const said = new Set<string>();
  return (text) => (text.length > LONG_TEXT && said.size === said.add(text).size ? '(The same as above.)' : text);
}

function fixesIn(
  { fixes, repairs }: ReportedFinding,
  once: (text: string) => string,
): { words: string; commands: string[] }[] {
  return fixes.map(({ summary: title, refusal }) => {
    const { consequences = [], commands = [] } = repairs.find((each) => each.title === title) ?? {};
    return {
      words: [`${title}.`, ...(refusal ? [`Refused: ${once(refusal)}`] : []), ...consequences].join(' '),
      commands,
    };
  });
}

const COLLECT = 'These few objects show nothing of their neighbours, their catalog or their Pods. This saves the rest:';

/** With `isVerbose`, also the evidence and what each repair would do. */
export function doctorLines(report: DoctorReport, isVerbose = false): string[] {
  const { findings, excerpt } = report;
  const once = onlyOnce();
  const problems = findings.filter(({ severity }) => severity !== 'info');
  // Few findings leave room for their evidence.
  const isInFull = isVerbose || problems.length <= 3;
  const findingLines = (finding: ReportedFinding): string[] => {
    const { rule, severity, title, namespace, object, summary, evidence, symptoms, advice, fixes } = finding;
    const details = [
      ...evidence.flatMap(({ object, note, raw }) => [`- ${object}: ${note}`, ...(raw ? quotedLines(once(raw)) : [])]),
      ...symptoms.map((symptom) => `- Symptom: ${symptom.summary}`),
      ...fixesIn(finding, once).map(({ words }) => `> ${words}`),
    ];
    const offered = fixes.filter(({ refusal }) => !refusal).map((fix) => fix.summary);
    const lines = [
      summary,
      ...(blockedBy(finding) ? [`Also blocks: ${blockedBy(finding)}`] : []),
      ...(advice.includes('\n') ? ['Repair:', ...quotedLines(advice)] : [`Repair: ${advice}`]),
      ...(isInFull ? details : offered.length > 0 ? [`olmscope can: ${offered.join('; ')}`] : []),
      `(${rule}, on ${object})`,
    ];
    return [
      `${severity === 'error' ? 'Error' : 'Warning'}: ${title} (${namespace})`,
      ...lines.map((line) => `  ${line}`),
    ];
  };
  const under = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
  const hasCommands = findings.some(({ repairs }) => repairs.length > 0);
  return [
    verdictLines(report),
    ...problems.map(findingLines),
    under('Notes:', noteLines(report)),
    excerpt ? under(COLLECT, excerpt.collect.split('\n')) : under('Not checked:', uncheckedLines(report)),
    [
      ...(isInFull ? [] : ['--verbose gives the evidence.']),
      ...(hasCommands ? ['--json gives the kubectl commands of each repair.'] : []),
    ],
  ].flatMap((lines, index) => (lines.length > 0 && index > 0 ? ['', ...lines] : lines));
}

/** `subject` says which cluster, and which part of it. */
export function reportAsMarkdown(report: DoctorReport, subject: string): string {
  const { findings, excerpt } = report;
  const once = onlyOnce();
  const findingBlocks = (finding: ReportedFinding): Block => {
    const { rule, severity, title, namespace, object, summary, evidence, symptoms, advice } = finding;
    return [
      heading(2, `${severity === 'error' ? 'Error' : 'Warning'}: ${title} (${namespace})`),
      paragraph(summary),
      blockedBy(finding) && paragraph(strong('Also blocks:'), ` ${blockedBy(finding)}`),
      paragraph(strong('Repair:'), ` ${advice}`),
      bullets(fixesIn(finding, once).map(({ words, commands }) => item(words, codeBlock(commands.join('\n'))))),
      paragraph(strong('Evidence'), ' (', code(rule), `, on ${object})`),
      bullets([
        ...evidence.map(({ object, note, raw }) => item(`${object}: ${note}`, codeBlock(raw && once(raw)))),
        ...symptoms.map((symptom) => `Symptom: ${symptom.summary}`),
      ]),
    ];
  };
  return markdown(
    heading(1, `OLM diagnosis of ${subject}`),
    paragraph(verdictLines(report).join(' ')),
    findings.filter(({ severity }) => severity !== 'info').map(findingBlocks),
    section('Notes', bullets(noteLines(report))),
    section(
      'Not checked',
      excerpt ? [paragraph(COLLECT), codeBlock(excerpt.collect, 'sh')] : bullets(uncheckedLines(report)),
      'Everything that the diagnosis needs could be read.',
    ),
  );
}
