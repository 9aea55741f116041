import { readFileSync } from 'node:fs';
import path from 'node:path';
import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { addExtension } from '@/server/sources/sandbox/extension-scenes';
import { INDEX_FILE } from '@/server/sources/snapshot/format';
import { lacksCluster } from './cluster';
import { startClusterWithV1 } from './cluster/olm-v1';
import { runCli, runJson } from './support/app';
import { writeScratch } from './support/files';
import {
  applyChange,
  button,
  expect,
  expectAccessible,
  expectLoaded,
  link,
  stateOfOperator,
  test,
  version,
} from './support/test';

const waiting = (page, name) => page.getByRole('group', { name: `Extension ${name}` });
const tab = (page, name) => link(page.getByRole('navigation', { name: 'Operator' }), name);
const navigate = (page, name) => page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click();

test('extensions are approved, held, repaired and moved, on the screens that v0 has', async ({ page, launch }) => {
  const app = await launch(['--sandbox']);
  await page.goto(app.url('/'));
  await expect(waiting(page, 'semaphore')).toContainText('1.0.0 to 1.1.0');
  await expect(page.getByRole('region', { name: 'Catalogs' })).toContainText(/extensions v1.*Serving/);

  await page.goto(app.url('/operators/-/semaphore/review'));
  await expect(page.getByRole('region', { name: 'Permissions' })).toContainText('nodes');
  await page.getByLabel('Ticket reference').fill('CHG-7');
  await expectAccessible(page);
  await button(page, 'Approve').click();
  await expect(page.getByRole('list', { name: 'Results' })).toContainText(/Approved.*1\.0\.0 → 1\.1\.0/);
  await button(page, 'Dismiss').click();
  await expect(page.getByRole('main')).toContainText('1.1.0 → 1.2.0');
  await tab(page, 'Summary').click();
  await expect(page.getByRole('main')).toContainText('CHG-7');

  await test.step('a hold takes it out of the count', async () => {
    const count = Number(/^\((\d+)\)/.exec(await page.title())[1]);
    await button(page, 'Hold').click();
    await page.getByLabel('Reason', { exact: true }).fill('Freeze');
    await button(page, 'Continue').click();
    await applyChange(page);
    await expect(page).toHaveTitle(new RegExp(`^\\(${count - 1}\\)`));
    await expect(button(page, 'Approve')).toBeHidden();
  });

  await test.step('it has a map, operands and a log', async () => {
    await tab(page, 'Object map').click();
    await expect(page.getByRole('button', { name: /Installer account/ })).toBeVisible();
    await tab(page, 'Operands').click();
    await expect(page.getByRole('main')).toContainText('on-call');
    await tab(page, 'Log').click();
    await expect(page.getByRole('main')).toContainText(/kubectl.* logs pods\/semaphore-operator.* -n alerts/);
  });

  await page.goto(app.url('/operators/-/rudder'));
  await expect(stateOfOperator(page)).toHaveText('Stuck');
  await expectAccessible(page);
  await page.getByRole('button', { name: /^Widen the version/ }).click();
  await applyChange(page);
  await expect(version(page, '3.2.0')).toContainText('Installed');

  await page.goto(app.url('/operators/-/semaphore/uninstall'));
  await expect(page.getByRole('region', { name: 'Uninstall' })).toContainText(
    'Destroys 1 custom resource across all namespaces, of Signal',
  );

  await page.goto(app.url('/operators/operators/seal-operator/move'));
  await page.getByText('What is different under OLM v1').click();
  await expect(page.getByRole('list', { name: 'Differences' })).toContainText('no approval gate');
  await button(page, 'Move to v1…').click();
  await button(page, 'kubectl').click();
  await expect(page.getByRole('dialog')).toContainText(/delete clusterserviceversions.*kind: ClusterExtension/s);
  await applyChange(page);
  await expect(page.getByRole('main')).toContainText('ClusterExtension seal-operator');
});

