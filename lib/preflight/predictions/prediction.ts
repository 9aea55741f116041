import type { DataLoss } from '../data-loss';
import type { Evidence } from '../evidence';
import type { PlannedBundle, Rollout } from '../rollout';
import type { Cause } from './causes';

export type Outcome = 'fails' | 'not-checked' | 'passes';

export interface Observation {
  outcome: Outcome;
  /** For a failure, the few words that a plan's headline has room for. */
  brief?: string;
  message: string;
  dataLoss?: DataLoss;
}

/** One way in which a bundle can fail. No observation means that nothing in the bundle bears on it. */
export type Rule = (
  bundle: PlannedBundle,
  evidence: Evidence,
  rollout: Rollout,
  causes: readonly Cause[],
) => Observation[];

export function fails(brief: string, message: string): Observation {
  return { outcome: 'fails', brief, message };
}

export function notChecked({ reason }: { reason: string }): Observation {
  return { outcome: 'not-checked', message: reason };
}

export function passes(message: string): Observation {
  return { outcome: 'passes', message };
}

/** A rule over a bundle's steps cannot pass while there may be more of them. */
export function unreadSteps({ unread }: PlannedBundle): Observation[] {
  return unread ? [notChecked({ reason: unread })] : [];
}
