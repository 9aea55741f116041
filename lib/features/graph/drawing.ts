import type { Tone } from '@/lib/base/text/tone';
import type { EdgeKind } from '@/lib/catalog/next-hop';
import type { GraphMarker } from '@/lib/state/overlays';

export type GraphView = 'route' | 'channels' | 'declared';

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Rect = Point & Size;

/** A picture in pixels. Every view's layout returns one, and the page and every export render it. */
export interface Drawing extends Size {
  view: GraphView;
  title: string;
  boxes: Box[];
  arrows: Arrow[];
  labels: Label[];
  /** Some versions are counted and not named. */
  isFolded: boolean;
  /** The top and left margins that hold the sticky labels. */
  frozen?: Point;
}

/** How a box or a chip stands out. `look.ts` turns it into colours. */
export interface Emphasis {
  tone: Tone;
  /** On the route that is shown. */
  lit?: boolean;
  selected?: boolean;
  /** Not in the channel, or not in the catalog. */
  outside?: boolean;
  /** OLM never goes this way. */
  faint?: boolean;
}

export interface Box extends Rect, Emphasis {
  /** Made up, so that no name from a catalog is ever syntax. */
  id: string;
  /**
   * A `stop` and a `head` are one version, a `group` is several with the same next hop, and a `fold` is a stretch of
   * the line. A `declaration` is an entry's skips or skipRange. A `lane` is a channel, whose chips are its cells.
   */
  kind: 'stop' | 'head' | 'group' | 'fold' | 'declaration' | 'lane';
  title: string;
  note: string;
  /** All that it shows, as a sentence. */
  description: string;
  /** The versions that it stands for, oldest first. */
  bundles: string[];
  chips: Chip[];
  tags: Tag[];
  /** Room for the waiting hop's verdict and button, relative to the box. */
  slot?: Rect;
}

/** A version within a box, placed relative to it. One with no bundle stands for several, and unfolds them. */
export interface Chip extends Rect, Emphasis {
  text: string;
  description: string;
  bundle?: string;
  /** The lane that it is a cell of. */
  channel?: string;
  isHead?: boolean;
}

/** What stands out about a box's versions, placed relative to the box. */
export interface Tag extends Rect {
  text: string;
  /** A second line, such as the namespaces. */
  note?: string;
  tone: Tone;
  /** Set where it is the cluster's live state. */
  marker?: GraphMarker['kind'];
}

export interface Arrow {
  id: string;
  /** A box's id, as is `to`. */
  from: string;
  to: string;
  /** What it stands for, by bundle name: one hop from each version of a group. A lit one comes first. */
  hops: { from: string; to: string }[];
  kind: EdgeKind;
  /** Only a `hop` is one that OLM takes by the catalog's edges. A `detour` is one of a forecast or of a given route. */
  role: 'hop' | 'detour' | 'blocked' | 'removed' | 'other-olm' | 'not-taken';
  tone: Tone;
  lit?: boolean;
  /** Empty for a plain `replaces`. */
  label: string;
  /** Corners, joined by level and upright lines. The last is the tip. */
  points: Point[];
  /** The middle of its main stretch. The label goes above a level stretch, and to the right of an upright one. */
  middle: Point & { upright: boolean };
}

/** Free text. `y` is its middle. */
export interface Label extends Point {
  text: string;
  kind: 'heading' | 'column' | 'lane';
  tone: Tone;
  strong?: boolean;
  /** The version of a column. */
  bundle?: string;
}

/** Font sizes, and where a box's two lines have their middles. A column's label is turned by `columnAngle` degrees. */
export const TYPE = {
  title: 15,
  declaration: 12.5,
  note: 11.5,
  small: 11,
  titleY: 19,
  noteY: 37,
  padding: 10,
  columnAngle: -50,
};

/** A guess that needs no browser, and errs on the wide side. */
export function textWidth(text: string, fontSize: number): number {
  const narrow = text.match(/[.,:;·\-iljtfr ]/g)?.length ?? 0;
  return Math.ceil((text.length * 0.64 - narrow * 0.27) * fontSize);
}

/** Cuts the middle, since versions differ at both ends. */
export function clip(text: string, width: number, fontSize: number): string {
  const whole = textWidth(text, fontSize);
  if (whole <= width) return text;
  const letters = [...text];
  const half = Math.max(1, Math.floor((letters.length * width) / whole / 2) - 1);
  return `${letters.slice(0, half).join('')}…${letters.slice(-half).join('')}`;
}

const CORNER = 14;
const TIP = { length: 9, halfWidth: 5 };

function towards(from: Point, to: Point, distance: number): string {
  return `${from.x + Math.sign(to.x - from.x) * distance} ${from.y + Math.sign(to.y - from.y) * distance}`;
}

/** SVG paths for an arrow: its line with round corners, to stroke, and its tip, to fill. */
export function arrowPaths({ points }: Arrow): { line: string; tip: string } {
  const apart = (a: Point, b: Point): number => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
  const [first, last, before] = [points[0]!, points.at(-1)!, points.at(-2)!];
  const corners = points.slice(1, -1).map((corner, index) => {
    const [previous, next] = [points[index]!, points[index + 2]!];
    const room = next === last ? apart(corner, next) - TIP.length : apart(corner, next) / 2;
    const radius = Math.max(0, Math.min(CORNER, apart(previous, corner) / 2, room));
    return `L${towards(corner, previous, radius)}Q${corner.x} ${corner.y} ${towards(corner, next, radius)}`;
  });
  const base = towards(last, before, TIP.length);
  const [dx, dy] = last.y === before.y ? [0, TIP.halfWidth] : [TIP.halfWidth, 0];
  return {
    line: `M${first.x} ${first.y}${corners.join('')}L${base}`,
    tip: `M${base}m${dx} ${dy}l${-2 * dx} ${-2 * dy}L${towards(last, before, 1)}Z`,
  };
}
