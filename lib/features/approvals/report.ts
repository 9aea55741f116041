import { findingsOf } from '@/lib/base/check/check';
import { bySeverity } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import { lossesIn, type Loss } from '@/lib/preflight/data-loss';
import {
  harmsIn,
  messagesOf,
  reasonsNotChecked,
  type BundleReview,
  type UpgradeFinding,
  type UpgradeResult,
} from '@/lib/preflight/review';

/** Each of many plans can take data from every namespace, so a list of them names only this many resources. */
export const MAX_LOSSES_LISTED = 20;

export function affectsOf(checks: UpgradeResult[]): {
  affects: { namespace: string; reason: string }[];
  affectsMore: number;
  affectsNotChecked: string[];
} {
  const harms = groupBy(harmsIn(checks), ({ subject }) => subject.namespace);
  return {
    affects: [...harms].flatMap(([namespace, own]) =>
      namespace ? { namespace, reason: own.map(({ summary }) => summary).join(' ') } : [],
    ),
    affectsMore: Math.max(0, ...(harms.get(undefined) ?? []).map((rest) => rest.harms!)),
    affectsNotChecked: reasonsNotChecked(checks, 'affects-others'),
  };
}

export function lossesToJson(bundles: BundleReview[], limit = Infinity): { losses: Loss[]; lossesMore: number } {
  const all = lossesIn(bundles);
  return { losses: all.slice(0, limit), lossesMore: Math.max(0, all.length - limit) };
}

export function checksToJson(checks: UpgradeResult[]): { cause: string; outcome: string; messages: string[] }[] {
  return checks.map((check) => ({ cause: check.rule, outcome: check.outcome, messages: messagesOf(check) }));
}

type Reported = Pick<UpgradeFinding, 'rule' | 'severity' | 'subject' | 'summary' | 'advice' | 'evidence' | 'causedBy'>;

export function findingsToJson(checks: UpgradeResult[]): Reported[] {
  return findingsOf(checks)
    .sort(bySeverity)
    .map(({ rule, severity, subject, summary, advice, evidence, causedBy }) => ({
      ...{ rule, severity, subject, summary, advice, evidence, causedBy },
    }));
}
