import type { Severity } from '@/lib/base/check/finding';
import type { Finding } from '@/lib/catalog/finding';

/** A finding's file as the CI system knows it; nothing for one that is not on disk. */
export type PathOf = (file: string) => string | undefined;

const SARIF_LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };
const GITHUB_LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'notice' };

/** Where there is no path to show it on, the text says what it is about. */
function describe({ package: name, channel, file, line, message, fix }: Finding, hasPath: boolean): string {
  const about = [!hasPath && file && `${file}:${line}`, name, channel && `channel ${channel}`]
    .filter(Boolean)
    .join(', ');
  return `${about && `${about}: `}${message}\nFix: ${fix}`;
}

/** SARIF 2.1.0. `uriOf` gives a URI relative to `root`, or an absolute one. */
export function toSarif(findings: Finding[], version: string, root: string, uriOf: PathOf): object {
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const results = findings.map((finding) => {
    const { rule, severity, file, line = 1 } = finding;
    const uri = file && uriOf(file);
    const artifactLocation = { uri, ...(!uri?.startsWith('file:') && { uriBaseId: 'SRCROOT' }) };
    return {
      ruleId: rule,
      ruleIndex: rules.indexOf(rule),
      level: SARIF_LEVELS[severity],
      // Square brackets would make a link of a catalog's text.
      message: { text: describe(finding, Boolean(uri)).replace(/[[\]\\]/g, '\\$&') },
      locations: uri ? [{ physicalLocation: { artifactLocation, region: { startLine: line } } }] : [],
      properties: { package: finding.package, channel: finding.channel, bundle: finding.bundle },
    };
  });
  const driver = {
    name: 'olmscope',
    version,
    rules: rules.map((id) => ({ id, shortDescription: { text: id.replaceAll('-', ' ') } })),
  };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, originalUriBaseIds: { SRCROOT: { uri: root } }, results }],
  };
}

/** The workflow commands that GitHub Actions shows beside a pull request's lines. */
export function githubAnnotations(findings: Finding[], pathOf: PathOf): string[] {
  const data = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
  const property = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);
  return findings.map((finding) => {
    const { rule, severity, file, line } = finding;
    const path = file && pathOf(file);
    const place = path ? `file=${property(path)},line=${line},` : '';
    return `::${GITHUB_LEVELS[severity]} ${place}title=${property(rule)}::${data(describe(finding, Boolean(path)))}`;
  });
}
