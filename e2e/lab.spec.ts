import { labOf, takeLesson } from './support/lab';
import { applyChange, button, expect, expectAccessible, link, test } from './support/test';

const QUICK = { env: { OLMSCOPE_SANDBOX_STEP_MS: '20' } };

// The unit tests take every lab. These four between them use each kind of screen and task.
test('labs are taken in the sandbox, by what their panel says and points at', async ({ page, launch }) => {
  test.slow();
  const app = await launch(['--sandbox'], QUICK);
  const lab = labOf(page);
  const lesson = (prediction, work?) => takeLesson(page, prediction, work);
  const start = async (title) => {
    await lab.getByRole('button', { name: title }).click();
    await button(lab, 'Start').click();
  };
  const pointed = () => page.locator('button[data-pointed]').click();
  const pointedAndApply = () => pointed().then(() => applyChange(page));
  const switchToFast = async () => {
    await pointed();
    await page.getByRole('dialog').getByLabel('Channel', { exact: true }).selectOption('fast');
    await button(page, 'Review the change').click();
    await applyChange(page);
  };
  await page.goto(app.url('/'));
  await button(page, 'Lab').click();

  await start('Install an operator');
  await lesson('Nothing');
  await lesson('It installs nothing');
  await expectAccessible(page);
  await lesson('It writes a plan, and waits', pointedAndApply);
  await page.reload();
  await lesson('The plan creates a CSV, and OLM makes a Deployment from that', pointed);
  await lesson('The CSV has Succeeded');
  await expect(lab).toContainText('You predicted 5 of 5 rightly');

  await test.step('its timeline is stepped through, and leads to the map', async () => {
    const happened = page.getByRole('region', { name: 'What happened' });
    await expect(happened).toContainText(
      /Created the Subscription · sandbox-user.*Wrote a plan.*Approved.*1\.0\.0 runs/,
    );
    await button(page, 'Step through on the map').click();
    await expect(button(page, 'Deployment Not yet')).toBeVisible();
    await page.getByRole('button', { name: 'Later' }).click({ clickCount: 2 });
    await happened.getByRole('link').first().click();
    await expect(page.getByRole('dialog').getByRole('group', { name: 'YAML' })).toContainText('apiVersion');
    await button(page, 'Close dialog').click();
  });

  await button(lab, 'All labs').click();
  await start('Break it');
  await lesson('It keeps running', () => applyChange(page));
  await lesson('It upgrades nothing', switchToFast);
  await lesson('Nothing', async () => {
    await pointed();
    await page.locator('button[data-pointed]', { hasText: /^Remove/ }).click();
    await applyChange(page);
  });

  await start('Next lab: Uninstall');
  await lesson('It keeps running, and is never upgraded');
  await lesson('They stay', pointedAndApply);
  await lesson('Its resources in every namespace');

  await start('Next lab: OLM v1');
  await lesson('Nothing');
  await lesson('It upgrades at once', pointed);
  await lesson('It stays, and reports an error');
  await lesson('They are all deleted');
  await expect(lab).toContainText('The lab is finished');

  await button(lab, 'All labs').click();
  await button(lab, 'Reset the sandbox').click();
  await button(page, 'Reset everything').click();
  await expect(button(page, 'Reset everything')).toBeHidden({ timeout: 120_000 });
  await expect.poll(async () => (await app.get('shell')).namespaces).not.toContain('olmscope-lab-install');
});

test('on a phone, a wrong prediction is put right, and a word leads to the glossary', async ({ page, launch }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto((await launch(['--sandbox'], QUICK)).url('/objects/subscriptions?lab=install'));
  const lab = labOf(page);
  await button(lab, 'Start').click();
  await button(lab, 'Only its CRDs').click();
  await expect(lab).toContainText('Not so. Nothing');
  expect((await lab.boundingBox()).height).toBeLessThan(400);
  await button(lab, 'Close the lab').click();

  const { x, y } = await page.evaluate(async () => {
    const marked = () => [...(CSS.highlights.get('term') ?? [])].find((range) => String(range) === 'channel') as Range;
    while (!marked()?.startContainer.parentElement.closest('main')) await new Promise(requestAnimationFrame);
    scrollTo(0, 0);
    return marked().getBoundingClientRect().toJSON();
  });
  await page.mouse.click(x + 5, y + 5);
  await expect(page.getByRole('tooltip')).toContainText('A named stream of upgrades');
  await page.keyboard.press('Escape');
  await page.getByText('Words on this page').click();
  await link(page, 'channel').click();
  await expect(page.locator('[data-asked=true]')).toContainText('A named stream of upgrades');
});
