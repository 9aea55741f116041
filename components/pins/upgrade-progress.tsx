'use client';

import { useState, type ReactNode } from 'react';
import { ConcernsDialog } from '@/components/approvals/confirm-approval';
import { useAction, useOperation } from '@/components/data/api';
import { operatorPath, planReviewPath } from '@/components/data/paths';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { ErrorNotice } from '@/components/ui/query-view';
import type { Tone } from '@/lib/base/text/tone';
import { countOf } from '@/lib/base/text/words';
import type { UpgradeRun } from '@/lib/features/pins/view';

const LOOKS: Record<UpgradeRun['status'], [Tone, string]> = {
  running: ['info', 'Upgrading'],
  asking: ['warn', 'Waiting for you to go on with upgrading'],
  done: ['ok', 'Upgraded'],
  stopped: ['bad', 'Stopped upgrading'],
  interrupted: ['warn', 'Interrupted while upgrading'],
};

/** Another of this person's sessions may run it, and then no event tells of its progress. */
const POLL_MS = 5000;

/** The upgrades that the server runs for this person. */
export function useUpgradeRuns(namespace?: string): UpgradeRun[] {
  return useOperation('pins/upgrades', { namespace }, { pollMs: POLL_MS }).data ?? [];
}

/** `resume` is the button for an upgrade whose route must be reviewed again. */
export function UpgradeRunNotice({ run, resume }: { run: UpgradeRun; resume?: ReactNode }): ReactNode {
  const { namespace, subscription, version, status, reason, hops, plan, concerns, request } = run;
  const [start, stop] = [useAction('pins/upgrade'), useAction('pins/upgrades/stop')];
  const [isDeciding, setDeciding] = useState(false);
  const [tone, label] = LOOKS[status];
  const isGoing = status === 'running' || status === 'asking';
  const actions = (
    <div className="flex flex-wrap gap-2">
      {status === 'asking' && (
        <Button small variant="primary" onClick={() => setDeciding(true)}>
          Decide…
        </Button>
      )}
      {(status === 'interrupted' || status === 'stopped') && hops.length > 0 && resume}
      <Button small busy={stop.isPending} onClick={() => stop.mutate({ namespace, subscription })}>
        {isGoing ? 'Stop' : 'Dismiss'}
      </Button>
    </div>
  );
  const title = (
    <>
      {label}{' '}
      <Link href={operatorPath(namespace, subscription)} className="underline">
        {subscription}
      </Link>{' '}
      to {version}
    </>
  );
  return (
    <Notice tone={tone} title={title} action={actions}>
      <p>{reason}</p>
      {hops.length > 0 && (
        <p className="text-muted">
          {countOf(hops.length, 'hop')} to go: {hops.map((hop) => hop.version).join(' → ')}
        </p>
      )}
      {status !== 'running' && plan && <Link href={planReviewPath(namespace, plan)}>Review the plan</Link>}
      {[start.error, stop.error].map((error, at) => error && <ErrorNotice key={at} error={error} className="mt-1" />)}
      {isDeciding && request && (
        <ConcernsDialog
          key={concerns.map(({ id }) => id).join()}
          title={`Go on with ${subscription} anyway?`}
          concerns={concerns}
          note={request}
          onClose={() => setDeciding(false)}
          onAccept={({ acknowledged = [], windowOverride = request.windowOverride, ...note }) =>
            start.mutate({
              ...{ ...request, ...note, windowOverride },
              allowUnchecked: request.allowUnchecked === true,
              acknowledged: [...(request.acknowledged ?? []), ...acknowledged],
            })
          }
        />
      )}
    </Notice>
  );
}
