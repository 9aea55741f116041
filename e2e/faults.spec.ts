import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { RESOURCES } from '@/lib/base/kube/resources';
import { startCluster, until } from './cluster';
import { startFaultProxy } from './support/fault-proxy';
import { startSharedApp } from './support/shared-app';
import { button, clusterForFile, expect, expectAccessible, expectLoaded, test } from './support/test';

const env = { OLMSCOPE_PATIENCE_SECONDS: '3' };
const OPERATOR = '/operators/databases/tidepool-operator';
const PACKAGE = '/catalog/olm/curated-operators/tidepool-operator';

const cluster = clusterForFile(async ({ playScenes, addNamespaces }) => {
  await playScenes('databases');
  await addNamespaces('scratch');
});
let proxy;
test.beforeEach(async () => void (proxy = await startFaultProxy(cluster)));
test.afterEach(() => proxy.stop());

const approve = (page) => page.getByRole('button', { name: /^Approve/ }).first();
const staleNotice = (page) => page.getByRole('status').filter({ hasText: 'are stale' }).first();

/** Adds one Subscription and removes the last that it added, so a missed event of either sort would show. */
let changes = 0;
async function changeCluster() {
  const metadata = { name: `change-${++changes}`, namespace: 'scratch' };
  const spec = { name: 'lantern-operator', source: 'curated-operators', sourceNamespace: 'olm' };
  await cluster.admin.create(RESOURCES.subscriptions, {
    apiVersion: 'operators.coreos.com/v1alpha1',
    kind: 'Subscription',
    metadata,
    spec,
  });
  if (changes > 1)
    await cluster.admin.delete({ type: RESOURCES.subscriptions, namespace: 'scratch', name: `change-${changes - 1}` });
}

/** Opens the operator and, in a second tab, the list that must end equal to kubectl's. Neither is ever reloaded. */
async function openTabs(page, app) {
  await page.goto(app.url(OPERATOR));
  await expect(approve(page)).toBeEnabled();
  const list = await page.context().newPage();
  await list.goto(app.url('/objects/subscriptions'));
  const expectRecovered = async () => {
    const names = await cluster.kubectl([
      'get',
      'subscriptions.operators.coreos.com',
      '-A',
      '-o',
      'jsonpath={.items[*].metadata.name}',
    ]);
    await expect(list.getByRole('table').getByRole('link')).toHaveText(names.split(' '));
    await expect(staleNotice(page)).toBeHidden();
    await expect(approve(page)).toBeEnabled();
  };
  await expectRecovered();
  const expectStale = async (reason) => {
    await expect(staleNotice(page)).toContainText(reason);
    await expect(approve(page)).toBeDisabled();
  };
  return { expectStale, expectRecovered };
}

test('the API server restarts', async ({ page, launch }) => {
  const tabs = await openTabs(page, await launch(['--kubeconfig', cluster.kubeconfig()], { env }));
  await cluster.stopApiServer();
  await tabs.expectStale('No answer from the API server');
  await expectAccessible(page);
  await cluster.restartApiServer();
  await changeCluster();
  await tabs.expectRecovered();
});

test('a watch gets a 410', async ({ page, launch }) => {
  const tabs = await openTabs(page, await launch(['--kubeconfig', proxy.kubeconfig()], { env }));
  const isOfSubscriptions = (url) => url.pathname.endsWith('/subscriptions');
  const lists = () =>
    proxy.requests.filter(({ url }) => isOfSubscriptions(url) && !url.searchParams.has('watch')).length;
  const listsBefore = lists();
  // The API server itself answers 410 to a version from before its cache began.
  proxy.intercept = ({ url }) => void (url.searchParams.has('watch') && url.searchParams.set('resourceVersion', '1'));
  proxy.endWatches();
  await until('a new list', () => lists() > listsBefore);
  await tabs.expectStale('too old');
  await changeCluster();
  proxy.intercept = undefined;
  await tabs.expectRecovered();
});

test('a connection goes silent', async ({ page, launch }) => {
  const tabs = await openTabs(page, await launch(['--kubeconfig', proxy.kubeconfig()], { env }));
  proxy.isSilent = true;
  await changeCluster();
  await tabs.expectStale('silent');
  proxy.isSilent = false;
  await tabs.expectRecovered();
});

test('requests get a 429', async ({ page, launch }) => {
  const tabs = await openTabs(page, await launch(['--kubeconfig', proxy.kubeconfig()], { env }));
  proxy.intercept = ({ response }) =>
    response.writeHead(429, { 'Retry-After': '1' }).end('Too many requests, please try again later.');
  proxy.endWatches();
  await tabs.expectStale('Too many requests');
  await changeCluster();
  proxy.intercept = undefined;
  await tabs.expectRecovered();
});

