export interface Unknown {
  known: false;
  reason: string;
  /** No source of this kind could tell, as with a dry run on a snapshot. Any other unknown is a gap. */
  isOutOfReach?: boolean;
  /** What could not be looked at, where the title of the rule does not say. */
  what?: string;
  /** Where one cause blinds many checks, the one rule under which they all report it. */
  rule?: string;
}

/** What was read, or why it could not be. A known `undefined` is an object that does not exist. */
export type Fact<T> = { known: true; value: T } | Unknown;

export function known<T>(value: T): Fact<T> {
  return { known: true, value };
}

export function unknown(reason: string): Unknown {
  return { known: false, reason };
}

export function outOfReach(reason: string): Unknown {
  return { known: false, reason, isOutOfReach: true };
}
