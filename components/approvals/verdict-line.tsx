import clsx from 'clsx';
import { CircleHelp, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONE_ICON, TONE_TEXT } from '@/components/ui/tone';
import type { Tone } from '@/lib/base/text/tone';
import type { Headline } from '@/lib/preflight/headline';
import type { BundleChanges } from '@/lib/preflight/review';
import { describeChanges } from '@/lib/preflight/words';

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
        <span className="first-letter:uppercase">{verdict.text}</span>
      </span>{' '}
      {verdict.notChecked.length > 0 && (
        <span className="flex gap-1.5 text-muted">
          <CircleHelp aria-hidden className="mt-0.5 size-3.5 shrink-0" />
          Not fully checked
        </span>
      )}
    </p>
  );
}

/** The top of a review: the verdict in one sentence, and what changes in a few lines. */
export function Verdict({ headline, bundles }: { headline: Headline; bundles: BundleChanges[] }): ReactNode {
  const tone = headline.isClear ? 'ok' : headline.tone === 'info' ? 'neutral' : VERDICT_TONES[headline.tone];
  const Icon = TONE_ICON[tone];
  return (
    <div className="flex gap-2">
      <Icon aria-hidden className={clsx('mt-0.5 size-5 shrink-0', TONE_TEXT[tone])} />
      <div className="min-w-0 wrap-anywhere">
        <p className={clsx('text-base font-semibold', tone !== 'neutral' && TONE_TEXT[tone])}>{headline.sentence}</p>
        <ul aria-label="What changes" className="mt-1 flex flex-col gap-0.5 empty:hidden">
          {describeChanges(bundles).map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      </div>
    </div>
  );
}
