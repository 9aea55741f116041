import type { Severity } from '@/lib/base/check/finding';

export interface MirrorFinding {
  rule: string;
  severity: Severity;
  package: string | null;
  channel: string | null;
  message: string;
  /** Set where it is about a cluster's Subscription, as is `subscription`. */
  namespace?: string;
  subscription?: string;
}

export type Report = (severity: Severity, rule: string, channel: string | null, message: string) => void;
