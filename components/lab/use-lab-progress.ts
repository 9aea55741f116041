'use client';

import { usePathname, useSearchParams } from 'next/navigation';
import { useEffect, useState } from 'react';
import { useOperation } from '@/components/data/api';
import { installPath } from '@/components/data/paths';
import { useClusterContext } from '@/components/data/url-state';
import { jsonItemsIn } from '@/lib/base/documents/json-items';
import {
  advance,
  labProgress,
  NO_PROGRESS,
  noticeInstall,
  type LabFacts,
  type LabProgress,
  type Track,
  type Visit,
} from '@/lib/features/lab/progress';

function screenOf([section, namespace, name, last]: string[], operator: LabProgress['operator']): Visit['screen'] {
  if (section === 'catalog' && last) return 'package';
  if (section === 'leftover-crds') return 'leftovers';
  if (section !== 'operators' || namespace !== operator?.namespace || name !== operator?.name) return 'other';
  return last === undefined ? 'summary' : last === 'map' || last === 'uninstall' ? last : 'other';
}

interface Lab {
  progress: LabProgress;
  setProgress: (progress: LabProgress) => void;
  facts?: LabFacts;
  error: Error | null;
}

/** The progress through a course lasts as long as the browser's tab. */
export function useStoredProgress(course: Track | 'v1'): [LabProgress, (progress: LabProgress) => void] {
  const storageKey = `olmscope-lab ${course} ${useClusterContext()}`;
  const [progress, setProgress] = useState(() =>
    labProgress.catch(NO_PROGRESS).parse(jsonItemsIn(sessionStorage.getItem(storageKey) ?? undefined)[0]),
  );
  useEffect(() => sessionStorage.setItem(storageKey, JSON.stringify(progress)), [storageKey, progress]);
  return [progress, setProgress];
}

export function useLabProgress(track: Track, isSandbox: boolean): Lab {
  const [progress, setProgress] = useStoredProgress(track);
  const segments = usePathname().split('/').slice(1).map(decodeURIComponent);
  const params = useSearchParams();
  const { operator } = progress;
  const { data, error, isFetchedAfterMount } = useOperation(
    'lab',
    { ...operator, track },
    { enabled: Boolean(operator) },
  );
  const subscriptions = useOperation('lab/subscriptions', {}, { enabled: track === 'own' }).data;

  const screen = screenOf(segments, operator);
  const facts = operator && !error && isFetchedAfterMount ? data : undefined;
  const advanced = advance(track, progress, facts, { screen, part: params.get('part') ?? undefined });
  const next = track === 'own' && subscriptions ? noticeInstall(advanced, subscriptions, isSandbox) : advanced;
  if (screen === 'package')
    next.installForm = installPath({ namespace: segments[1]!, name: segments[2]! }, segments[3]!);

  if (JSON.stringify(labProgress.parse(next)) !== JSON.stringify(labProgress.parse(progress))) setProgress(next);
  return { progress, setProgress, facts, error };
}
