import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { lacksCluster, lacksRecordedCluster, startCluster } from '../cluster';
import { startApp } from './app';

export { expect };

export const test = base.extend<{ launch: typeof startApp }>({
  /** `startApp`, stopped when the test ends. */
  launch: async ({}, use) => {
    const apps = [];
    await use(async (args, options) => {
      apps.push(await startApp(args, options));
      return apps.at(-1);
    });
    await Promise.all(apps.map((app) => app.stop()));
  },
  /** Any uncaught error fails the test. */
  page: async ({ page }, use) => {
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.stack));
    await use(page);
    expect(errors).toEqual([]);
  },
});

/** Runs axe on what the page shows now, in both themes. */
export async function expectAccessible(page) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const { violations } = await new AxeBuilder({ page }).analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => ({ id, html, failureSummary })),
    );
    expect(found, `axe, ${colorScheme} theme`).toEqual([]);
  }
}

/** One API server for the file, ready once `prepare` has run. */
export function clusterForFile(prepare, { needsRecordings = false } = {}) {
  const cluster = {} as Awaited<ReturnType<typeof startCluster>>;
  test.skip(needsRecordings ? lacksRecordedCluster() : lacksCluster());
  test.beforeAll(async () => prepare(Object.assign(cluster, await startCluster())));
  test.afterAll(() => cluster.stop?.());
  return cluster;
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const link = (scope, name) => scope.getByRole('link', { name, exact: true });
export const stateOfOperator = (page) => page.getByRole('status', { name: 'State of the operator' });
/** A version on the graph: its box, or its chip in a shared box. */
export const version = (page, number) =>
  page.getByRole('listbox').getByRole('option', { name: new RegExp(`^${number.replaceAll('.', '\\.')}( |$)`) });

/** Applies the change whose dialog is open, and closes it. */
export async function applyChange(page) {
  await button(page, 'Apply').click();
  await expect(page.getByText('The change was applied.')).toBeVisible();
  await button(page, 'Done').click();
}

export async function expectLoaded(page) {
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
  await expect(page.locator('.animate-spin')).toHaveCount(0);
  await expect(page.getByText(/could not be drawn|a fault of its own/)).toHaveCount(0);
}
