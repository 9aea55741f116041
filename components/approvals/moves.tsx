import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { operatorPath } from '@/components/data/paths';
import { Badge } from '@/components/ui/badge';
import { Mono } from '@/components/ui/code';
import { Link } from '@/components/ui/link';
import type { PlanSummary } from '@/lib/features/approvals/view';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import type { Move } from '@/lib/state/plan';

/** Every operator that a plan moves, from which version to which. */
export function Moves({ plan }: { plan: PlanSummary }): ReactNode {
  const { moves } = plan;
  return (
    <ul aria-label="Operators moved" className="flex flex-col gap-0.5">
      {moves.map((move) => (
        <li key={move.csv}>
          <MoveLabel plan={plan} move={move} />
        </li>
      ))}
    </ul>
  );
}

/** The page of the operator, unless the plan has yet to install it. */
export function pathOfMoved({ generation, namespace, name }: PlanSummary, { subscription }: Move): string | undefined {
  if (generation === 'v1') return operatorPath(EXTENSION_NAMESPACE, name);
  return subscription && operatorPath(namespace, subscription);
}

export function MoveLabel({ plan, move }: { plan: PlanSummary; move: Move }): ReactNode {
  const path = pathOfMoved(plan, move);
  const name = move.package ?? move.csv;
  const from = move.from ?? move.replaces;
  const install = move.isStopped ? 'reinstall' : move.subscription ? 'new install' : 'new';
  return (
    <span className="inline-flex flex-wrap items-center gap-x-1.5 font-normal">
      <span className="font-semibold wrap-anywhere">
        {path ? (
          <Link href={path} className="hover:underline">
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
