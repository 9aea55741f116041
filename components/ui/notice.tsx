import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from '@/lib/base/text/tone';
import { TONE_FILL, TONE_ICON, TONE_TEXT } from './tone';

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: ReactNode;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Notice({ tone = 'info', icon, title, action, className, children }: NoticeProps): ReactNode {
  const Icon = icon ?? TONE_ICON[tone];
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={clsx('flex flex-wrap items-start gap-2 rounded-lg px-3 py-2', TONE_FILL[tone], className)}
    >
      <Icon aria-hidden className={clsx('mt-0.5 size-4 shrink-0', TONE_TEXT[tone])} />
      <div className="min-w-0 flex-1 basis-48 wrap-anywhere">
        {title && <div className={clsx('font-semibold', tone !== 'neutral' && TONE_TEXT[tone])}>{title}</div>}
        {children}
      </div>
      {action}
    </div>
  );
}
