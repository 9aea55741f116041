import { optionalFields, without } from '@/server/features/testing/optional-fields';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { recordedObjects } from './cluster/recordings';
import { runJson } from './support/app';
import { writeScratch } from './support/files';
import { expect, expectAccessible, expectLoaded, test } from './support/test';

const TABS = ['', '/timeline', '/map', '/operands', '/logs', '/yaml', '/uninstall'];
const GENERAL = [
  '/',
  '/approvals',
  '/approvals/history',
  '/problems',
  '/operators',
  '/catalog',
  '/catalog-sources',
  '/olm',
  '/leftover-crds',
];

async function screensOf(app, namespace, name, catalog) {
  const [plan] = (await app.get(`plans?namespace=${namespace}`)).plans;
  return [
    ...GENERAL,
    ...TABS.map((tab) => `/operators/${namespace}/${name}${tab}`),
    ...(plan ? [`/approvals/${namespace}/${plan.name}`, `/objects/installplans/${namespace}/${plan.name}`] : []),
    '/objects/clusterserviceversions',
    `/objects/subscriptions/${namespace}/${name}`,
    `/catalog/olm/${catalog}/${name}`,
    `/install?catalog=olm/${catalog}&package=${name}`,
  ];
}

/** A gRPC state, a solver's or a server's own words, a digest, a command-line flag, or a value that was not there. */
const RAW = [
  /\b(TRANSIENT_FAILURE|CONNECTING|SHUTDOWN|READY)\b|rpc error|constraints not satisfiable|is mandatory/,
  /is forbidden: |x509: |dial tcp|\bE[A-Z]{6,}\b|\w*Error: |error (validating|upgrading|walking)|Invalid value: /,
  /sha256:[0-9a-f]|(?<!\S)--[a-z]|\b(undefined|NaN)\b|\[object /,
];
const GENERATED_NAME = /\binstall-[a-z0-9]{5}\b/;

let slugs: RegExp;
test.beforeAll(async () => {
  // A slug of one word, such as "deprecated", is English too.
  const names = (await runJson(['rules'])).rules.map(({ rule }) => rule).filter((rule) => rule.includes('-'));
  expect(names).toContain('no-operator-group');
  slugs = new RegExp(`(?<![\\w./-])(${names.join('|')})(?![\\w/-])`);
});

/** What is read first is in words: headings, the line under the title, notices, and the line that opens a detail. */
async function expectPlainWords(page, route: string) {
  const lead = 'h1, h2, h3, h4, summary, li > button[aria-expanded], [role=status], [role=alert], div:has(> h1) + div';
  const lines = await page.locator(`main :is(${lead})`).evaluateAll((all: HTMLElement[]) =>
    all
      .filter((each) => each.checkVisibility())
      .map((each) => {
        const code = [...each.querySelectorAll('pre')].map(({ innerText }) => innerText);
        return { text: code.reduce((rest, text) => rest.replace(text, ''), each.innerText), tag: each.tagName };
      }),
  );
  expect(lines.length, route).toBeGreaterThan(0);
  // An object's own page is titled with its name.
  const isMisnamed = ({ text, tag }) => /^H/.test(tag) && GENERATED_NAME.test(text) && !route.startsWith('/objects/');
  const faults = lines.filter((line) => [slugs, ...RAW].some((raw) => raw.test(line.text)) || isMisnamed(line));
  expect.soft(faults, route).toEqual([]);
}

test('every screen passes axe in both themes, speaks plainly, fits a phone, and asks no other host', async ({
  page,
  launch,
}) => {
  test.slow();
  const app = await launch(['--sandbox']);
  const origins = new Set();
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  const screens = await screensOf(app, 'databases', 'tidepool-operator', 'curated-operators');
  for (const route of [...screens, '/operators/-/rudder', '/workbench', '/glossary?lab=open']) {
    await test.step(route, async () => {
      await page.setViewportSize({ width: 1280, height: 800 });
      await page.goto(app.url(route), { waitUntil: 'load' });
      await expectLoaded(page);
      await expectPlainWords(page, route);
      await expectAccessible(page);
      await page.setViewportSize({ width: 375, height: 700 });
      await expect.poll(() => page.evaluate('document.documentElement.scrollWidth')).toBe(375);
    });
  }
  expect([...origins]).toEqual([app.origin]);
});

test.describe('the recordings', () => {
  test.skip(lacksShared());
  const catalogFlag = (story, name) => [
    '--catalog',
    `olm/${name}=${sharedPath('recordings', story, 'catalogs', name)}`,
  ];

  for (const [snapshot, text] of [
    ['walkthrough/1-install-waiting', /none → 5\.22\.2\s*Waiting for approval/],
    ['walkthrough/2-upgrade-waiting', /5\.22\.2 → 5\.24\.0\s*1 hop behind 5\.24\.0\s*Waiting for approval/],
    ['walkthrough/3-upgraded', /5\.24\.0\s*Healthy at the head/],
    ['walkthrough/4-uninstalled', /^(?!.*Grafana).*Healthy/s],
    ['troubled/cluster', /team-27\s*[\d.]+\s*The head is [\d.]+\s*No way forward/],
    ['troubled/after-repairs', /team-05\s*[\d.]+\s*Healthy/],
  ] as const) {
    test(`${snapshot} opens, with the right states`, async ({ page, launch }) => {
      const [story] = snapshot.split('/');
      const catalog = catalogFlag(story, story === 'troubled' ? 'example-operators' : 'community-operators');
      const app = await launch(['--snapshot', sharedPath('recordings', `${snapshot}.json`), ...catalog]);
      await page.goto(app.url('/operators'));
      await expect(page.getByRole('table', { name: 'Operators' })).toContainText(text);
      await expectPlainWords(page, '/operators');
    });
  }

  // The views are tried with each field alone in the unit tests. Here the pages draw what is left without many at once.
  for (const depth of [2, 3, 4]) {
    test(`no page crashes with every optional field at depth ${depth} removed`, async ({ page, launch }) => {
      const objects = recordedObjects('troubled/cluster');
      const needed = /^(status\.(catalogSource|catalogSourceNamespace))$/;
      const fields = optionalFields(objects).filter(
        ([, path]) => path.length === depth && !needed.test(path.join('.')),
      );
      const file = writeScratch(
        'bare.json',
        JSON.stringify({ apiVersion: 'v1', kind: 'List', items: fields.reduce(without, objects) }),
      );
      const app = await launch(['--snapshot', file, ...catalogFlag('troubled', 'example-operators')]);
      for (const route of await screensOf(app, 'team-03', 'elm-operator', 'example-operators')) {
        await page.goto(app.url(route));
        await expectLoaded(page);
      }
    });
  }
});
