'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { setUrlParams, useUrlParam } from '@/components/data/url-state';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { ObjectLink } from '@/components/ui/link';
import { QueryView } from '@/components/ui/query-view';
import { Table, type Column } from '@/components/ui/table';
import type { Moment } from '@/lib/features/object-map/timeline';
import type { MapView } from '@/lib/features/object-map/views';
import { describeTargets } from '@/lib/state/install-modes';
import { MapCanvas } from './map-canvas';
import { PartDialog } from './part-dialog';

const TIMELINE: Column<Moment>[] = [
  {
    header: 'When',
    cell: ({ time }) => <time dateTime={time}>{new Date(time).toLocaleString()}</time>,
    className: 'whitespace-nowrap text-muted tabular-nums',
  },
  { header: 'Object', cell: ({ object }) => <ObjectLink id={object} withKind />, className: 'min-w-56' },
  {
    header: 'What',
    cell: ({ title, warning }) =>
      warning ? (
        <Badge tone="warn" icon>
          {title}
        </Badge>
      ) : (
        title
      ),
  },
  { header: 'Detail', cell: ({ detail }) => detail, className: 'min-w-56 text-muted wrap-anywhere' },
];

function whereabouts({ runsIn, watches, isCopy }: MapView): string {
  if (isCopy)
    return `It runs in namespace ${runsIn}, and watches this namespace. What you see here is a copy of its CSV.`;
  const watching = watches ? `watches ${describeTargets(watches)}` : 'what it watches is not known';
  return `It runs in namespace ${runsIn}, and ${watching}.`;
}

export function MapTab(): ReactNode {
  const query = useOperation('operator/map', usePathParams<'namespace' | 'name'>());
  const [part, open] = useUrlParam('part');
  const opened = query.data?.nodes.find((node) => node.part === part);
  return (
    <QueryView query={query}>
      {(view) => (
        <>
          <Card flush title="What OLM made" note={whereabouts(view)}>
            <MapCanvas nodes={view.nodes} edges={view.edges} onOpen={open} />
          </Card>
          <Card flush title="Timeline" note="Oldest first. Events expire after about an hour.">
            <FreshnessNotice of={view.events} what="Events" className="m-2" />
            <Table label="Timeline" columns={TIMELINE} rows={view.timeline} />
          </Card>
          {opened && <PartDialog node={opened} onClose={() => setUrlParams({ part: undefined, object: undefined })} />}
        </>
      )}
    </QueryView>
  );
}
