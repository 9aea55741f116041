/** How much a place on a line matters: `kept` never folds, and `notable` folds last. */
export type Weight = 'kept' | 'notable' | 'plain';

/** Fewer than this are not worth a fold. */
const SHORTEST_FOLD = 3;

/**
 * Which places of a line to show, so that they and the folds between them number about `room`. Spare room goes to what
 * leads up to the end, and to what follows the first kept place.
 */
export function placesShown(weights: Weight[], room: number): boolean[] {
  const last = weights.length - 1;
  const shown = weights.map(
    (weight, index) => weights.length <= room || weight === 'kept' || index === 0 || index === last,
  );
  let count = shown.filter((isShown, index) => isShown || shown[index - 1]).length;
  const show = (index: number): void => {
    if (shown[index] !== false) return;
    const added = Number(!shown[index - 1]) + Number(!shown[index + 1]);
    if (count + added > room) return;
    shown[index] = true;
    count += added;
  };
  for (let index = last; index > 0; index--) if (weights[index] === 'notable') show(index);
  const start = Math.max(0, weights.indexOf('kept'));
  for (let step = 1; count < room && step <= last; step++) {
    show(last - step);
    show(start + step);
  }
  for (let from = shown.indexOf(false); from >= 0;) {
    const to = shown.indexOf(true, from);
    if (to - from < SHORTEST_FOLD) shown.fill(true, from, to);
    from = shown.indexOf(false, to);
  }
  return shown;
}
