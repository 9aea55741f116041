import type { Severity } from '@/lib/base/check/finding';

/** What a finding is about. A channel with a bundle is that channel's entry. */
export interface FindingTarget {
  package?: string;
  channel?: string;
  bundle?: string;
}

export interface Place {
  file: string;
  line: number;
}

export interface Finding extends FindingTarget, Partial<Place> {
  rule: string;
  /** An error is what `opm validate` rejects. */
  severity: Severity;
  message: string;
  fix: string;
}

export function lintError(rule: string, about: FindingTarget & Partial<Place>, message: string, fix: string): Finding {
  return { rule, severity: 'error', ...about, message, fix };
}

/** The message, led by the file and line where they are known. */
export function placedMessage({ file, line, message }: Finding): string {
  return file ? `${file}:${line}: ${message}` : message;
}
