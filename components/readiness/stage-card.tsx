'use client';

import { useState, type ReactNode } from 'react';
import { routeReviewPath } from '@/components/approvals/route/path';
import { extensionPath, extensionReviewPath, operatorPath } from '@/components/data/paths';
import { GenerationBadge } from '@/components/operators/generation';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { Link } from '@/components/ui/link';
import { gapsIn } from '@/lib/base/check/check';
import { countOf } from '@/lib/base/text/words';
import {
  operatorsIn,
  reasonsOf,
  STAGE_TITLES,
  type OperatorReadiness,
  type Stage,
} from '@/lib/features/readiness/views';

const SHOWN_AT_ONCE = 50;
/** A sentence that names a flag is for those with a command line. */
const FLAG_ADVICE = / [^.]* --\w[^.]*\./g;

export function StageCard({ stage, operators }: { stage: Stage; operators: OperatorReadiness[] }): ReactNode {
  const [limit, setLimit] = useState(SHOWN_AT_ONCE);
  const listed = operatorsIn(stage, operators);
  if (listed.length === 0) return null;
  const list = (
    <>
      <ol className="divide-y">
        {listed.slice(0, limit).map((operator) => (
          <Row
            key={`${operator.generation}/${operator.namespace}/${operator.name}`}
            stage={stage}
            operator={operator}
          />
        ))}
      </ol>
      {listed.length > limit && (
        <div className="border-t px-4 py-2">
          <Button small onClick={() => setLimit(limit + SHOWN_AT_ONCE)}>
            Show more
          </Button>
        </div>
      )}
    </>
  );
  const isQuiet = stage === 'ready' && listed.every(({ unchecked }) => gapsIn(unchecked).length === 0);
  return (
    <Card
      flush
      title={STAGE_TITLES[stage]}
      note={countOf(listed.length, 'operator') + (stage === 'before' && listed.length > 1 ? ', in this order' : '')}
    >
      {isQuiet ? (
        <details>
          <summary className="cursor-pointer px-4 py-2 text-muted">Show them</summary>
          {list}
        </details>
      ) : (
        list
      )}
    </Card>
  );
}

function Row({ stage, operator }: { stage: Stage; operator: OperatorReadiness }): ReactNode {
  const { namespace, name, generation, verdict, installed, clearedBy, route, afterCluster, notes, unchecked } =
    operator;
  const page = generation === 'v1' ? extensionPath(name) : operatorPath(namespace, name);
  const versions = stage === 'after' ? [clearedBy ?? installed, afterCluster] : [installed ?? 'none', ...route];
  const isRepeated = stage === 'after' && verdict !== 'ready';
  const sentences = (items: string[], className = ''): ReactNode =>
    !isRepeated &&
    items.map((item) => (
      <p key={item} className={`wrap-anywhere ${className}`}>
        {item}
      </p>
    ));
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-1 px-4 py-2">
      <div className="flex min-w-0 flex-1 basis-64 flex-col gap-0.5">
        <div className="flex flex-wrap items-baseline gap-x-3 gap-y-0.5">
          <Link href={page} className="font-medium hover:text-accent hover:underline">
            {operator.package}
          </Link>
          <Mono>{versions.join(stage === 'after' ? ' … ' : ' → ')}</Mono>
          <GenerationBadge generation={generation} />
          <span className="text-xs text-muted">{namespace}</span>
        </div>
        {sentences(reasonsOf(operator))}
        {verdict === 'blocked' && notes.length === 0 && sentences([operator.findings[0]!.advice], 'font-medium')}
        {sentences(
          [
            ...notes,
            ...(verdict === 'unknown'
              ? []
              : unchecked.map(({ reason }) => `Not checked: ${reason.replace(FLAG_ADVICE, '')}`)),
          ],
          'text-xs text-muted',
        )}
      </div>
      {stage === 'before' && clearedBy && (
        <ButtonLink
          small
          href={
            generation === 'v1' ? extensionReviewPath(name, clearedBy) : routeReviewPath(namespace, name, clearedBy)
          }
        >
          Review the route to {clearedBy}
        </ButtonLink>
      )}
    </li>
  );
}
