export type FailureKind =
  | 'invalid'
  | 'too-large'
  | 'unauthorized'
  | 'forbidden'
  | 'read-only'
  | 'not-found'
  | 'conflict'
  /** A watch's resource version is too old: list again. */
  | 'expired'
  | 'rate-limited'
  /** The server answered, but could not serve the request. */
  | 'unavailable'
  /** No answer came, so a write may or may not have happened. */
  | 'unreachable'
  /** The source does not hold the answer, as when a snapshot lacks a kind. */
  | 'unknown';

/** An error that users are meant to read: its message names the cause. */
export class Failure extends Error {
  override readonly name = 'Failure';

  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }
}

/** Goes by name, because the command line and Next each load their own copy of the class. */
export function isFailure(error: unknown, ...kinds: FailureKind[]): error is Failure {
  if (!(error instanceof Error) || error.name !== 'Failure') return false;
  return kinds.length === 0 || kinds.includes((error as Failure).kind);
}

/** The server could not answer just now, so trying again may help. */
export function isOutage(error: unknown): boolean {
  return isFailure(error, 'unreachable', 'unavailable', 'rate-limited');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
