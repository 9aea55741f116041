import { useState, type ReactNode } from 'react';
import { RouteReviewView } from '@/components/approvals/route/route-review-view';
import { AsCommand } from '@/components/changes/olmscope-command';
import { useAction, useOperation } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Choice, Field, Input } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { ErrorNotice, Loading, QueryView } from '@/components/ui/query-view';
import { countOf } from '@/lib/base/text/words';
import { agreedRouteOf } from '@/lib/features/approvals/agreed-route';
import type { UpgradeOffer } from '@/lib/features/pins/view';
import { needsOverride } from '@/lib/state/window';
import { UpgradeRunNotice, useUpgradeRuns } from './upgrade-progress';

interface Props {
  namespace: string;
  subscription: string;
  offer: UpgradeOffer;
  /** Of an upgrade that is resumed. */
  ticket?: string;
  onClose: () => void;
}

/** Shows the review of the whole route, and then has the server approve its hops one by one. */
export function UpgradeDialog({ namespace, subscription, offer, ticket: earlier = '', onClose }: Props): ReactNode {
  const { version, hops, passesPin, hold, window } = offer;
  const [mayPassPin, setMayPassPin] = useState(false);
  const [note, setNote] = useState({ ticket: earlier, reason: '' });
  const start = useAction('pins/upgrade');
  const hasBegun = start.isSuccess;
  const address = { namespace, name: subscription, to: version };
  const review = useOperation('plans/route-review', address, { enabled: !hasBegun });
  const run = useUpgradeRuns(namespace).find((each) => each.subscription === subscription);
  const isShut = window !== undefined && needsOverride(window);
  const [overrides, setOverrides] = useState(false);
  const go = (): void =>
    start.mutate({
      ...{ namespace, ...agreedRouteOf(review.data!), subscription, version, passesPin, ...note },
      windowOverride: overrides ? note.reason : undefined,
    });

  const isReady = review.data && !hold && (passesPin === undefined || mayPassPin) && (!overrides || note.reason.trim());
  const footer = (
    <>
      <Button onClick={onClose}>{hasBegun ? 'Close' : 'Cancel'}</Button>
      {!hasBegun && (
        <Button variant="primary" busy={start.isPending} disabled={!isReady} onClick={go}>
          Approve {countOf(review.data?.hops.length ?? hops.length, 'hop')}
        </Button>
      )}
    </>
  );
  const title = `Upgrade ${subscription} to ${version}`;
  if (hasBegun) {
    return (
      <Dialog wide title={title} onClose={onClose} footer={footer}>
        {run ? (
          <UpgradeRunNotice
            run={run}
            resume={
              <Button small variant="primary" onClick={start.reset}>
                Resume…
              </Button>
            }
          />
        ) : (
          <Loading />
        )}
        {run?.status === 'running' && (
          <p className="text-muted">You can close this. The upgrade goes on, and shows on the Approvals page.</p>
        )}
      </Dialog>
    );
  }
  return (
    <Dialog wide title={title} onClose={onClose} footer={footer}>
      {hold && (
        <Notice tone="bad" title={`${subscription} is held${hold.by ? ` by ${hold.by}` : ''}`}>
          {hold.reason || 'No reason was given'}. Release it first.
        </Notice>
      )}
      <QueryView query={review}>{(shown) => <RouteReviewView review={shown} compact />}</QueryView>
      <p className="text-muted">
        The server reviews each hop again and approves it once the one before has succeeded. It asks you before any hop
        that the Approve button would ask about, or that gains something which is not shown here.
      </p>
      {passesPin !== undefined && (
        <Notice tone="warn" title={`${subscription} is pinned at ${passesPin}`}>
          <Choice checked={mayPassPin} onChange={({ target }) => setMayPassPin(target.checked)}>
            Go past the pin. OLM cannot go back.
          </Choice>
        </Notice>
      )}
      {window && window.state !== 'none' && (
        <Notice tone={isShut ? 'warn' : 'neutral'}>
          <p>{window.summary}</p>
          {isShut && (
            <Choice checked={overrides} onChange={({ target }) => setOverrides(target.checked)}>
              Do not wait for the window. The reason below is recorded.
            </Choice>
          )}
        </Notice>
      )}
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Reason" hint={overrides ? 'Required, to override the window.' : 'Optional.'}>
          <Input
            maxLength={500}
            value={note.reason}
            onChange={({ target }) => setNote({ ...note, reason: target.value })}
          />
        </Field>
        <Field label="Ticket" hint="Optional. It is recorded with each approval.">
          <Input
            maxLength={200}
            value={note.ticket}
            onChange={({ target }) => setNote({ ...note, ticket: target.value })}
          />
        </Field>
      </div>
      {review.data && (
        <AsCommand
          line={{ command: 'upgrade', flags: { namespace, package: review.data.package, to: version } }}
          note={note}
        />
      )}
      {start.error && <ErrorNotice error={start.error} />}
    </Dialog>
  );
}
