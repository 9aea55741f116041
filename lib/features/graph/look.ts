import type { Tone } from '@/lib/base/text/tone';
import type { Arrow, Box, Chip, Emphasis, Tag } from './drawing';

/** A colour of the theme: `--color-NAME` in the page. */
export type Colour =
  | Exclude<Tone, 'neutral'>
  | `${Exclude<Tone, 'neutral'>}-soft`
  | 'canvas'
  | 'surface'
  | 'sunken'
  | 'line'
  | 'line-strong'
  | 'ink'
  | 'muted'
  | 'on-accent';

export interface Look {
  fill: Colour;
  stroke: Colour;
  strokeWidth: number;
  dashed: boolean;
  /** Of the title, and of the note. */
  ink: Colour;
  noteInk: Colour;
  radius: number;
}

export const inkOf = (tone: Tone): Colour => (tone === 'neutral' ? 'muted' : tone);
const softOf = (tone: Tone): Colour => (tone === 'neutral' ? 'sunken' : `${tone}-soft`);

export function boxLook({ kind, tone, lit, selected, outside, faint }: Box): Look {
  const plain: Look = {
    fill: selected && kind !== 'lane' ? 'accent-soft' : 'surface',
    stroke: lit ? 'accent' : faint ? 'line' : 'line-strong',
    strokeWidth: selected ? 2 : 1,
    dashed: Boolean(outside),
    ink: faint ? 'muted' : 'ink',
    noteInk: lit ? 'accent' : 'muted',
    radius: kind === 'fold' ? 27 : 12,
  };
  if (kind === 'lane') return { ...plain, stroke: selected ? 'accent' : 'line', strokeWidth: 1, radius: 7 };
  if (kind === 'head') return { ...plain, fill: 'accent', stroke: 'accent', ink: 'on-accent', noteInk: 'on-accent' };
  if (tone === 'neutral') return kind === 'fold' ? { ...plain, fill: lit ? 'accent-soft' : 'sunken' } : plain;
  return {
    ...plain,
    fill: kind === 'group' && tone !== 'bad' ? 'surface' : softOf(tone),
    stroke: tone,
    strokeWidth: selected ? 2 : 1.5,
    noteInk: tone,
  };
}

function small(fill: Colour, stroke: Colour, ink: Colour, dashed = false): Look {
  return { fill, stroke, strokeWidth: 1, dashed, ink, noteInk: ink, radius: 6 };
}

export function chipLook({ tone, lit, selected, outside, faint, isHead }: Emphasis & Pick<Chip, 'isHead'>): Look {
  if (selected) return small('ink', 'ink', 'surface');
  if (isHead) return small('accent', 'accent', 'on-accent');
  if (faint) return small('surface', 'line', 'muted');
  if (outside && !lit)
    return small('surface', tone === 'neutral' || tone === 'accent' ? 'line-strong' : tone, inkOf(tone), true);
  if (tone === 'neutral') return small('sunken', 'sunken', 'ink');
  return small(softOf(tone), tone === 'accent' && !lit ? 'accent-soft' : tone, tone);
}

/** Live state is solid, so that it is the first thing seen. What waits leaves that to its button. */
export function tagLook({ tone, marker }: Tag, box: Box): Look {
  if (marker && marker !== 'waiting' && !(box.kind === 'head' && tone === 'accent')) {
    return small(inkOf(tone), box.kind === 'head' ? 'surface' : inkOf(tone), 'on-accent');
  }
  const fill = boxLook(box).fill === softOf(tone) ? 'surface' : softOf(tone);
  return small(fill, fill, inkOf(tone));
}

export interface ArrowLook {
  stroke: Colour;
  strokeWidth: number;
  /** For `stroke-dasharray`, with round caps. */
  dashes?: string;
  ink: Colour;
}

export function arrowLook({ kind, role, tone, lit }: Pick<Arrow, 'kind' | 'role' | 'tone' | 'lit'>): ArrowLook {
  const isTaken = role === 'hop' || role === 'detour';
  return {
    stroke: tone === 'neutral' ? 'line-strong' : tone,
    strokeWidth: lit ? 3 : isTaken ? 2 : 1.5,
    dashes: role === 'removed' || role === 'blocked' ? '1 5' : kind === 'replaces' ? undefined : '6 6',
    ink: inkOf(tone),
  };
}
