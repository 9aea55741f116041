import { gapsIn } from '@/lib/base/check/check';
import { bySeverity, findingId } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import { digestOf } from '@/lib/base/text/digest';
import { sayOnce } from '@/lib/base/text/words';
import type { Review, UpgradeFinding, UpgradeResult } from './review';

/** The hops that a person has seen and agreed to. */
export interface AgreedRoute {
  subscription: string;
  version: string;
  /** The operator's bundles on the way. */
  bundles: string[];
  /** The bundles of other operators that the same plans move. */
  companions?: string[];
  /** The `gainKeys` of the route's review. Absent, gains are not compared. */
  gains?: string[];
  /** The pin that the person agreed to pass. */
  passesPin?: string;
}

/** What may pass without a person. The empty policy is that of the Approve button. */
export interface Policy {
  /** The rules that may go unchecked. */
  allowUnchecked?: readonly string[];
  /** Why it cannot wait for its maintenance window. */
  windowOverride?: string;
  /** Only a plan that leads to its pins passes. */
  followsPins?: boolean;
  /** Only a plan on this route passes. */
  route?: AgreedRoute;
}

/** A finding, or a check that could not look, as the gate weighs it. */
export interface Concern extends UpgradeFinding {
  /** What a person acknowledges. It changes with the rule, the subject and what was found. */
  id: string;
  title: string;
  isUnchecked?: true;
}

export interface Decision {
  /** With `ask`, a person can let it through. */
  verdict: 'go' | 'ask' | 'refuse';
  /** All that the policy does not pass, gravest first. */
  concerns: Concern[];
  /** Those of them that are not acknowledged, or cannot be. */
  open: Concern[];
}

/** The one decision on every approval, whoever or whatever asks for it. */
export function gate(review: Pick<Review, 'checks'>, policy: Policy, acknowledged: readonly string[]): Decision {
  const hasReason = Boolean(policy.windowOverride?.trim());
  const concerns = concernsIn(review.checks, policy.allowUnchecked).filter(
    ({ override }) => override !== 'reason' || !hasReason,
  );
  const open = concerns.filter(({ id, override }) => override || !acknowledged.includes(id));
  const isRefused = open.some(({ override }) => override === 'none');
  return { verdict: isRefused ? 'refuse' : open.length > 0 ? 'ask' : 'go', concerns, open };
}

export function concernsIn(checks: UpgradeResult[], allowUnchecked?: readonly string[]): Concern[] {
  const found = checks.flatMap(({ title, findings }) =>
    findings
      .filter(({ severity }) => severity !== 'info')
      .map((finding): Concern => ({ ...finding, title, id: idOf(finding, finding.digest ?? finding.summary) })),
  );
  const gaps = gapsIn(
    checks.flatMap(({ unchecked }) => unchecked),
    allowUnchecked,
  );
  const blind = [...groupBy(gaps, ({ rule }) => rule)].map(([rule, same]): Concern => {
    const summary = sayOnce(same.map(({ reason }) => reason)).join(' ');
    return {
      ...{ rule, severity: 'warning', subject: {}, summary, evidence: [], repairs: [], isUnchecked: true },
      advice: 'Let the check look, or accept that it could not.',
      title: checks.find((check) => check.rule === rule)?.title ?? rule,
      // A port or a duration in an error differs with each try. A version tells one hop's gap from the next one's.
      id: idOf({ rule, subject: {} }, `unchecked ${summary.replace(/(\d+\.\d+\.\d+)|\d+/g, '$1')}`),
      // A window that cannot be seen may be shut.
      override: rule === 'window' ? 'reason' : undefined,
    };
  });
  return [...found.sort(bySeverity), ...blind];
}

function idOf(finding: Parameters<typeof findingId>[0], content: string): string {
  return `${findingId(finding)}#${digestOf(content)}`;
}
