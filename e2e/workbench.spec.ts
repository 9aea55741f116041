import { readFileSync } from 'node:fs';
import path from 'node:path';
import { chain } from '@/lib/catalog/testing/packages';
import { catalogText, writeScratch } from './support/files';
import { button, expect, expectAccessible, test, version } from './support/test';

const LINE = chain('1.0.0', '1.1.0', '1.2.0');

test('a saved file updates the graph and the findings', async ({ page, launch }) => {
  const file = writeScratch('kettle.json', catalogText(LINE));
  await page.goto((await launch(['--catalog', path.dirname(file)])).url('/workbench?package=kettle'));
  await expect(page.getByText('Passes the rules of opm validate')).toBeVisible();
  writeScratch('kettle.json', catalogText({ ...LINE, '2.0.0': {} }), path.dirname(file));
  await expect(version(page, '2.0.0')).toHaveAccessibleName(/no upgrade/);
  await expect(version(page, '1.2.0')).toHaveAccessibleName(/several heads/);
  await expect(page.getByRole('region', { name: 'Findings' })).toContainText(
    /Channel has several heads.*kettle\.json:2/s,
  );
  await expectAccessible(page);
});

test('a dropped folder is followed, and its first reading stays to compare with', async ({ page, launch }) => {
  const folder = path.dirname(writeScratch('kettle.json', catalogText(LINE)));
  await page.goto((await launch(['--sandbox'])).url('/workbench'));
  await expect(button(page, 'Compare')).toBeVisible();
  // Only the browser's own protocol can drop a real folder.
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  await expect(page.getByText('It is read again when you save.')).toBeVisible();
  writeScratch('kettle.json', catalogText({ '1.2.0': { replaces: '1.1.0' } }), folder);
  await expect(version(page, '1.0.0')).toHaveCount(0);
  await button(page, 'Compare').click();
  await page.getByLabel('Old catalog').selectOption({ label: `${path.basename(folder)} (as first read)` });
  await expect(page.getByText('1 version is stranded')).toBeVisible();
  await expectAccessible(page);
});

test('routes and findings follow a what-if as it is typed', async ({ page, launch }) => {
  const app = await launch(['--catalog', writeScratch('kettle.json', catalogText(LINE))]);
  await page.goto(app.url('/workbench?package=kettle&tool=what-if'));
  await page.getByLabel('New version').pressSequentially('2.0.0');
  await expect(page.getByText('In stable, 1 hop added and 0 removed.')).toBeVisible();
  await page.getByRole('textbox', { name: 'skipRange' }).pressSequentially('>=1.0.0 <2.0.0');
  await expect(page.getByText('In stable, 3 hops added and 2 removed.')).toBeVisible();
  await expect(page.getByRole('group', { name: 'Changes to kettle.json' })).toContainText(
    '{"name":"kettle.v2.0.0","replaces":"kettle.v1.2.0","skipRange":">=1.0.0 <2.0.0"}',
  );
  await expectAccessible(page);
  await button(page, 'Routes').click();
  await page.getByLabel('To', { exact: true }).fill('1.1.0');
  await expect(page.getByRole('region', { name: 'Route', exact: true })).toContainText(/over 1\.1\.0/);
  await button(page, 'Discard it').click();
  await expect(page.getByRole('region', { name: 'Route', exact: true })).toContainText('registry.example/bundle:1.1.0');
  await expectAccessible(page);
});

test('a dropped catalog is compared with a cluster’s, and the stranded Subscription is named', async ({
  page,
  launch,
}) => {
  await page.goto((await launch(['--sandbox'])).url('/workbench?tool=compare&old=olm/curated-operators'));
  await expect(button(page, 'Open files')).toBeVisible();
  const chooser = page.waitForEvent('filechooser');
  await button(page, 'Open files').click();
  await (
    await chooser
  ).setFiles(writeScratch('next.json', catalogText(chain('1.2.0', '1.3.0'), { name: 'sextant-operator' })));
  await expect(page.getByRole('list', { name: 'Affected Subscriptions' })).toContainText(
    /delivery\/sextant-operator[^.]*1\.0\.0/,
  );
  await expect(version(page, '1.0.0')).toHaveAccessibleName(/stranded/i);
  await expectAccessible(page);
});

