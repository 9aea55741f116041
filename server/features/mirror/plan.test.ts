import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareVersionText } from '@/lib/base/versions/version';
import { findBundle, findChannel } from '@/lib/catalog/model';
import { anyPackage, chain, kettle } from '@/lib/catalog/testing/packages';
import { lintCatalog } from '@/lib/features/lint/lint';
import { checkImageSet } from '@/lib/features/mirror/check';
import { parseImageSet } from '@/lib/features/mirror/image-set';
import { mirrorNeeds } from '@/lib/features/mirror/needs';
import { planMirror } from '@/lib/features/mirror/plan';
import { parseWanted } from '@/lib/features/mirror/wanted';
import { forecast } from '@/lib/resolver/v0/forecast';
import { routeOf } from '@/lib/resolver/v0/route';
import { namespaceInput, requires } from '@/lib/state/testing/inputs';
import { renamed } from '@/lib/state/testing/namespace';
import { readCatalogFiles } from '@/server/catalogs/read-catalog';
import { CachedSession } from '@/server/session/cached-session';
import { openSource } from '@/server/session/open-source';
import { catalogImage } from '@/server/sources/sandbox/catalogs';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { readMirrorPlan } from './plan';

const LINE = chain('1.0.0', '1.1.0', '1.2.0', '1.3.0');
const catalog = {
  packages: [
    kettle({ stable: LINE, jump: { ...LINE, '1.3.0': { replaces: '1.2.0', skipRange: '<1.3.0' } } }),
    renamed(kettle({ stable: LINE }, { '1.3.0': requires('tap', '>=1.1.0') }), 'sink'),
    renamed(kettle({ stable: LINE }), 'tap'),
  ],
};

function plan(operators) {
  const { packages, missing } = mirrorNeeds({ namespaces: [namespaceInput('team', catalog, operators)] });
  return [
    packages
      .flatMap(({ bundles }) => bundles)
      .join(' ')
      .replaceAll('kettle.v', ''),
    ...missing.map(({ subscription }) => subscription),
  ];
}

test.each([
  [{ kettle: { at: '1.1.0' } }, ['1.2.0 1.3.0']],
  [{ kettle: { at: '1.3.0' } }, ['']],
  [{ kettle: { at: '1.0.0', pin: '1.1.0' } }, ['1.1.0']],
  [{ kettle: { at: '1.0.0', channel: 'jump' } }, ['1.3.0']],
  [{ sink: { at: '1.2.0' } }, ['sink.v1.3.0 tap.v1.3.0']],
  [{ sink: { at: '1.1.0', pin: '1.2.0' } }, ['sink.v1.2.0']],
  [{ sink: { at: '1.1.0' }, tap: { at: '1.0.0', pin: '1.0.0' } }, ['sink.v1.2.0', 'sink']],
  [{ kettle: { at: '0.5.0' } }, ['', 'kettle']],
  [{ kettle: { at: '1.0.0', channel: 'jump', pin: '1.1.0' } }, ['1.1.0', 'kettle']],
])('%j needs, and lacks a route for: %j', (operators, expected) => expect(plan(operators)).toEqual(expected));

const checked = (text, setting) => checkImageSet(parseImageSet(text, 'set'), setting);
const errorsOf = (text, setting) => checked(text, setting).findings.filter(({ severity }) => severity === 'error');
const planFor = (setting) => planMirror({ ...setting, csvOf: async () => undefined });
const settingOf = (contents, key = 'olm/main') => ({
  sources: [{ key, label: key, contents, image: 'example.test/index:1' }],
  lint: lintCatalog,
});

