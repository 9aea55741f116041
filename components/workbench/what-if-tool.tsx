import { useMemo, type ReactNode } from 'react';
import { setUrlParams } from '@/components/data/url-state';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { tally } from '@/lib/base/check/finding';
import { labelOf } from '@/lib/catalog/labels';
import { findBundle, type CatalogPackage } from '@/lib/catalog/model';
import { diffCatalogs } from '@/lib/features/workbench/diff/diff';
import { changeMarks, findingMarks } from '@/lib/features/workbench/marks';
import type { Bench } from './bench';
import { BesideGraph } from './beside-graph';
import { StrandedCard, SubscriptionsCard } from './consequences';
import { FindingList } from './finding-list';
import { ChangedFiles, RescueCard } from './what-if-changes';
import { WhatIfForm } from './what-if-form';

export function WhatIfTool({
  bench,
  pkg,
  original,
}: {
  bench: Bench;
  pkg: CatalogPackage;
  original: CatalogPackage;
}): ReactNode {
  const { edit, report, source, catalog } = bench;
  const { diff, findings, marks } = useMemo(() => {
    const diff = diffCatalogs({ packages: [original] }, { packages: [pkg] });
    const findings = report.findings.filter(
      (finding) => finding.subject.package === pkg.name && finding.severity !== 'info',
    );
    return { diff, findings, marks: [...findingMarks(findings), ...changeMarks(diff)] };
  }, [original, pkg, report]);

  const removeButton = (bundle: string): ReactNode => {
    const removed = bench.whatIf.edit?.remove ?? [];
    const isRemoved = removed.includes(bundle);
    const next = isRemoved ? removed.filter((name) => name !== bundle) : [...removed, bundle];
    const toggle = (): void => setUrlParams({ remove: next.map((name) => labelOf(original, name)).join(', ') });
    return (
      findBundle(original, bundle) && (
        <Button small className="self-start" onClick={toggle}>
          {isRemoved ? 'Put it back' : 'Try without it'}
        </Button>
      )
    );
  };

  return (
    <BesideGraph
      bench={bench}
      before={edit && original}
      marks={marks}
      actions={removeButton}
      above={<RescueCard bench={bench} original={original} />}
      below={<ChangedFiles bench={bench} original={original} />}
    >
      <WhatIfForm original={original} whatIf={bench.whatIf} />
      {edit && <StrandedCard bench={bench} diff={diff} />}
      {findings.length > 0 && (
        <Card flush title="Findings" note={tally(findings)}>
          <FindingList bench={bench} findings={findings} />
        </Card>
      )}
      {edit && <SubscriptionsCard source={bench.choice} before={source} after={catalog} />}
    </BesideGraph>
  );
}
