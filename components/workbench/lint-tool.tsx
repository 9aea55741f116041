import { useMemo, type ReactNode } from 'react';
import { useUrlParam } from '@/components/data/url-state';
import { Card } from '@/components/ui/card';
import { Choice } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { gapsIn } from '@/lib/base/check/check';
import { isError } from '@/lib/base/check/finding';
import { countOf } from '@/lib/base/text/words';
import { MANIFESTS_RULE, type LintFinding } from '@/lib/features/lint/lint';
import { findingMarks } from '@/lib/features/workbench/marks';
import type { Bench } from './bench';
import { BesideGraph } from './beside-graph';
import { FindingList } from './finding-list';

export function LintTool({ bench }: { bench: Bench }): ReactNode {
  const { pkg, report } = bench;
  const [notes, setNotes] = useUrlParam('notes');
  // A fault of a whole file may be why part of this package is missing.
  const all = useMemo(
    () => report.findings.filter(({ subject }) => !pkg || (subject.package ?? pkg.name) === pkg.name),
    [report, pkg],
  );
  const shown = useMemo(() => all.filter(({ severity }) => notes || severity !== 'info'), [all, notes]);
  const marks = useMemo(() => findingMarks(shown), [shown]);
  const noteCount = all.filter(({ severity }) => severity === 'info').length;
  const notesChoice = noteCount > 0 && (
    <Choice checked={Boolean(notes)} onChange={({ target }) => setNotes(target.checked ? 'shown' : undefined)}>
      Show {countOf(noteCount, 'note')}
    </Choice>
  );
  return (
    <BesideGraph bench={bench} marks={marks}>
      <Verdict bench={bench} findings={all} />
      {shown.length === 0 ? (
        notesChoice
      ) : (
        <Card flush title="Findings" actions={notesChoice}>
          <FindingList bench={bench} findings={shown} />
        </Card>
      )}
    </BesideGraph>
  );
}

function Verdict({
  bench: { pkg, report, manifestsNote },
  findings,
}: {
  bench: Bench;
  findings: LintFinding[];
}): ReactNode {
  const gaps = new Set(gapsIn(report.unchecked).map(({ rule }) => rule));
  const errors = findings.filter(isError).length;
  const warnings = findings.filter(({ rule, severity }) => severity === 'warning' && !gaps.has(rule)).length;
  const unchecked = manifestsNote ?? report.unchecked.find(({ rule }) => rule === MANIFESTS_RULE)?.reason;
  const detail = unchecked && <p className="text-muted">{unchecked}</p>;
  if (errors > 0) {
    return (
      <Notice tone="bad" title={`${countOf(errors, 'error')} to fix`}>
        This cannot be published as it is.{warnings > 0 && ` It also has ${countOf(warnings, 'warning')}.`}
        {detail}
      </Notice>
    );
  }
  if (findings.some(({ rule }) => gaps.has(rule))) {
    return (
      <Notice tone="warn" title="Some bundles could not be checked">
        The rest has no errors, and {countOf(warnings, 'warning')}.{detail}
      </Notice>
    );
  }
  if (warnings > 0) {
    return (
      <Notice tone="warn" title={`${countOf(warnings, 'warning')} to look at`}>
        Passes the rules of opm validate, but OLM may not do what you meant.{detail}
      </Notice>
    );
  }
  const isWaiting = Boolean(pkg && manifestsNote);
  return (
    <Notice tone={isWaiting ? 'neutral' : 'ok'} title={isWaiting ? 'No problems so far' : 'No problems found'}>
      Passes the rules of opm validate.{detail}
    </Notice>
  );
}