test('a what-if on a long line is seen whole on a small screen, and Back returns to the tool before', async ({
  page,
  launch,
}) => {
  const long = chain(...Array.from({ length: 80 }, (_, minor) => `1.${minor}.0`));
  const app = await launch(['--catalog', writeScratch('kettle.json', catalogText(long))]);
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto(app.url('/workbench?package=kettle&tool=routes'));
  await button(page, 'What if').click();
  await page.getByLabel('New version').fill('v2.0.0');
  await expect(version(page, '2.0.0')).toBeInViewport({ ratio: 1 });
  await expect(version(page, '1.0.0')).toBeInViewport({ ratio: 1 });
  await page.goBack();
  await expect(page.getByRole('region', { name: 'Route', exact: true })).toBeVisible();
});

test('Compare does not show an unreadable file as a removal', async ({ page, launch }) => {
  const [old, next] = [catalogText(LINE), catalogText(LINE).slice(0, -30)].map((text) =>
    writeScratch('kettle.json', text),
  );
  const app = await launch(['--catalog', `olm/old=${old}`, '--catalog', `olm/next=${next}`]);
  await page.goto(app.url('/workbench?tool=compare&catalog=olm/next&old=olm/old'));
  await expect(page.getByRole('alert').filter({ hasText: 'incomplete' })).toContainText(
    /kettle was not compared.*kettle\.json:5/s,
  );
  await expect(page.getByText(/Nobody is stranded|removed/)).toHaveCount(0);
});

test('a mirror is planned for the cluster, and an edit that cuts a route is caught', async ({ page, launch }) => {
  await page.goto(
    (await launch(['--sandbox'])).url('/workbench?tool=mirror&catalog=olm/curated-operators&namespace=delivery'),
  );
  await expect(page.getByRole('list', { name: 'Packages to mirror' })).toContainText(
    /sextant-operator.*1\.1\.0 → 1\.2\.0/s,
  );
  await button(page, 'Image set').click();
  await button(page, 'Edit and check it').click();
  await expect(page.getByText('No errors found')).toBeVisible();
  const editor = page.getByLabel('ImageSetConfiguration');
  await editor.fill((await editor.inputValue()).replace('minVersion: 1.1.0', 'minVersion: 1.2.0'));
  await expect(page.getByRole('list', { name: 'Findings of the image set' })).toContainText(
    /Pin cannot be reached.*delivery\/sextant-operator/s,
  );
  await expectAccessible(page);
});

test('a what-if edits a template, and its rescue is tried and downloaded', async ({ page, launch }) => {
  const template = [
    'schema: olm.template.basic',
    'entries:',
    '- {schema: olm.package, name: kettle, defaultChannel: stable}',
    '- schema: olm.channel',
    '  package: kettle',
    '  name: stable',
    '  entries: # oldest first',
    '  - {name: kettle.v1.0.0}',
    '  - {name: kettle.v1.1.0, replaces: kettle.v1.0.0}',
    '  - {name: kettle.v1.2.0, replaces: kettle.v1.1.0}',
    ...['1.0.0', '1.1.0', '1.2.0'].map((tag) => `- {schema: olm.bundle, image: 'registry.example/bundle:${tag}'}`),
  ];
  const [file, bundles] = [
    writeScratch('basic.yaml', template.join('\n')),
    writeScratch('all.json', catalogText(LINE)),
  ];
  const app = await launch(['--catalog', file, '--with', bundles]);
  await page.goto(app.url('/workbench?tool=what-if&remove=1.1.0'));
  await expect(page.getByRole('status').filter({ hasText: 'The smallest rescue' })).toContainText('1.0.0 → 1.2.0');
  await button(page, 'Try it').click();
  await expect(page.getByText('Nobody is stranded')).toBeVisible();
  await expectAccessible(page);
  const download = page.waitForEvent('download');
  await button(page, 'Download the edited file').click();
  const edited = template.toSpliced(11, 1).toSpliced(8, 2, template[9].replace('}', ', skips: [kettle.v1.0.0]}'));
  expect(readFileSync(await (await download).path(), 'utf8')).toBe(edited.join('\n'));

  await button(page, 'Mirror').click();
  await page.getByLabel('Add a package').selectOption('kettle');
  await page.getByLabel('Install').selectOption('1.0.0');
  await expect(page.getByRole('list', { name: 'Packages to mirror' })).toContainText('1.0.0 → 1.2.0');
  await expectAccessible(page);
});
