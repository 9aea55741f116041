import { expect, test } from 'vitest';
import { mapInTurns } from './turns';

function spin(milliseconds) {
  for (const until = performance.now() + milliseconds; performance.now() < until;);
}

test('other work gets in between items that never wait, and the results keep their order', async () => {
  const items = Array.from({ length: 40 }, (_, index) => index);
  let done = 0;
  const doneAtTimer = new Promise((resolve) => setTimeout(() => resolve(done)));
  expect(await mapInTurns(items, 2, (item) => (spin(2), done++, item))).toEqual(items);
  expect(await doneAtTimer).toBeLessThan(20);
});
