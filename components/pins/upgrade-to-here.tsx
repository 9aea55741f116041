'use client';

import { FastForward } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { usePermission } from '@/components/data/use-shell';
import { Button } from '@/components/ui/button';
import { ErrorNotice } from '@/components/ui/query-view';
import { countOf } from '@/lib/base/text/words';
import type { UpgradeOffer, UpgradeRun } from '@/lib/features/pins/view';
import { UpgradeDialog } from './upgrade-dialog';
import { UpgradeRunNotice, useUpgradeRuns } from './upgrade-progress';

interface UpgradeProps {
  namespace: string;
  subscription: string;
  bundle: string;
  /** Off where the version's own plan stands beside it. */
  isOffered: boolean;
}

/** For a version on the graph. It shows nothing for one that is installed or behind. */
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

/** This person's upgrades in a namespace or, with `subscription`, of one operator. */
export function UpgradeRuns({ namespace, subscription }: Partial<Omit<UpgradeProps, 'bundle'>>): ReactNode {
  const [resumed, setResumed] = useState<UpgradeRun>();
  const runs = useUpgradeRuns(namespace).filter((run) => run.subscription === (subscription ?? run.subscription));
  return (
    <>
      {runs.map((run) => (
        <UpgradeRunNotice
          key={`${run.namespace}/${run.subscription}`}
          run={run}
          resume={
            <Button small variant="primary" onClick={() => setResumed(run)}>
              Resume…
            </Button>
          }
        />
      ))}
      {resumed && <Resume run={resumed} onClose={() => setResumed(undefined)} />}
    </>
  );
}

/** What is left of the route is reviewed again, since nothing in the cluster can say what was agreed to. */
function Resume({ run, onClose }: { run: UpgradeRun; onClose: () => void }): ReactNode {
  const { namespace, subscription, version, ticket } = run;
  const { data: offer, error } = useOperation('pins/upgrade', { namespace, subscription, bundle: version });
  if (error) return <ErrorNotice error={error} />;
  return offer && <UpgradeDialog {...{ namespace, subscription, offer, ticket, onClose }} />;
}