test('an extension is installed from the catalog, taken to a version, and uninstalled', async ({ page, launch }) => {
  await page.goto((await launch(['--sandbox'])).url('/catalog?q=windlass'));
  await link(page, 'Windlass').click();
  await version(page, '0.1.0').click();
  await link(page, 'Install this version').click();
  await expect(page.getByLabel('Installer account')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Install 0.1.0…').click();
  await expect(page.getByRole('dialog')).toContainText('Create the installer account windlass-operator-installer');
  await applyChange(page);

  await version(page, '0.3.0').click();
  await link(page, 'Upgrade to here').click();
  await expect(page.getByRole('main')).toContainText('0.1.0 → 0.3.0');
  await button(page, 'Approve').click();
  await expect(page.getByRole('dialog')).toContainText('Installer account gains rights');
  await button(page, 'Approve anyway').click();
  await expect(page.getByRole('main')).toContainText('Approved');
  await tab(page, 'Summary').click();
  await expect(version(page, '0.3.0')).toContainText('Installed');

  await tab(page, 'Uninstall').click();
  await page.getByRole('checkbox', { name: /Delete its CRDs too/ }).click();
  await button(page, 'Uninstall…').click();
  await expect(button(page, 'Apply')).toBeDisabled();
  await page.getByLabel('Type windlass-operator to confirm').fill('windlass-operator');
  await applyChange(page);
  await expect(page.getByText('windlass-operator is uninstalled')).toBeVisible();
  await navigate(page, 'Installed');
  await expect(page.getByRole('row', { name: /^Semaphore v1/ })).toBeVisible();
  await expect(page.getByRole('row', { name: /windlass/ })).toBeHidden();

  await test.step('Installed leads to what blocks a cluster upgrade', async () => {
    await link(page, 'Before a cluster upgrade').click();
    await expect(page.getByRole('region', { name: 'Readiness' })).toContainText('Ready for Kubernetes 1.35');
    await page.getByLabel('Platform').selectOption('OpenShift');
    await page.getByLabel('Target release').fill('4.22');
    await button(page, 'Check').click();
    await expect(page).toHaveURL(/openshift=4\.22/);
    await expect(page.getByRole('region', { name: 'These have no way' })).toContainText(
      '0.5.0 supports OpenShift only up to 4.21',
    );
    await expect(page.getByRole('region', { name: 'Upgrade these after the cluster' })).toContainText('2.0.0');
    await expectAccessible(page);
    await link(page, 'Review the route to 2.2.1').click();
    await expect(page.getByLabel('Up to')).toHaveValue('2.2.1');
  });
});

test('a cluster with OLM v1 alone has every screen, a maintenance window, and a snapshot', async ({ page, launch }) => {
  test.skip(lacksCluster());
  const cluster = await startClusterWithV1({ olm: false });
  try {
    // The model of OLM needs v0's APIs, so the statuses are written here.
    const report = (type, name, status) => cluster.admin.patch({ type, name }, { status }, { subresource: 'status' });
    const holds = (type, reason) => ({ type, reason, status: 'True' });
    await report(CLUSTER_CATALOGS, 'extensions', {
      conditions: [holds('Serving', 'Available')],
      urls: { base: 'https://catalogd-service.olmv1-system.svc/catalogs/extensions' },
    });
    await addExtension(cluster.admin, 'rudder', 'traffic', '3.0.0');
    await report(CLUSTER_EXTENSIONS, 'rudder', {
      conditions: [holds('Installed', 'Succeeded'), holds('Progressing', 'Succeeded')],
      install: { bundle: { name: 'rudder-operator.v3.0.0', version: '3.0.0' } },
    });
    const source = ['--kubeconfig', cluster.kubeconfig()];

    const snapshot = path.join(path.dirname(writeScratch('note', '')), 'snapshot');
    expect((await runCli(['snapshot', ...source, '-o', snapshot])).code).toBe(0);
    expect(JSON.parse(readFileSync(path.join(snapshot, INDEX_FILE), 'utf8'))).toMatchObject({ format: 1 });
    expect(await runJson(['extensions', '--snapshot', snapshot, '--allow-unchecked', 'manifests'])).toMatchObject({
      code: 0,
      extensions: [{ name: 'rudder', installed: '3.0.0', available: '3.1.0' }],
    });
    expect(await runJson(['readiness', '--snapshot', snapshot, '--kubernetes', '1.35'])).toMatchObject({
      code: 0,
      operators: [{ package: 'rudder-operator', verdict: 'ready' }],
    });

    await page.goto((await launch(source)).url('/'));
    for (const [screen, shown] of [
      ['Overview', /3\.0\.0 → 3\.1\.0/],
      ['Installed', /rudder/],
      ['Problems', /Problems/],
      ['Catalog', /Installed in traffic/],
      ['Sources', /For every namespace · 5 packages/],
      ['Approvals', /3\.0\.0 to 3\.1\.0/],
    ] as const) {
      await navigate(page, screen);
      await expect(page).toHaveTitle(new RegExp(`^\\(1\\) .*${screen}`, 'i'));
      await expect(page.getByRole('main')).toContainText(shown);
      await expectLoaded(page);
      await expect
        .soft(page.getByRole('main'), screen)
        .not.toContainText(/There are no |OLM is not installed|not serve/, { timeout: 1000 });
    }

    const annotations = { 'olmscope/window': 'never' };
    await cluster.admin.patch({ type: RESOURCES.namespaces, name: 'traffic' }, { metadata: { annotations } });
    await page.reload();
    await page.getByRole('button', { name: /^Approve/ }).click();
    await page.getByLabel('Reason', { exact: true }).fill('An outage');
    await button(page, 'Approve anyway').click();
    await expect(page.getByRole('main')).toContainText('Approved');
    const { metadata, spec } = await cluster.admin.get({ type: CLUSTER_EXTENSIONS, name: 'rudder' });
    expect([spec.source.catalog.version, metadata.annotations['olmscope/window-override']]).toEqual([
      '3.1.0',
      'An outage',
    ]);

    await navigate(page, 'OLM itself');
    await expect(page.getByRole('main')).toContainText('OLM v0 is not installed, and OLM v1 is installed');
  } finally {
    await cluster.stop();
  }
});
