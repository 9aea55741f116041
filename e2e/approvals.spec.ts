import { readFileSync } from 'node:fs';
import { RESOURCES } from '@/lib/base/kube/resources';
import { isWaiting } from '@/lib/state/plan';
import { addGroup, approveWaiting as approveAll, subscribeManually } from '@/server/sources/sandbox/scenes';
import { homeOf, kettle, kettleBundle, waitingPlan } from './support/plans';
import {
  applyChange,
  button,
  clusterForFile,
  expect,
  expectAccessible,
  expectLoaded,
  link,
  stateOfOperator,
  test,
  version,
} from './support/test';

const cluster = clusterForFile(({ playScenes }) => playScenes('databases', 'billing', 'delivery', 'backups'));
test.afterEach(() => cluster.stopModel());

const planIn = (page, namespace) => page.getByRole('group', { name: new RegExp(`^Plan ${namespace}/`) }).first();
const waitingIn = async (namespace) =>
  (await cluster.admin.list(RESOURCES.installPlans, { namespace })).items.filter(isWaiting);
const asAdmin = (launch) => launch(['--kubeconfig', cluster.kubeconfig()]);

async function downloaded(page, label) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, label).click()]);
  return readFileSync(await download.path(), 'utf8');
}

async function addWaitingInstalls(...namespaces) {
  await cluster.addNamespaces(...namespaces);
  for (const namespace of namespaces) {
    for (const act of [addGroup(), subscribeManually('lantern', '1.0.0')]) await act(cluster.admin, namespace);
  }
  await cluster.settle();
}

test('a held plan stays unapproved, leaves the count, and can be released', async ({ page, launch }) => {
  const app = await asAdmin(launch);
  await page.goto(app.url('/approvals'));
  await expect(link(page, 'Approvals 3')).toBeVisible();
  await expect(planIn(page, 'databases')).toContainText('2 new cluster permissions');
  await button(planIn(page, 'databases'), 'Hold').click();
  await page.getByRole('dialog').getByLabel('Reason').fill('Frozen until Monday');
  await button(page, 'Continue').click();
  await expect(button(page, 'Apply')).toBeEnabled();
  await expectAccessible(page);
  await applyChange(page);
  await expect(planIn(page, 'databases')).toContainText(/Held by admin.*Frozen until Monday/);
  await expect(link(page, 'Approvals 2')).toBeVisible();
  expect((await waitingIn('databases'))[0].metadata.annotations['olmscope/hold']).toBe('Frozen until Monday');
  expect((await app.post('plans/approve', (await app.get('plans?namespace=databases')).plans[0])).outcome).toBe('held');

  await button(page, 'Release').click();
  await applyChange(page);
  await expect(link(page, 'Approvals 3')).toBeVisible();
});

test("the badge follows the namespace filter, and the tab's title counts every plan", async ({ page, launch }) => {
  await page.goto((await asAdmin(launch)).url('/approvals?namespace=databases'));
  await expect(link(page, 'Approvals 1')).toBeVisible();
  await expect(page).toHaveTitle(/^\(3\)/);
});

test('a plan that will fail asks again, with the reason', async ({ page, launch }) => {
  await page.goto((await asAdmin(launch)).url('/'));
  await button(planIn(page, 'billing'), 'Approve').click();
  await expect(page.getByRole('dialog')).toContainText('CRD drops a stored version');
  await button(page, 'Cancel').click();
  expect(await waitingIn('billing')).toHaveLength(1);
});

