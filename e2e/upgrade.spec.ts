import { startFaultProxy } from './support/fault-proxy';
import { button, clusterForFile, expect, stateOfOperator, test, version } from './support/test';

const cluster = clusterForFile(({ loadRecording }) => loadRecording('walkthrough/2-upgrade-waiting'), {
  needsRecordings: true,
});
const OPERATOR = '/operators/operators/grafana-operator';
const isApproved = () => cluster.field('installplans/install-zzzvg', 'operators', '.spec.approved');
const READ_ALL = [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] }];

test.describe.configure({ mode: 'serial' });

test('someone who may only read is told which rights are missing, and is shown no edge', async ({ page, launch }) => {
  await cluster.grant('viewer', [
    {
      ...READ_ALL[0],
      resources: [
        'subscriptions',
        'installplans',
        'clusterserviceversions',
        'catalogsources',
        'packagemanifests',
        'services',
        'pods',
      ],
    },
  ]);
  await page.goto((await launch(['--kubeconfig', cluster.kubeconfig({ user: 'viewer' })])).url(OPERATOR));
  // Without the right to read the Namespace, its maintenance window is unknown too.
  const approve = button(page, 'Approve · window unknown');
  await expect(approve).toBeDisabled();
  await expect(approve).toHaveAccessibleDescription(/patch installplans.operators.coreos.com/);
  await expect(page.getByText(/pods\/portforward.*--catalog olm\/community-operators=PATH/).first()).toBeVisible();
  await version(page, '5.22.2').click();
  await expect(page.getByRole('group', { name: 'Version 5.22.2' })).not.toContainText('skips it');
});

test('--read-only is enforced by the server', async ({ launch }) => {
  const app = await launch(['--kubeconfig', cluster.kubeconfig(), '--read-only']);
  const [plan] = (await app.get('plans')).plans;
  expect(await app.post('plans/approve', plan)).toEqual({
    outcome: 'refused',
    message: expect.stringContaining('--read-only'),
  });
  expect(await isApproved()).toBe('false');
});

test('a plan is approved on the graph, and the upgrade finishes on screen', async ({ page, launch }) => {
  const proxy = await startFaultProxy(cluster);
  const app = await launch(['--kubeconfig', proxy.kubeconfig()]);
  await page.goto(app.url(OPERATOR));
  await expect(stateOfOperator(page)).toHaveText('Waiting for approval');
  await expect(version(page, '5.22.2')).toContainText('Installed');
  await expect(page).toHaveTitle(/^\(1\) Grafana Operator/);
  const [shown] = (await app.get('plans')).plans;

  // Only the recorded gRPC replies know this edge, and they come by port-forward.
  await version(page, '5.24.0').click();
  const panel = page.getByRole('group', { name: 'Version 5.24.0' });
  await expect(panel).toContainText(/skips 5\.22\.2/);
  await expect(panel).toContainText(/grafana-operator\s*5\.22\.2.*5\.24\.0/);

  await cluster.startModel({ stepMs: 50 });
  await button(panel, 'Approve').dblclick();
  await expect.poll(isApproved).toBe('true');
  await expect(stateOfOperator(page)).toHaveText('Healthy at the head', { timeout: 120_000 });
  await expect(version(page, '5.24.0')).toContainText('Installed');
  await expect(version(page, '5.22.2')).not.toContainText('Installed');
  await expect(page.getByRole('region', { name: 'Lately' })).toContainText(/Approved .* · admin.*5\.24\.0 runs/);
  await expect(page).toHaveTitle(/^Grafana Operator/);

  expect((await app.post('plans/approve', shown)).message).toBe(
    'Plan install-zzzvg has already been approved by admin.',
  );
  expect(proxy.requests.filter(({ method }) => method === 'PATCH')).toHaveLength(1);

  const patch = JSON.stringify({ spec: { channel: 'v4' } });
  await cluster.kubectl(['patch', 'subscriptions/grafana-operator', '-n', 'operators', '--type=merge', '-p', patch]);
  await expect(stateOfOperator(page)).toHaveText('No way forward');
  proxy.stop();
});
