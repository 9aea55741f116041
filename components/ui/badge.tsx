import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from '@/lib/base/text/tone';
import { TONE_FILL, TONE_ICON, TONE_TEXT } from './tone';

interface BadgeProps {
  tone?: Tone;
  /** `true` takes the tone's own icon. */
  icon?: LucideIcon | boolean;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon, title, children }: BadgeProps): ReactNode {
  const Icon = icon === true ? TONE_ICON[tone] : icon;
  return (
    <span
      title={title}
      className={clsx(
        'inline-flex max-w-full items-center gap-1 rounded-md px-1.5 py-0.5 text-xs font-medium whitespace-nowrap',
        TONE_FILL[tone],
        TONE_TEXT[tone],
      )}
    >
      {Icon && <Icon aria-hidden className="size-3.5 shrink-0" />}
      <span className="self-baseline truncate">{children}</span>
    </span>
  );
}
