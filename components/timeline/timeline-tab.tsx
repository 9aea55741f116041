'use client';

import { ChevronLeft, ChevronRight, Footprints } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { operatorPath } from '@/components/data/paths';
import { useHref, useUrlParam } from '@/components/data/url-state';
import { MapCanvas } from '@/components/object-map/map-canvas';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Choice } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { Empty, QueryView } from '@/components/ui/query-view';
import { countOf } from '@/lib/base/text/words';
import type { Moment } from '@/lib/features/timeline/timeline';
import type { OperatorName } from '@/lib/state/find-operator';
import { MomentList, MomentView } from './moments';

const AT_FIRST = 30;

export function TimelineTab(): ReactNode {
  const address = usePathParams<'namespace' | 'name'>();
  const [step] = useUrlParam('step');
  return (
    <QueryView query={useOperation('operator/timeline', address)}>
      {({ moments, gaps }) => (
        <>
          {step && moments.length > 0 ? (
            <Stepper moments={moments} address={address} />
          ) : (
            <Whole moments={moments} address={address} />
          )}
          {gaps.length > 0 && (
            <Notice tone="neutral">
              <details>
                <summary>Entries may be missing, because not everything can be read.</summary>
                {gaps.map((gap) => (
                  <p key={gap}>{gap}</p>
                ))}
              </details>
            </Notice>
          )}
          <p className="text-xs text-muted">
            Decisions are kept, but are no audit log: whoever may edit the namespace can change them. The rest is read
            from objects that still exist, and from Events, which last about an hour.
          </p>
        </>
      )}
    </QueryView>
  );
}

type Props = { moments: Moment[]; address: OperatorName };

function Whole({ moments, address }: Props): ReactNode {
  const [details, showDetails] = useUrlParam('details');
  const [all, showAll] = useUrlParam('all');
  const [, setStep] = useUrlParam('step');
  const main = moments.filter(({ kind }) => kind !== 'detail');
  const chosen = details ? moments : main;
  const earlier = all ? 0 : Math.max(0, chosen.length - AT_FIRST);
  const actions = (
    <>
      {main.length < moments.length && (
        <Choice checked={Boolean(details)} onChange={({ target }) => showDetails(target.checked ? '1' : undefined)}>
          Show {countOf(moments.length - main.length, 'smaller step')}
        </Choice>
      )}
      <Button small icon={Footprints} disabled={moments.length === 0} onClick={() => setStep('1')}>
        Step through on the map
      </Button>
    </>
  );
  return (
    <Card flush title="What happened" note="Oldest first. It fills in live" actions={actions}>
      {earlier > 0 && (
        <Button small variant="quiet" className="mx-2 mt-2" onClick={() => showAll('1')}>
          Show {earlier} earlier
        </Button>
      )}
      {moments.length === 0 && <Empty>Nothing is known to have happened.</Empty>}
      <MomentList moments={chosen.slice(earlier)} address={address} />
    </Card>
  );
}

/** One moment at a time, over a map on which the boxes that are still to come are empty. */
function Stepper({ moments, address }: Props): ReactNode {
  const [step, setStep] = useUrlParam('step');
  const map = useOperation('operator/map', address);
  const [router, href] = [useRouter(), useHref()];
  const at = Math.min(Math.max(1, Math.trunc(Number(step)) || 1), moments.length);
  const moment = moments[at - 1]!;
  const begun = new Set(moments.slice(0, at).map(({ part }) => part));
  const toCome = moments.flatMap(({ part }) => (part && !begun.has(part) ? part : []));
  const actions = (
    <>
      <Button small icon={ChevronLeft} disabled={at === 1} onClick={() => setStep(String(at - 1))}>
        Earlier
      </Button>
      <Button
        small
        variant="primary"
        icon={ChevronRight}
        disabled={at === moments.length}
        onClick={() => setStep(String(at + 1))}
      >
        Later
      </Button>
      <Button small variant="quiet" onClick={() => setStep(undefined)}>
        Back to the list
      </Button>
    </>
  );
  return (
    <Card flush title="What happened" note={`${at} of ${moments.length}`} actions={actions}>
      <div role="status" className="min-h-19 border-b px-4 py-3">
        <MomentView moment={moment} address={address} />
      </div>
      <QueryView query={map}>
        {({ nodes, edges }) => (
          <MapCanvas
            {...{ nodes, edges }}
            stage={{ current: moment.part, toCome }}
            onOpen={(part) => router.push(href(`${operatorPath(address.namespace, address.name, 'map')}?part=${part}`))}
          />
        )}
      </QueryView>
    </Card>
  );
}
