import path from 'node:path';
import { subscribe } from '@/server/sources/sandbox/scenes';
import { labOf, takeLesson } from './support/lab';
import { createLantern, deleteOwnedService } from './support/operands';
import { startSharedApp } from './support/shared-app';
import { button, clusterForFile, expect, expectAccessible, expectLoaded, link, test } from './support/test';

const READ = ['get', 'list', 'watch'];
/** What the stock edit role comes to, with the roles that OLM aggregates into it. */
const TRAINEE = [
  {
    apiGroups: ['operators.coreos.com'],
    resources: ['subscriptions', 'installplans', 'clusterserviceversions', 'catalogsources', 'operatorgroups'],
    verbs: READ,
  },
  { apiGroups: ['packages.operators.coreos.com'], resources: ['*'], verbs: READ },
  { apiGroups: ['', 'apps', 'networking.k8s.io', 'lantern.example.com'], resources: ['*'], verbs: ['*'] },
];

const cluster = clusterForFile(async ({ playScenes, addNamespaces, admin, settle, grant, startModel }) => {
  await playScenes('databases');
  await addNamespaces('class-1');
  await subscribe('lantern')(admin, 'operators');
  await settle();
  await grant('trainee', TRAINEE, 'class-1');
  await grant('trainee', TRAINEE, 'databases');
  await startModel();
});
const asTrainee = (namespace) => ['--kubeconfig', cluster.kubeconfig({ user: 'trainee', namespace })];

test('every screen works for someone who may read one namespace, and says what is forbidden', async ({
  page,
  launch,
}) => {
  const app = await launch(asTrainee('databases'));
  const tabs = ['', '/map', '/operands', '/logs', '/yaml', '/uninstall'].map(
    (tab) => `/operators/databases/tidepool-operator${tab}`,
  );
  const screens = {
    '/': /Tidepool/,
    '/approvals': /lack the right to patch installplans/,
    '/problems': /not checked|could not/i,
    '/catalog': /Lantern/,
    '/catalog/olm/curated-operators/tidepool-operator': /lack the right to get services/,
    '/install?catalog=olm/curated-operators&package=compass-operator': /lack the right to create subscriptions/,
    '/catalog-sources': /databases/,
    '/objects/operators': /lack the right to list operators/,
    '/olm': /unknown/,
    '/leftover-crds': /lack the right/,
    ...Object.fromEntries(tabs.map((tab) => [tab, /Waiting for approval/])),
  };
  for (const [route, text] of Object.entries(screens)) {
    await page.goto(app.url(route));
    await expect(page.getByRole('main'), route).toContainText(text);
    await expect(page.getByText('You see only databases.')).toBeVisible();
    await expectLoaded(page);
  }
  await page.goto(app.url('/approvals'));
  await link(page, 'Review').click();
  await expect(page.getByRole('main')).toContainText('checks could not run');
  await expectAccessible(page);
});

test('a namespace that is forbidden or mistyped is never shown as empty', async ({ page, launch }) => {
  const limited = await launch(asTrainee('databases'));
  for (const route of ['/', '/operators', '/approvals', '/problems', '/objects/subscriptions']) {
    await page.goto(limited.url(`${route}?namespace=operators`));
    await expect(page.getByRole('heading', { level: 1 }), route).toHaveText('This namespace is closed to you');
  }
  await expectAccessible(page);

  await page.goto((await launch(['--kubeconfig', cluster.kubeconfig()])).url('/operators?namespace=databses'));
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('No such namespace');
  await button(page, 'Show databases').click();
  await expect(link(page, 'Tidepool')).toBeVisible();
});

test('on a shared cluster the one lab follows a copied CSV', async ({ page }) => {
  const app = await startSharedApp(cluster);
  const lab = labOf(page);
  try {
    await page.goto(app.url);
    await page.getByLabel('Token').fill('wrong');
    await button(page, 'Sign in').click();
    await expect(page.getByRole('alert')).toContainText('refused that token');
    await expectAccessible(page);
    await page.getByLabel('Token').fill(cluster.tokens.trainee);
    await button(page, 'Sign in').click();
    await expect(page.getByText('No namespace could be read yet.')).toBeVisible();
    await page.getByLabel('Namespace filter').pressSequentially('class-1\n');

    await button(page, 'Lab').click();
    await expect(lab.getByRole('listitem')).toHaveText([/^Use an operator/]);
    await lab.getByRole('button', { name: 'Use an operator' }).click();
    await lab.getByLabel('Operator').selectOption('Lantern, in class-1');
    await button(lab, 'Start').click();
    await takeLesson(page, 'OLM makes it again');
    await expect(page.getByRole('main')).toContainText('It runs in namespace operators');
    await expect(button(page, 'Deployment Out of sight')).toBeVisible();
    await takeLesson(page, 'The operator', () => createLantern(page));
    await takeLesson(page, 'The operator makes it again', () => deleteOwnedService(page));
    await expect(lab).toContainText('The lab is finished');
    expect(await cluster.field('lanterns', 'class-1', '.items[*].kind')).toBe('Lantern');

    await button(page, 'Sign out').click();
    await expect(page.getByLabel('Token')).toBeVisible();
  } finally {
    await app.stop();
  }
});

test('each tab keeps to its own context, and writes with that one alone', async ({ page, context, launch }) => {
  const files = [
    cluster.kubeconfig({ context: 'boss' }),
    cluster.kubeconfig({ context: 'class', user: 'trainee', namespace: 'databases' }),
  ];
  const app = await launch([], { env: { KUBECONFIG: files.join(path.delimiter) } });
  await page.goto(app.url('/approvals'));
  const other = await context.newPage();
  await other.goto(app.url('/'));
  await other.getByLabel('Cluster context').selectOption('class');
  await other.getByRole('link', { name: /^Approvals/ }).click();
  await expect(other).toHaveURL(/approvals\?context=class/);
  await expect(button(other, 'Approve')).toBeDisabled();

  const [plan] = (await app.get('plans?context=boss')).plans;
  expect((await app.post('plans/approve', plan)).error.message).toContain('must name its own');
  expect((await app.post('plans/approve?context=class', plan)).outcome).toBe('refused');
  const request = page.waitForRequest(/plans\/approve\?context=boss/);
  await button(page, 'Approve').click();
  await request;
  await expect(page.getByRole('list', { name: 'Results' })).toContainText('Approved');
});
