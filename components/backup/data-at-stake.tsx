import { Archive } from 'lucide-react';
import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import { stakesOf } from '@/lib/changes/backup';
import type { Change } from '@/lib/changes/change';
import { StakesButton } from './backup-button';
import { DataLossNotice } from './data-loss-notice';

/** Before a change that prunes or deletes custom resources: what it takes, and the backup. */
export function DataAtStake({ change }: { change: Change }): ReactNode {
  const stakes = stakesOf(change);
  if (change.dataLoss) return <DataLossNotice dataLoss={change.dataLoss} stakes={stakes} />;
  if (stakes.length === 0 || change.refusal) return null;
  return (
    <Notice tone="neutral" icon={Archive}>
      <p className="mb-1.5">Keep the custom resources that it deletes, as one file that kubectl can apply.</p>
      <StakesButton stakes={stakes} />
    </Notice>
  );
}
