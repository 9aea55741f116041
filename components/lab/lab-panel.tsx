'use client';

import clsx from 'clsx';
import { ArrowLeft, ChevronDown, ChevronUp, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useClusterContext, useUrlParam } from '@/components/data/url-state';
import { useShell } from '@/components/data/use-shell';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { COURSES, ON_ANY_CLUSTER } from '@/lib/features/lab/courses';
import type { SourceInfo } from '@/lib/state/source-info';
import { CourseView } from './course-view';
import { ResetSandbox } from './reset-sandbox';

function isOffered(id: string, { kind, shared, readOnlyReason }: SourceInfo): boolean {
  if (readOnlyReason) return false;
  // On a shared cluster the trainer installs, and a class only uses what is there.
  return kind === 'sandbox' || (shared ? id === 'operands' : ON_ANY_CLUSTER.some((each) => each === id));
}

/** Beside the page where that leaves the page its width, and else beneath it. */
export function LabPanel(): ReactNode {
  const [lab, setLab] = useUrlParam('lab');
  const info = useShell().data?.info;
  const context = useClusterContext();
  const [isFolded, setFolded] = useState(false);
  if (!lab || !info) return null;
  const offered = COURSES.filter(({ id }) => isOffered(id, info));
  const course = offered.find(({ id }) => id === lab);
  const isSandbox = info.kind === 'sandbox';
  return (
    <aside
      aria-label="Guided lab"
      className="sticky z-20 flex shrink-0 flex-col bg-surface max-xl:bottom-0 max-xl:max-h-[45vh] max-xl:border-t max-xl:border-line-strong max-xl:shadow-[0_-4px_12px_#0002] xl:top-12 xl:h-[calc(100vh-3rem)] xl:w-72 xl:border-l 2xl:w-92"
    >
      <div className="flex items-center gap-1 px-3 py-2">
        {course && (
          <Button small variant="quiet" icon={ArrowLeft} aria-label="All labs" onClick={() => setLab('open')} />
        )}
        <h2 className="min-w-0 flex-1 truncate px-1 text-base font-semibold">{course?.title ?? 'Labs'}</h2>
        <Button
          small
          variant="quiet"
          className="xl:hidden"
          icon={isFolded ? ChevronUp : ChevronDown}
          aria-label="Show the lab’s text"
          aria-expanded={!isFolded}
          onClick={() => setFolded(!isFolded)}
        />
        <Button small variant="quiet" icon={X} aria-label="Close the lab" onClick={() => setLab(undefined)} />
      </div>
      <div
        className={clsx(
          'flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto px-4 pb-4 *:shrink-0',
          isFolded && 'max-xl:hidden',
        )}
      >
        {course ? (
          <CourseView
            key={`${course.id} ${context}`}
            course={course}
            isSandbox={isSandbox}
            onOpen={setLab}
            offered={offered}
          />
        ) : (
          <>
            <p>Each lab takes a few minutes. You read one idea, predict what OLM will do, and then see it happen.</p>
            <ol className="grid gap-1.5 max-xl:sm:grid-cols-2">
              {offered.map(({ id, title, about }) => (
                <li key={id}>
                  <button
                    type="button"
                    className="size-full rounded-lg border px-3 py-2 text-left hover:border-accent"
                    onClick={() => setLab(id)}
                  >
                    <span className="block font-medium">{title}</span>{' '}
                    <span className="text-xs text-muted">{about}</span>
                  </button>
                </li>
              ))}
            </ol>
            {offered.length < COURSES.length && (
              <Notice tone="neutral">
                {info.readOnlyReason && `A lab makes changes. ${info.readOnlyReason} `}The sandbox has all the labs, and
                needs no cluster.
              </Notice>
            )}
            {isSandbox && !info.readOnlyReason && (
              <div className="mt-auto">
                <ResetSandbox />
              </div>
            )}
          </>
        )}
      </div>
    </aside>
  );
}
