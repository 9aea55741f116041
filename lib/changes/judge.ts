import { findingsOf, runChecks, uncheckedOf, type Unchecked } from '@/lib/base/check/check';
import { isError, type Finding } from '@/lib/base/check/finding';
import { Failure } from '@/lib/base/errors';
import type { ChangePreview } from './change';
import type { ChangeFinding } from './change-check';
import { checks } from './checks';

/** All that stands between a preview and its write. A change's own findings say more than the general rules, and replace them. */
export function judgeChange(preview: ChangePreview): { findings: ChangeFinding[]; unchecked: Unchecked[] } {
  const { findings = [], unchecked = [], refusal } = preview.change;
  const own = findings
    .filter(({ severity }) => severity !== 'info')
    .map((finding): ChangeFinding => (refusal && isError(finding) ? { ...finding, isRefusal: true } : finding));
  const isReplaced = ({ rule }: Finding): boolean =>
    rule === 'change-refused'
      ? own.some(({ isRefusal }) => isRefusal)
      : own.some((finding) => finding.rule === rule || rule === 'risky-change');
  const results = runChecks(checks, preview);
  return {
    findings: [...own, ...findingsOf(results).filter((finding) => !isReplaced(finding))],
    unchecked: [...unchecked, ...uncheckedOf(results)],
  };
}

/** Findings that leave no change to build. */
export class Refused extends Failure {
  constructor(readonly findings: Finding[]) {
    super('invalid', findings.map(({ summary, advice }) => `${summary} ${advice}`).join('\n'));
  }
}
