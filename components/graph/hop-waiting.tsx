'use client';

import clsx from 'clsx';
import { Clock } from 'lucide-react';
import { useContext, type ReactNode } from 'react';
import { useReviewed } from '@/components/approvals/use-reviewed';
import { VERDICT_TONES } from '@/components/approvals/verdict-line';
import { useWaitingExtensions } from '@/components/extensions/use-extension';
import { TONE_ICON, TONE_TEXT } from '@/components/ui/tone';
import { getPlanSummary } from '@/lib/api/approvals';
import { labelOf } from '@/lib/catalog/labels';
import type { Install } from '@/lib/features/catalog/installs';
import type { Headline } from '@/lib/preflight/headline';
import { HopContext, openHop, waitsFor } from './hop-context';

interface Waiter {
  install: Install;
  bundle: string;
  version: string;
}

/**
 * The verdict on the version that waits, and the way to approve it. The picture moves as OLM works, so no click on it
 * writes: this one opens the hop, with the approval of the Approvals page.
 */
export function WaitingHop({ bundle, children }: { bundle: string; children: ReactNode }): ReactNode {
  const setting = useContext(HopContext);
  const [install, ...others] = setting?.installs.filter((each) => waitsFor(each, bundle)) ?? [];
  if (!setting || !install) return children;
  const waiter = { install, bundle, version: labelOf(setting.pkg, bundle) };
  // One namespace's verdict says nothing of another's.
  if (others.length > 0) return <Pill {...waiter} text={`${others.length + 1} waiting`} />;
  return install.waiting ? <WaitingPlan {...waiter} /> : <WaitingExtension {...waiter} />;
}

function WaitingPlan(waiter: Waiter): ReactNode {
  const { namespace, waiting } = waiter.install;
  const { data, error } = useReviewed(getPlanSummary, { namespace, name: waiting!.plan }, (plan) => [plan]);
  const plan = error ? undefined : data;
  return (
    <Pill {...waiter} verdict={plan?.verdict} isHeld={Boolean(plan?.hold)} mayApprove={plan?.permission.allowed} />
  );
}

function WaitingExtension(waiter: Waiter): ReactNode {
  const { data, error } = useWaitingExtensions();
  const own = error ? undefined : data?.extensions.find(({ name }) => name === waiter.install.subscription);
  return <Pill {...waiter} verdict={own?.headline} isHeld={Boolean(own?.hold)} mayApprove={own?.permission.allowed} />;
}

interface PillProps extends Waiter {
  verdict?: Headline;
  text?: string;
  isHeld?: boolean;
  mayApprove?: boolean;
}

function Pill({
  install,
  bundle,
  version,
  verdict,
  text = 'Waiting',
  isHeld,
  mayApprove = true,
}: PillProps): ReactNode {
  const tone = verdict ? VERDICT_TONES[verdict.tone] : 'warn';
  const Icon = verdict ? TONE_ICON[tone] : Clock;
  const said = `${isHeld ? 'Held: ' : ''}${verdict?.text ?? text}`;
  const from = install.markers.findLast(({ kind, bundle: at }) => kind !== 'pinned' && at !== bundle)?.bundle;
  return (
    <button
      type="button"
      title={said}
      aria-label={`${version} waits for approval: ${said}. Open its review`}
      onClick={(event) => {
        event.stopPropagation();
        openHop({ from, to: bundle });
      }}
      className="nopan group pointer-events-auto flex h-6 max-w-[min(100%,15rem)] items-center gap-1 rounded-full border border-warn/50 bg-surface pr-0.5 pl-1.5 text-xs font-medium whitespace-nowrap shadow-xs"
    >
      <Icon aria-hidden className={clsx('size-3.5 shrink-0', TONE_TEXT[tone])} />
      <span className={clsx('truncate', TONE_TEXT[tone])}>{said}</span>
      <span className="ml-0.5 rounded-full bg-accent px-2 py-px text-on-accent group-hover:opacity-90">
        {mayApprove && !isHeld ? 'Approve…' : 'Review…'}
      </span>
    </button>
  );
}
