import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import { harmsIn, type UpgradeResult } from '@/lib/preflight/review';

/** The harm that a change does to other namespaces. */
export function AffectsNotice({ checks }: { checks: UpgradeResult[] }): ReactNode {
  return harmsIn(checks)
    .filter(({ causedBy }) => !causedBy)
    .map(({ subject, summary }) => (
      <Notice key={`${subject.namespace} ${summary}`} tone="bad" title={`It harms ${subject.namespace ?? 'others'}`}>
        {summary}
      </Notice>
    ));
}