test('over random valid packages and clusters, what a plan writes passes the check and holds every hop', async () => {
  const subscriber = fc.record({
    channel: fc.nat(),
    at: fc.nat(),
    pin: fc.option(fc.nat(), { nil: undefined, freq: 2 }),
  });
  let ranged = 0;
  await fc.assert(
    fc.asyncProperty(anyPackage, fc.array(subscriber, { minLength: 1, maxLength: 3 }), async (pkg, subscribers) => {
      const contents = { packages: [pkg] };
      fc.pre(lintCatalog(contents).valid);
      const pick = (items, index) => items[index % items.length];
      const namespaces = subscribers.map(({ channel, at, pin }, index) => {
        const { name, entries } = pick(pkg.channels, channel);
        const versionAt = (place) =>
          place === undefined ? undefined : pick(entries, place).name.slice('kettle.v'.length);
        return namespaceInput(`team-${index}`, contents, {
          kettle: { channel: name, at: versionAt(at), pin: versionAt(pin) },
        });
      });
      const cluster = { ...settingOf(contents), namespaces };
      const { packages, imageSet } = await planFor(cluster);
      expect(errorsOf(imageSet, cluster)).toEqual([]);
      const mirrored = checked(imageSet, cluster).mirrors[0].catalog.packages[0].bundles;
      expect(mirrored.map(({ name }) => name)).toEqual(expect.arrayContaining(packages[0].bundles));
      ranged += Number(!imageSet.includes('full: true'));
    }),
    { numRuns: 200 },
  );
  expect(ranged).toBeGreaterThan(170);
});

test('two CatalogSources with one image are each mirrored under a name of their own', async () => {
  const namespaces = ['east', 'west'].map((namespace) => {
    const { input, ...rest } = namespaceInput(namespace, catalog, { kettle: { at: '1.1.0' } });
    const key = `${namespace}/own`;
    const subscriptions = input.subscriptions.map((each) => ({ ...each, catalog: key }));
    return { ...rest, input: { ...input, subscriptions, catalogs: [{ key, contents: catalog }] } };
  });
  const keys = ['east/own', 'west/own'];
  const sources = keys.map((key) => ({ key, label: key, contents: catalog, image: 'example.test/index:1' }));
  const cluster = { sources, namespaces, lint: lintCatalog };
  const { imageSet } = await planFor(cluster);
  expect(errorsOf(imageSet, cluster)).toEqual([]);
  expect(checked(imageSet, cluster).mirrors.map(({ source }) => source.key)).toEqual(keys);
});

test.each([
  [{}, ['1.3.0'], 'jump'],
  [{ channels: ['stable'], version: '<=1.2.0' }, ['1.1.0', '1.2.0'], 'stable'],
  [{ version: '1.0.0' }, [], 'stable'],
])('an extension at 1.0.0 with %j needs %j, from the channel that has the edge', async (filter, versions, channel) => {
  const catalogs = [{ name: 'main', priority: 0, labels: {}, contents: { status: 'ready', catalog } }];
  const installed = { name: 'kettle.v1.0.0', version: '1.0.0' };
  const extensions = [
    { namespace: 'team', name: 'kettle', filter: { packageName: 'kettle', ...filter }, installed, catalogs },
  ];
  const cluster = { ...settingOf(catalog, 'olmscope-v1/main'), extensions };
  const { packages, missing, imageSet } = await planFor(cluster);
  expect(packages).toMatchObject([
    { bundles: versions.map((version) => `kettle.v${version}`), channels: [{ name: channel }] },
  ]);
  expect([missing, checked(imageSet, cluster)]).toMatchObject([[], { findings: [], followed: 1 }]);
});

