import { applyChange, button, expect, expectAccessible, test, version } from './support/test';

test('a pruned version is routed, and an operator switches channel from its cell', async ({ page, launch }) => {
  await page.goto((await launch(['--sandbox'])).url('/operators/databases/tidepool-operator'));
  await expect(version(page, '2.1.0')).toContainText('Installed');
  await page.getByLabel('I am on version').fill('1.2.5');
  await expect(page.getByText(/^1\.2\.5 reaches 2\.3\.0, the head of stable-2, in 4 hops/)).toBeVisible();
  await page.reload();
  await expect(version(page, '1.2.5')).toContainText('Not in the catalog');

  await button(page, 'Channels').click();
  await page.getByRole('option', { name: /^2\.1\.0 (in|can switch to) fast/ }).click();
  await expect(page).toHaveURL(/channel=fast/);
  await expectAccessible(page);
  await button(page, 'Switch databases to fast…').click();
  await applyChange(page);
  await expect(button(page, 'Switch databases to fast…')).toHaveCount(0);

  await page.setViewportSize({ width: 375, height: 700 });
  await button(page, 'Route').click();
  await page.getByRole('listbox').focus();
  await page.keyboard.press('End');
  const head = page.getByRole('option', { name: /^\S+ head/ });
  await expect(head).toHaveAttribute('aria-selected', 'true');
  const { x, width } = await head.boundingBox();
  expect(x + width).toBeLessThan(375);
});
