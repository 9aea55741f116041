'use client';

import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useUrlParam } from '@/components/data/url-state';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import type { PlanSummary } from '@/lib/features/approvals/view';
import type { StepSummary } from '@/lib/preflight/review';
import { StepView } from './step-view';

const ORIGINS: Partial<Record<StepSummary['origin'], string>> = {
  csv: 'derived from the CSV',
  catalog: 'the catalog’s pull secret',
};

/** Manifests run to megabytes, so only the open step's is loaded. */
export function StepsCard({
  title,
  plan,
  steps,
}: {
  title: ReactNode;
  plan: PlanSummary;
  steps: StepSummary[];
}): ReactNode {
  const [open, setOpen] = useUrlParam('step');
  return (
    <Card title={title} note={`${steps.length}, in the order that OLM applies them`} flush>
      <details open={steps.some(({ index }) => open === String(index)) || undefined}>
        <summary className="px-4 py-2 text-muted">
          Show each manifest, and how it differs from what is installed
        </summary>
        <ol className="divide-y border-t">
          {steps.map(({ index, kind, name, origin, error }) => {
            const isOpen = open === String(index);
            return (
              <li key={index}>
                <button
                  type="button"
                  aria-expanded={isOpen}
                  onClick={() => setOpen(isOpen ? undefined : String(index))}
                  className="flex w-full flex-wrap items-center gap-x-2 px-4 py-1.5 text-left -outline-offset-2 hover:bg-canvas"
                >
                  <ChevronRight aria-hidden className={clsx('size-3.5 shrink-0 text-muted', isOpen && 'rotate-90')} />
                  <span className="text-muted sm:w-44">{kind}</span>{' '}
                  <span className="min-w-0 wrap-anywhere">{name}</span>{' '}
                  <span className="ml-auto text-xs text-muted">
                    {error ? (
                      <Badge tone="warn" icon>
                        Cannot be read
                      </Badge>
                    ) : (
                      ORIGINS[origin]
                    )}
                  </span>
                </button>
                {isOpen && (
                  <div className="flex flex-col gap-2 px-4 pb-3">
                    {error ? <Notice tone="warn">{error}</Notice> : <StepView plan={plan} index={index} />}
                  </div>
                )}
              </li>
            );
          })}
        </ol>
      </details>
    </Card>
  );
}
