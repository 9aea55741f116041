import { createLantern } from './support/operands';
import { applyChange, button, expect, link, test } from './support/test';

const QUICK = { env: { OLMSCOPE_SANDBOX_STEP_MS: '40' } };

test('a new operand is selected, and a draft outlasts another instance and another tab', async ({ page, launch }) => {
  const app = await launch(['--sandbox'], QUICK);
  await page.goto(app.url('/install?catalog=olm/curated-operators&package=lantern-operator'));
  await button(page, 'Install…').click();
  await applyChange(page);
  await link(page, 'Create a custom resource').click();
  await createLantern(page);

  const editor = page.getByRole('textbox', { name: 'YAML' });
  await button(page, 'Edit').click();
  await editor.press('Control+End');
  await page.keyboard.insertText('  host: draft.example');
  const input = { namespace: 'training', name: 'lantern-operator', api: 'Lantern.lantern.example.com' };
  const yaml = (name) => `{ apiVersion: lantern.example.com/v1, kind: Lantern, metadata: { name: ${name} }, spec: {} }`;
  const create = { input: { ...input, yaml: yaml('aaa') } };
  const { fingerprint } = await app.post('changes/create-operand', { ...create, mode: 'preview' });
  await app.post('changes/create-operand', { ...create, mode: 'apply', fingerprint });
  await expect(button(page, 'aaa')).toBeVisible();
  await expect(editor).toContainText('draft.example');

  await link(page, 'Log').click();
  await link(page, 'Operands').click();
  await expect(page.getByRole('row', { name: /^example/ })).toContainText('Unsaved edit');
  await button(page, 'example').click();
  await expect(editor).toContainText('draft.example');
  await button(page, 'Discard').click();
  await button(page, 'Keep editing').click();
  await button(page, 'Discard').click();
  await button(page, 'Discard my text').click();
  await expect(editor).toBeHidden();

  await button(page, 'New Lantern').click();
  await editor.press('Control+a');
  await page.keyboard.insertText(yaml('zzz'));
  await button(page, 'Create…').click();
  await applyChange(page);
  await expect(page.getByRole('region', { name: 'Lantern zzz' })).toBeVisible();
});

test('the search box follows the address', async ({ page, launch }) => {
  await page.goto((await launch(['--sandbox'])).url('/catalog'));
  const box = page.getByRole('main').getByRole('searchbox');
  await expect(link(page, 'Compass')).toBeVisible();
  await box.fill('lanterns.lantern.example.com');
  await expect(link(page, 'Compass')).toBeHidden();
  await expect(link(page, 'Lantern')).toBeVisible();
  await link(page.getByRole('navigation').first(), 'Catalog').click();
  await expect(link(page, 'Compass')).toBeVisible();
  await expect(box).toHaveValue('');
});
