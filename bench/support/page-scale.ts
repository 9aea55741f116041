import { startApp } from '@/e2e/support/app';
import { shown, withPage } from './browser';
import { withGrownSnapshots, type GrownSnapshot } from './grown';
import { atMost, inTurns, median, millisecondsOf, type Result } from './results';

const ROUNDS = 5;
const LONGEST_TASK_MS = 200;
const RECORD_TASKS = `window.tasks = [0];
new PerformanceObserver((list) => tasks.push(...list.getEntries().map(({ duration }) => duration)))
  .observe({ type: 'longtask', buffered: true });`;

/** A page on 2,000 namespaces against 50. It is usable once `selector` holds `text`. */
export function pageAtScale(
  name: string,
  route: string,
  selector: string,
  text: string,
  mode?: 'waiting',
): Promise<Result[]> {
  const measure = async (grown: GrownSnapshot[]): Promise<Result[]> => {
    const apps = await Promise.all(grown.map(({ flags }) => startApp(flags)));
    const [elements, tasks] = [apps.map((): number[] => []), apps.map((): number[] => [])];
    try {
      const times = await withPage(async (page) => {
        await page.addInitScript(RECORD_TASKS);
        const visits = apps.map((app, index) => async () => {
          const time = await millisecondsOf(async () => {
            await page.goto(app.url(route), { waitUntil: 'commit' });
            await shown(page, selector, text);
          });
          await page.waitForTimeout(700);
          elements[index]!.push(await page.evaluate<number>(`document.querySelectorAll('*').length`));
          tasks[index]!.push(await page.evaluate<number>('Math.max(...tasks)'));
          await page.goto('about:blank');
          return time;
        });
        return inTurns(ROUNDS, visits);
      });
      const work = `${name} on 2,000 namespaces`;
      const longest = median(tasks[0]!);
      return [
        atMost(2, `${work}, DOM against 50`, elements.map(median), 'elements'),
        atMost(2, `${work}, time to usable against 50`, times, 'ms'),
        {
          work: `${work}, longest task`,
          figure: longest > 0 ? `${longest.toFixed(0)} ms` : 'under 50 ms',
          target: `at most ${LONGEST_TASK_MS} ms`,
          holds: longest <= LONGEST_TASK_MS,
        },
      ];
    } finally {
      await Promise.all(apps.map((app) => app.stop()));
    }
  };
  return withGrownSnapshots([2000, 50], measure, mode);
}
