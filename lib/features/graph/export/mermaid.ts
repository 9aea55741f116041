import { groupBy } from '@/lib/base/group-by';
import { mermaidLabel } from '@/lib/base/text/mermaid';
import type { Arrow, Box, Drawing } from '../drawing';
import { boxLook } from '../look';
import { linesOf, wordsOn } from './outline';
import { onPaper } from './palette';
import { printable } from './text';

const quote = (lines: string[]): string => mermaidLabel(lines.map(printable));

/** Mermaid draws nothing past its default `maxTextSize` or `maxEdges`. */
const MAX_CHARACTERS = 50_000;
const MAX_EDGES = 500;
const FOLDED_HEIGHTS = [6400, 3200, 1600, 800, 400];

/** Folds long lines only as far as Mermaid's limits call for. `foldedTo` draws the same pictures in a smaller height. */
export function toMermaid(whole: Drawing[], foldedTo: (height: number) => Drawing[]): string {
  for (const height of [Infinity, ...FOLDED_HEIGHTS]) {
    const drawings = height === Infinity ? whole : foldedTo(height);
    const text = drawings.flatMap(({ arrows }) => arrows).length < MAX_EDGES ? write(drawings) : undefined;
    if (text !== undefined && text.length < MAX_CHARACTERS) return text;
  }
  // Folding cannot help with too many channels, and whoever raises the limits then gets all of it.
  return `${write(whole)}%% This is past Mermaid's default limits. Export one package or one channel.\n`;
}

function styleOf(box: Box): string {
  const { fill, stroke, ink, dashed } = boxLook(box);
  return `fill:${onPaper(fill)},stroke:${onPaper(stroke)},color:${onPaper(ink)}${dashed ? ',stroke-dasharray:4 3' : ''}`;
}

function shaftOf({ role, kind, lit }: Arrow): string {
  if (role === 'not-taken' || role === 'removed' || role === 'blocked') return '-.-x';
  return lit ? '==>' : kind === 'replaces' ? '-->' : '-.->';
}

function write(drawings: Drawing[]): string {
  const styles = [
    ...groupBy(
      drawings.flatMap(({ boxes }) => boxes),
      styleOf,
    ).keys(),
  ];
  const lines = drawings.flatMap((drawing, index) => [
    `  subgraph c${index}[${quote([drawing.title])}]`,
    `    direction ${drawing.view === 'channels' ? 'TB' : 'LR'}`,
    ...drawing.boxes.map(
      (box) => `    c${index}${box.id}(${quote(linesOf(box, drawing))}):::s${styles.indexOf(styleOf(box))}`,
    ),
    ...drawing.arrows.map(
      (arrow) => `    c${index}${arrow.from} ${shaftOf(arrow)}|${quote([wordsOn(arrow)])}| c${index}${arrow.to}`,
    ),
    '  end',
    `  style c${index} fill:${onPaper('canvas')},stroke:${onPaper('line')},color:${onPaper('ink')}`,
  ]);
  return ['graph LR', ...lines, ...styles.map((style, index) => `  classDef s${index} ${style}`), ''].join('\n');
}
