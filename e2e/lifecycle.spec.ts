import { PRACTICE_CATALOG_IMAGE } from '@/lib/features/catalog-sources/practice-image';
import { createLantern, deleteOwnedService } from './support/operands';
import {
  applyChange,
  button,
  clusterForFile,
  expect,
  expectAccessible,
  link,
  stateOfOperator,
  test,
  version,
} from './support/test';

const cluster = clusterForFile(async ({ playScenes, startModel }) => {
  await playScenes();
  await startModel();
});

test('an operator is installed, used, upgraded and uninstalled', async ({ page, launch }) => {
  const field = (resource, path) => cluster.field(resource, 'lights', path);
  await page.goto((await launch(['--kubeconfig', cluster.kubeconfig()])).url('/catalog?q=lantern'));
  await link(page, 'Lantern').click();
  await version(page, '1.1.0').click();
  await link(page, 'Install this version').click();
  await page.getByRole('radio', { name: /OwnNamespace/ }).click();
  await page.getByRole('combobox', { name: 'Namespace', exact: true }).fill('lights');
  await page.getByText('Labels and annotations for the namespace').click();
  await Promise.all([page.waitForRequest(/labels=team/), page.getByLabel('Labels').fill('team=harbour')]);
  await button(page, 'Install…').click();
  await applyChange(page);
  await button(page, 'Approve').click();
  await link(page, 'Create a custom resource').click();
  expect(await field('namespaces/lights', '.metadata.labels.team')).toBe('harbour');

  await test.step('its custom resource is created and edited, and owns objects', async () => {
    await createLantern(page);
    await expect(page.getByRole('row', { name: /Ingress/ })).toContainText('.lights.apps.example.com');
    await page.getByRole('button', { name: /^Secret lantern-/ }).click();
    const password = atob(await field('secrets', '.items[0].data.password'));
    await expect(page.getByRole('dialog')).toContainText('{{index .data "password" | base64decode}}');
    expect(await page.content()).not.toMatch(new RegExp(`${password}|${btoa(password)}`));
    await button(page, 'Close dialog').click();

    const service = await field('services', '.items[*].metadata.uid');
    await deleteOwnedService(page);
    await expect.poll(() => field('services', '.items[*].metadata.uid')).toMatch(new RegExp(`^(?!${service}).`));
    await page.getByLabel('Search every kind').click();
    await expect(page.getByRole('region', { name: 'What it owns' })).toContainText(/among [3-9]\d kinds.*Ingress/);
    await expect(page.getByText('could not be listed')).toBeHidden();

    await button(page, 'Edit').click();
    const editor = page.getByRole('textbox', { name: 'YAML' });
    await editor.press('Control+End');
    await page.keyboard.insertText('  them: dark');
    await expectAccessible(page);
    await button(page, 'Save…').click();
    await button(page, 'Dry run').click();
    await expect(page.getByRole('dialog')).toContainText('unknown field "spec.them"');
    await button(page, 'Cancel').click();
    await editor.press('Control+End');
    await editor.press('Shift+Home');
    await page.keyboard.insertText('theme: dark');
    await button(page, 'Save…').click();
    await applyChange(page);
    expect(await field('lanterns', '.items[0].spec.theme')).toBe('dark');
  });

  await test.step('its descriptors give a form, and its status in words', async () => {
    await button(page, 'Edit').click();
    await button(page, 'Form').click();
    await page.getByLabel('Replicas').fill('two');
    await expect(page.getByLabel('Replicas')).toHaveAccessibleDescription(/takes a whole number/);
    await expect(button(page, 'Save…')).toBeDisabled();
    await page.getByLabel('Replicas').fill('2');
    await page.getByLabel('Host').fill('pier.example');
    await page.getByText('Other fields').click();
    await expect(page.getByLabel('theme', { exact: true })).toHaveValue('dark');
    await expectAccessible(page);
    await page.getByRole('navigation', { name: 'Editor' }).getByText('YAML').click();
    await expect(page.getByRole('textbox', { name: 'YAML' })).toContainText('replicas: 2');
    await button(page, 'Save…').click();
    await applyChange(page);
    const spec = JSON.parse(await field('lanterns', '.items[0].spec'));
    expect(spec).toEqual({ replicas: 2, host: 'pier.example', theme: 'dark' });

    const reported = page.getByRole('region', { name: 'What it reports' });
    await expect(reported.getByRole('link')).toHaveAttribute('href', 'https://pier.example');
    await button(reported, 'lantern-example').click();
    await expect(page.getByRole('dialog')).toContainText('Secret lantern-example');
    await button(page, 'Close dialog').click();
  });

  await test.step('its log is followed', async () => {
    await link(page, 'Log').click();
    await expect(page.getByRole('log')).toContainText('created Service');
    const [pod] = (await page.getByLabel('Pod and container').inputValue()).split('/');
    cluster.logs.write('lights', pod, '<b>a new line</b>');
    await expect(page.getByRole('log')).toContainText('<b>a new line</b>');
  });

  await link(page, 'Summary').click();
  await button(page, 'Approve').click();
  await expect(stateOfOperator(page)).toHaveText('Healthy at the head');
  expect(await field('clusterserviceversions', '.items[*].spec.version')).toBe('1.2.0');

  await link(page, 'Uninstall').click();
  const withCrds = page.getByRole('checkbox', { name: /Delete its CRDs too/ });
  const withResources = page.getByRole('checkbox', { name: /Delete its custom resources first/ });
  await withCrds.click();
  await expect(withResources).toBeChecked();
  await withCrds.click();
  await expect(withResources).not.toBeChecked();
  await withCrds.click();
  await button(page, 'Uninstall…').click();
  await expect(page.getByRole('dialog')).toContainText(/1 (custom )?resource/);
  await expect(button(page, 'Apply')).toBeDisabled();
  await page.getByLabel('Type lantern-operator to confirm').fill('lantern-operator');
  await applyChange(page);
  await expect(page.getByText('lantern-operator is uninstalled')).toBeVisible();
  await expect
    .poll(() => field('subscriptions,clusterserviceversions,deployments', '.items[*].metadata.name'))
    .toBe('');
  await expect.poll(() => field('crds', '.items[*].metadata.name')).not.toContain('lantern');
});

