import { draw } from '../draw';
import type { Drawing, GraphView } from '../drawing';
import type { Scene } from '../scene';
import { toDot } from './dot';
import { toMermaid } from './mermaid';
import { toSvg } from './svg';

export type GraphFormat = 'svg' | 'mermaid' | 'dot';

/** Where no screen gives one, or only a phone, whose one column suits no document. */
const WIDTH = 1100;

/** The view with nothing folded, so that the file holds every hop. */
export function drawWhole(scene: Scene, view: GraphView, width = WIDTH): Drawing {
  return draw(scene, view, { width: width < 640 ? WIDTH : width, height: Infinity });
}

export function exportGraph(scenes: Scene[], view: GraphView, format: GraphFormat, width?: number): string {
  const whole = scenes.map((scene) => drawWhole(scene, view, width));
  if (format === 'svg') return toSvg(whole).svg;
  if (format === 'dot') return toDot(whole);
  return toMermaid(whole, (height) =>
    view === 'route' ? scenes.map((scene) => draw({ ...scene, unfold: false }, view, { width: WIDTH, height })) : whole,
  );
}