test('several plans are approved together, each with its own result', async ({ page, launch }) => {
  await addWaitingInstalls('bulk-a', 'bulk-b');
  const patch = [{ apiGroups: ['operators.coreos.com'], resources: ['installplans'], verbs: ['patch'] }];
  await cluster.grant('alice', [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] }]);
  await cluster.grant('alice', patch, 'bulk-a');
  const { revoke } = await cluster.grant('alice', patch, 'bulk-b');
  await page.goto((await launch(['--kubeconfig', cluster.kubeconfig({ user: 'alice' })])).url('/approvals'));
  await page.getByLabel('Select all').check();
  await page.getByLabel('Reason for approving').fill('Change 42');
  await revoke();
  await button(page, 'Approve 2 selected').click();
  // Results follow the plans' ages, and either plan may be the older.
  const results = page.getByRole('list', { name: 'Results' }).getByRole('listitem');
  await expect(results).toHaveCount(2);
  await expect(results.filter({ hasText: 'bulk-a' })).toHaveText(/^Approved/);
  await expect(results.filter({ hasText: 'bulk-b' })).toHaveText(/^Refused.*patch/);
  expect(await waitingIn('bulk-b')).toHaveLength(1);
  // Alice may not create Events, which must not have failed the approval.
  expect(JSON.parse(await cluster.field('installplans', 'bulk-a', '.items[0].metadata.annotations'))).toMatchObject({
    'olmscope/approved-by': 'alice',
    'olmscope/approval-reason': 'Change 42',
  });
});

test('a plan that changes between being shown and being approved is not approved', async ({ page, launch }) => {
  await addWaitingInstalls('changing');
  await page.goto((await asAdmin(launch)).url('/approvals?namespace=changing'));
  const [{ metadata, status }] = await waitingIn('changing');
  const ref = { type: RESOURCES.installPlans, namespace: 'changing', name: metadata.name };
  const rewrite = (plan) => cluster.admin.patch(ref, { status: { plan } }, { subresource: 'status' });
  const approve = button(planIn(page, 'changing'), 'Approve');

  await page.route(
    '**/api/plans/approve*',
    async (route) => (await rewrite(status.plan.slice(0, -1)), route.continue()),
    { times: 1 },
  );
  await approve.click();
  await expect(page.getByRole('list', { name: 'Results' })).toContainText('have changed since they were shown');
  await expect(approve).toBeDisabled();
  expect(await waitingIn('changing')).toHaveLength(1);

  // A rewrite that leaves the steps alone, as OLM's own do, is no obstacle.
  await button(page, 'I have looked again').click();
  const touch = () => cluster.admin.patch(ref, { metadata: { labels: { touched: 'yes' } } });
  await page.route('**/api/plans/approve*', async (route) => (await touch(), route.continue()), { times: 1 });
  await approve.click();
  await expect.poll(() => waitingIn('changing')).toEqual([]);
  expect(await cluster.field('events', 'changing', '.items[*].message')).toContain('admin');
});

test('a second click approves nothing more, and the result shows where the button was', async ({ page, launch }) => {
  await addWaitingInstalls('row-a', 'row-b');
  await page.goto((await asAdmin(launch)).url('/approvals'));
  await expectLoaded(page);
  const [first] = (
    await page
      .getByRole('group', { name: /^Plan row-/ })
      .first()
      .getAttribute('aria-label')
  ).match(/row-./);
  const waiting = () =>
    cluster.kubectl([
      'get',
      'installplans',
      '-A',
      '-o',
      'jsonpath={.items[?(@.spec.approved==false)].metadata.namespace}',
    ]);
  const before = (await waiting()).split(' ');
  const approve = button(planIn(page, first), 'Approve');
  await approve.click({ trial: true });
  const { x, y, width, height } = await approve.boundingBox();
  await approve.click();
  const result = page.getByRole('list', { name: 'Results' });
  await expect(result).toBeInViewport();
  await expect(result.getByRole('img', { name: 'not yet' })).toBeVisible();
  await page.mouse.click(x + width / 2, y + height / 2);
  await cluster.settle();
  await expect(result).toContainText('All that was expected has happened.');
  await expect(result).toHaveCount(1);
  await expect(page.getByRole('dialog')).toBeHidden();
  expect((await waiting()).split(' ')).toEqual(expect.arrayContaining(before.filter((each) => each !== first)));
});