test("an exec plugin's credential expires", async ({ page, launch }) => {
  const file = path.join(cluster.folder, 'credential.json');
  const apiVersion = 'client.authentication.k8s.io/v1';
  const issue = (token) =>
    writeFileSync(
      file,
      JSON.stringify({
        apiVersion,
        kind: 'ExecCredential',
        status: { token, expirationTimestamp: '2999-01-01T00:00:00Z' },
      }),
    );
  await cluster.kubectl([
    'create',
    'clusterrolebinding',
    'expiring',
    '--clusterrole=cluster-admin',
    '--serviceaccount=scratch:expiring',
  ]);
  const newToken = async () => {
    await cluster.kubectl(['create', 'serviceaccount', 'expiring', '-n', 'scratch']);
    return (await cluster.kubectl(['create', 'token', 'expiring', '-n', 'scratch'])).trim();
  };
  issue(await newToken());
  const kubeconfig = cluster.kubeconfig({ credentials: { exec: { apiVersion, command: 'cat', args: [file] } } });
  const tabs = await openTabs(page, await launch(['--kubeconfig', kubeconfig], { env }));
  await cluster.kubectl(['delete', 'serviceaccount', 'expiring', '-n', 'scratch']);
  await tabs.expectStale('refused the credentials');
  await changeCluster();
  issue(await newToken());
  await tabs.expectRecovered();
});

test('the package server answers 503, and spoils nothing else', async ({ page, launch }) => {
  await cluster.packageServer.setDown(true);
  const app = await launch(['--kubeconfig', cluster.kubeconfig()], { env });
  await page.goto(app.url(OPERATOR));
  await expect(approve(page)).toBeEnabled();
  await page.getByRole('link', { name: 'Catalog', exact: true }).click();
  await expect(page.getByRole('main')).toContainText('503');
  await cluster.packageServer.setDown(false);
  await expect(page.getByRole('link', { name: /Lantern/ })).toBeVisible();
});

test('a catalog dies in mid-stream, and no edge is guessed', async ({ page, launch }) => {
  const registry = await cluster.grpc('olm/curated-operators');
  registry.dieInMidStream = true;
  const app = await launch(['--kubeconfig', proxy.kubeconfig()], { env });
  await page.goto(app.url(PACKAGE));
  const notice = page.getByText('--catalog olm/curated-operators=PATH').first();
  await expect(notice).toBeVisible();
  expect((await app.get('operator?namespace=databases&name=tidepool-operator')).row.state.kind).toBe('waiting');
  registry.dieInMidStream = false;
  await expect(notice).toBeHidden();
});

test('a browser stops reading its stream, and holds up nobody', async ({ page, launch }) => {
  const app = await launch(['--kubeconfig', cluster.kubeconfig()], { env });
  const { host, port } = new URL(app.origin);
  const stalled = connect(Number(port), '127.0.0.1').pause();
  stalled.write(`GET /api/events HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer test-token\r\n\r\n`);
  const tabs = await openTabs(page, app);
  for (let round = 0; round < 20; round++) await changeCluster();
  await tabs.expectRecovered();
  let received = '';
  stalled.on('data', (chunk) => (received += chunk)).resume();
  await expect.poll(() => received).toContain('"objects"');
  stalled.destroy();
});

test('olmscope itself goes away, and the tab stops offering approval, then asks to sign in', async ({
  page,
  context,
  launch,
}) => {
  const app = await launch(['--kubeconfig', cluster.kubeconfig()], { env });
  await page.goto(app.url(OPERATOR));
  await expect(approve(page)).toBeEnabled();
  await app.stop();
  await expect(page.getByText('This page is stale')).toBeVisible();
  await expect(approve(page)).toBeDisabled();

  const again = await launch(['--kubeconfig', cluster.kubeconfig(), '--port', new URL(app.origin).port], { env });
  await expect(page.getByText('Sign in again')).toBeVisible();
  await expect(page.getByText('keeps trying')).toBeHidden();
  await context.request.get(again.url('/glossary'));
  await expect(page.getByText('Sign in again')).toBeHidden();
  await expect(approve(page)).toBeEnabled();
});

test('ten tabs in one browser all follow the cluster', async ({ context, launch }) => {
  const app = await launch(['--kubeconfig', cluster.kubeconfig()]);
  const tabs = [];
  for (let count = 0; count < 10; count++) {
    tabs.push(await context.newPage());
    await tabs.at(-1).goto(app.url('/objects/subscriptions'));
  }
  for (const round of ['the first tab leads', 'another has taken over']) {
    await changeCluster();
    for (const tab of tabs) await expect(tab.getByRole('link', { name: `change-${changes}` }), round).toBeVisible();
    await tabs.shift().close();
  }
});

