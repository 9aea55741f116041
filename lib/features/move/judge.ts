import { findingsOf, runChecks, uncheckedOf, gapsIn, type Unchecked } from '@/lib/base/check/check';
import { isError, type Finding } from '@/lib/base/check/finding';
import { failuresIn, notCheckedIn, withoutRules } from '@/lib/preflight/review';
import { INSTALLER_RULES } from '@/lib/preflight/v1/extension-review';
import { checks } from './checks';
import type { MoveFacts } from './move-check';

export interface MoveJudgement {
  verdict: 'ready' | 'blocked' | 'unknown';
  findings: Finding[];
  /** Any of these refuses the move itself, even one that leaves the verdict alone. */
  unchecked: Unchecked[];
  /** Why it is blocked, or what could not be checked. */
  reasons: string[];
  /** What speaks against a move that can be made. */
  warnings: string[];
}

/** Of the checks that the bundle's review could not make, these decide whether OLM v1 takes it at all. */
const DECISIVE = ['missing-api', 'unsupported-bundle'];

export function judgeMove(facts: MoveFacts): MoveJudgement {
  const { review, operator } = facts;
  const results = runChecks(checks, facts);
  // The move's own steps give the installer its rights, and hand over the objects that exist.
  const reviewed = review ? withoutRules(review, [...INSTALLER_RULES, 'ownership-conflict']).checks : [];
  const undecided = operator.subscription && !review?.bundles[0]!.unread ? notCheckedIn(reviewed) : [];
  const gaps = uncheckedOf(undecided.filter(({ rule }) => DECISIVE.includes(rule)));
  return concludeMove(
    [...findingsOf(results), ...failuresIn(reviewed)],
    [...uncheckedOf(results), ...gaps.map(({ rule, reason }) => ({ rule, reason }))],
  );
}

export function concludeMove(found: Finding[], unchecked: Unchecked[]): MoveJudgement {
  const all = [...new Map(found.map((finding) => [finding.summary, finding])).values()];
  const [errors, gaps] = [all.filter(isError), gapsIn(unchecked)];
  const summaries = (findings: Finding[]): string[] => findings.map(({ summary }) => summary);
  if (errors.length > 0)
    return { verdict: 'blocked', findings: errors, unchecked, reasons: summaries(errors), warnings: [] };
  const reasons = [...new Set(gaps.map(({ reason }) => reason))];
  return {
    verdict: gaps.length > 0 ? 'unknown' : 'ready',
    findings: all,
    unchecked,
    reasons,
    warnings: summaries(all),
  };
}
