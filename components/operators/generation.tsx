'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { Badge } from '@/components/ui/badge';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import type { CatalogId } from '@/lib/state/cluster-state';
import type { Generations } from '@/lib/state/extensions';

export function useGenerations(): Generations | undefined {
  return useOperation('generations', {}, { live: 'cluster' }).data;
}

/** Where a cluster has only v0, there is nothing to tell it from, so nothing shows. */
export function GenerationBadge({ generation }: { generation: 'v0' | 'v1' }): ReactNode {
  if (useGenerations() !== 'both' && generation === 'v0') return null;
  return (
    <Badge tone={generation === 'v1' ? 'info' : 'neutral'} title={`Managed by OLM ${generation}`}>
      {generation}
    </Badge>
  );
}

/** Leaves out what only OLM v0 has, on a cluster with v1 alone. */
export function WithV0({ children }: { children: ReactNode }): ReactNode {
  return useGenerations() === 'v1' ? null : children;
}

export function CatalogGenerationBadge({ catalog }: { catalog: CatalogId }): ReactNode {
  return <GenerationBadge generation={catalog.namespace === CLUSTER_CATALOG_NAMESPACE ? 'v1' : 'v0'} />;
}
