import { performance } from 'node:perf_hooks';
import { setTimeout as delay } from 'node:timers/promises';

const SLICE_MS = 15;
const BUSY_SHARE = 0.5;
const MAX_TURN_MS = 250;

let queue: Promise<void> = Promise.resolve();
let last: { person: WeakRef<object>; at: number } | undefined;

/**
 * Everyone hears of a change at the same moment, and their pages would all ask at once, with the last reply and every
 * probe waiting behind the rest. So each person is told only when the server has finished with the one before.
 */
export function waitForTurn(person: object): Promise<void> {
  return (queue = queue.then(async () => {
    const endsAt = last && last.person.deref() !== person ? last.at + MAX_TURN_MS : 0;
    while (Date.now() < endsAt) {
      const before = performance.eventLoopUtilization();
      await delay(SLICE_MS);
      if (performance.eventLoopUtilization(before).utilization < BUSY_SHARE) break;
    }
    last = { person: new WeakRef(person), at: Date.now() };
  }));
}
