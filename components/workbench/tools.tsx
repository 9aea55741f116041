import { FlaskConical, PackageSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { setUrlParams, useUrlParam } from '@/components/data/url-state';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Empty } from '@/components/ui/query-view';
import { Tabs } from '@/components/ui/tabs';
import { goTo, NO_WHAT_IF, type Bench } from './bench';
import { CompareTool } from './compare-tool';
import { DependenciesTool } from './dependencies-tool';
import { LintTool } from './lint-tool';
import { MirrorTool } from './mirror-tool';
import { RoutesTool } from './routes-tool';
import { WhatIfTool } from './what-if-tool';

const TOOLS = new Map([
  ['lint', 'Lint'],
  ['routes', 'Routes'],
  ['dependencies', 'Dependencies'],
  ['compare', 'Compare'],
  ['what-if', 'What if'],
  ['mirror', 'Mirror'],
]);

export function Tools({ bench }: { bench: Bench }): ReactNode {
  const [chosen = ''] = useUrlParam('tool');
  const tool = TOOLS.has(chosen) ? chosen : 'lint';
  const tabs = [...TOOLS].map(([name, label]) => ({
    label,
    current: name === tool,
    onSelect: () => name !== tool && goTo({ tool: name }),
  }));
  const discard = (
    <Button small onClick={() => setUrlParams(NO_WHAT_IF)}>
      Discard it
    </Button>
  );
  return (
    <>
      <Tabs label="Tools" tabs={tabs} />
      {bench.edit && tool !== 'what-if' && (
        <Notice tone="accent" icon={FlaskConical} action={discard}>
          This shows {bench.packageName} as it would be after your what-if. No file has changed.
        </Notice>
      )}
      <Tool key={`${bench.choice.key} ${bench.packageName}`} tool={tool} bench={bench} />
    </>
  );
}

function Tool({ tool, bench }: { tool: string; bench: Bench }): ReactNode {
  const { pkg, original, packageName } = bench;
  if (tool === 'compare') return <CompareTool bench={bench} />;
  if (tool === 'mirror') return <MirrorTool bench={bench} />;
  if (pkg || !packageName) {
    if (tool === 'lint') return <LintTool bench={bench} />;
    if (tool === 'dependencies') return <DependenciesTool bench={bench} />;
  }
  if (pkg && original)
    return tool === 'routes' ? (
      <RoutesTool bench={bench} pkg={pkg} />
    ) : (
      <WhatIfTool bench={bench} pkg={pkg} original={original} />
    );
  return (
    <Card>
      <Empty icon={PackageSearch}>
        {packageName && `This catalog has no package ${packageName}. `}Choose a package above.
      </Empty>
    </Card>
  );
}
