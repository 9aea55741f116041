import type { Drawing } from '../drawing';
import { arrowLook, boxLook } from '../look';
import { linesOf, wordsOn } from './outline';
import { onPaper } from './palette';
import { printable } from './text';

/** Graphviz reads both backslash escapes and HTML entities in a label. */
function quote(lines: string[]): string {
  return `"${lines.map((line) => printable(line).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;')).join('\\n')}"`;
}

export function toDot(drawings: Drawing[]): string {
  const lines = drawings.flatMap((drawing, index) => [
    `  subgraph cluster_c${index} {`,
    `    label=${quote([drawing.title])};`,
    ...drawing.boxes.map((box) => {
      const { fill, stroke, ink, dashed } = boxLook(box);
      const colours = `color="${onPaper(box.kind === 'lane' ? 'line-strong' : stroke)}", fillcolor="${onPaper(fill)}", fontcolor="${onPaper(ink)}"`;
      return `    c${index}${box.id} [label=${quote(linesOf(box, drawing))}, ${colours}${dashed ? ', style="rounded,filled,dashed"' : ''}];`;
    }),
    ...drawing.arrows.map((arrow) => {
      const { stroke, strokeWidth, dashes, ink } = arrowLook(arrow);
      const look = `color="${onPaper(stroke)}", fontcolor="${onPaper(ink)}", penwidth=${strokeWidth}${dashes ? ', style=dashed' : ''}`;
      return `    c${index}${arrow.from} -> c${index}${arrow.to} [label=${quote([wordsOn(arrow)])}, ${look}];`;
    }),
    '  }',
  ]);
  return [
    'digraph upgrades {',
    `  graph [rankdir=LR, fontname="Helvetica", color="${onPaper('line')}"];`,
    '  node [shape=box, style="rounded,filled", fontname="Helvetica"];',
    '  edge [fontname="Helvetica", fontsize=11];',
    ...lines,
    '}',
    '',
  ].join('\n');
}
