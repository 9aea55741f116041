import { basicTemplate, bundleFolder, bundleFolders, ciFile } from '@/lib/catalog/testing/bundle-folders';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { catalogText, writeScratch } from './support/files';
import { writeFolder } from './support/folders';
import { button, expect, expectAccessible, expectLoaded, link, test, version } from './support/test';

test('a large catalog is searched, filtered and paged, and its graphs open on the default head', async ({
  page,
  launch,
}) => {
  test.skip(lacksShared());
  const app = await launch(['--catalog', sharedPath('catalogs/community-large')]);
  await page.goto(app.url('/'));
  await expect(page.getByText('320 packages')).toBeVisible();
  await button(page, 'Next').click();
  await expect(page.getByText('Page 2 of 7')).toBeVisible();
  await page.getByRole('checkbox', { name: /^Monitoring/ }).click();
  await page.getByLabel('Search the catalog').fill('grafana');
  await expect(page).toHaveURL(/category=Monitoring&q=grafana$/);
  await page.reload();
  await link(page, 'Grafana Operator').click();
  await expect(page.getByRole('region', { name: 'Provided APIs' })).toContainText('GrafanaDashboard');
  await expect(page.getByText('are unsupported')).toBeVisible();

  await version(page, '5.16.0').click();
  await expect(page).toHaveURL(/version=grafana-operator.v5.16.0/);
  await expect(page.getByRole('group', { name: 'Version 5.16.0' })).toContainText(/route in v5.*5\.20\.0.*5\.24\.0/s);
  await page.keyboard.press('ArrowRight');
  await expect(version(page, '5.20.0')).toHaveAttribute('aria-selected', 'true');
  await expectAccessible(page);
  await button(page, 'Table').click();
  await expect(page.getByRole('table').first()).toContainText('5.16.0');

  await page.goto(app.url('/catalog?q=certificates.cert-manager.io'));
  await expect(page.getByRole('list', { name: 'Packages' })).toContainText('cert-manager');

  for (const name of ['hive-operator', 'project-quay', 'strimzi-kafka-operator']) {
    await page.goto(app.url(`/catalog/olmscope-files/community-large/${name}`));
    await expect(page.getByRole('option', { name: /head · default/ }), name).toBeInViewport({ ratio: 0.99 });
  }
});

test('a hostile catalog runs nothing, and loads nothing', async ({ browser, launch }) => {
  const script = 'window.ran=1';
  const markup = `<img src=x onerror="${script}"><script>${script}</script>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="${script}"><script>${script}</script></svg>`;
  const csv = {
    displayName: `Evil ${markup}`,
    provider: { name: markup },
    description: `${markup}\n\n[click](javascript:${script}) ![pixel](https://tracker.example/p.png)`,
    links: [{ name: 'home', url: `javascript:${script}` }, null],
    installModes: [{ type: markup, supported: true }],
    annotations: { repository: `data:text/html,${markup}`, categories: markup },
  };
  const name = `evil"><svg onload=${script}>`;
  const icon = { mediatype: 'image/svg+xml', base64data: btoa(svg) };
  const file = writeScratch('evil.json', catalogText({ '1.0.0': {} }, { name, channel: markup, csv, icon }));
  const app = await launch(['--catalog', `olm/evil=${file}`]);

  // The pages must be safe even where the Content-Security-Policy is not there to save them.
  const page = await (await browser.newContext({ bypassCSP: true })).newPage();
  const foreign = [];
  await page.route(
    (url) => url.origin !== app.origin,
    (route) => (foreign.push(route.request().url()), route.abort()),
  );
  await page.goto(app.url('/catalog'));
  await page.getByRole('link', { name: /^Evil <img/ }).click();
  await expect(page.getByRole('region', { name: 'Description' })).toContainText(markup);
  await version(page, '1.0.0').click();
  await expect(page.locator('main :is(script, [onerror], [onload], a[href^=javascript], a[href^=data])')).toHaveCount(
    0,
  );
  const iconUrl = await page.locator('main img').evaluate((image: HTMLImageElement) => image.src);
  await link(page, 'Open in the workbench').click();
  await expect(version(page, '1.0.0')).toBeVisible();
  await expectLoaded(page);
  expect([await page.evaluate('window.ran'), foreign]).toEqual([undefined, []]);
  await page.context().close();

  const tab = await browser.newPage({ extraHTTPHeaders: { Authorization: 'Bearer test-token' } });
  expect(await (await tab.goto(iconUrl)).text()).toBe(svg);
  expect(await tab.evaluate('window.ran')).toBeUndefined();
  await tab.close();
});

