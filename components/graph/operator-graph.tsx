'use client';

import { useMemo, type ReactNode } from 'react';
import { usePackage } from '@/components/catalog/use-package';
import { useOperation } from '@/components/data/api';
import { QueryView } from '@/components/ui/query-view';
import type { Install } from '@/lib/features/catalog/installs';
import { catalogKey } from '@/lib/state/cluster-state';
import { PackageGraph, type PackageGraphProps } from './package-graph';

interface OperatorGraphProps extends Omit<PackageGraphProps, 'pkg' | 'edges' | 'markers' | 'source' | 'actions'> {
  namespace: string;
  subscription: string;
  actions?: (install: Install, bundle: string) => ReactNode;
}

/** The graph of a Subscription's package, with that operator alone marked on it. */
export function OperatorGraph({ namespace, subscription, actions, ...rest }: OperatorGraphProps): ReactNode {
  const install = useOperation('packages/subscribed', { namespace, name: subscription });
  const query = usePackage(install.data?.catalog, install.data?.package);
  const installs = useMemo(() => install.data && [install.data], [install.data]);
  return (
    <QueryView query={install}>
      {(shown) => (
        <QueryView query={query}>
          {({ pkg, edges }) => (
            <PackageGraph
              pkg={pkg}
              edges={edges}
              markers={shown.markers}
              source={{ catalog: catalogKey(shown.catalog), installs }}
              actions={actions && ((bundle) => actions(shown, bundle))}
              {...rest}
            />
          )}
        </QueryView>
      )}
    </QueryView>
  );
}
