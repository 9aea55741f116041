'use client';

import { FastForward } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { usePermission } from '@/components/data/use-shell';
import { Button } from '@/components/ui/button';
import { countOf } from '@/lib/base/text/words';
import type { UpgradeOffer } from '@/lib/features/pins/view';
import { UpgradeDialog } from './upgrade-dialog';

interface UpgradeProps {
  namespace: string;
  subscription: string;
  bundle: string;
  /** Off where the version's own plan stands beside it. A run that has begun goes on. */
  isOffered: boolean;
}

/** For a version on the graph. It shows nothing for one that is installed or behind. Keep it mounted while it runs. */
export function UpgradeToHere({ namespace, subscription, bundle, isOffered }: UpgradeProps): ReactNode {
  const { data } = useOperation('pins/upgrade', { namespace, subscription, bundle });
  const permission = usePermission(data?.permission ?? { allowed: true });
  // The dialog keeps the hops as they were when it opened: those are what the person agrees to.
  const [shown, setShown] = useState<UpgradeOffer>();
  const hops = data?.hops.length ?? 0;
  const obstacle = data?.problem ?? (hops > 0 && !permission.allowed ? permission.reason : undefined);
  return (
    <>
      {isOffered && (hops > 0 || obstacle) && (
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <Button small icon={FastForward} disabled={Boolean(obstacle)} onClick={() => setShown(data)}>
            Upgrade to here
          </Button>
          <span className="text-xs text-muted">{obstacle ?? countOf(hops, 'hop')}</span>
        </div>
      )}
      {shown && (
        <UpgradeDialog
          namespace={namespace}
          subscription={subscription}
          offer={shown}
          onClose={() => setShown(undefined)}
        />
      )}
    </>
  );
}
