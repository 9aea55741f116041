import { CircleCheck } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { useUrlParam } from '@/components/data/url-state';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Choice } from '@/components/ui/form';
import { Empty } from '@/components/ui/query-view';
import { tally } from '@/lib/base/check/finding';
import { findingMarks } from '@/lib/features/workbench/marks';
import type { Bench } from './bench';
import { BesideGraph } from './beside-graph';
import { FindingList } from './finding-list';

export function LintTool({ bench }: { bench: Bench }): ReactNode {
  const { pkg, report } = bench;
  const [notes, setNotes] = useUrlParam('notes');
  // A fault of a whole file may be why part of this package is missing.
  const all = useMemo(
    () => report.findings.filter((finding) => !pkg || (finding.package ?? pkg.name) === pkg.name),
    [report, pkg],
  );
  const shown = useMemo(() => all.filter(({ severity }) => notes || severity !== 'info'), [all, notes]);
  const marks = useMemo(() => findingMarks(shown), [shown]);
  const isValid = all[0]?.severity !== 'error';
  return (
    <BesideGraph bench={bench} marks={marks}>
      <Card flush title="Findings" note={tally(all)}>
        <div className="flex flex-wrap items-center justify-between gap-2 border-b px-4 py-2">
          <Badge icon tone={isValid ? 'ok' : 'bad'}>
            {isValid ? 'Passes' : 'Fails'} the rules of opm validate
          </Badge>
          {all.at(-1)?.severity === 'info' && (
            <Choice checked={Boolean(notes)} onChange={({ target }) => setNotes(target.checked ? 'shown' : undefined)}>
              Show notes
            </Choice>
          )}
        </div>
        {bench.manifestsNote && <p className="border-b px-4 py-2 text-muted">{bench.manifestsNote}</p>}
        {shown.length === 0 ? (
          <Empty icon={CircleCheck}>No errors or warnings.</Empty>
        ) : (
          <FindingList bench={bench} findings={shown} />
        )}
      </Card>
    </BesideGraph>
  );
}
