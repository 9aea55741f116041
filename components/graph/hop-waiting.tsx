'use client';

import clsx from 'clsx';
import { Clock } from 'lucide-react';
import { useContext, type ReactNode } from 'react';
import { useReviewed } from '@/components/approvals/use-reviewed';
import { VERDICT_TONES } from '@/components/approvals/verdict-line';
import { TONE_ICON, TONE_TEXT } from '@/components/ui/tone';
import { labelOf } from '@/lib/catalog/labels';
import type { Install } from '@/lib/features/catalog/installs';
import type { Headline } from '@/lib/preflight/headline';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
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
  if (others.length > 0) return <Verdict {...waiter} text={`${others.length + 1} waiting`} />;
  return <WaitingPlan {...waiter} />;
}

function WaitingPlan(waiter: Waiter): ReactNode {
  const { namespace, subscription, waiting } = waiter.install;
  const address = waiting ? { namespace, name: waiting.plan } : { namespace: EXTENSION_NAMESPACE, name: subscription };
  const { data, error } = useReviewed('plans/summary', address, (plan) => [plan]);
  const plan = error ? undefined : data;
  return (
    <Verdict {...waiter} verdict={plan?.verdict} isHeld={Boolean(plan?.hold)} mayApprove={plan?.permission.allowed} />
  );
}

interface VerdictProps extends Waiter {
  verdict?: Headline;
  text?: string;
  isHeld?: boolean;
  mayApprove?: boolean;
}

function Verdict({
  install,
  bundle,
  version,
  verdict,
  text = 'No verdict yet',
  isHeld,
  mayApprove = true,
}: VerdictProps): ReactNode {
  const tone = verdict ? VERDICT_TONES[verdict.tone] : 'neutral';
  const Icon = verdict ? TONE_ICON[tone] : Clock;
  const said = `${isHeld ? 'Held: ' : ''}${verdict?.text ?? text}`;
  const isOffered = mayApprove && !isHeld;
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
      className="nopan group pointer-events-auto flex size-full flex-col overflow-clip rounded-md border bg-surface font-medium"
    >
      <span className="grid flex-1 place-items-center px-1">
        <span className={clsx('line-clamp-2 text-[11px] leading-3.25 wrap-anywhere', TONE_TEXT[tone])}>
          <Icon aria-hidden className="mr-1 inline size-3 align-[-2px]" />
          {said}
        </span>
      </span>
      <span
        className={clsx(
          'text-xs leading-5.5 group-hover:opacity-85',
          isOffered && tone !== 'bad' ? 'bg-accent-soft font-semibold text-accent' : 'bg-sunken text-ink',
        )}
      >
        {isOffered ? 'Approve…' : 'Review…'}
      </span>
    </button>
  );
}