test('a catalog whose descriptive fields have the wrong types still shows its graph', async ({ page, launch }) => {
  const odd = { a: 1 };
  const csv = {
    displayName: odd,
    provider: 7,
    description: [odd],
    links: odd,
    keywords: odd,
    minKubeVersion: odd,
    installModes: 'all',
    annotations: { categories: odd },
    crdDescriptions: { owned: [null, { name: 7, kind: odd }], required: odd },
  };
  const app = await launch(['--catalog', `olm/odd=${writeScratch('odd.json', catalogText({ '1.0.0': {} }, { csv }))}`]);
  await page.goto(app.url('/catalog'));
  await link(page, 'kettle').click();
  await version(page, '1.0.0').click();
  await expect(page.getByRole('group', { name: 'Version 1.0.0' })).toBeVisible();
  await expectLoaded(page);
});

const OPERATOR = {
  ...bundleFolders('1.0.0', '1.1.0'),
  ...bundleFolder('2.0.0', '2.0.0', { app: 'renamed' }),
  'ci.yaml': ciFile({ 'broken.yaml': ['v4.12'], 'old.yaml': ['v4.16'], 'new.yaml': ['v4.18', 'v4.19'] }),
  'catalog-templates/broken.yaml': basicTemplate(['0.9.0']),
  'catalog-templates/old.yaml': basicTemplate(['1.0.0', '1.1.0']),
  'catalog-templates/new.yaml': basicTemplate(['1.0.0', '2.0.0']),
};

test('an operator folder is shown for one OpenShift release, from the command line or from the page', async ({
  page,
  launch,
}) => {
  const folder = writeFolder(OPERATOR);
  const app = await launch(['--catalog', folder]);
  const release = page.getByLabel('OpenShift release');
  const expectNewestThenChoose = async () => {
    await expect(page.getByText(/kettle is shown for OpenShift v4.19, as .*new.yaml renders it/)).toBeVisible();
    await expect(version(page, '2.0.0')).toBeVisible();
    await release.selectOption('v4.16');
    await expect(page.getByText(/shown for OpenShift v4.16/)).toBeVisible();
    await expect(version(page, '1.1.0')).toBeVisible();
    await expect(version(page, '2.0.0')).toHaveCount(0);
  };
  const findings = page.getByRole('list', { name: 'Findings' });

  await page.goto(app.url('/catalog/olmscope-files/kettle/kettle'));
  await expectNewestThenChoose();
  await link(page, 'Open in the workbench').click();
  await expect(page.getByText('No problems found')).toBeVisible();
  await expect(release).toHaveValue('v4.16');
  await release.selectOption('v4.12');
  await expect(page.getByText(/v0.9.0 was not found/)).toBeVisible();
  await expect(release).toHaveValue('v4.19');
  await expect(findings).toContainText('Deployment selector changed');
  await expectAccessible(page);

  await page.goto(app.url('/workbench'));
  await expect(findings).toBeVisible();
  await page.locator('input[webkitdirectory]').setInputFiles(folder);
  await expect(page).toHaveURL(/catalog=dropped/);
  await expect(findings).toContainText('Deployment selector changed');
  await expectNewestThenChoose();

  await page.locator('input[multiple]').setInputFiles(writeScratch('next.yaml', basicTemplate(['1.1.0'])));
  await expect(page.getByText('kettle is shown as next.yaml renders it.')).toBeVisible();
});

test('a file that cannot be read is named, and is no removal', async ({ page, launch }) => {
  const files = {
    'kettle/catalog.json': catalogText({ '1.0.0': {} }),
    'kettle/more.yaml': 'a: [',
    'stove/catalog.yaml': 'a: [',
  };
  const app = await launch(['--catalog', `olm/main=${writeFolder(files, 'main')}`]);
  await page.goto(app.url('/catalog'));
  await expect(page.getByText('Packages may be missing')).toBeVisible();
  await link(page, 'kettle').click();
  await expect(page.getByRole('status').filter({ hasText: 'Versions or edges may be missing' })).toContainText(
    'kettle/more.yaml:',
  );
  await page.goto(app.url('/catalog/olm/main/stove'));
  await expect(page.getByText(/some of it could not be read.*stove\/catalog.yaml/s)).toBeVisible();
});
