import type { ReactNode } from 'react';
import { PackageGraph, type PackageGraphProps } from '@/components/graph/package-graph';
import { useGraphUrlState } from '@/components/graph/use-graph-url-state';
import { Card } from '@/components/ui/card';
import type { CatalogPackage } from '@/lib/catalog/model';

interface Props extends Pick<PackageGraphProps, 'marks' | 'route' | 'actions'> {
  pkg: CatalogPackage | undefined;
  children: ReactNode;
}

/** A tool's cards, with the package's graph beside them; with no package, the cards alone. */
export function BesideGraph({ pkg, children, ...overlays }: Props): ReactNode {
  const choices = useGraphUrlState();
  if (!pkg) return children;
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[23rem_minmax(0,1fr)]">
      <div className="flex min-w-0 flex-col gap-4">{children}</div>
      <Card flush title="Graph" className="lg:sticky lg:top-14">
        <PackageGraph pkg={pkg} {...choices} {...overlays} />
      </Card>
    </div>
  );
}
