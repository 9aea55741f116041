import type { Check, Rule } from '@/lib/base/check/check';
import type { CatalogFinding, Reading } from '@/lib/catalog/model';

/**
 * A fault that only the reader can see, since the catalog keeps no trace of it. The reader raises it with `fileFault`,
 * and the check reports what was raised.
 */
export function raisedByReading<const Name extends string>(
  rule: Rule & { rule: Name },
): Check<Reading, CatalogFinding> & { rule: Name } {
  return { run: ({ findings }: Reading) => findings.filter((finding) => finding.rule === rule.rule), ...rule };
}
