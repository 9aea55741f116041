'use client';

import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { Notice } from '@/components/ui/notice';
import type { Tone } from '@/lib/base/text/tone';
import { countOf, listOf } from '@/lib/base/text/words';
import type { PlansToCome } from '@/lib/features/operators/plans-to-come';

const FIRST_SHOWN = 5;

const ENDINGS: Record<PlansToCome['end'], { title: string; tone: Tone } | undefined> = {
  head: undefined,
  'dead-end': { title: 'It stops short of the head', tone: 'warn' },
  'held-back': { title: 'It is held back', tone: 'warn' },
  conflict: { title: 'OLM cannot resolve the namespace', tone: 'warn' },
  ambiguous: { title: 'Chance decides', tone: 'info' },
  endless: { title: 'It never settles', tone: 'warn' },
  unknown: { title: 'What follows is unknown', tone: 'neutral' },
};

/** The forecast for one operator. It shows nothing for one that has arrived at the head. */
export function PlansToComeCard({ forecast, actions }: { forecast: PlansToCome; actions?: ReactNode }): ReactNode {
  const { plans, end, message, obstacle } = forecast;
  const [showsAll, setShowsAll] = useState(false);
  if (plans.length === 0 && (end === 'head' || end === 'dead-end')) return null;
  const shown = showsAll ? plans : plans.slice(0, FIRST_SHOWN);
  const ending = ENDINGS[end];
  const destination = end === 'head' ? `to the head, ${plans.at(-1)!.version}` : `to ${plans.at(-1)?.version}`;
  return (
    <Card
      flush
      title="Plans to come"
      note={plans.length > 0 && `${countOf(plans.length, 'plan')} ${destination}, if each is approved and succeeds`}
      actions={plans.length > 0 && actions}
    >
      {obstacle && plans.length > 0 && (
        <Notice tone="warn" className="m-2">
          {obstacle}
        </Notice>
      )}
      {shown.length > 0 && (
        <ol className="divide-y">
          {shown.map((plan) => (
            <PlanLine key={plan.number} plan={plan} />
          ))}
        </ol>
      )}
      {shown.length < plans.length && (
        <div className="border-t px-2 py-1.5">
          <Button small variant="quiet" onClick={() => setShowsAll(true)}>
            Show all {plans.length}
          </Button>
        </div>
      )}
      {ending && (
        <Notice {...ending} className="m-2">
          {message}
        </Notice>
      )}
    </Card>
  );
}

function PlanLine({ plan }: { plan: PlansToCome['plans'][number] }): ReactNode {
  const { number, from, version, catalog, dependencies, neighbours, detour } = plan;
  const added = dependencies.map(
    (each) => `${each.package} ${each.version}${each.catalog === catalog ? '' : ` from ${each.catalog}`}`,
  );
  const moved = neighbours.map((each) => `${each.package} ${each.from ? `${each.from} → ` : ''}${each.version}`);
  return (
    <li className="flex flex-wrap items-baseline gap-x-4 gap-y-0.5 px-4 py-2">
      <span className="w-12 shrink-0 text-xs whitespace-nowrap text-muted">Plan {number}</span>
      <span className="min-w-36">
        <Mono>
          <span className="text-muted">{from ?? 'none'} → </span>
          {version}
        </Mono>
      </span>
      <div className="min-w-0 flex-1 basis-56 wrap-anywhere empty:hidden">
        {added.length > 0 && (
          <p>
            Installs {added.length === 1 ? 'the dependency' : 'the dependencies'} {listOf(added, 8)}.
          </p>
        )}
        {moved.length > 0 && <p className="text-muted">The same plan holds {listOf(moved)}.</p>}
        {detour && <p className="text-warn">{detour}</p>}
      </div>
    </li>
  );
}