test('a closed window shows on the button, and an upgrade that then fails is not green', async ({ page, launch }) => {
  const day = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'][(new Date().getUTCDay() + 3) % 7];
  const annotations = { 'olmscope/window': `${day} 02:00-04:00 UTC` };
  const ref = { type: RESOURCES.subscriptions, namespace: 'billing', name: 'purser-operator' };
  await cluster.admin.patch(ref, { metadata: { annotations } });
  await page.goto((await asAdmin(launch)).url('/approvals?namespace=billing'));
  await page.getByRole('button', { name: /^Approve · window opens in \d d$/ }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/It next opens on \w+ \d+ \w+ at 02:00/);
  await expect(button(dialog, 'Approve anyway')).toBeDisabled();
  await dialog.getByLabel('Reason').fill('The invoices are due');
  await dialog.getByLabel('Ticket').fill('CHG-7');
  await expectAccessible(page);
  await button(dialog, 'Approve anyway').click();
  const result = page.getByRole('list', { name: 'Results' });
  await expect(result).toContainText('Approved');
  await cluster.settle();
  await expect(result).toContainText(/It has not gone as expected.*risk of data loss/);
  await expect(result.getByRole('img', { name: 'seen' })).toHaveCount(0);
  await link(result, 'Follow it').click();
  await link(page, 'Timeline').click();
  await expect(page.getByRole('region', { name: 'What happened' })).toContainText(
    /CHG-7.*The invoices are due.*Outside its maintenance window/,
  );
});

test('a plan that loses data offers a backup, needs that accepted, and says what went', async ({ page, launch }) => {
  const [, newer] = kettleBundle('older', '1.1.0', { fields: ['zone'] });
  await cluster.load([...homeOf('newer'), newer, kettle('older', 'newer', { zone: 'north' })]);
  await cluster.load([...homeOf('older'), waitingPlan('older', kettleBundle('older'))]);
  await page.goto((await asAdmin(launch)).url('/approvals/older/install'));
  await expect(page.getByRole('main')).toContainText('Kettle newer/tea loses spec.zone');
  expect(await downloaded(page, 'Download a backup')).toContain('zone: north');
  await button(page, 'Approve').click();
  await expect(button(page, 'Approve anyway')).toBeDisabled();
  await page.getByLabel('I accept that this data is lost.').check();
  await button(page, 'Approve anyway').click();
  await expect.poll(() => waitingIn('older')).toEqual([]);
  await expect(page.getByRole('main')).toContainText('Nothing is lost so far');
  const { metadata, spec } = kettleBundle('older')[1];
  await cluster.admin.patch({ type: RESOURCES.crds, name: metadata.name }, { spec });
  await expect(page.getByRole('main')).toContainText('Kettle newer/tea has lost spec.zone');
});

test('a route gives a ticket and a backup, and its first hop can be taken back', async ({ page, launch }) => {
  await addWaitingInstalls('returning');
  await approveAll(cluster.admin, 'returning');
  // OLM unpacks 1.2.0 for this other namespace, which is where the review finds its manifests.
  await cluster.addNamespaces('early');
  for (const act of [addGroup(), subscribeManually('lantern', '1.2.0')]) await act(cluster.admin, 'early');
  await cluster.settle();
  await cluster.startModel();
  const app = await asAdmin(launch);
  await page.goto(app.url('/approvals?namespace=returning'));
  await link(page, 'Review').click();
  await link(page, 'Review the whole route, and the way back').click();
  await expect(page.getByRole('region', { name: 'Permissions' })).toContainText(/nodes.*at 1\.2\.0/);
  await expect(page.getByRole('region', { name: 'The way back' })).toContainText('A reinstall of 1.0.0 would work');
  await expectAccessible(page);
  expect(await downloaded(page, 'Change ticket')).toContain('# Upgrade lantern-operator from 1.0.0 to 1.2.0');
  expect(await downloaded(page, 'Download a backup')).toContain('startingCSV: lantern-operator.v1.0.0');

  const versions = () => cluster.field('clusterserviceversions', 'returning', '.items[*].spec.version');
  await approveAll(cluster.admin, 'returning');
  await expect.poll(versions).toBe('1.1.0');
  await cluster.admin.patch(
    { type: RESOURCES.namespaces, name: 'returning' },
    { metadata: { annotations: { 'olmscope/window': 'never' } } },
  );
  await page.goto(app.url('/operators/returning/lantern-operator'));
  await button(page, 'Go back to 1.0.0…').click();
  await page.getByLabel('Type lantern-operator to confirm').fill('lantern-operator');
  await expect(page.getByRole('dialog')).toContainText('Outside its maintenance window');
  await expect(button(page, 'Apply anyway')).toBeDisabled();
  await page.getByRole('dialog').getByLabel('Reason').fill('It crashes');
  await expectAccessible(page);
  await button(page, 'Apply anyway').click();
  await expect(page.getByText('All that was expected has happened.')).toBeVisible({ timeout: 30_000 });
  expect(await versions()).toBe('1.0.0');
  await button(page, 'Done').click();
  await link(page, 'Timeline').click();
  await expect(page.getByRole('region', { name: 'What happened' })).toContainText(
    /Approved lantern-operator 1\.0\.0 → 1\.1\.0.*Went back.*Outside its maintenance window: It crashes/,
  );
});

