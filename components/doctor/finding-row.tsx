'use client';

import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { TONE_ICON, TONE_TEXT } from '@/components/ui/tone';
import type { Severity } from '@/lib/base/check/finding';
import type { Tone } from '@/lib/base/text/tone';
import { countOf } from '@/lib/base/text/words';

import type { FindingView } from '@/lib/features/doctor/views';
import { FindingDetail } from './finding-detail';

const TONES: Record<Severity, Tone> = { error: 'bad', warning: 'warn', info: 'info' };

interface FindingRowProps {
  finding: FindingView;
  startsOpen?: boolean;
  /** Its objects are not in the open cluster, so nothing links to them or repairs them. */
  isPasted?: boolean;
  onToggle?: (isOpen: boolean) => void;
}

export function FindingRow({ finding, startsOpen = false, isPasted, onToggle }: FindingRowProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  const { severity, title, namespace, summary, bystanders } = finding;
  const Icon = TONE_ICON[TONES[severity]];
  const toggle = (): void => {
    setOpen(!isOpen);
    onToggle?.(!isOpen);
  };
  return (
    <li aria-label={`${title}${namespace ? ` in ${namespace}` : ''}`}>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={toggle}
        className="flex w-full cursor-pointer items-start gap-2.5 px-4 py-2.5 text-left -outline-offset-2 hover:bg-canvas"
      >
        <Icon role="img" aria-label={severity} className={clsx('mt-0.5 size-4 shrink-0', TONE_TEXT[TONES[severity]])} />
        <span className="min-w-0 flex-1">
          <span className="flex flex-wrap items-baseline gap-x-2">
            <span className="font-medium">{title}</span>
            <span className="text-xs text-muted">
              {namespace ?? 'whole cluster'}
              {bystanders.length > 0 && ` · blocks ${countOf(bystanders.length, 'other operator')}`}
            </span>
          </span>
          <span className={clsx('block wrap-anywhere', !isOpen && 'text-muted')}>{summary}</span>
        </span>
        <ChevronRight
          aria-hidden
          className={clsx('mt-0.5 size-4 shrink-0 text-muted transition-transform', isOpen && 'rotate-90')}
        />
      </button>
      {isOpen && <FindingDetail finding={finding} isPasted={isPasted} />}
    </li>
  );
}
