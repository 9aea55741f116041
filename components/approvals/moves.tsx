import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { operatorPath } from '@/components/data/paths';
import { Badge } from '@/components/ui/badge';
import { Mono } from '@/components/ui/code';
import { Link } from '@/components/ui/link';
import type { PlanSummary } from '@/lib/features/approvals/view';
import type { Move } from '@/lib/state/plan';

/** Every operator that a plan moves, from which version to which. */
export function Moves({ plan: { namespace, moves } }: { plan: PlanSummary }): ReactNode {
  return (
    <ul aria-label="Operators moved" className="flex flex-col gap-0.5">
      {moves.map((move) => (
        <li key={move.csv}>
          <MoveLabel namespace={namespace} move={move} />
        </li>
      ))}
    </ul>
  );
}

export function MoveLabel({ namespace, move }: { namespace: string; move: Move }): ReactNode {
  const name = move.package ?? move.csv;
  const from = move.from ?? move.replaces;
  const install = move.isStopped ? 'reinstall' : move.subscription ? 'new install' : 'new';
  return (
    <span className="inline-flex flex-wrap items-center gap-x-1.5 font-normal">
      <span className="font-semibold wrap-anywhere">
        {move.subscription ? (
          <Link href={operatorPath(namespace, move.subscription)} className="hover:underline">
            {name}
          </Link>
        ) : (
          name
        )}
      </span>{' '}
      <span className="text-muted">{from ? <Mono>{from}</Mono> : install}</span>{' '}
      <ArrowRight aria-hidden className="size-3.5 text-muted" />
      <span className="sr-only">to</span> <Mono>{move.to ?? move.csv}</Mono>{' '}
      {move.isStopped && (
        <Badge tone="bad" icon>
          Stopped until this plan runs
        </Badge>
      )}
    </span>
  );
}
