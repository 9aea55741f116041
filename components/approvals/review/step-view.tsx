'use client';

import clsx from 'clsx';
import { Fragment, type ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { useUrlParam } from '@/components/data/url-state';
import { CodeBlock } from '@/components/ui/code';
import { QueryView } from '@/components/ui/query-view';
import { Tabs } from '@/components/ui/tabs';
import type { PlanSummary } from '@/lib/features/approvals/view';
import type { Hunk } from '@/lib/preflight/step-diff';

const REMARKS = {
  new: 'Nothing like it is installed, so all of it is new.',
  same: 'It is the same as what is installed.',
};

export function StepView({
  plan: { namespace, name, fingerprint },
  index,
}: {
  plan: PlanSummary;
  index: number;
}): ReactNode {
  const query = useOperation('plans/step', { namespace, name, index, fingerprint }, { live: 'never' });
  const [view, setView] = useUrlParam('view');
  return (
    <QueryView query={query}>
      {({ yaml, comparison }) => {
        const manifest = <CodeBlock label="Manifest" text={yaml} className="max-h-[60vh]" />;
        if (comparison.kind !== 'changed') {
          return (
            <>
              <p className="text-muted">
                {comparison.kind === 'not-checked' ? `Not compared. ${comparison.reason}` : REMARKS[comparison.kind]}
              </p>
              {manifest}
            </>
          );
        }
        const tabs = [
          { label: 'Changes', current: view !== 'manifest', onSelect: () => setView(undefined) },
          { label: 'Manifest', current: view === 'manifest', onSelect: () => setView('manifest') },
        ];
        return (
          <>
            <Tabs label="Views of the step" tabs={tabs} />
            {view === 'manifest' ? manifest : <Diff against={comparison.against} hunks={comparison.hunks} />}
          </>
        );
      }}
    </QueryView>
  );
}

function Diff({ against, hunks }: { against: string; hunks: Hunk[] }): ReactNode {
  return (
    <pre
      role="group"
      aria-label={`Changes against ${against}`}
      tabIndex={0}
      className="max-h-[60vh] overflow-auto rounded-md border font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap"
    >
      {hunks.map(({ path, lines }, index) => (
        <Fragment key={index}>
          <span className="block bg-sunken px-2 text-muted">{path || '…'}</span>
          {runsOf(lines).map((run, position) => (
            <span
              key={position}
              className={clsx('block px-2', run[0] === '+' && 'bg-ok-soft', run[0] === '-' && 'bg-bad-soft')}
            >
              {run}
            </span>
          ))}
        </Fragment>
      ))}
    </pre>
  );
}

/** One element for each run of like lines, so that a diff of thousands of lines stays light. */
function runsOf(lines: string[]): string[] {
  const runs: string[] = [];
  for (const line of lines) {
    if (runs.at(-1)?.[0] === line[0]) runs[runs.length - 1] += `\n${line}`;
    else runs.push(line);
  }
  return runs;
}
