import { describeLoss, lossesIn } from '@/lib/preflight/data-loss';
import type { Preflight } from '@/lib/preflight/judge';
import { stopsOlm, type Check } from '@/lib/preflight/predictions/predict';
import { refusal, type Decision } from '@/lib/state/pin-decision';
import type { WindowStatus } from '@/lib/state/window';
import type { CheckName } from './check-name';

/** Turns the pins' approval into a refusal if a check fails, or could not run and is not among `allowUnchecked`. */
export function decideByChecks(
  approval: Decision,
  { checks, affects, affectsNotChecked }: Pick<Preflight, 'checks' | 'affects' | 'affectsNotChecked'>,
  allowUnchecked: readonly CheckName[],
): Decision {
  const explain = (chosen: Check[]): string[] => [
    ...new Set(chosen.map(({ cause, messages }) => `${cause}: ${messages.join(' ')}`)),
  ];
  const failed = explain(checks.filter(stopsOlm));
  const lost = lossesIn(checks).map(describeLoss);
  const harm = affects.map(({ namespace, reason }) => `It affects namespace ${namespace}: ${reason}`);
  if (failed.length > 0)
    return refusal('will-fail', ['It is predicted to fail.', ...failed, ...lost, ...harm].join(' '));
  const cause = harm.length > 0 ? 'affects-others' : lost.length > 0 && 'data-loss';
  if (cause) return refusal(cause, [...lost, ...harm, 'Only a person may accept that, in its review.'].join(' '));
  const unchecked = [
    ...explain(checks.filter(({ outcome, cause }) => outcome === 'not-checked' && !allowUnchecked.includes(cause))),
    ...(allowUnchecked.includes('affects-others')
      ? []
      : affectsNotChecked.map((reason) => `affects-others: ${reason}`)),
  ];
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
