'use client';

import clsx from 'clsx';
import { Circle, CircleCheck, CircleX, UserRound, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { operatorPath } from '@/components/data/paths';
import { withParams } from '@/components/data/url-state';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code';
import { Link } from '@/components/ui/link';
import { Empty, QueryView } from '@/components/ui/query-view';
import { groupBy } from '@/lib/base/group-by';
import { countOf } from '@/lib/base/text/words';
import type { Moment } from '@/lib/features/timeline/timeline';
import type { OperatorName } from '@/lib/state/find-operator';
import { memberKey } from '@/lib/state/operator-objects/member';
import { PARTS } from '@/lib/state/operator-objects/parts';

const LOOKS: Record<Moment['kind'], [LucideIcon, string]> = {
  decision: [UserRound, 'text-accent'],
  result: [CircleCheck, 'text-ok'],
  trouble: [CircleX, 'text-bad'],
  detail: [Circle, 'scale-50 text-muted'],
};

const dayOf = ({ time }: Moment): string => new Date(time).toLocaleDateString(undefined, { dateStyle: 'full' });

export function MomentList({ moments, address }: { moments: Moment[]; address: OperatorName }): ReactNode {
  return [...groupBy(moments, dayOf)].map(([day, ofDay]) => (
    <div key={day} className="px-4 py-2">
      <h3 className="py-1 text-xs font-semibold text-muted">{day}</h3>
      <ol>
        {ofDay.map((moment, index) => (
          <li key={index} className="py-1">
            <MomentView moment={moment} address={address} />
          </li>
        ))}
      </ol>
    </div>
  ));
}

export function MomentView({ moment, address }: { moment: Moment; address: OperatorName }): ReactNode {
  const { time, by, what, why, raw, part, object, kind, note = {} } = moment;
  const [Icon, colour] = LOOKS[kind];
  const query = withParams(new URLSearchParams(), { part, object: object && memberKey(object) });
  const overrides = [
    note.windowOverride && `Outside its maintenance window: ${note.windowOverride}`,
    note.holdOverride && `Despite a hold: ${note.holdOverride}`,
  ].filter(Boolean);
  return (
    <div className="flex gap-2.5">
      <time dateTime={time} title={time} className="w-19 shrink-0 pt-1 text-xs text-muted tabular-nums">
        {new Date(time).toLocaleTimeString()}
      </time>
      <Icon aria-hidden className={clsx('mt-1 size-4 shrink-0', colour)} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <div className="leading-6">
          <span className={clsx(kind !== 'detail' && 'font-semibold')}>{what}</span>{' '}
          <span className="text-muted">{[by, note.ticket].flatMap((each) => (each ? `· ${each}` : [])).join(' ')}</span>{' '}
          {part && object && (
            <Link
              href={`${operatorPath(address.namespace, address.name, 'map')}?${query}`}
              className="link ml-1 inline-block py-1 text-xs leading-4"
              title={PARTS[part].title}
            >
              On the map
            </Link>
          )}
        </div>
        {why && <p className="text-xs text-muted">{why}</p>}
        {note.reason && <q className="block">{note.reason}</q>}
        {overrides.map((line) => (
          <p key={line} className="text-warn">
            {line}
          </p>
        ))}
        {Boolean(note.acknowledged?.length) && (
          <details className="text-xs text-warn">
            <summary>Despite {countOf(note.acknowledged!.length, 'finding')}</summary>
            <CodeBlock label="the findings" text={note.acknowledged!.join('\n')} wrap />
          </details>
        )}
        {raw && (
          <details className="text-xs text-muted">
            <summary>The message</summary>
            <CodeBlock label="the message" text={raw} wrap className="max-h-40" />
          </details>
        )}
      </div>
    </div>
  );
}

const LATEST = 4;

export function RecentMoments({ address, children }: { address: OperatorName; children?: ReactNode }): ReactNode {
  const query = useOperation('operator/timeline', { ...address, latest: LATEST });
  const whole = (
    <ButtonLink small variant="quiet" href={operatorPath(address.namespace, address.name, 'timeline')}>
      The whole timeline
    </ButtonLink>
  );
  return (
    <Card flush title="Lately" actions={whole}>
      <QueryView query={query}>
        {({ moments, gaps }) => (
          <>
            {moments.length === 0 && gaps.length === 0 && <Empty>Nothing has happened yet.</Empty>}
            <MomentList moments={moments} address={address} />
            {gaps.length > 0 && (
              <p className="px-4 py-2 text-xs text-muted">Some of its history cannot be read here.</p>
            )}
          </>
        )}
      </QueryView>
      <div className="flex flex-col items-start gap-2 border-t px-4 py-2 empty:hidden">{children}</div>
    </Card>
  );
}
