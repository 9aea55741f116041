'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { useUrlParam } from '@/components/data/url-state';
import { CodeBlock } from '@/components/ui/code';
import { Diff } from '@/components/ui/diff';
import { QueryView } from '@/components/ui/query-view';
import { Tabs } from '@/components/ui/tabs';
import type { PlanSummary } from '@/lib/features/approvals/view';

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
            {view === 'manifest' ? (
              manifest
            ) : (
              <Diff label={`Changes against ${comparison.against}`} hunks={comparison.hunks} />
            )}
          </>
        );
      }}
    </QueryView>
  );
}
