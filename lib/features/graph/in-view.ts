import { memoize } from '@/lib/base/memoize';
import type { Arrow, Box, Chip, Drawing, Label, Rect } from './drawing';
import { overlaps } from './targets';

const TILE = 1024;
/** What covers more tiles than this, as a long arrow does, is in none, and is always tried. */
const MOST_TILES = 16;

function tilesOf({ x, y, width, height }: Rect, most = Infinity): string[] | undefined {
  const [left, top] = [Math.floor(x / TILE), Math.floor(y / TILE)];
  const [across, down] = [Math.floor((x + width) / TILE) - left + 1, Math.floor((y + height) / TILE) - top + 1];
  if (across * down > most) return undefined;
  return Array.from({ length: across * down }, (_, at) => `${left + (at % across)} ${top + Math.floor(at / across)}`);
}

/** Finds the items that touch a rectangle, in their order, without trying those far from it. */
function finderOf<Item>(items: Item[], boundsOf: (item: Item) => Rect): (within: Rect) => Item[] {
  const tiles = new Map<string, number[]>();
  items.forEach((item, index) => {
    for (const tile of tilesOf(boundsOf(item), MOST_TILES) ?? ['large']) {
      if (!tiles.get(tile)?.push(index)) tiles.set(tile, [index]);
    }
  });
  return (within) =>
    [...new Set([...tilesOf(within)!, 'large'].flatMap((tile) => tiles.get(tile) ?? []))]
      .sort((a, b) => a - b)
      .map((index) => items[index]!)
      .filter((item) => overlaps(boundsOf(item), within));
}

function boundsOfArrow({ points }: Arrow): Rect {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x + 1, height: Math.max(...ys) - y + 1 };
}

const findersOf = memoize(({ boxes, arrows, labels }: Drawing) => ({
  boxes: finderOf(boxes, (box) => box),
  arrows: finderOf(arrows, boundsOfArrow),
  // A column's label stays at the top however far down the view is.
  columns: finderOf(
    labels.filter(({ kind }) => kind === 'column'),
    ({ x }) => ({ x, y: 0, width: 1, height: 1 }),
  ),
  others: labels.filter(({ kind }) => kind !== 'column'),
}));

export interface InView {
  boxes: Box[];
  arrows: Arrow[];
  labels: Label[];
}

/** The part of a drawing that a pan has to mount. */
export function inView(drawing: Drawing, visible: Rect): InView {
  const { boxes, arrows, columns, others } = findersOf(drawing);
  return {
    boxes: boxes(visible),
    arrows: arrows(visible),
    labels: [...others, ...columns({ ...visible, y: 0, height: 1 })],
  };
}

const chipFinderOf = memoize(({ chips }: Box) => finderOf(chips, (chip) => chip));

export function chipsInView(box: Box, visible: Rect): Chip[] {
  return chipFinderOf(box)({ ...visible, x: visible.x - box.x, y: visible.y - box.y });
}
