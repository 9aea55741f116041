import clsx from 'clsx';
import { CircleHelp, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONE_ICON, TONE_TEXT, type Tone } from '@/components/ui/tone';
import type { Headline } from '@/lib/preflight/headline';

export const VERDICT_TONES: Record<Headline['tone'], Tone> = {
  error: 'bad',
  warning: 'warn',
  info: 'info',
  calm: 'ok',
};

export function VerdictLine({ verdict }: { verdict: Headline | undefined }): ReactNode {
  if (!verdict) {
    return (
      <p className="flex items-center gap-1.5 text-muted">
        <LoaderCircle aria-hidden className="size-3.5 animate-spin" />
        Reviewing…
      </p>
    );
  }
  const tone = VERDICT_TONES[verdict.tone];
  const Icon = TONE_ICON[tone];
  return (
    <p className="flex flex-wrap gap-x-3 gap-y-0.5">
      <span className={clsx('flex gap-1.5 font-medium', TONE_TEXT[tone])}>
        <Icon aria-hidden className="mt-0.5 size-3.5 shrink-0" />
        {verdict.text}
      </span>{' '}
      {verdict.notChecked.length > 0 && (
        <span className="flex gap-1.5 text-muted">
          <CircleHelp aria-hidden className="mt-0.5 size-3.5 shrink-0" />
          not checked: {verdict.notChecked.join(', ')}
        </span>
      )}
    </p>
  );
}
