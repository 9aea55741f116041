import { findingsOf, runChecks, uncheckedOf, type Unchecked } from '@/lib/base/check/check';
import { bySeverity, type Finding, type Severity, type Subject } from '@/lib/base/check/finding';
import { checks } from './checks';
import type { ManifestFacts } from './facts';

export interface PinsCheck {
  findings: Finding[];
  unchecked: (Unchecked & { subject: Subject; severity?: Severity })[];
}

/** Checks objects as they stand in git, before any cluster has seen them. */
export function checkManifests(manifests: ManifestFacts[]): PinsCheck {
  const checked = manifests.map((facts) => ({ subject: facts.subject, results: runChecks(checks, facts) }));
  return {
    findings: checked.flatMap(({ results }) => findingsOf(results)).sort(bySeverity),
    unchecked: checked.flatMap(({ subject, results }) => uncheckedOf(results).map((each) => ({ ...each, subject }))),
  };
}
