import { findingOf, type Found } from '@/lib/base/check/check';
import type { Subject } from '@/lib/base/check/finding';
import type { CatalogFinding } from '@/lib/catalog/model';
import { checks } from './checks';

export type FileRule = (typeof checks)[number]['rule'];

const byRule = new Map(checks.map((check) => [check.rule, check]));

export function fileFault(
  rule: FileRule,
  subject: Subject,
  summary: string,
  more: Partial<Found<CatalogFinding>> = {},
): CatalogFinding {
  return findingOf<CatalogFinding>(byRule.get(rule)!, { subject, summary, ...more });
}
