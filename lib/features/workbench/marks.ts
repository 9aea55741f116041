import type { Finding } from '@/lib/base/check/finding';
import { labelOf } from '@/lib/catalog/labels';
import type { CatalogPackage } from '@/lib/catalog/model';
import type { RuleDifference } from '@/lib/catalog/routes/successor-rules';
import type { GraphMark } from '@/lib/state/overlays';
import { describeCatalogField, type CatalogDiff } from './diff/diff';

export function findingMarks(findings: (Finding & { title: string })[]): GraphMark[] {
  return findings.flatMap(({ subject: { bundle, channel }, severity, title, summary, advice }) =>
    bundle ? { bundle, channel, tone: severity, label: title, detail: `${summary} Fix: ${advice}` } : [],
  );
}

export function describeRuleDifference(pkg: CatalogPackage, { v0, v1 }: RuleDifference): string {
  const move = (to: string | undefined): string => (to === undefined ? 'stays' : `goes to ${labelOf(pkg, to)}`);
  return `OLM v0 ${move(v0)}; OLM v1 ${move(v1)}.`;
}

/** The fields of a version or of its entry that changed. The graph itself draws what was added, removed and stranded. */
export function changeMarks({ changed }: CatalogDiff): GraphMark[] {
  return changed.flatMap(({ bundle, channel, fields = [] }) =>
    bundle === null
      ? []
      : fields.map((field): GraphMark => ({
          bundle,
          channel: channel ?? undefined,
          tone: 'changed',
          label: `${field.field} changed`,
          detail: describeCatalogField(field),
        })),
  );
}
