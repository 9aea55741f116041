import type { Severity } from '@/lib/base/check/finding';

export interface Problem {
  rule: string;
  severity: Severity;
  message: string;
}

export interface PinFinding extends Problem {
  /** Null for a finding about a whole file, as is `subscription`. */
  namespace: string | null;
  /** The name of the Subscription, or of the ClusterExtension. */
  subscription: string | null;
  kind?: string;
  /** The file or the kustomization. */
  file: string;
}

export function error(rule: string, message: string): Problem {
  return { rule, severity: 'error', message };
}

export function warning(rule: string, message: string): Problem {
  return { rule, severity: 'warning', message };
}

export function notChecked(message: string): Problem {
  return { rule: 'not-checked', severity: 'info', message };
}

/** One warning for each of the things that a catalog has deprecated. */
export function deprecations(things: [what: string, message: string | undefined][]): Problem[] {
  return things.flatMap(([what, message]) =>
    message === undefined ? [] : warning('deprecated', `${what} is deprecated: ${message.trim()}`),
  );
}
