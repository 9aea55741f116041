import { lacksCluster, startCluster } from './cluster';
import { releaseFiles } from './support/olm-release';
import { button, expect, expectAccessible, link, test } from './support/test';

test('a trainee meets the newer causes, reports one, and follows its repair to the end', async ({ page, launch }) => {
  await page.goto((await launch(['--sandbox'])).url('/problems'));
  for (const name of [
    'Package subscribed to twice in registries',
    'OperatorGroup selects no namespace in reports',
    'Upgrade held back in discovery',
    'Bundle ships an unsupported kind in migrations',
    'Deletion stuck on a finalizer in flags',
  ]) {
    await expect(page.getByRole('listitem', { name })).toBeVisible();
  }
  const rowsOf = (title) => page.getByRole('region', { name: title }).getByRole('listitem');
  const problems = (await rowsOf('Errors').count()) + (await rowsOf('Warnings').count());
  await expect(page.getByRole('link', { name: /^Problems/ })).toContainText(String(problems));

  await page.getByRole('searchbox', { name: 'Search problems' }).fill('selects no namespace');
  await expect(page.getByText('1 error among the matches.')).toBeVisible();
  await button(page, 'Report for a ticket').click();
  await expect(page.getByRole('group', { name: 'the report' })).toContainText(
    '## Error: OperatorGroup selects no namespace (reports)',
  );
  await expectAccessible(page);
  await button(page, 'Close dialog').click();

  await rowsOf('Errors').getByRole('button').click();
  await button(page, 'Target namespace reports…').click();
  await button(page, 'Apply').click();
  await expect(page.getByText('The doctor no longer finds it.')).toBeVisible();
  await button(page, 'Done').click();
  await expect(page.getByText('No problem matches.')).toBeVisible();
});

test('a pasted Subscription is diagnosed by itself, and its raw error stays a detail', async ({ page, launch }) => {
  await page.goto((await launch(['--sandbox'])).url('/problems'));
  const message =
    'constraints not satisfiable: no operators found in package y in the catalog referenced by subscription yarn';
  const subscription = {
    apiVersion: 'operators.coreos.com/v1alpha1',
    kind: 'Subscription',
    metadata: { name: 'loom', namespace: 'weaving' },
    status: { conditions: [{ type: 'ResolutionFailed', status: 'True', message }] },
  };
  await button(page, 'Paste an object').click();
  await page.getByLabel('YAML or JSON').fill(JSON.stringify(subscription));
  await button(page, 'Diagnose').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('listitem', { name: 'Unknown package in weaving' })).toContainText(
    'Subscription yarn asks for',
  );
  await expect(dialog.getByRole('group', { name: 'the command that collects the rest' })).toContainText('kubectl get');
  await expect(dialog.getByRole('group', { name: 'Raw text on loom' })).toBeHidden();
  await expect(dialog.getByRole('link')).toHaveCount(0);
  await expectAccessible(page);
});

test('a mistyped namespace is not said to have no problems', async ({ page, launch }) => {
  await page.goto((await launch(['--sandbox'])).url('/problems?namespace=databses'));
  await expect(page.getByText('There is no namespace named databses.').last()).toBeVisible();
  await expect(page.getByText(/^No problems/)).toBeHidden();
  await expect(link(page, 'OLM itself')).toBeVisible();
});

test('the health page installs OLM from files, and does not call it done before it runs', async ({ page, launch }) => {
  test.skip(lacksCluster());
  const cluster = await startCluster({ olm: false });
  try {
    await page.goto((await launch(['--kubeconfig', cluster.kubeconfig()])).url('/olm'));
    await expect(page.getByText('Neither OLM v0 nor OLM v1')).toBeVisible();
    const files = (await releaseFiles()).map(({ name, text }) => ({
      name,
      mimeType: 'text/yaml',
      buffer: Buffer.from(`\ufeff${text}`, 'utf16le'),
    }));
    await page.getByLabel("The release's manifests").setInputFiles(files);
    await page.getByLabel('Namespace annotations').fill('example.com/owner=platform');
    await expectAccessible(page);
    await button(page, 'Preview the install…').click();
    await button(page, 'Apply').click();
    await expect(page.getByText('Deployment olm-operator is Available.')).toBeVisible();
    await expect(button(page, 'Done')).toBeVisible();
    expect(await cluster.field('namespace/olm', 'olm', '.metadata.annotations')).toContain('platform');
    await expect(page.getByText('The change was applied. What is expected has not all happened yet.')).toBeVisible();
  } finally {
    await cluster.stop();
  }
});
