import { gapsIn, uncheckedOf } from '@/lib/base/check/check';
import { describeLoss, lossesIn } from '@/lib/preflight/data-loss';
import { describeHarm, failuresIn, harmsIn, type Review } from '@/lib/preflight/review';
import { refusal, type Decision } from '@/lib/state/pin-decision';
import type { WindowStatus } from '@/lib/state/window';
import type { CheckName } from './check-name';

/** Turns the pins' approval into a refusal if a check fails, or could not run and is not among `allowUnchecked`. */
export function decideByChecks(approval: Decision, review: Review, allowUnchecked: readonly CheckName[]): Decision {
  const failed = failuresIn(review.checks).map(({ rule, summary }) => `${rule}: ${summary}`);
  const lost = lossesIn([review]).map(describeLoss);
  const harm = harmsIn(review.checks).map(describeHarm);
  if (failed.length > 0)
    return refusal('will-fail', ['It is predicted to fail.', ...failed, ...lost, ...harm].join(' '));
  const cause = harm.length > 0 ? 'affects-others' : lost.length > 0 && 'data-loss';
  if (cause) return refusal(cause, [...lost, ...harm, 'Only a person may accept that, in its review.'].join(' '));
  const unchecked = gapsIn(uncheckedOf(review.checks), allowUnchecked).map(({ rule, reason }) => `${rule}: ${reason}`);
  return unchecked.length > 0 ? refusal('not-checked', ['A check could not run.', ...unchecked].join(' ')) : approval;
}

export function decideByWindow(
  approval: Decision,
  { state, summary, opensAt }: WindowStatus,
  allowUnchecked: readonly CheckName[],
): Decision {
  if (state === 'closed') return { action: 'wait', reason: summary, opensAt };
  if (state === 'invalid') return refusal('invalid-window', summary);
  if (state !== 'unchecked' || allowUnchecked.includes('window')) return approval;
  return refusal('not-checked', `A check could not run. window: ${summary}`);
}
