import { readFileSync } from 'node:fs';
import { RESOURCES } from '@/lib/base/kube/resources';
import { catalogImage, sandboxRegistry } from '@/server/sources/sandbox/catalogs';
import { addGroup, approveWaiting, subscribeManually } from '@/server/sources/sandbox/scenes';
import { applyChange, button, clusterForFile, expect, expectAccessible, test, version } from './support/test';

const cluster = clusterForFile(async ({ playScenes, addNamespaces, admin, settle, serveCatalog }) => {
  // Without its skipRange, 2.2.0 and the rights that it gains are the second hop from 2.0.2.
  const curated = sandboxRegistry().catalog({ spec: { image: catalogImage('curated-operators') } });
  serveCatalog('olm/curated-operators', JSON.parse(JSON.stringify(curated).replace('>=2.0.0 <2.2.0', '')));
  await playScenes('delivery');
  await addNamespaces('tides');
  for (const act of [addGroup(), subscribeManually('tidepool', '2.0.2', 'stable-2')]) await act(admin, 'tides');
  await settle();
  await approveWaiting(admin, 'tides');
  await settle();
});
test.afterEach(() => cluster.stopModel());
test.describe.configure({ mode: 'serial' });

async function openUpgrade(page, launch, operator, to) {
  await page.goto((await launch(['--kubeconfig', cluster.kubeconfig()])).url(`/operators/${operator}`));
  await version(page, to).click();
  await button(page, 'Upgrade to here').click();
  return page.getByRole('dialog');
}

test('someone limited to a namespace exports it, and its pin is not lowered', async ({ page, launch }) => {
  const resources = ['subscriptions', 'clusterserviceversions', 'installplans', 'operatorgroups'];
  await cluster.grant(
    'erin',
    [{ apiGroups: ['operators.coreos.com'], resources, verbs: ['list', 'get', 'watch'] }],
    'delivery',
  );
  await page.goto(
    (await launch(['--kubeconfig', cluster.kubeconfig({ user: 'erin', namespace: 'delivery' })])).url('/approvals'),
  );
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export pins').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(
    /olmscope\/pin: 1\.2\.0.*startingCSV: sextant-operator\.v1\.0\.0/s,
  );
  await expect(page.getByRole('dialog')).toContainText(/Only delivery could be read.*keeps its pin/s);
});

test('a change of catalog is forecast, and a window is set', async ({ page, launch }) => {
  await page.goto((await launch(['--kubeconfig', cluster.kubeconfig()])).url('/operators/tides/tidepool-operator'));
  await button(page, 'Channel, approval and pin').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('OLM will offer 2.1.0, 2.2.0, 2.2.1 and 2.3.0');
  await dialog.getByLabel('Catalog', { exact: true }).selectOption('olm/community-operators');
  await expect(dialog).toContainText('OLM will stay at 2.0.2');
  await expectAccessible(page);
  await dialog.getByLabel('Catalog', { exact: true }).selectOption('olm/curated-operators');
  await dialog.getByLabel('Maintenance window').fill('weekends');
  await expect(dialog).toContainText('"weekends" is not a window');
  await expect(button(page, 'Review the change')).toBeDisabled();
  const inThreeDays = new Date(Date.now() + 3 * 86_400_000).toUTCString().slice(0, 3);
  await dialog.getByLabel('Maintenance window').fill(`${inThreeDays} 02:00-03:00 UTC`);
  await button(page, 'Review the change').click();
  await applyChange(page);
  expect(await cluster.field('subscriptions', 'tides', '.items[0].metadata.annotations.olmscope/window')).toBe(
    `${inThreeDays} 02:00-03:00 UTC`,
  );
});

test('an upgrade overrides a window with a reason, and asks about a gain that it could not show', async ({
  page,
  launch,
}) => {
  await cluster.startModel();
  const dialog = await openUpgrade(page, launch, 'tides/tidepool-operator', '2.2.0');
  await expect(dialog).toContainText('is closed. It next opens on');
  await dialog.getByLabel('Do not wait for the window').check();
  await dialog.getByLabel('Reason', { exact: true }).fill('A leak in production');
  await expectAccessible(page);
  await button(page, 'Approve 2 hops').click();

  await button(dialog, 'Decide…').click({ timeout: 90_000 });
  await expect(page.getByRole('dialog', { name: /^Go on with/ })).toContainText('get secrets');
  expect(await cluster.field('clusterserviceversions', 'tides', '.items[*].spec.version')).toBe('2.1.0');
  await expectAccessible(page);
  await button(page, 'Approve anyway').click();
  await expect(dialog).toContainText('Upgraded', { timeout: 90_000 });
  expect(await cluster.field('installplans', 'tides', '.items[*].metadata.annotations.olmscope/window-override')).toBe(
    'A leak in production A leak in production',
  );
});

test('an upgrade that a Failed CSV stopped is resumed once it has recovered', async ({ page, launch }) => {
  const dialog = await openUpgrade(page, launch, 'delivery/sextant-operator', '1.2.0');
  await expect(button(page, 'Approve 2 hops')).toBeEnabled();
  const setPhase = (phase) =>
    cluster.admin.patch(
      { type: RESOURCES.csvs, namespace: 'delivery', name: 'sextant-operator.v1.0.0' },
      { status: { phase } },
      { subresource: 'status' },
    );
  await setPhase('Failed');
  await button(page, 'Approve 2 hops').click();
  await expect(dialog.getByRole('alert')).toContainText('sextant-operator.v1.0.0 has Failed', { timeout: 30_000 });
  await setPhase('Succeeded');
  await cluster.startModel();
  await button(dialog, 'Resume…').click();
  await button(page, 'Approve 2 hops').click();
  await expect(dialog).toContainText('Upgraded', { timeout: 90_000 });
  expect(await cluster.field('clusterserviceversions', 'delivery', '.items[*].spec.version')).toBe('1.2.0');
});
