import { button, expect, link } from './test';

export const labOf = (page) => page.getByRole('complementary', { name: 'Guided lab' });

/** Takes the lesson that is open, by what the panel says. `work` does its task, on the screen that the panel leads to. */
export async function takeLesson(page, prediction, work?) {
  const lab = labOf(page);
  await link(lab, 'Show me').click();
  await expect(page.locator('[data-pointed]')).toBeVisible();
  await button(lab, prediction).click();
  if (work) {
    await expect(lab).toContainText('Now see for yourself');
    await lab.getByText(/^(Take me there|Add it…)$/).click();
    await work();
  }
  await expect(lab).toContainText('As you predicted');
  await button(lab, 'Next').click();
}