test('a catalog is added, polled, refreshed and removed', async ({ page, launch }) => {
  await page.goto((await launch(['--kubeconfig', cluster.kubeconfig()])).url('/catalog-sources'));
  await expect(link(page, 'curated-operators')).toBeVisible();
  await button(page, 'Add a catalog').click();
  await page.getByLabel('Name', { exact: true }).fill('extra');
  await page.getByLabel('Image', { exact: true }).fill(PRACTICE_CATALOG_IMAGE);
  await button(page, 'Review…').click();
  await applyChange(page);
  const row = page.getByRole('listitem').filter({ has: link(page, 'extra') });
  await expect(row).toContainText('Serving');
  await expect(link(row, '1 package')).toBeVisible();

  await button(page, 'Change the poll interval of extra').click();
  await page.getByRole('combobox', { name: 'Poll interval' }).selectOption('15m');
  await button(page, 'Review…').click();
  await applyChange(page);
  await expect(row).toContainText('15m');

  const pod = () =>
    cluster.field('pods', 'olm', '.items[?(@.metadata.labels.olm\\.catalogSource=="extra")].metadata.uid');
  const before = await pod();
  await button(page, 'Refresh extra').click();
  await applyChange(page);
  await expect.poll(pod).toMatch(new RegExp(`^(?!${before}).`));

  await button(page, 'Change image of extra').click();
  await page.getByLabel('Image', { exact: true }).fill('https://registry.example/extra:2');
  await button(page, 'Review…').click();
  await expect(page.getByRole('dialog')).toContainText('leave out the scheme');
  await button(page, 'Close dialog').click();

  await button(page, 'Remove extra').click();
  await applyChange(page);
  await expect(row).toBeHidden();
});

test('the catalog hides what no node can run, from those who may list nodes', async ({ page, launch }) => {
  await cluster.kubectl(['label', 'nodes', '--all', 'kubernetes.io/os=linux', 'kubernetes.io/arch=s390x']);
  await page.goto((await launch(['--kubeconfig', cluster.kubeconfig()])).url('/catalog?q=lantern'));
  // The page does not wait for a slow list of nodes.
  await expect(async () => {
    await page.reload();
    await expect(page.getByLabel(/labelled for other platforms/)).toBeVisible({ timeout: 10_000 });
  }).toPass();
  await expect(link(page, 'Lantern')).toBeHidden();
  await page.getByLabel(/labelled for other platforms/).click();
  await expect(page.getByRole('listitem').filter({ has: link(page, 'Lantern') })).toContainText('For other platforms');

  const groups = ['operators.coreos.com', 'packages.operators.coreos.com'];
  await cluster.grant('alice', [{ apiGroups: groups, resources: ['*'], verbs: ['get', 'list', 'watch'] }]);
  await page.goto((await launch(['--kubeconfig', cluster.kubeconfig({ user: 'alice' })])).url('/catalog?q=lantern'));
  await expect(link(page, 'Lantern')).toBeVisible();
  await expect(page.getByText('For other platforms')).toBeHidden();
});
