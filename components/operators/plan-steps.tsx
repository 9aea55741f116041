import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { ObjectLink } from '@/components/ui/link';
import { Table } from '@/components/ui/table';
import type { OperatorView } from '@/lib/features/operators/views';

/** How far a plan has got while it runs, and where it stopped if it failed. */
export function PlanSteps({ view: { plan, row } }: { view: OperatorView }): ReactNode {
  const { namespace } = row;
  const isOfSeveral = new Set(plan?.steps.map(({ csv }) => csv)).size > 1;
  if (!plan || plan.phase === 'Complete' || plan.phase === 'RequiresApproval') return null;
  return (
    <Card
      title="Plan"
      note={<ObjectLink id={{ kind: 'InstallPlan', namespace, name: plan.name }} />}
      actions={<Badge tone={plan.phase === 'Failed' ? 'bad' : 'neutral'}>{plan.phase}</Badge>}
      flush
    >
      <Table
        label="Steps of the plan"
        capped
        rows={plan.steps}
        columns={[
          ...(isOfSeveral
            ? [{ header: 'For', cell: ({ csv }: { csv?: string }) => csv, className: 'max-w-32 truncate text-muted' }]
            : []),
          { header: 'Kind', cell: ({ kind }) => kind, className: 'text-muted' },
          {
            header: 'Name',
            cell: ({ name }) => <span title={name}>{name}</span>,
            className: 'w-full max-w-0 min-w-28 truncate',
          },
          {
            header: 'Status',
            cell: ({ status }) => (status === 'Unknown' ? <span className="text-muted">Not run</span> : status),
            className: 'whitespace-nowrap',
          },
        ]}
      />
    </Card>
  );
}
