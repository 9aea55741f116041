import type { ReactNode } from 'react';
import type { Bench } from './bench';
import { MirrorCheckCard } from './mirror-check-card';
import { MirrorPlanCard } from './mirror-plan-card';

export function MirrorTool({ bench }: { bench: Bench }): ReactNode {
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
      <MirrorPlanCard bench={bench} />
      <MirrorCheckCard bench={bench} />
    </div>
  );
}
