import { isFailure, isOutage, messageOf } from '@/lib/base/errors';

/**
 * What the API server said of one object. `not-run` covers every answer that says nothing of what OLM will meet, and
 * `unanswered` an outage.
 */
export type DryRun = { outcome: 'accepted' } | { outcome: 'rejected' | 'not-run' | 'unanswered'; message: string };

export function dryRunKey(csv: string, kind: string, name: string): string {
  return `${csv} ${kind} ${name}`;
}

export function notRun(message: string): DryRun {
  return { outcome: 'not-run', message };
}

/** These refuse the person who asks, or the asking, and would not refuse OLM. */
const ABOUT_THE_REQUEST = [
  /User ".*" cannot (create|update|get) resource/,
  /attempting to grant RBAC permissions/,
  /must have cluster-admin privileges/,
  /cannot set (an ownerRef|blockOwnerDeletion)/,
  /does not support dry run/,
  /strict decoding error/,
  /status unknown for quota/,
  /not yet ready to handle request/,
];

export function readRefusal(error: unknown): DryRun {
  const message = messageOf(error).replace(/\.?\s*$/, '.');
  const isOfTheObject =
    isFailure(error, 'invalid', 'forbidden', 'too-large') &&
    !ABOUT_THE_REQUEST.some((pattern) => pattern.test(message));
  // An admission webhook chooses its own status code.
  return isOfTheObject || /admission webhook ".*" denied the request/.test(message)
    ? { outcome: 'rejected', message }
    : { outcome: isOutage(error) ? 'unanswered' : 'not-run', message };
}

/** The sentence that says why a check fell back on rules. */
export function describeFallback(dryRun: DryRun | undefined): string {
  const why = dryRun?.outcome === 'not-run' ? ` ${dryRun.message}` : '';
  return `There was no dry run, so the cluster's own admission policies were not asked.${why}`;
}
