'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { setUrlParams, useUrlParam } from '@/components/data/url-state';
import { Card } from '@/components/ui/card';
import { QueryView } from '@/components/ui/query-view';
import type { MapView } from '@/lib/features/object-map/views';
import { describeTargets } from '@/lib/state/install-modes';
import { MapCanvas } from './map-canvas';
import { PartDialog } from './part-dialog';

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
          {opened && <PartDialog node={opened} onClose={() => setUrlParams({ part: undefined, object: undefined })} />}
        </>
      )}
    </QueryView>
  );
}
