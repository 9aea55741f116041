import { tally } from '@/lib/base/check/finding';
import type { LintReport } from './lint';

/** Each finding starts with `file:line:`, which editors and CI logs turn into a link. */
export function lintLines({ valid, findings }: LintReport, withInfo: boolean): string[] {
  const shown = findings.filter(({ severity }) => withInfo || severity !== 'info');
  const lines = shown.flatMap(({ file, line, severity, rule, package: packageName, channel, message, fix }) => {
    const subject = [packageName, channel && `channel ${channel}`].filter(Boolean).join(', ');
    const heading = `${file ? `${file}:${line}: ` : ''}${severity} ${rule}${subject && ` (${subject})`}`;
    return [heading, `  ${message}`, `  Fix: ${fix}`, ''];
  });
  const hint = shown.length < findings.length ? ' --info lists the notes.' : '';
  return [...lines, `${valid ? 'Valid' : 'Invalid'}: ${tally(findings)}.${hint}`];
}
