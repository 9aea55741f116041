import type { Expectation, SeenOutcome } from '@/lib/changes/expectation';
import { observeExtension } from '@/server/changes/observe-extension';
import { observeOutcome } from '@/server/changes/observe-outcome';
import { observeProblem } from '@/server/features/doctor/observe-problem';
import type { Session } from '@/server/session/session';

/** What the cluster shows of each thing that a change expects. */
export function observe(session: Session, expected: Expectation[]): Promise<SeenOutcome[]> {
  return observeOutcome(session, expected, { 'problem-gone': observeProblem, 'extension-runs': observeExtension });
}