test('a change of channel is previewed, and under Flux comes with the YAML to commit', async ({ page, launch }) => {
  const ref = { type: RESOURCES.subscriptions, namespace: 'databases', name: 'tidepool-operator' };
  await cluster.admin.patch(ref, { metadata: { labels: { 'kustomize.toolkit.fluxcd.io/name': 'operators' } } });
  await page.goto((await asAdmin(launch)).url('/operators/databases/tidepool-operator'));
  await expect(version(page, '2.2.0')).toContainText('Waiting');
  await button(page, 'Channel, approval and pin').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Channel', { exact: true }).selectOption('stable-1');
  await expect(dialog).toContainText(/no edge/i);
  await dialog.getByLabel('Channel', { exact: true }).selectOption('fast');
  await expect(dialog).not.toContainText(/no edge/i);
  await button(page, 'Review the change').click();
  await expect(dialog).toContainText(/Flux.*reverted/);
  await dialog.getByText('The YAML to commit').click();
  await expect(dialog.getByRole('group', { name: 'The YAML to commit' })).toContainText('channel: fast');
  await applyChange(page);
  expect(await cluster.field('subscriptions/tidepool-operator', 'databases', '.spec.channel')).toBe('fast');
});

test('"upgrade to here" stops at the chosen version, and going past a pin asks again', async ({ page, launch }) => {
  await cluster.startModel();
  await page.goto((await asAdmin(launch)).url('/operators/delivery/sextant-operator'));
  await expect(version(page, '1.2.0')).toContainText('Pinned');
  await version(page, '1.2.0').click();
  await button(page, 'Upgrade to here').click();
  await button(page, 'Approve 2 hops').click();
  await expect(page.getByRole('dialog')).toContainText('You can close this');
  await page.reload();
  await expect(page.getByRole('main')).toContainText('Upgraded sextant-operator to 1.2.0', { timeout: 90_000 });
  await expect(planIn(page, 'delivery')).toContainText('Past the pin');
  await button(planIn(page, 'delivery'), 'Approve').click();
  await expect(page.getByRole('dialog')).toContainText('past its pin, 1.2.0');
  await button(page, 'Cancel').click();
  expect(await cluster.field('clusterserviceversions', 'delivery', '.items[*].spec.version')).toBe('1.2.0');

  await page.goto(new URL('/approvals?namespace=delivery', page.url()).href);
  expect(await downloaded(page, 'Export pins')).toContain('olmscope/pin: 1.2.0');
});

test('the doctor repairs an orphaned CSV, and the problem goes', async ({ page, launch }) => {
  await cluster.startModel();
  await page.goto((await asAdmin(launch)).url('/problems?namespace=backups'));
  const finding = page.getByRole('listitem', { name: 'Orphaned CSV in backups' });
  const toggle = finding.getByRole('button').first();
  if ((await toggle.getAttribute('aria-expanded')) === 'false') await toggle.click();
  await expectAccessible(page);
  await finding.getByRole('button', { name: /…$/ }).first().click();
  const uid = () => cluster.field('clusterserviceversions', 'backups', '.items[*].metadata.uid');
  const orphan = await uid();
  await button(page, 'Dry run').click();
  await expect(page.getByText('The dry run passed')).toBeVisible();
  expect(await uid()).toBe(orphan);
  await applyChange(page);
  await expect(finding).toBeHidden();
  await page.goto(new URL('/operators/backups/lifeboat-operator', page.url()).href);
  await expect(stateOfOperator(page)).toHaveText('Healthy at the head');
});
