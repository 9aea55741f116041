'use client';

import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { operatorPath } from '@/components/data/paths';
import { extensionPath, extensionReviewPath } from '@/components/extensions/use-extension';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import type { Lesson } from './course';
import { LessonList } from './lesson-list';
import { useStoredProgress } from './use-lab-progress';

const LESSONS = {
  review: {
    title: 'Review an upgrade that has no plan',
    text: 'OLM v1 has no Subscription, InstallPlan or CSV. One ClusterExtension names a package and a version. Semaphore is pinned to 1.0.0, and olmscope reviews 1.1.0 from its bundle.',
    link: { label: 'Open the review', href: extensionReviewPath('semaphore') },
  },
  approve: {
    title: 'Approve by raising the version',
    text: 'OLM v1 waits for nobody, so editing the version is the approval. Approve 1.1.0, and watch it being installed at once.',
    link: { label: 'Open Semaphore', href: extensionPath('semaphore') },
  },
  repair: {
    title: 'Repair a pin that is two edges away',
    text: 'Someone raised Rudder from 3.0.0 to 3.2.0. OLM v1 passes only through versions in the range, so it cannot cross 3.1.0, and it still reports Installed. Widen the version.',
    link: { label: 'Open Rudder', href: extensionPath('rudder') },
  },
  uninstall: {
    title: 'See what an uninstall deletes',
    text: 'OLM v0 leaves CRDs behind. OLM v1 deletes them, with every resource, unless you ask it to leave them. Only look.',
    link: { label: 'Preview the uninstall', href: extensionPath('semaphore', 'uninstall') },
  },
  move: {
    title: 'Move an operator from v0',
    text: 'Seal supports all namespaces and has no dependency, so OLM v1 can take it over with its CRD. Read what will differ, and move it.',
    link: { label: 'Open its move', href: operatorPath('operators', 'seal-operator', 'move') },
  },
} satisfies Record<string, Lesson>;

type Step = keyof typeof LESSONS;

const STEPS = Object.keys(LESSONS) as Step[];

/** How OLM v1 differs, on the sandbox's extensions. */
export function ExtensionCourse({ onLeave }: { onLeave: () => void }): ReactNode {
  const [progress, setProgress] = useStoredProgress('v1');
  const { done, skipped } = progress;
  const path = usePathname();
  const list = useOperation('objects', { kind: CLUSTER_EXTENSIONS.plural }).data;
  const field = (name: string, column: string): string | undefined =>
    list?.rows.find((row) => row.name === name)?.fields[list.columns.indexOf(column)];
  const reached: Record<Step, unknown> = {
    review: path === LESSONS.review.link.href,
    approve: (field('semaphore', 'Installed') ?? '1.0.0') !== '1.0.0',
    repair: field('rudder', 'Progressing') === 'Succeeded',
    uninstall: path === LESSONS.uninstall.link.href,
    move: field('seal-operator', 'Installed'),
  };
  const newlyDone = STEPS.filter((step) => reached[step] && !done.includes(step));
  if (newlyDone.length > 0) setProgress({ ...progress, done: [...done, ...newlyDone] });
  const current = STEPS.find((step) => !done.includes(step) && !skipped.includes(step));
  return (
    <>
      <LessonList
        steps={STEPS}
        current={current}
        course={LESSONS}
        progress={progress}
        isSandbox
        onSkip={(step) => setProgress({ ...progress, skipped: [...skipped, step] })}
      />
      {!current && <Notice tone="ok" title="The lab is finished" />}
      <div>
        <Button small variant="quiet" onClick={onLeave}>
          Other course
        </Button>
      </div>
    </>
  );
}
