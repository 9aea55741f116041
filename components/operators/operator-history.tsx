import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { ObjectLink } from '@/components/ui/link';
import { Empty } from '@/components/ui/query-view';
import { Table } from '@/components/ui/table';
import type { Tone } from '@/components/ui/tone';
import type { ExtensionView } from '@/lib/features/extensions/views';
import type { OperatorView } from '@/lib/features/operators/views';
import { isKnown } from '@/lib/state/collection';

const PHASE_TONES = new Map<string | undefined, Tone>([
  ['Succeeded', 'ok'],
  ['Complete', 'ok'],
  ['Failed', 'bad'],
  ['RequiresApproval', 'accent'],
]);

function Phase({ phase }: { phase: string | undefined }): ReactNode {
  return <Badge tone={PHASE_TONES.get(phase)}>{phase ?? 'No phase'}</Badge>;
}

export function Conditions({ view: { extension } }: { view: ExtensionView }): ReactNode {
  const conditions = (extension.status?.conditions ?? []).filter(
    ({ type, status }) => !type?.endsWith('Deprecated') || status === 'True',
  );
  return (
    <Card flush title="Conditions" note="Installed only says that the manifests were applied">
      <Table
        label="Conditions"
        capped
        rows={conditions}
        columns={[
          { header: 'Condition', cell: ({ type, status }) => `${type}=${status}`, className: 'whitespace-nowrap' },
          {
            header: 'Why',
            cell: ({ reason, message }) => <span title={reason}>{message ?? reason}</span>,
            className: 'w-full min-w-40 wrap-anywhere',
          },
        ]}
      />
    </Card>
  );
}

export function PlanSteps({ view: { plan, plans, row } }: { view: OperatorView }): ReactNode {
  const { namespace } = row;
  const isOfSeveral = new Set(plan?.steps.map(({ csv }) => csv)).size > 1;
  if (!plan) {
    return (
      <Card title="Plan" flush>
        {isKnown(plans, namespace) ? (
          <Empty>No InstallPlan names this operator.</Empty>
        ) : (
          <FreshnessNotice of={plans} what="InstallPlans" className="m-2" />
        )}
      </Card>
    );
  }
  return (
    <Card
      title="Plan"
      note={<ObjectLink id={{ kind: 'InstallPlan', namespace, name: plan.name }} />}
      actions={<Phase phase={plan.phase} />}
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
