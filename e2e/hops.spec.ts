import { bundleFolder } from '@/lib/catalog/testing/bundle-folders';
import { writeFolder } from './support/folders';
import { button, expect, expectAccessible, test } from './support/test';

const hop = (page, from, to) => page.getByRole('button', { name: `Review the hop from ${from} to ${to}` });
const waiting = (page, version) => page.getByRole('button', { name: `${version} waits for approval` });

test('each hop says what it brings, and the one that waits is approved from the picture', async ({ page, launch }) => {
  const app = await launch(['--sandbox']);
  await page.goto(app.url('/catalog/olm/curated-operators/lantern-operator'));
  await expect(hop(page, '1.0.0', '1.1.0')).toHaveAccessibleName(/1 CRD change/);
  await hop(page, '1.1.0', '1.2.0').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('region', { name: 'Permissions' })).toContainText('nodes');
  await expectAccessible(page);

  await page.goto(app.url('/catalog/olm/curated-operators/sextant-operator'));
  await expect(waiting(page, '1.1.0')).toContainText('no change in permissions or APIs');
  await waiting(page, '1.1.0').click();
  await button(dialog, 'Approve').click();
  // The next plan waits by now, and must not take this one's place.
  await expect(page.locator('[aria-label^="1.2.0 waits"]')).toBeAttached();
  await expect(dialog).toContainText('Complete');
  await expect(button(dialog, 'Approve')).toHaveCount(0);

  await page.goto(app.url('/catalog/olm/curated-operators/purser-operator'));
  await page.getByRole('button', { name: /waits for approval: will fail/ }).click();
  await button(dialog, 'Approve').click();
  await expect(button(page, 'Approve anyway')).toBeVisible();
});

test('the Workbench judges the hops of dropped bundles in the browser', async ({ page, launch }) => {
  const folder = writeFolder({
    ...bundleFolder('1.0.0', '1.0.0'),
    ...bundleFolder('1.1.0', '1.1.0', { app: 'renamed', spec: { replaces: 'kettle.v1.0.0' } }),
  });
  await page.goto((await launch(['--sandbox'])).url('/workbench'));
  const chooser = page.waitForEvent('filechooser');
  await button(page, 'Open a folder').click();
  await (await chooser).setFiles(folder);
  await expect(hop(page, '1.0.0', '1.1.0')).toHaveAccessibleName(/will fail/);
});
