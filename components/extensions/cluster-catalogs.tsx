'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { useUrlParam } from '@/components/data/url-state';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { ObjectLink } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import type { Tone } from '@/components/ui/tone';
import { CLUSTER_CATALOGS } from '@/lib/base/kube/olm-v1';
import type { ClusterCatalogRow } from '@/lib/features/extensions/views';
import { GenerationBadge } from './generation';

const LOOKS: Record<ClusterCatalogRow['status'], [Tone, string]> = {
  serving: ['ok', 'Serving'],
  outdated: ['warn', 'Cannot update'],
  'not-served': ['bad', 'Not served'],
  unavailable: ['neutral', 'Unavailable'],
};

export function useClusterCatalogs(read?: string): ClusterCatalogRow[] {
  return useOperation('cluster-catalogs', { read }, { keepPrevious: true }).data?.catalogs ?? [];
}

export function ClusterCatalogList({ rows }: { rows: ClusterCatalogRow[] }): ReactNode {
  return (
    <ul aria-label="ClusterCatalogs" className="divide-y empty:hidden">
      {rows.map(({ name, status, detail }) => (
        <li key={name} className="flex items-center gap-3 px-4 py-2">
          <div className="min-w-0 flex-1 wrap-anywhere">
            <ObjectLink id={{ kind: CLUSTER_CATALOGS.kind, name }} /> <GenerationBadge generation="v1" />
            <div className="line-clamp-3 text-xs text-muted" title={detail}>
              {detail}
            </div>
          </div>
          <Badge tone={LOOKS[status][0]} icon>
            {LOOKS[status][1]}
          </Badge>
        </li>
      ))}
    </ul>
  );
}

/** No package server lists a ClusterCatalog's packages, so the Catalog screen lacks them until catalogd has been read. */
export function UnlistedClusterCatalogs(): ReactNode {
  const [read, setRead] = useUrlParam('read');
  return useClusterCatalogs(read).map(({ name, packages, detail }) => {
    if (packages === 'listed') return null;
    const list = (
      <Button small aria-label={`List the packages of ${name}`} onClick={() => setRead(name)}>
        List its packages
      </Button>
    );
    return (
      <Notice key={name} tone="neutral" action={packages === 'on-request' && list}>
        <span className="font-medium">The packages of ClusterCatalog {name} are not listed.</span>{' '}
        {packages === 'on-request' ? 'No extension uses it yet.' : detail}
      </Notice>
    );
  });
}