test('a change, or a reconnect, loads only the views that show what changed', async ({ page, launch }) => {
  const app = await launch(['--kubeconfig', cluster.kubeconfig()]);
  await page.goto(app.url('/objects/subscriptions?namespace=databases'));
  await expectLoaded(page);
  // Catalogs that are still being read would be changes of their own.
  await expect.poll(async () => (await app.get('problems')).unchecked).toEqual([]);
  const asked = [];
  page.on('request', (request) => asked.push(new URL(request.url()).pathname));
  const askedAfter = async (change) => {
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 1000)));
    asked.length = 0;
    // The count of waiting plans is for the whole cluster, so its reply shows that the page has heard.
    await Promise.all([page.waitForResponse(/api\/plans\/count/), change()]);
    return asked;
  };
  expect(await askedAfter(changeCluster)).not.toContain('/api/objects');

  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  const afterReconnect = await askedAfter(async () => {
    await setHidden(true);
    await changeCluster();
    await setHidden(false);
  });
  expect(afterReconnect).toContain('/api/events');
  expect(afterReconnect).not.toContain('/api/objects');

  const ref = { type: RESOURCES.subscriptions, namespace: 'databases', name: 'tidepool-operator' };
  await Promise.all([
    page.waitForResponse(/api\/objects/),
    cluster.admin.patch(ref, { metadata: { labels: { a: 'b' } } }),
  ]);
});

test('two replicas take turns at a page’s requests, and one of them stops', async ({ page }) => {
  await cluster.kubectl(['create', 'clusterrolebinding', 'alice', '--clusterrole=cluster-admin', '--user=alice']);
  const app = await startSharedApp(cluster, { replicas: 2 });
  const expectToFollow = async () => {
    await changeCluster();
    await expect(page.getByRole('link', { name: `change-${changes}` })).toBeVisible();
  };
  try {
    await page.goto(app.url);
    await page.getByLabel('Token').fill(cluster.tokens.alice);
    await button(page, 'Sign in').click();
    await expectLoaded(page);

    // With no page open, the preview goes to one replica and the write to the other.
    await page.goto('about:blank');
    const input = { namespace: 'olm', name: 'extra', from: 'image', location: 'registry.example/extra:1' };
    const post = async (body) =>
      (
        await app.request('alice', '/api/changes/add-catalog', {
          method: 'POST',
          body: JSON.stringify({ input, ...body }),
        })
      ).json();
    const { fingerprint, change } = await post({ mode: 'preview' });
    await post({ mode: 'apply', fingerprint, typed: change.confirmByTyping });
    expect(await cluster.field('catalogsources/extra', 'olm', '.spec.image')).toBe(input.location);
    expect(app.outputs.map(({ stderr }) => stderr.split('/api/changes/add-catalog').length - 1)).toEqual([1, 1]);

    await page.goto(`${app.url}/objects/subscriptions`);
    for (let round = 0; round < 3; round++) await expectToFollow();
    await app.stopReplica(0);
    await expectToFollow();
    await expect(page.getByText('This page is stale')).toBeHidden();
  } finally {
    await app.stop();
  }
});

test('a cluster that refuses the credentials, or does not answer, gets a page that says which', async ({
  page,
  launch,
}) => {
  await page.goto((await launch(['--kubeconfig', cluster.kubeconfig({ credentials: { token: 'wrong' } })])).url());
  await expect(page.getByRole('heading', { name: 'The cluster refused your credentials' })).toBeVisible();
  proxy.intercept = ({ response }) => response.destroy();
  await page.goto((await launch(['--kubeconfig', proxy.kubeconfig()])).url('/operators'));
  await expect(page.getByRole('heading', { name: 'The cluster is unreachable' })).toBeVisible();
  await expectAccessible(page);
  proxy.intercept = undefined;
  await expect(page.getByRole('link', { name: 'Tidepool' })).toBeVisible();
});

test('OLM is installed after olmscope started', async ({ page, launch }) => {
  const bare = await startCluster({ olm: false });
  try {
    await page.goto((await launch(['--kubeconfig', bare.kubeconfig()], { env })).url('/operators'));
    await expect(page.getByRole('heading', { name: 'OLM is not installed' })).toBeVisible();
    await bare.addOlmApis();
    await bare.playScenes('databases');
    await expect(page.getByRole('row', { name: /Tidepool/ })).toContainText('Waiting for approval');
  } finally {
    await bare.stop();
  }
});
