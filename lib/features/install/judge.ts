import { findingsOf, runChecks, uncheckedOf, type Unchecked } from '@/lib/base/check/check';
import { bySeverity, isError, type Finding } from '@/lib/base/check/finding';
import { describeLoss, summarizeLosses, type DataLoss } from '@/lib/preflight/data-loss';
import { describeHarm, harmsIn, notCheckedIn, type Review } from '@/lib/preflight/review';
import { checks } from './checks';
import invalidChoice from './checks/invalid-choice';
import type { InstallFacts } from './install-check';

/** An install, with all that is known of how it would go. */
export interface JudgedInstall extends Omit<InstallFacts, 'owners' | 'mayApprove'> {
  /** The gravest first. With an error the install is not offered. */
  findings: Finding[];
  unchecked: Unchecked[];
  harmsOthers: boolean;
  dataLoss?: DataLoss;
}

/** Nothing else can be judged until these are put right. */
export function faultyChoices(facts: InstallFacts): Finding[] {
  return findingsOf(runChecks([invalidChoice], facts));
}

export function isBlocked(facts: InstallFacts): boolean {
  return findingsOf(runChecks(checks, facts)).some(isError);
}

/** `plans` has the review of the first plan, and then of those that follow with no approval. */
export function judgeInstall(
  facts: InstallFacts,
  plans: Review[],
): Pick<JudgedInstall, 'findings' | 'unchecked' | 'harmsOthers'> {
  const results = runChecks(checks, facts);
  const findings = [...findingsOf(results), ...plans.flatMap((plan, index) => findingsOfPlan(plan, index === 0))];
  return {
    findings: [...new Map(findings.map((finding) => [finding.summary, finding])).values()].sort(bySeverity),
    unchecked: uncheckedOf([...results, ...notCheckedIn(plans[0]?.checks ?? [])]),
    harmsOthers: plans.some((plan) => harmsIn(plan.checks).length > 0),
  };
}

/** Only a first plan that fails refuses the install. Harm and lost data are confirmed by typing instead. */
function findingsOfPlan({ bundles }: Review, isFirst: boolean): Finding[] {
  return bundles.flatMap(({ move: { csv }, checks: own, dataLoss }) =>
    findingsOf(own).flatMap((finding): Finding | [] => {
      const warning = (summary: string): Finding => ({ ...finding, severity: 'warning', summary });
      if (finding.stopsOlm) {
        return isFirst
          ? { ...finding, severity: 'error', summary: `${csv} would fail. ${finding.summary}` }
          : warning(`The upgrade to ${csv}, which follows by itself, would fail. ${finding.summary}`);
      }
      if (finding.harms) return warning(describeHarm(finding));
      const losses = finding.rule === 'data-loss' ? (dataLoss?.losses ?? []) : [];
      if (losses.length === 0) return finding.severity === 'info' ? [] : warning(finding.summary);
      return warning(`${csv} ${summarizeLosses(losses)}. ${losses.slice(0, 3).map(describeLoss).join(' ')}`);
    }),
  );
}
