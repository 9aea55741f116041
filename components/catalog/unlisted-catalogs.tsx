'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { useUrlParam } from '@/components/data/url-state';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';

/** No package server lists a ClusterCatalog's packages, so the Catalog screen lacks them until catalogd has been read. */
export function UnlistedClusterCatalogs(): ReactNode {
  const [read, setRead] = useUrlParam('read');
  const { data } = useOperation('cluster-catalogs', { read }, { keepPrevious: true });
  return data?.catalogs.map(({ name, packages, detail }) => {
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
