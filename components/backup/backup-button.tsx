'use client';

import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { saveFile } from '@/components/approvals/save-file';
import { request, useActionUrl } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { countOf } from '@/lib/base/text/words';
import type { Backup, Stake } from '@/lib/changes/backup';

interface BackupButtonProps {
  read: () => Promise<Backup>;
  /** The start of the file's name. */
  name: string;
  /** What it holds besides resources. */
  besides?: string;
}

export function BackupButton({ read, name, besides }: BackupButtonProps): ReactNode {
  const { mutate, isPending, data, error } = useMutation({
    mutationFn: read,
    onSuccess: ({ yaml }) => saveFile(`${name}-backup.yaml`, yaml),
  });
  const held = data && `It holds ${besides ? `${besides} and ` : ''}${countOf(data.resources, 'resource')}.`;
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Button small icon={Download} busy={isPending} onClick={() => mutate()}>
        Download a backup
      </Button>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {data && data.gaps.length > 0 ? (
        <Notice tone="warn" title="The backup is incomplete">
          {held} {data.gaps.join(' ')}
        </Notice>
      ) : (
        held && <span role="status">{held} Its first lines say how to restore it.</span>
      )}
    </div>
  );
}

export const backupName = (stakes: Stake[]): string => (stakes.length === 1 ? stakes[0]!.crd : 'resources');

export function StakesButton({ stakes }: { stakes: Stake[] }): ReactNode {
  const url = useActionUrl('backup');
  return stakes.length > 0 && <BackupButton name={backupName(stakes)} read={() => request(url, { stakes })} />;
}
