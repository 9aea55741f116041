import type { ReactNode } from 'react';
import { useUrlParam } from '@/components/data/url-state';
import { PackageGraph, type PackageGraphProps } from '@/components/graph/package-graph';
import { useGraphUrlState } from '@/components/graph/use-graph-url-state';
import { Card } from '@/components/ui/card';
import type { Bench } from './bench';

interface Props extends Partial<
  Pick<PackageGraphProps, 'pkg' | 'before' | 'generation' | 'marks' | 'route' | 'actions'>
> {
  bench: Bench;
  /** Wide cards, in the graph's column. */
  above?: ReactNode;
  below?: ReactNode;
  children: ReactNode;
}

/** A tool's cards, with the package's graph beside them; with no package, the cards alone. */
export function BesideGraph({ bench, pkg = bench.pkg, above, below, children, ...overlays }: Props): ReactNode {
  const choices = useGraphUrlState();
  const [release] = useUrlParam('release');
  if (!pkg) return children;
  const { key, origin } = bench.choice;
  const source = { catalog: key, release, dropped: origin === 'dropped' ? bench.source : undefined };
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[19rem_minmax(0,1fr)] 2xl:grid-cols-[23rem_minmax(0,1fr)]">
      {/* The cards scroll by themselves, so that the graph is never clipped and never scrolls away from a long list. */}
      <div
        role="group"
        aria-label="Tool"
        tabIndex={0}
        className="relative flex min-w-0 flex-col gap-4 *:shrink-0 lg:sticky lg:top-14 lg:max-h-[calc(100vh-4.5rem)] lg:overflow-y-auto"
      >
        {children}
      </div>
      <div className="flex min-w-0 flex-col gap-4">
        {above}
        <Card flush>
          <PackageGraph pkg={pkg} source={source} {...choices} {...overlays} />
        </Card>
        {below}
      </div>
    </div>
  );
}
