import { useState, type ReactNode } from 'react';
import { RouteReviewView } from '@/components/approvals/route/route-review-view';
import { useOperation } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Choice, Field, Input } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { QueryView } from '@/components/ui/query-view';
import { countOf } from '@/lib/base/text/words';
import type { UpgradeOffer, UpgradeRequest } from '@/lib/features/pins/view';
import { needsOverride } from '@/lib/state/window';
import { UpgradeProgress } from './upgrade-progress';
import { useUpgradeRun } from './use-upgrade-run';

interface Props {
  namespace: string;
  subscription: string;
  offer: UpgradeOffer;
  onClose: () => void;
}

/** Shows the review of the whole route, and then approves its hops one by one. */
export function UpgradeDialog({ namespace, subscription, offer, onClose }: Props): ReactNode {
  const { version, hops, passesPin, window } = offer;
  const [mayPassPin, setMayPassPin] = useState(false);
  const [allowUnchecked, setAllowUnchecked] = useState(false);
  const [ticket, setTicket] = useState('');
  const [windowOverride, setWindowOverride] = useState('');
  const [agreed, setAgreed] = useState<UpgradeRequest>();
  const review = useOperation(
    'plans/route-review',
    { namespace, name: subscription, to: version },
    { enabled: !agreed },
  );
  const run = useUpgradeRun(agreed);
  const isPaused = !run || run.status === 'stopped';
  const go = (): void =>
    setAgreed({
      namespace,
      subscription,
      version,
      bundles: hops.map(({ bundle }) => bundle),
      companions:
        agreed?.companions ?? review.data?.hops.flatMap(({ bundles }) => bundles.slice(1).map(({ move }) => move.csv)),
      gains: agreed ? [...agreed.gains!, ...(run?.notShown ?? [])] : (review.data?.gains ?? []),
      passesPin,
      allowUnchecked,
      ticket: ticket.trim() || undefined,
      windowOverride: windowOverride.trim() || undefined,
    });

  const labels = { stopped: 'Resume', asking: 'Accept and go on' } as const;
  const footer = (
    <>
      <Button onClick={onClose}>
        {!run ? 'Cancel' : run.status === 'done' ? 'Done' : run.status === 'stopped' ? 'Close' : 'Stop approving'}
      </Button>
      {run?.status !== 'running' && run?.status !== 'done' && (
        <Button
          variant="primary"
          disabled={!run && (review.isPending || (passesPin !== undefined && !mayPassPin))}
          onClick={go}
        >
          {run ? labels[run.status] : `Approve ${countOf(hops.length, 'hop')}`}
        </Button>
      )}
    </>
  );
  return (
    <Dialog wide title={`Upgrade ${subscription} to ${version}`} onClose={onClose} footer={footer}>
      {run ? (
        <UpgradeProgress namespace={namespace} hops={hops} run={run} />
      ) : (
        <QueryView query={review}>{(shown) => <RouteReviewView review={shown} compact />}</QueryView>
      )}
      {(!run || run.status === 'running') && (
        <Notice title="This tab drives the upgrade">
          It approves each hop once the one before has succeeded. It stops at the first problem, and asks if a hop gains
          something that the review did not show. If you close it, the hop under way finishes and no further one is
          approved.
        </Notice>
      )}
      {!run && passesPin !== undefined && (
        <Notice tone="warn" title={`${subscription} is pinned at ${passesPin}`}>
          <Choice checked={mayPassPin} onChange={({ target }) => setMayPassPin(target.checked)}>
            Go past the pin. OLM cannot go back.
          </Choice>
        </Notice>
      )}
      {isPaused && window && window.state !== 'none' && (
        <Notice tone={needsOverride(window) ? 'warn' : 'neutral'}>{window.summary}</Notice>
      )}
      {isPaused && (
        <>
          <div className="grid gap-3 sm:grid-cols-2">
            <Field label="Ticket" hint="Optional. It is recorded with each approval.">
              <Input maxLength={200} value={ticket} onChange={({ target }) => setTicket(target.value)} />
            </Field>
            {window && needsOverride(window) && (
              <Field
                label="Reason to override the window"
                hint="It is recorded. With none, nothing is approved until the window is seen to be open."
              >
                <Input
                  maxLength={500}
                  value={windowOverride}
                  onChange={({ target }) => setWindowOverride(target.value)}
                />
              </Field>
            )}
          </div>
          <Choice checked={allowUnchecked} onChange={({ target }) => setAllowUnchecked(target.checked)}>
            Go on where a check cannot run, as when I may not list the operator’s resources
          </Choice>
        </>
      )}
    </Dialog>
  );
}
