import pLimit from 'p-limit';

const TURN_MS = 5;

let turn: { endsAt: number } | undefined;

/**
 * Work on what is already in memory never waits, however asynchronous it looks, and so would hold up every other
 * request until it ends. This lets them in, once the event loop has stood still for a few milliseconds.
 */
export async function giveWay(): Promise<void> {
  while (turn && performance.now() > turn.endsAt) await new Promise((resolve) => setImmediate(resolve));
  if (turn) return;
  turn = { endsAt: performance.now() + TURN_MS };
  setImmediate(() => (turn = undefined));
}

/** For work that grows with the cluster: a few items at once, and other requests in between. */
export function mapInTurns<Item, Result>(
  items: Iterable<Item>,
  atOnce: number,
  work: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  return pLimit(atOnce).map(items, async (item) => (await giveWay(), work(item)));
}