describe('with no cluster', () => {
  const jumpy = renamed(kettle({ stable: { ...LINE, '1.3.0': { replaces: '1.2.0', skipRange: '<1.3.0' } } }), 'jumpy');
  const moved = renamed(kettle({ stable: { '2.0.0': { replaces: '1.1.0' } }, old: chain('1.0.0', '1.1.0') }), 'moved');
  const setting = settingOf({ packages: [...catalog.packages, jumpy, moved] });
  const planOf = async (text) => planFor({ ...setting, wanted: text.split(' ').map(parseWanted) });

  test.each([
    ['tap', 'tap.v1.3.0'],
    ['tap@1.1.0', 'tap.v1.1.0 tap.v1.2.0 tap.v1.3.0'],
    ['tap@v1.0.0..1.1.0', 'tap.v1.0.0 tap.v1.1.0'],
    ['tap@1.1.0..1.1.0', 'tap.v1.1.0'],
    ['sink@1.2.0', 'sink.v1.2.0 sink.v1.3.0 tap.v1.3.0'],
    ['jumpy@1.0.0', 'jumpy.v1.0.0 jumpy.v1.3.0'],
    ['jumpy@1.0.0..1.2.0', 'jumpy.v1.0.0 jumpy.v1.1.0 jumpy.v1.2.0'],
    ['moved@1.1.0', 'moved.v1.1.0 moved.v2.0.0'],
    ['moved@1.0.0', 'moved.v1.0.0 moved.v1.1.0'],
  ])('%s needs %s', async (text, bundles) => {
    const { packages, missing, imageSet } = await planOf(text);
    expect([packages.flatMap((pkg) => pkg.bundles).join(' '), missing, errorsOf(imageSet, setting)]).toEqual([
      bundles,
      [],
      [],
    ]);
  });

  test('a version that no channel leads to is a missing route', async () => {
    expect((await planOf('moved@1.0.0..2.0.0')).missing).toMatchObject([{ namespace: null, package: 'moved' }]);
  });

  test.each([
    ['tapp', 'There is tap'],
    ['tap@1.0.5', 'has no version 1.0.5'],
    ['tap@1.0.0..9.0.0', 'has no version 9.0.0'],
    ['tap@1.2.0..1.1.0', 'cannot go back'],
    ['tap@..1.1.0', 'is not PACKAGE'],
  ])('%s is refused', (text, cause) => expect(planOf(text)).rejects.toThrow(cause));

  test.skipIf(lacksShared())(
    'over published packages, the plan passes its own check, and OLM reaches the target in the mirror',
    async () => {
      const { catalog: contents } = await readCatalogFiles(sharedPath('catalogs/community-large'));
      const published = settingOf(contents);
      const routeIn = (catalog, { name }, channel, startingCsv) => {
        const subscriptions = [{ name, package: name, catalog: 'olm/main', channel, startingCsv }];
        return routeOf(forecast({ subscriptions, csvs: [], catalogs: [{ key: 'olm/main', contents: catalog }] }), name);
      };
      await fc.assert(
        fc.asyncProperty(
          fc.constantFrom(...contents.packages.keys()),
          fc.nat(),
          fc.nat(),
          async (index, first, last) => {
            const pkg = contents.packages[index];
            const { name: channel, entries } = findChannel(pkg, pkg.defaultChannel);
            const from = findBundle(pkg, entries[first % entries.length].name);
            const { hops, end } = routeIn(contents, pkg, channel, from.name);
            fc.pre(
              end === 'head' &&
                hops.every(({ version }, at) => at === 0 || compareVersionText(version, hops[at - 1].version) > 0),
            );
            const to = hops[last % hops.length].version;
            const { imageSet, missing } = await planFor({
              ...published,
              wanted: [{ name: pkg.name, from: from.version, to }],
            });
            const { findings, mirrors } = checked(imageSet, published);
            expect([
              pkg.name,
              from.version,
              to,
              missing,
              findings.filter(({ severity }) => severity === 'error'),
            ]).toEqual([pkg.name, from.version, to, [], []]);
            expect(routeIn(mirrors[0].catalog, pkg, channel, from.name).hops.map(({ version }) => version)).toContain(
              to,
            );
          },
        ),
        { numRuns: 120 },
      );
    },
    120_000,
  );
});

test('the sandbox’s plan names its catalogs by their images, and lists the Deployments’ images too', async () => {
  const session = new CachedSession(await openSource({ sandbox: true }));
  try {
    const { images, packages, imageSet } = await readMirrorPlan(session, { namespace: 'delivery' }, lintCatalog);
    expect(packages).toMatchObject([{ name: 'sextant-operator', catalog: 'olm/curated-operators' }]);
    expect(images).toEqual([
      'registry.example/curated-operators/sextant-bundle:1.1.0',
      'registry.example/curated-operators/sextant-bundle:1.2.0',
      'registry.example/sextant/operator:1.1.0',
      'registry.example/sextant/operator:1.2.0',
    ]);
    expect(imageSet).toContain(`catalog: ${catalogImage('curated-operators')}`);
  } finally {
    session.close();
  }
});
