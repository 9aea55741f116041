import { gapsIn, type Rule } from '@/lib/base/check/check';
import { tally, type Severity, type Subject } from '@/lib/base/check/finding';
import type { Folded } from '@/lib/base/check/fold';
import { countOf } from '@/lib/base/text/words';
import { adviceWithFlags, placedSummary } from '@/lib/catalog/unread-files';
import { NO_MANIFESTS, type LintFinding, type LintReport } from './lint';

/** A finding's file as the CI system knows it; nothing for one that is not on disk. */
export type PathOf = (file: string) => string | undefined;

const SARIF_LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };
const GITHUB_LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'notice' };

export function describeHeldBack({ symptoms }: Folded<LintFinding>): string | undefined {
  if (symptoms.length === 0) return undefined;
  return `${countOf(symptoms.length, 'more finding')} may follow from this, and ${symptoms.length === 1 ? 'is' : 'are'} held back.`;
}

/** Each finding starts with `file:line:`, which editors and CI logs turn into a link. */
export function lintLines({ valid, findings, unchecked }: LintReport, withInfo: boolean): string[] {
  const shown = findings.filter(({ severity }) => withInfo || severity !== 'info');
  const lines = shown.flatMap((finding) => {
    const { file, line, package: name, channel } = finding.subject;
    const subject = [name, channel && `channel ${channel}`].filter(Boolean).join(', ');
    const heading = `${file ? `${file}:${line}: ` : ''}${finding.severity} ${finding.rule}${subject && ` (${subject})`}`;
    const body = [finding.summary, `Fix: ${adviceWithFlags(finding)}`, describeHeldBack(finding) ?? []].flat();
    return [heading, ...body.map((text) => `  ${text}`), ''];
  });
  const verdict = valid === null ? 'Incomplete' : valid ? 'Valid' : 'Invalid';
  const gap =
    unchecked.length === 0
      ? ''
      : unchecked.every((each) => NO_MANIFESTS.unchecked.includes(each))
        ? ' Manifests that the catalog does not hold were not checked.'
        : ' Some bundles were not checked.';
  const hint = shown.length < findings.length ? ' --info lists the notes.' : '';
  return [...lines, `${verdict}: ${tally(findings)}.${gap}${hint}`];
}

type Nullable<T> = { [Key in keyof T]-?: T[Key] | null };

export type LintJson = Pick<LintFinding, 'rule' | 'severity' | 'summary' | 'advice'> &
  Nullable<Pick<Subject, 'package' | 'channel' | 'bundle' | 'file' | 'line'>> & {
    message: string;
    fix: string;
    heldBack?: number;
  };

export function lintJson(finding: Folded<LintFinding>): LintJson {
  const { rule, severity, summary, symptoms } = finding;
  const { package: name = null, channel = null, bundle = null, file = null, line = null } = finding.subject;
  const [advice, message] = [adviceWithFlags(finding), placedSummary(finding)];
  const heldBack = symptoms.length || undefined;
  return {
    rule,
    severity,
    summary,
    advice,
    package: name,
    channel,
    bundle,
    message,
    fix: advice,
    file,
    line,
    heldBack,
  };
}

/** Where there is no path to show it on, the text says what it is about. */
function describe(finding: Folded<LintFinding>, hasPath: boolean): string {
  const { package: name, channel, file, line } = finding.subject;
  const about = [!hasPath && file && `${file}:${line}`, name, channel && `channel ${channel}`]
    .filter(Boolean)
    .join(', ');
  const lines = [
    `${about && `${about}: `}${finding.summary}`,
    `Fix: ${adviceWithFlags(finding)}`,
    describeHeldBack(finding),
  ];
  return lines.filter(Boolean).join('\n');
}

export interface SarifContext {
  version: string;
  /** Every check that may have run. */
  checks: Rule[];
  /** The catalog as it was named, for the findings that have no file. */
  source: string;
  root: string;
  /** Gives a URI relative to `root`, or an absolute one. */
  uriOf: PathOf;
}

/** Code scanning refuses a result with no location, so standard input, an image and a server each get a relative one. */
function standInUri(label: string): string {
  const segments = label
    .replace(/^[a-z]+:\/\//, '')
    .split('/')
    .filter((segment) => !/^\.{0,2}$/.test(segment));
  return segments.map(encodeURIComponent).join('/') || 'catalog';
}

/** SARIF 2.1.0. */
export function toSarif(
  { findings, unchecked }: LintReport,
  { version, checks, source, root, uriOf }: SarifContext,
): object {
  const fired = [...new Set(findings.map(({ rule }) => rule))];
  // Square brackets would make a link of a catalog's text.
  const message = (text: string): object => ({ text: text.replace(/[[\]\\]/g, '\\$&') });
  const results = findings.map((finding) => {
    const { package: name, channel, bundle, file, line = 1 } = finding.subject;
    const onDisk = file && uriOf(file);
    const uri = onDisk || standInUri(file ?? source);
    const artifactLocation = { uri, ...(!uri.startsWith('file:') && { uriBaseId: 'SRCROOT' }) };
    return {
      ruleId: finding.rule,
      ruleIndex: fired.indexOf(finding.rule),
      level: SARIF_LEVELS[finding.severity],
      message: message(describe(finding, Boolean(onDisk))),
      locations: [{ physicalLocation: { artifactLocation, region: { startLine: line } } }],
      properties: { package: name, channel, bundle },
    };
  });
  const rules = fired.map((id) => {
    const { title, about, severity, advice } = checks.find(({ rule }) => rule === id)!;
    return {
      id,
      shortDescription: { text: title },
      fullDescription: { text: about.replaceAll('`', ''), markdown: about },
      help: { text: advice },
      defaultConfiguration: { level: SARIF_LEVELS[severity] },
    };
  });
  const gaps = gapsIn(unchecked).map(({ rule, reason }) => ({
    level: 'warning',
    message: message(`Not checked, ${rule}: ${reason}`),
  }));
  const run = {
    tool: { driver: { name: 'olmscope', version, rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: gaps }],
    originalUriBaseIds: { SRCROOT: { uri: root } },
    results,
  };
  return { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
}

/** The workflow commands that GitHub Actions shows beside a pull request's lines, and the totals. */
export function githubAnnotations({ findings }: LintReport, withInfo: boolean, pathOf: PathOf): string[] {
  const data = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
  const property = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);
  const shown = findings.filter(({ severity }) => withInfo || severity !== 'info');
  const lines = shown.map((finding) => {
    const { file, line } = finding.subject;
    const path = file && pathOf(file);
    const place = path ? `file=${property(path)},line=${line},` : '';
    return `::${GITHUB_LEVELS[finding.severity]} ${place}title=${property(finding.rule)}::${data(describe(finding, Boolean(path)))}`;
  });
  return [...lines, tally(findings)];
}
