import type { Page } from '@playwright/test';
import { startApp } from '@/e2e/support/app';
import { catalogText, writeScratch } from '@/e2e/support/files';
import { shown, withPage } from './support/browser';
import { atMost, inTurns, millisecondsOf, type Result } from './support/results';

const ROUNDS = 7;
const SIZES = [10_000, 10];

const NOTE_LONG_TASKS = `
  window.tasks = [];
  new PerformanceObserver((list) => window.tasks.push(...list.getEntries().map(({ duration }) => duration)))
    .observe({ type: 'longtask' });`;

/** The two ways to be large: a line of as many hops, and one stop that every version feeds by a skipRange. */
const SHAPES = { line: 'one hop after another', ranges: 'each with a skipRange' };
type Shape = keyof typeof SHAPES;

function packageOf(shape: Shape, size: number): string {
  const entries = Array.from({ length: size }, (_, minor) => [
    `1.${minor}.0`,
    {
      replaces: minor > 0 ? `1.${minor - 1}.0` : undefined,
      skipRange: shape === 'ranges' ? `<1.${minor}.0` : undefined,
    },
  ]);
  return catalogText(Object.fromEntries(entries), { name: `${shape}-${size}` });
}

export async function benchmark(): Promise<Result[]> {
  const shapes = Object.keys(SHAPES) as Shape[];
  const catalog = shapes.flatMap((shape) => SIZES.map((size) => packageOf(shape, size))).join('');
  const app = await startApp(['--catalog', `olm/bench=${writeScratch('bench.json', catalog)}`]);
  const open = (page: Page, name: string, query: string, awaited: string): Promise<number> =>
    millisecondsOf(async () => {
      await page.goto(app.url(`/catalog/olm/bench/${name}${query}`), { waitUntil: 'commit' });
      await shown(page, '[role=listbox]', awaited);
    });
  try {
    return await withPage(async (page) => {
      const results: Result[] = [];
      for (const shape of shapes) {
        const openings = SIZES.map((size) => () => open(page, `${shape}-${size}`, '', `1.${size - 1}.0`));
        const times = await inTurns(ROUNDS, openings);
        await open(page, `${shape}-${SIZES[0]}`, '?unfold=1', '1.0.0');
        const longest = await longestTaskOfPanning(page);
        results.push(atMost(3, `Opening a graph of 10,000 versions, ${SHAPES[shape]}, against 10`, times, 'ms'), {
          work: 'Longest task while panning it, unfolded',
          figure: longest ? `${longest} ms` : 'under 50 ms',
          target: 'at most 100 ms',
          holds: longest <= 100,
        });
      }
      return results;
    });
  } finally {
    await app.stop();
  }
}

async function longestTaskOfPanning(page: Page): Promise<number> {
  await page.waitForLoadState('load');
  const canvas = page.getByRole('listbox');
  await canvas.hover();
  await page.evaluate(NOTE_LONG_TASKS);
  const before = await canvas.textContent();
  for (let turn = 0; turn < 100; turn++) {
    await page.mouse.wheel(0, 200);
    await page.waitForTimeout(20);
  }
  if ((await canvas.textContent()) === before) throw new Error('The graph did not pan.');
  return page.evaluate('Math.max(0, ...window.tasks)');
}
