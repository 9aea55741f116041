import { button, expect, expectAccessible, link, test, version } from './support/test';

test("an operator's pages are alike under both OLMs, and a long change is told in three lines", async ({
  page,
  launch,
}) => {
  const app = await launch(['--sandbox'], { env: { OLMSCOPE_SANDBOX_STEP_MS: '40' } });
  const tabs = page.getByRole('navigation', { name: 'Operator' }).getByRole('link');
  const shared = ['Summary', 'Review', 'Timeline', 'Object map', 'Operands', 'Log', 'YAML'];
  await page.goto(app.url('/operators/-/semaphore/review'));
  await expect(tabs).toHaveText([...shared, 'Uninstall']);
  await expect(page.getByRole('main')).toContainText('Semaphore 1.0.0 → 1.1.0');
  await page.goto(app.url('/operators/databases/tidepool-operator/review'));
  await expect(tabs).toHaveText([...shared, 'Move to v1', 'Uninstall']);
  await expect(page.getByRole('main')).toContainText('Tidepool 2.1.0 → 2.2.0');

  await test.step('Install takes the version that is selected', async () => {
    await page.goto(app.url('/catalog/olm/curated-operators/lantern-operator'));
    await version(page, '1.1.0').click();
    await link(page, 'Install 1.1.0').click();
    await expect(page.getByRole('region', { name: 'What will happen' })).toContainText('lantern-operator.v1.1.0');
  });

  await test.step('a move is previewed once, with its steps on demand', async () => {
    let previews = 0;
    page.on('request', (request) => (previews += Number(request.postData()?.includes('"preview"') ?? 0)));
    await page.goto(app.url('/operators/operators/seal-operator/move'));
    await button(page, 'Move to v1…').click();
    const dialog = page.getByRole('dialog');
    await expect(dialog.getByRole('term')).toHaveText(['What happens', 'What is lost', 'How to undo it']);
    await expect(dialog.getByRole('list', { name: 'Consequences', exact: true })).toHaveText(
      /^\s*It no longer upgrades by itself[^.]*\.[^.]*\.$/,
    );
    await expect(dialog.getByRole('list', { name: 'Steps' })).toBeHidden();
    await dialog.getByText(/^In full: \d+ steps/).click();
    await expect(dialog.getByRole('list', { name: 'Steps' })).toContainText('The operator stops here');
    await expectAccessible(page);
    await button(page, 'Apply').click();
    await expect(dialog).toContainText('All that was expected has happened');
    await page.evaluate(() =>
      history.replaceState(null, '', `?${new URLSearchParams(location.search)}&namespace=operators`),
    );
    await expect(page.getByPlaceholder('All namespaces')).toHaveValue('operators');
    await expect(dialog).not.toContainText('will not apply');
    expect(previews).toBe(1);
  });
});
