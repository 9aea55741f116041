import { readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { catalogText } from '@/e2e/support/files';
import { writeFolder } from '@/e2e/support/folders';
import { parseDocuments } from '@/lib/base/documents/parse';
import { toYaml } from '@/lib/base/documents/yaml';
import { atRelease } from '@/lib/catalog/at-release';
import { findPackage } from '@/lib/catalog/model';
import { basicTemplate, bundleFolder, bundleFolders, ciFile, inFolder } from '@/lib/catalog/testing/bundle-folders';
import { chain, kettle, loadFiles } from '@/lib/catalog/testing/packages';
import { toBlobs } from '@/lib/catalog/to-blobs';
import { unreadFilesOf } from '@/lib/catalog/unread-files';
import { lintCatalog } from '@/lib/features/lint/lint';
import { readCatalogFiles, readOtherCatalog } from '@/server/catalogs/read-catalog';
import { lacksShared, sharedPath } from '@/server/testing/shared';

const VERSIONS = ['1.0.0', '1.0.1', '1.1.0', '1.1.1', '2.0.0'];
const FOLDERS = bundleFolders(...VERSIONS);
const short = (name) => name.replace('kettle.v', '');

/** Each channel's entries, as `VERSION<REPLACES!SKIP!SKIP`. */
const graphOf = ({ packages: [pkg] }) =>
  Object.fromEntries(
    pkg.channels.map(({ name, entries }) => [
      name,
      entries
        .map(({ name: entry, replaces, skips = [] }) =>
          [[entry, replaces].filter(Boolean).map(short).join('<'), ...skips.map(short)].join('!'),
        )
        .join(' '),
    ]),
  );
const read = async (files, file = '', settings = {}) =>
  (await readCatalogFiles(path.join(writeFolder(files), file), settings)).catalog;
const images = (...versions) => ({
  Bundles: versions.map((version) => ({ Image: `example.test/kettle-bundle:v${version}` })),
});
const semver = (fields) => toYaml({ Schema: 'olm.semver', ...fields });

describe('a basic template', () => {
  const TWO = ['1.0.0', '1.1.0'];
  const CHAIN = { stable: '1.0.0 1.1.0<1.0.0' };
  const tagged = (tagOf) => basicTemplate(TWO, { imageOf: (version) => `localhost:5000/bundle:${tagOf(version)}` });
  const named = (folderOf) => Object.assign({}, ...TWO.map((version) => bundleFolder(folderOf(version), version)));

  it.each([
    ['tags with no v', 'catalog-templates/basic.yaml', tagged((version) => version), FOLDERS],
    ['folders with a v', 'basic.yaml', tagged((version) => version), named((version) => `v${version}`)],
    ['a digest after the tag', 'basic.yaml', tagged((version) => `v${version}@sha256:${'a'.repeat(64)}`), FOLDERS],
    ['folders under bundles/', 'templates/basic.yaml', basicTemplate(TWO), named((version) => `bundles/${version}`)],
    [
      'folders that are not named for their versions',
      'basic.yaml',
      basicTemplate(TWO),
      named((version) => `build-${version[2]}`),
    ],
    [
      'bundles in a subfolder',
      'catalog-templates/basic.yaml',
      basicTemplate(TWO),
      named((version) => `${version}/bundle`),
    ],
    ['a template in the folder of its release', 'catalog-templates/v4.18/basic.yaml', basicTemplate(TWO), FOLDERS],
  ])('finds its bundles with %s', async (_what, file, text, folders) => {
    for (const given of [file, path.dirname(file), '']) {
      expect(graphOf(await read({ ...folders, [file]: text }, given)), given).toEqual(CHAIN);
    }
  });

  it('finds them in another catalog by image, or else by package and version', async () => {
    const others = [await loadFiles({ 'catalog.json': catalogText(chain(...TWO)) })];
    for (const imageOf of [(version) => `registry.example/bundle:${version}`, undefined]) {
      expect(graphOf(await read({ 'basic.yaml': basicTemplate(TWO, { imageOf }) }, '', { others }))).toEqual(CHAIN);
    }
  });

  it("finds them among the folders that another operator folder's templates leave out", async () => {
    const folder = writeFolder({
      ...FOLDERS,
      'ci.yaml': ciFile(),
      'catalog-templates/a.yaml': basicTemplate(['2.0.0']),
    });
    const others = [await readOtherCatalog(folder, {})];
    expect(graphOf(await read({ 'basic.yaml': basicTemplate(TWO) }, '', { others }))).toEqual(CHAIN);
  });

  it('names each bundle that is nowhere, with its line, and draws the rest', async () => {
    const files = { ...FOLDERS, 'basic.yaml': basicTemplate(['1.0.0', '1.5.0', '2.0.0']) };
    const line = files['basic.yaml'].split('\n').findIndex((text) => text.includes(':v1.5.0'));
    const catalog = await loadFiles(files);
    expect(graphOf(catalog)).toEqual({ stable: '1.0.0 1.5.0<1.0.0 2.0.0<1.5.0' });
    expect(unreadFilesOf(catalog, 'kettle')).toEqual([
      expect.stringContaining(`basic.yaml:${line}: The bundle example.test/kettle-bundle:v1.5.0 was not found`),
    ]);
    expect(lintCatalog(catalog)).toMatchObject({
      valid: null,
      findings: [{ rule: 'template-bundle-not-found' }],
      unchecked: [{ rule: 'template-bundle-not-found' }],
    });
    await expect(read({ 'basic.yaml': files['basic.yaml'] })).rejects.toThrow(/cannot be rendered.*--with/s);
  });

  describe('that gives only digests', () => {
    const digestOf = (version) => `example.test/b@sha256:${version.replaceAll('.', '').padEnd(64, '0')}`;
    const template = (versions = TWO) => basicTemplate(versions, { imageOf: digestOf });
    const rendered = catalogText(chain(...TWO)).replace(/registry.example\/bundle:([\d.]+)/g, (_, version) =>
      digestOf(version),
    );
    const rulesOf = (catalog) => lintCatalog(catalog).findings.map(({ severity, rule }) => `${severity} ${rule}`);

    it.each(['catalogs/v4.18/kettle/catalog.json', 'catalog/kettle/index.json', 'operators/kettle/catalog/all.json'])(
      'finds its bundles in %s',
      async (file) => {
        const files = { 'operators/kettle/catalog-templates/basic.yaml': template(), [file]: rendered };
        const catalog = await read(files, 'operators/kettle/catalog-templates/basic.yaml');
        expect([graphOf(catalog), rulesOf(catalog)]).toEqual([CHAIN, []]);
        expect(catalog.packages[0].bundles.map(({ image }) => image)).toEqual(TWO.map(digestOf));
      },
    );

    it('else takes the folders that its channels name, and does not guess their images', async () => {
      const catalog = await loadFiles({ ...FOLDERS, 'basic.yaml': template() });
      expect([graphOf(catalog), rulesOf(catalog)]).toEqual([CHAIN, ['info bundles-matched-by-name']]);
      expect(catalog.packages[0].bundles.map(({ image }) => image)).toEqual([undefined, undefined]);
    });

    it('says which name has no folder, and when the images are too few or too many', async () => {
      const faultsOf = async (text) => rulesOf(await loadFiles({ ...FOLDERS, 'basic.yaml': text })).slice(0, -1);
      expect(await faultsOf(template(['1.0.0', '1.5.0']))).toEqual(['warning template-bundle-not-found']);
      const last = / *- schema: olm.bundle\n.*\n(.*sha256.*\n)?$/;
      expect(await faultsOf(template().replace(last, ''))).toEqual(['error missing-bundle']);
      expect(await faultsOf(template() + last.exec(template(['3.0.0']))[0])).toEqual(['error invalid-template']);
    });
  });

  it.each([
    [{ package: 'kettle' }, false],
    [{ properties: [{ type: 'olm.package', value: { packageName: 'kettle', version: '1.0.0' } }] }, false],
    [{ relatedImages: [{ image: 'a' }] }, false],
    [{ name: 'kettle.v1.0.0', package: '', properties: null }, true],
  ])('with %j beside an image is valid for opm: %s', async (fields, valid) => {
    const [template] = parseDocuments(basicTemplate(['1.0.0']), 'basic');
    Object.assign(template.entries[2], fields);
    const { findings } = lintCatalog(await loadFiles({ ...FOLDERS, 'basic.yaml': toYaml(template) }));
    expect(findings.some(({ rule }) => rule === 'invalid-template')).toBe(!valid);
  });

  it("never takes another package's folder of the same version", async () => {
    const files = { ...bundleFolder('1.0.0', '1.0.0', { name: 'stove' }), 'basic.yaml': basicTemplate(['1.0.0']) };
    const { packages, reading } = await read(files);
    expect(packages.map(({ name }) => name)).toEqual(['stove']);
    expect(reading.findings).toMatchObject([{ rule: 'template-bundle-not-found', subject: { package: 'kettle' } }]);
  });

  it('of two packages gives each its own bundles', async () => {
    const stove = basicTemplate(['1.0.0'], { name: 'stove' });
    const both = basicTemplate(['1.0.0']) + stove.slice(stove.indexOf('entries:\n') + 'entries:\n'.length);
    const { packages } = await read({
      ...FOLDERS,
      ...bundleFolder('stove/1.0.0', '1.0.0', { name: 'stove' }),
      'basic.yaml': both,
    });
    expect(packages.flatMap(({ bundles }) => bundles.map(({ name, image }) => `${name} ${image}`))).toEqual([
      'kettle.v1.0.0 example.test/kettle-bundle:v1.0.0',
      'stove.v1.0.0 example.test/stove-bundle:v1.0.0',
    ]);
  });
});

describe('a semver template', () => {
  const render = (fields) => read({ ...FOLDERS, 'semver.yaml': semver(fields) }, 'semver.yaml');
  const Stable = images(...VERSIONS.toReversed());
  const MINOR = {
    'stable-v1.0': '1.0.0 1.0.1!1.0.0',
    'stable-v1.1': '1.1.0 1.1.1<1.0.1!1.0.0!1.1.0',
    'stable-v2.0': '2.0.0',
  };
  const MAJOR = { 'stable-v1': `${MINOR['stable-v1.0']} ${MINOR['stable-v1.1']}`, 'stable-v2': '2.0.0' };

  it.each([
    [{}, MINOR, 'stable-v2.0'],
    [{ GenerateMajorChannels: true }, MAJOR, 'stable-v2'],
    [{ generateMajorChannels: true, generateMinorChannels: false }, MAJOR, 'stable-v2'],
    [{ GenerateMajorChannels: true, GenerateMinorChannels: true }, { ...MAJOR, ...MINOR }, 'stable-v2.0'],
    [
      { GenerateMajorChannels: true, GenerateMinorChannels: true, DefaultChannelTypePreference: 'major' },
      { ...MAJOR, ...MINOR },
      'stable-v2',
    ],
  ])('with %j', async (flags, graph, defaultChannel) => {
    const catalog = await render({ ...flags, Stable });
    expect([graphOf(catalog), catalog.packages[0].defaultChannel]).toEqual([graph, defaultChannel]);
  });

  it('links each tier alone, and defaults to the most stable', async () => {
    const catalog = await render({ Candidate: images('1.0.0', '1.1.0', '2.0.0'), Fast: images('1.1.0') });
    expect(graphOf(catalog)).toMatchObject({ 'candidate-v1.1': '1.1.0<1.0.0', 'fast-v1.1': '1.1.0' });
    expect(catalog.packages[0].defaultChannel).toBe('fast-v1.1');
  });

  const published = async (entries) => [
    await loadFiles({ 'catalog.json': catalogText(entries, { channel: 'stable-v1' }) }),
  ];
  const ofRegistry = (...versions) => ({
    GenerateMajorChannels: true,
    Stable: { Bundles: versions.map((version) => ({ Image: `registry.example/bundle:${version}` })) },
  });

  it('is linked as the catalog that gives it its bundles was, and says so', async () => {
    const files = { 'semver.yaml': semver(ofRegistry('1.0.0', '1.0.1', '1.1.0')) };
    const others = await published(chain('1.0.0', '1.0.1', '1.1.0'));
    expect(graphOf(await read(files, '', { others }))['stable-v1']).toBe('1.0.0 1.0.1!1.0.0 1.1.0<1.0.1!1.0.0');
    for (const entry of others[0].packages[0].channels[0].entries) entry.skips = [entry.replaces];
    const stepwise = await read(files, '', { others });
    expect(graphOf(stepwise)['stable-v1']).toBe('1.0.0 1.0.1!1.0.0 1.1.0<1.0.1!1.0.1');
    expect(stepwise.reading.findings).toMatchObject([{ rule: 'stepwise-template', severity: 'info' }]);
  });

  it('leaves its minor channels unlinked where the catalog of its repository has them so', async () => {
    const minors = { 'stable-v1.0': chain('1.0.0'), 'stable-v1.1': chain('1.1.0') };
    const blobs = toBlobs({ packages: [kettle(minors)] }).map(toYaml);
    const Bundles = ['1.0.0', '1.1.0'].map((version) => ({ Image: `example.test/kettle:${version}` }));
    const files = { ...FOLDERS, 'semver.yaml': semver({ Stable: { Bundles } }) };
    expect(graphOf(await read(files, 'semver.yaml'))['stable-v1.1']).toBe('1.1.0<1.0.0');
    const repository = { ...files, 'catalog/kettle/catalog.yaml': blobs.join('---\n') };
    expect(graphOf(await read(repository, 'semver.yaml'))['stable-v1.1']).toBe('1.1.0');
  });

  it('is drawn without a bundle that is nowhere, and says so', async () => {
    const others = await published(chain('1.0.0', '1.1.0'));
    const catalog = await read({ 'semver.yaml': semver(ofRegistry('1.0.0', '1.0.5', '1.1.0')) }, '', { others });
    expect(graphOf(catalog)).toEqual({ 'stable-v1': '1.0.0 1.1.0<1.0.0' });
    expect(catalog.reading.templates[0].caveat).toMatch(/bundle:1.0.5 was not found, so the graph.*Put its folder/);
  });

  it.each([
    [{ Stabel: Stable }, 'unknown key Stabel'],
    [{ Stable: images('1.0.0', '1.0.0') }, 'opm cannot order them'],
    [{ Stable, DefaultChannelTypePreference: 'major' }, 'no such channels are generated'],
    [{ Stable: { Bundles: [{ Image: 'a:1.0.0', Name: 'a' }] } }, 'unknown key Name'],
    [{}, 'This template is empty'],
  ])('refuses %j', (fields, message) => expect(render(fields)).rejects.toThrow(message));
});

describe('a substitutes template', () => {
  const stable = { ...chain('1.0.0', '1.1.0', '1.2.0'), '1.3.0': { replaces: '1.2.0', skips: ['1.1.0'] } };
  stable['1.2.0'].replaces = '1.0.0';
  const entries = toBlobs({ packages: [kettle({ stable })] });
  const render = (...pairs) => {
    const substitutions = pairs.map(([base, version]) => ({
      base: `kettle.v${base}`,
      name: `example.test/kettle:${version}`,
    }));
    const template = toYaml({ schema: 'olm.template.substitutes', entries, substitutions });
    return loadFiles({ ...bundleFolders('1.0.1', '1.0.2', '1.1.1'), 'substitutes.yaml': template });
  };

  it('gives each substitute the edges of its base, as opm does', async () => {
    const catalog = await render(['1.0.0', '1.0.1'], ['1.1.0', '1.1.1']);
    expect(graphOf(catalog).stable).toBe(
      '1.0.0 1.1.0 1.2.0<1.0.1!1.0.0 1.3.0<1.2.0!1.1.1 1.0.1!1.0.0 1.1.1<1.0.1!1.0.0!1.1.0',
    );
    expect(lintCatalog(catalog).valid).toBe(true);
  });

  it.each([
    [[['0.9.0', '1.0.1']], 'is no bundle of kettle'],
    [[['1.2.0', '1.0.1']], 'neither its version nor its release is higher'],
    [
      [
        ['1.0.0', '1.0.1'],
        ['1.0.0', '1.0.2'],
      ],
      'is in two substitutions',
    ],
    [[['1.0.0', '1.0.9']], 'was not found, so the graph is drawn without it'],
  ])('with %j says that it %s', async (pairs, words) => {
    expect((await render(...pairs)).reading.findings).toMatchObject([{ summary: expect.stringContaining(words) }]);
  });
});

describe('an operator folder', () => {
  const OPERATOR = {
    ...FOLDERS,
    'ci.yaml': ciFile({ 'old.yaml': ['v4.9', 'v4.12'], 'new.yaml': ['v4.18'] }),
    'catalog-templates/old.yaml': basicTemplate(['1.0.0']),
    'catalog-templates/new.yaml': basicTemplate(['1.0.0', '2.0.0']),
  };

  it('shows the newest release, says so, and renders any other', async () => {
    const catalog = await read(OPERATOR);
    expect(graphOf(catalog)).toEqual({ stable: '1.0.0 2.0.0<1.0.0' });
    expect(catalog.reading.templates).toMatchObject([{ release: 'v4.18', releases: ['v4.9', 'v4.12', 'v4.18'] }]);
    expect(graphOf(await atRelease(catalog, 'v4.9'))).toEqual({ stable: '1.0.0' });
    expect(graphOf(await read(OPERATOR, '', { release: '4.12.3' }))).toEqual({ stable: '1.0.0' });
    await expect(read(OPERATOR, '', { release: '4.13' })).rejects.toThrow(/serves v4.13.*\n.*v4.9, v4.12 and v4.18/);
  });

  it('keeps showing a release when another cannot be rendered, and says why', async () => {
    const catalog = await read({ ...OPERATOR, 'catalog-templates/old.yaml': basicTemplate(['0.9.0']) });
    const { packages, reading } = await atRelease(catalog, 'v4.9');
    expect(packages).toBe(catalog.packages);
    expect(reading.releaseFault).toContain('v0.9.0 was not found');
  });

  it("takes releases from its templates' names where ci.yaml maps none", async () => {
    const templates = { 'v4.9.yaml': basicTemplate(['1.0.0']), 'v4.10.yaml': basicTemplate(['2.0.0']) };
    const catalog = await read({ ...FOLDERS, 'ci.yaml': ciFile(), ...inFolder('catalog-templates', templates) });
    expect([graphOf(catalog), catalog.reading.templates[0].release]).toEqual([{ stable: '2.0.0' }, 'v4.10']);
  });

  it('among others is left out of a release that it does not serve, which is no fault', async () => {
    const stove = bundleFolder('stove/1.0.0', '1.0.0', { name: 'stove' });
    const { packages, reading } = await read({ ...inFolder('kettle', OPERATOR), ...stove }, '', { release: 'v4.13' });
    expect(packages.map(({ name }) => name)).toEqual(['stove']);
    expect(reading.findings).toMatchObject([
      { rule: 'release-not-served', severity: 'info', subject: { package: 'kettle' } },
    ]);
  });

  it('uses its bundles alone unless fbc is enabled, and never once it is', async () => {
    expect(Object.keys(graphOf(await read({ ...OPERATOR, 'ci.yaml': 'fbc: {enabled: false}' })))).toEqual(['alpha']);
    await expect(read({ ...FOLDERS, 'ci.yaml': ciFile() })).rejects.toThrow('holds no template that can be read');
    await expect(read({ ...OPERATOR, 'catalog-templates/new.yaml': 'schema: [' })).rejects.toThrow('new.yaml:');
  });

  it('is in doubt when its ci.yaml cannot be read', async () => {
    const catalog = await read({ ...OPERATOR, 'ci.yaml': 'fbc:\n\tenabled: true' });
    expect(unreadFilesOf(catalog, 'kettle')).toEqual([expect.stringContaining('ci.yaml:2: ')]);
  });

  it("in semver-mode ignores a CSV's skips", async () => {
    const skipping = bundleFolder('1.1.0', '1.1.0', { spec: { skips: ['kettle.v1.0.0'] } });
    const files = { ...bundleFolders('1.0.0', '1.0.1'), ...skipping, 'ci.yaml': 'updateGraph: semver-mode' };
    expect(graphOf(await read(files))).toEqual({ alpha: '1.0.0 1.0.1<1.0.0 1.1.0<1.0.1' });
  });

  it('counts a bundle in a subfolder, and no copy inside a bundle', async () => {
    const files = {
      ...bundleFolders('1.0.0'),
      ...bundleFolder('1.0.0/bundle', '1.0.0'),
      ...bundleFolder('1.0.0/manifests/old', '1.0.0'),
      ...bundleFolder('1.1.0/bundle', '1.1.0', { spec: { replaces: 'kettle.v1.0.0' } }),
    };
    const catalog = await read(files);
    expect([graphOf(catalog), catalog.reading.findings]).toEqual([{ alpha: '1.0.0 1.1.0<1.0.0' }, []]);
  });
});

describe.skipIf(lacksShared())('the published templates', () => {
  const outline = ({ defaultChannel, channels, bundles }) => ({
    defaultChannel,
    bundles: bundles.map(({ name, version, image }) => `${name} ${version} ${image}`).sort(),
    edges: channels
      .flatMap(({ name: channel, entries }) =>
        entries.map(({ name, replaces, skips = [], skipRange }) =>
          [channel, name, replaces, skips.toSorted(), skipRange].join(' '),
        ),
      )
      .sort(),
  });

  it('each give the published graph', async () => {
    const published = await readOtherCatalog(sharedPath('catalogs/community-v4.20'), { describe: false });
    const files = readdirSync(sharedPath('catalogs/templates'));
    expect(files).toHaveLength(36);
    for (const file of files) {
      const { catalog, problems } = await readCatalogFiles(sharedPath('catalogs/templates', file), {
        others: [published],
      });
      const expected = outline(findPackage(published, catalog.packages[0].name));
      expect.soft(catalog.packages.map(outline), file).toEqual([expected]);
      // This one lists seven releases that the catalog has yet to publish.
      expect.soft(problems, file).toHaveLength(file === 'kubernaut-operator.yaml' ? 7 : 0);
    }
    const together = await readCatalogFiles(sharedPath('catalogs/templates'), { others: [published] });
    expect(together.catalog.packages).toHaveLength(36);
  });
});
