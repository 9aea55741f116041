'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { Age } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { Link, ObjectLink } from '@/components/ui/link';
import { QueryView } from '@/components/ui/query-view';
import type { HistoryEntry } from '@/lib/features/approvals/history';
import { isKnown } from '@/lib/state/collection';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { routeReviewPath } from './route/path';
import { GoBack } from './route/way-back-card';

const ACTIONS: Record<HistoryEntry['action'], string> = {
  approved: 'Approved',
  'approved-elsewhere': 'Approved outside olmscope',
  automatic: 'Approved automatically',
  held: 'Held',
  changed: 'Applied',
};

const SHOWN_AT_FIRST = 8;

/** With `EXTENSION_NAMESPACE`, `subscription` is the name of an extension. */
export function ApprovalHistory({ namespace, subscription }: { namespace: string; subscription: string }): ReactNode {
  const query = useOperation('plans/history', { namespace, name: subscription });
  const isV0 = namespace !== EXTENSION_NAMESPACE;
  return (
    <Card
      title="Approval notes"
      actions={isV0 && <Link href={routeReviewPath(namespace, subscription)}>Review the route ahead</Link>}
    >
      <QueryView query={query}>
        {({ entries, namespace: home, plans, events, records }) => (
          <div className="flex flex-col gap-2.5">
            {!isKnown(plans, home) && <FreshnessNotice of={plans} what="InstallPlans" />}
            {entries.length === 0 && isKnown(plans, home) && <p className="text-muted">No approval is on record.</p>}
            <Entries entries={entries.slice(0, SHOWN_AT_FIRST)} namespace={home} />
            {entries.length > SHOWN_AT_FIRST && (
              <details>
                <summary className="mb-2.5 font-medium">{entries.length - SHOWN_AT_FIRST} earlier</summary>
                <Entries entries={entries.slice(SHOWN_AT_FIRST)} namespace={home} />
              </details>
            )}
            {isV0 && <GoBack namespace={namespace} subscription={subscription} />}
            <p className="text-xs text-muted">
              These are notes, not an audit log: whoever may edit the namespace can change them.
              {!isKnown(records, home) && ' The ConfigMaps that keep older ones cannot be read here.'}
              {!isKnown(events, home) && ' Events cannot be read here.'}
            </p>
          </div>
        )}
      </QueryView>
    </Card>
  );
}

function Entries({ entries, namespace }: { entries: HistoryEntry[]; namespace: string }): ReactNode {
  return (
    <ol className="flex flex-col gap-2.5 empty:hidden">
      {entries.map((entry) => (
        <Entry key={`${entry.plan} ${entry.at}`} entry={entry} namespace={namespace} />
      ))}
    </ol>
  );
}

function Entry({ entry, namespace }: { entry: HistoryEntry; namespace: string }): ReactNode {
  const { action, by, at, reason, ticket, windowOverride, holdOverride, moves, title, plan, planExists, outcome } =
    entry;
  const overridden = (what: string, why: string | undefined): ReactNode =>
    why && (
      <div className="text-warn">
        Its {what} was overridden{why !== reason && `: ${why}`}
      </div>
    );
  return (
    <li className="wrap-anywhere">
      <div className="font-medium">
        {title ?? moves} {outcome === 'failed' && <Badge tone="bad">Did not finish</Badge>}
        {outcome === 'uncertain' && <Badge tone="warn">Not seen to finish</Badge>}
      </div>
      <div className="text-muted">
        {ACTIONS[action]}
        {by && ` by ${by}`}
        {ticket && ` under ${ticket}`}
        {at && (
          <>
            , <Age of={at} /> ago
          </>
        )}
        {plan && ' · '}
        {plan &&
          (planExists ? <ObjectLink id={{ kind: 'InstallPlan', namespace, name: plan }} /> : `${plan} (deleted)`)}
      </div>
      {reason && <q>{reason}</q>}
      {overridden('maintenance window', windowOverride)}
      {overridden('hold', holdOverride)}
    </li>
  );
}
