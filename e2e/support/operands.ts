import { applyChange, button, expect } from './test';

/** On the Operands tab of Lantern. */
export async function createLantern(page) {
  await button(page, 'New Lantern').click();
  await expect(page.getByRole('textbox', { name: 'YAML' })).toContainText('kind: Lantern');
  await button(page, 'Create…').click();
  await applyChange(page);
  await expect(page.getByRole('table', { name: 'Instances' })).toContainText('Ready: True');
}

export async function deleteOwnedService(page) {
  await page.getByRole('button', { name: /^Service lantern-/ }).click();
  await button(page, 'Delete…').click();
  await applyChange(page);
}
