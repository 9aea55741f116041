'use client';

import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CopyButton, Mono } from '@/components/ui/code';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { countOf } from '@/lib/base/text/words';
import type { RouteHop, RouteReview } from '@/lib/features/approvals/route-review';
import { ticketOf } from '@/lib/features/approvals/ticket';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { describeMove } from '@/lib/state/plan';
import { BundleCards } from '../review/bundle-cards';
import { FoldedList } from '../review/parts';
import { PermissionsCard } from '../review/permissions-card';
import { saveFile } from '../save-file';
import { Verdict, VerdictLine } from '../verdict-line';
import { routeReviewPath } from './path';
import { WayBackCard } from './way-back-card';

/** The net change of a route, with the hop that brings each part. `compact` is one column, for a dialog. */
export function RouteReviewView({ review, compact }: { review: RouteReview; compact?: boolean }): ReactNode {
  const { namespace, subscription } = review.extension
    ? { namespace: EXTENSION_NAMESPACE, subscription: review.extension }
    : review;
  const { from, to, hops, net, passing, wayBack } = review;
  const ticket = `${ticketOf(review)}\n`;
  const actions = net && (
    <>
      {compact && namespace && subscription && (
        <Link href={routeReviewPath(namespace, subscription, to)}>Open as a page</Link>
      )}
      <Button small icon={FileText} onClick={() => saveFile(`${review.package}-${to}.md`, ticket)}>
        Change ticket
      </Button>
      <CopyButton text={ticket} label="the change ticket" />
    </>
  );
  const title = to ? `${from ? `${from} →` : 'Install up to'} ${to}` : (from ?? review.package);
  return (
    <>
      <Card title={title} note={countOf(hops.length, 'hop')} actions={actions} flush>
        <div className="px-4 py-2.5">
          <Verdict headline={review.headline} bundles={net ? [net] : []} />
        </div>
        <FoldedList label="Reviewed hops" items={hops} limit={8} className="divide-y border-t *:px-4 *:py-1.5">
          {(hop) => <Hop hop={hop} />}
        </FoldedList>
      </Card>
      {review.notes.map((note) => (
        <Notice key={note} tone="neutral">
          {note}
        </Notice>
      ))}
      {net && (
        <BundleCards review={net} compact={compact}>
          {passing.length > 0 && (
            <PermissionsCard title="Held only on the way" permissions={{ gained: passing, lost: [], notChecked: [] }} />
          )}
          {wayBack && <WayBackCard wayBack={wayBack} namespace={namespace} subscription={subscription} />}
        </BundleCards>
      )}
    </>
  );
}

function Hop({ hop: { version, headline, unread, bundles } }: { hop: RouteHop }): ReactNode {
  return (
    <div className="flex flex-wrap gap-x-3">
      <span className="w-20 shrink-0">
        <Mono>{version}</Mono>
      </span>
      <div className="min-w-0 flex-1 basis-56">
        {unread && headline.tone !== 'error' ? (
          <span className="text-muted">Its manifests could not be read.</span>
        ) : (
          <VerdictLine verdict={{ ...headline, notChecked: [] }} />
        )}
        {bundles.slice(1).map(({ move }) => (
          <p key={move.csv} className="text-xs wrap-anywhere text-muted">
            The same approval {move.replaces ? 'upgrades' : 'installs'} {describeMove(move)}.
          </p>
        ))}
      </div>
    </div>
  );
}
