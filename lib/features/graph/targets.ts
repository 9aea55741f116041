import { memoize } from '@/lib/base/memoize';
import type { Box, Chip, Drawing, Point, Rect } from './drawing';

/** A box or a chip that can be chosen. One with no bundle unfolds the picture. */
export interface Target extends Rect {
  /** The same in the next drawing, if it is still there. */
  key: string;
  bundle?: string;
  channel?: string;
  selected?: boolean;
}

export function targetOf(box: Box, chip?: Chip): Target | undefined {
  if (chip) {
    const { bundle, channel, selected, width, height } = chip;
    const key = bundle === undefined || box.kind !== 'group' ? `${box.id} ${bundle ?? chip.x}` : `version ${bundle}`;
    return { key, bundle, channel, selected, width, height, x: box.x + chip.x, y: box.y + chip.y };
  }
  const { kind, bundles, selected, x, y, width, height } = box;
  if (kind === 'fold') return { key: `fold ${bundles[0]}`, x, y, width, height };
  if (kind !== 'stop' && kind !== 'head') return undefined;
  return { key: `version ${bundles[0]}`, bundle: bundles[0], selected, x, y, width, height };
}

/** In reading order. */
export const focusTargetsOf = memoize(({ boxes }: Drawing): Target[] =>
  boxes.flatMap((box) =>
    [targetOf(box), ...box.chips.map((chip) => targetOf(box, chip))].flatMap((each) => each ?? []),
  ),
);

/** The nearest target above (-1) or beneath (1) another. */
export function targetBeyond(targets: Target[], from: Target, direction: 1 | -1): Target | undefined {
  const middle = ({ x, y, width, height }: Rect): Point => ({ x: x + width / 2, y: y + height / 2 });
  const distance = (to: Target): number =>
    Math.abs(middle(to).y - middle(from).y) + 2 * Math.abs(middle(to).x - middle(from).x);
  return targets
    .filter(({ y, height }) => (direction > 0 ? y >= from.y + from.height : y + height <= from.y))
    .reduce<Target | undefined>((best, each) => (best && distance(best) <= distance(each) ? best : each), undefined);
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
