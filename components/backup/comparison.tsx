'use client';

import { useQuery } from '@tanstack/react-query';
import { useId, type ReactNode } from 'react';
import { request, useActionUrl } from '@/components/data/api';
import { Notice } from '@/components/ui/notice';
import { countOf } from '@/lib/base/text/words';
import type { Backup } from '@/lib/changes/backup';
import { lostSince } from '@/lib/changes/inventory';
import { BackupButton, backupName } from './backup-button';
import { LossList } from './data-loss-notice';

const POLL_MS = 3000;

/** What the cluster has lost since the backup that was read just before a write. OLM takes its time, so it keeps looking. */
export function Comparison({ backup }: { backup: Backup }): ReactNode {
  const stakes = backup.inventory.map(({ stake }) => stake);
  const url = useActionUrl('backup/inventory');
  const { data, error } = useQuery({
    queryKey: [url, useId()],
    queryFn: () => request(url, { stakes }),
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  if (backup.resources + backup.gaps.length === 0) return null;
  const { losses, gaps } = data && !error ? lostSince(backup.inventory, data) : { losses: [], gaps: [] };
  const doubts = error ? [error.message] : gaps;
  const fate = losses.every(({ deleted }) => deleted) ? ['is gone', 'are gone'] : ['has lost data', 'have lost data'];
  const title =
    losses.length > 0
      ? countOf(losses.length, `resource ${fate[0]}`, `resources ${fate[1]}`)
      : doubts.length > 0
        ? 'What was lost is not known'
        : data
          ? 'Nothing is lost so far'
          : 'Comparing the resources…';
  return (
    <Notice tone={losses.length > 0 ? 'warn' : 'neutral'} title={title}>
      <div className="flex flex-col gap-2">
        <LossList losses={losses} words={['has lost', 'is gone']} />
        {doubts.length > 0 && <p>{doubts.join(' ')}</p>}
        <p className="text-muted">The backup from just before is kept only until you leave.</p>
        <BackupButton name={backupName(stakes)} read={() => Promise.resolve(backup)} />
      </div>
    </Notice>
  );
}
