import { CircleAlert, CircleCheck, CircleDashed, CircleDot, Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { Tone } from '@/lib/base/text/tone';

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent',
  ok: 'text-ok',
  info: 'text-info',
  warn: 'text-warn',
  bad: 'text-bad',
};

export const TONE_FILL: Record<Tone, string> = {
  neutral: 'bg-sunken',
  accent: 'bg-accent-soft',
  ok: 'bg-ok-soft',
  info: 'bg-info-soft',
  warn: 'bg-warn-soft',
  bad: 'bg-bad-soft',
};

/** Each tone has a shape too, so that state is never shown by colour alone. */
export const TONE_ICON: Record<Tone, LucideIcon> = {
  neutral: CircleDashed,
  accent: CircleDot,
  ok: CircleCheck,
  info: Info,
  warn: TriangleAlert,
  bad: CircleAlert,
};
