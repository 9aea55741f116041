'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { ArrowUp, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { operatorPath, planReviewPath } from '@/components/data/paths';
import { StateBadge } from '@/components/operators/state-badge';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Mono } from '@/components/ui/code';
import { Table, type Column } from '@/components/ui/table';
import { listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import type { ClusterSummary, FleetCell } from '@/lib/features/fleet/cluster-summary';
import type { FleetRow } from '@/lib/features/fleet/matrix';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { ClusterLink } from './cluster-link';

export interface FleetColumn {
  context: string;
  query: UseQueryResult<ClusterSummary>;
}

interface FleetTableProps {
  clusters: FleetColumn[];
  rows: FleetRow[];
  onPromote: (row: FleetRow, context: string) => void;
}

/** The newest version of the row that runs well somewhere. */
export function promotedCell({ cells }: FleetRow): FleetCell | undefined {
  const isUnproven = (cell: FleetCell): boolean => !cell.version || ['failed', 'installing'].includes(cell.state.kind);
  return cells
    .filter((cell): cell is FleetCell => typeof cell !== 'string' && !isUnproven(cell))
    .sort((a, b) => compareVersionText(b.version, a.version))[0];
}

export function FleetTable({ clusters, rows, onPromote }: FleetTableProps): ReactNode {
  const operator: Column<FleetRow> = {
    header: 'Operator',
    cell: ({ title, namespace, differences }) => (
      <>
        <div className="font-medium">{title}</div>
        <div className="text-xs text-muted">{namespace}</div>
        {differences.length > 0 && (
          <div className="text-xs text-warn">
            Differs in{' '}
            {listOf(
              differences.map((name) => (name === 'olm' ? 'OLM' : name)),
              Infinity,
            )}
          </div>
        )}
      </>
    ),
  };
  const columns = clusters.map(({ context, query }, index): Column<FleetRow> => ({
    className: 'min-w-44',
    header: (
      <span className="flex items-center gap-2">
        <ClusterLink context={context} href="/">
          {context}
        </ClusterLink>
        <ClusterBadge query={query} />
      </span>
    ),
    cell: (row) => <Cell row={row} index={index} context={context} onPromote={() => onPromote(row, context)} />,
  }));
  return (
    <Table
      label="Fleet"
      columns={[operator, ...columns]}
      rows={rows}
      rowKey={(row) => `${row.namespace}/${row.package}`}
    />
  );
}

function Cell(props: { row: FleetRow; index: number; context: string; onPromote: () => void }): ReactNode {
  const { row, index, context, onPromote } = props;
  const cell = row.cells[index]!;
  if (typeof cell === 'string')
    return <span className="text-muted">{cell === 'absent' ? 'Not installed' : 'Unknown'}</span>;
  const newest = promotedCell(row)?.version;
  const isBehind = newest && cell.version && !cell.generation && compareVersionText(cell.version, newest) < 0;
  return (
    <div className="flex flex-col items-start gap-1">
      <div className="whitespace-nowrap">
        <ClusterLink
          context={context}
          href={operatorPath(cell.generation ? EXTENSION_NAMESPACE : cell.namespace, cell.name)}
        >
          <Mono>{cell.version ?? 'none'}</Mono>
        </ClusterLink>
        <span className="text-xs text-muted">
          {' '}
          {[cell.channel, cell.generation && 'OLM v1'].filter(Boolean).join(' · ')}
        </span>
      </div>
      <div className="flex flex-wrap items-center gap-1.5">
        <StateBadge state={cell.state} />
        {cell.waitingPlan && (
          <ClusterLink
            context={context}
            href={planReviewPath(cell.namespace, cell.waitingPlan)}
            className="link text-xs"
          >
            Plan{cell.incoming && ` for ${cell.incoming}`}
          </ClusterLink>
        )}
        {isBehind && (
          <Button small icon={ArrowUp} onClick={onPromote}>
            Promote to {newest}
          </Button>
        )}
      </div>
    </div>
  );
}

function ClusterBadge({ query: { data, error } }: Pick<FleetColumn, 'query'>): ReactNode {
  const status = error ? 'failed' : (data?.freshness.status ?? 'loading');
  if (status === 'ready') return data?.freshness.namespaces && <Badge icon={Lock}>Some namespaces</Badge>;
  const looks = {
    loading: ['neutral', data ? 'Slow to answer' : 'Connecting'],
    stale: ['warn', 'Stale'],
    forbidden: ['neutral', 'Forbidden'],
    'not-served': ['neutral', 'No OLM v0'],
    unknown: ['neutral', 'Unknown'],
    failed: ['bad', 'Unreachable'],
  } as const;
  const [tone, label] = looks[status];
  return (
    <Badge tone={tone} icon>
      {label}
    </Badge>
  );
}
