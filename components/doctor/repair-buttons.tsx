'use client';

import { Ban, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { ChangeButton } from '@/components/changes/change-button';
import { useOperation } from '@/components/data/api';
import { Notice } from '@/components/ui/notice';
import type { FindingView } from '@/lib/features/doctor/views';

/** The repairs are checked only once a finding is opened. The dialog checks again, so a button need not wait for that. */
export function RepairButtons({ finding, children }: { finding: FindingView; children?: ReactNode }): ReactNode {
  const { id, repairs } = finding;
  const { data: fixes = [] } = useOperation('problems/fixes', { finding: id }, { enabled: repairs.length > 0 });
  const refused = fixes.filter((fix) => fix.refusal && repairs.some((repair) => repair.id === fix.id));
  if (repairs.length === 0 && !children) return null;
  return (
    <>
      <div className="flex flex-wrap gap-2">
        {repairs.map((repair) => (
          <ChangeButton
            key={repair.id}
            small
            icon={refused.some((fix) => fix.id === repair.id) ? Ban : Wrench}
            className="max-w-full"
            operation="changes/repair"
            input={{ finding: id, repair: repair.id }}
          >
            <span className="truncate">{repair.title}…</span>
          </ChangeButton>
        ))}
        {children}
      </div>
      {refused.map((fix) => (
        <Notice key={fix.id} tone="neutral" icon={Ban} title={`Refused: ${fix.summary}`}>
          {fix.refusal}
        </Notice>
      ))}
    </>
  );
}
