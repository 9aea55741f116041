'use client';

import { useEffect, useState } from 'react';
import { request, useActionUrl } from '@/components/data/api';
import { messageOf } from '@/lib/base/errors';
import { FOLLOW_LIMIT_MINUTES, FOLLOW_LIMIT_MS } from '@/lib/changes/patience';
import type { UpgradeProgress, UpgradeRequest } from '@/lib/features/pins/view';

const STEP_MS = 700;
const WAITING_STEP_MS = 5000;
/** OLM writes a plan, a Subscription and a CSV one after another, so a problem must last a few steps to count. */
const STEPS_TO_BELIEVE = 4;

export interface UpgradeRun extends Pick<UpgradeProgress, 'plan' | 'notShown'> {
  status: 'running' | 'asking' | 'done' | 'stopped';
  message: string;
  /** The bundles not yet installed; absent until the server has said. */
  ahead?: string[];
}

/** Drives an upgrade from this tab for as long as the component is mounted. Each new `input` starts or resumes it. */
export function useUpgradeRun(input: UpgradeRequest | undefined): UpgradeRun | undefined {
  const url = useActionUrl('pins/upgrade');
  const [latest, setLatest] = useState<UpgradeRun & { input: UpgradeRequest }>();

  useEffect(() => {
    if (!input) return;
    let isActive = true;
    let timer: ReturnType<typeof setTimeout>;
    const show = (run: UpgradeRun): void => setLatest((shown) => ({ ...run, ahead: run.ahead ?? shown?.ahead, input }));
    let last = { reason: '', since: Date.now() };
    const step = async (doubts: number): Promise<void> => {
      const progress = await request<UpgradeProgress>(url, input).catch((error: unknown) => messageOf(error));
      if (!isActive) return;
      if (typeof progress === 'string') return show({ status: 'stopped', message: progress });
      const { state, reason, hops, plan, notShown, awaitsWindow } = progress;
      if (reason !== last.reason || awaitsWindow) last = { reason, since: Date.now() };
      if (Date.now() > last.since + FOLLOW_LIMIT_MS) {
        const message = `Nothing has changed for ${FOLLOW_LIMIT_MINUTES} minutes. ${reason}`;
        return show({ status: 'stopped', message, plan });
      }
      const isFine = state === 'reached' || state === 'on-the-way';
      const troubled = notShown ? 'asking' : doubts >= STEPS_TO_BELIEVE ? 'stopped' : 'running';
      const status = state === 'reached' ? 'done' : isFine ? 'running' : troubled;
      const ahead = isFine || hops.length > 0 ? hops.map(({ bundle }) => bundle) : undefined;
      show({ status, message: reason, plan, notShown, ahead });
      if (status === 'running') {
        timer = setTimeout(() => void step(isFine ? 0 : doubts + 1), awaitsWindow ? WAITING_STEP_MS : STEP_MS);
      }
    };
    void step(0);
    return () => {
      isActive = false;
      clearTimeout(timer);
    };
  }, [url, input]);

  const run =
    input &&
    (latest?.input === input ? latest : { status: 'running' as const, message: 'Starting…', ahead: latest?.ahead });
  const isRunning = run?.status === 'running';
  useEffect(() => {
    const warn = (event: Event): void => event.preventDefault();
    if (isRunning) window.addEventListener('beforeunload', warn);
    return () => window.removeEventListener('beforeunload', warn);
  }, [isRunning]);
  return run;
}
