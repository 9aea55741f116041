import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chain } from '@/lib/catalog/testing/packages';
import { runCli } from './support/app';
import { catalogText, writeScratch } from './support/files';
import { button, expect, expectAccessible, test } from './support/test';

const LONG = chain(...Array.from({ length: 90 }, (_, minor) => `1.${minor}.0`));
const PRUNED = { '1.1.0': { skipRange: '>=1.0.0 <1.1.0' }, '1.2.0': { replaces: '1.1.0' } };

async function openPage(page, catalog) {
  const { stdout } = await runCli(['graph', writeScratch('catalog.json', catalog), '--format', 'html']);
  await page.goto(pathToFileURL(writeScratch('routes.html', stdout)).href);
}

test('the view on screen is saved with every hop, in each format', async ({ page, launch }) => {
  const app = await launch(['--catalog', `olm/own=${writeScratch('kettle.json', catalogText(LONG))}`]);
  await page.goto(app.url('/catalog/olm/own/kettle'));
  const save = async (format) => {
    await button(page, 'Export').click();
    const download = page.waitForEvent('download');
    await page.getByRole('menuitem', { name: format }).click();
    return readFileSync(await (await download).path());
  };
  expect(String(await save('SVG')).match(/class="arrow"/g)).toHaveLength(89);
  expect(String(await save('Mermaid')).match(/-->/g)).toHaveLength(89);
  expect((await save('PNG')).subarray(1, 4).toString()).toBe('PNG');
  await page.goto(app.url('/catalog/olm/own/kettle?view=declared'));
  expect(String(await save('DOT'))).toContain('as declared');
});

test('the HTML page finds a package, and the route from a pruned version, with no network', async ({ page }) => {
  const requests = [];
  page.on('request', (request) => requests.push(new URL(request.url()).protocol));
  await openPage(page, catalogText(LONG) + catalogText(PRUNED, { name: 'stove' }));
  await page.getByLabel('Find a package').fill('sto');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading')).toHaveText('stove');
  await page.getByLabel('I am on version').fill('1.0.5');
  await expect(page.getByRole('status')).toContainText(/1\.0\.5 reaches 1\.2\.0.*in 2 hops/);
  await page.reload();
  await expect(page.getByRole('list', { name: 'Hops' }).getByRole('listitem')).toHaveText(['1.0.5', '1.1.0', '1.2.0']);
  await expectAccessible(page);
  await page.getByLabel('I am on version').fill('0.5.0');
  await expect(page.getByRole('status')).toContainText('0.5.0 has no route');
  await page.locator('[data-box]', { hasText: '1 hop to go' }).click();
  await expect(page.getByLabel('I am on version')).toHaveValue('1.1.0');
  expect(new Set(requests)).toEqual(new Set(['file:']));
});

test('catalog text stays text in the HTML page', async ({ page }) => {
  const name = `</script></title></svg><!--"'><b id=forged>$&`;
  await openPage(
    page,
    catalogText({ ...PRUNED, [name]: { replaces: '1.2.0', skipRange: name } }, { name, channel: name }),
  );
  await page.getByLabel('I am on version').fill(name);
  for (const view of ['Channels', 'Declared', 'Route']) {
    await button(page, view).click();
    await expect(page.getByRole('img')).toHaveAccessibleName(new RegExp('<b id=forged>'));
    await expect(page.locator('#forged')).toHaveCount(0);
  }
  await expect(page.getByRole('heading')).toHaveText(name);
});
