import { diffLines } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toYaml } from '@/lib/base/documents/yaml';
import { loadCatalog } from '@/lib/catalog/files/load';
import { anyPackage, chain, kettle } from '@/lib/catalog/testing/packages';
import { requires } from '@/lib/state/testing/inputs';
import { authorFilesOf } from './author-files';
import { applyEdit } from './edit';
import { renderEdit } from './render';
import { proposeRescue } from './rescue';
import { readEdit } from './typed';

const imageOf = (version) => `example.test/kettle-bundle:v${version}`;
const withImages = (pkg) => ({
  ...pkg,
  bundles: pkg.bundles.map((bundle) => ({ ...bundle, image: imageOf(bundle.version) })),
});
const KNOWN = withImages(kettle({ stable: chain('1.0.0', '1.1.0', '1.1.1', '1.2.0') }));
const load = (text, known = KNOWN) =>
  loadCatalog({ name: 'file', paths: ['file'], read: () => text, label: String }, { others: [{ packages: [known] }] });

async function open(text, known?) {
  const catalog = await load(text, known);
  const [pkg, source] = [catalog.packages[0], await authorFilesOf(catalog, 'kettle')];
  const editOf = (typed) => readEdit(pkg, typed) ?? { remove: [] };
  return {
    pkg,
    source,
    render: (typed) => renderEdit(pkg, editOf(typed), source),
    rescue: (typed) => proposeRescue(pkg, editOf(typed), source, []),
  };
}
const changesIn = ({ files: [{ before, text }] }) =>
  diffLines(before, text).flatMap(({ added, removed, value }) => (added || removed ? (added ? '+' : '-') + value : []));

const BASIC = `schema: olm.template.basic
entries:
  - {schema: olm.package, name: kettle, defaultChannel: stable}
  - schema: olm.channel
    package: kettle
    name: stable
    entries:
      # Newest first.
      - name: kettle.v1.2.0
        replaces: kettle.v1.1.0
      - name: kettle.v1.1.0
        replaces: kettle.v1.0.0 # never skip this
      - name: kettle.v1.0.0
${['1.0.0', '1.1.0', '1.2.0'].map((version) => `  - image: ${imageOf(version)}\n    schema: olm.bundle\n`).join('')}`;

const SEMVER = `Schema: olm.semver
GenerateMajorChannels: true
GenerateMinorChannels: false
Stable:
  Bundles:
  - Image: ${imageOf('1.0.0')} # the first
  - Image: ${imageOf('1.1.0')}
`;

test('a basic template gets an entry and an image, in its own order and style', async () => {
  const rendered = await (await open(BASIC)).render({ try: '1.3.0', skips: '1.1.0' });
  expect(changesIn(rendered)).toEqual([
    '+      - name: kettle.v1.3.0\n        replaces: kettle.v1.2.0\n        skips:\n          - kettle.v1.1.0\n',
    `+  - image: ${imageOf('1.3.0')}\n    schema: olm.bundle\n`,
  ]);
  expect(rendered.pkg.channels[0].entries[0]).toMatchObject({ name: 'kettle.v1.3.0' });
});

describe('a semver template', () => {
  test('gets only an image, and the edges that opm generates', async () => {
    const rendered = await (await open(SEMVER)).render({ try: '1.1.1', skipRange: '<1.1.1' });
    expect(changesIn(rendered)).toEqual([`+  - Image: ${imageOf('1.1.1')}\n`]);
    expect(rendered.pkg.channels[0].entries.at(-1)).toEqual({
      name: 'kettle.v1.1.1',
      replaces: 'kettle.v1.0.0',
      skips: ['kettle.v1.1.0'],
    });
  });

  test('gains a tier that it lacks', async () => {
    const rendered = await (await open(SEMVER)).render({ try: '1.1.0', in: 'fast, stable' });
    expect(changesIn(rendered)).toEqual([`+Fast:\n  Bundles:\n  - Image: ${imageOf('1.1.0')}\n`]);
    expect(rendered.pkg.channels.map(({ name }) => name)).toEqual(['fast-v1', 'stable-v1']);
  });

  test('can rescue a removed version only by keeping it', async () => {
    expect(await (await open(SEMVER)).rescue({ remove: '1.0.0' })).toMatchObject({
      steps: ['Keep 1.0.0.'],
      routes: [{ versions: ['1.0.0', '1.1.0'], stop: undefined }],
    });
  });
});

const blobsOf = ({ name, defaultChannel, channels, bundles }, isBasic) => [
  { schema: 'olm.package', name, defaultChannel },
  ...channels.map((channel) => ({ schema: 'olm.channel', package: name, ...channel })),
  ...bundles.map(({ name: bundle, version, image }) => ({
    ...{ schema: 'olm.bundle', image },
    ...(!isBasic && {
      name: bundle,
      package: name,
      properties: [{ type: 'olm.package', value: { packageName: name, version } }],
    }),
  })),
];
const FORMATS = [
  (pkg) => blobsOf(pkg).map(toYaml).join('---\n'),
  (pkg) =>
    blobsOf(pkg)
      .map((blob) => JSON.stringify(blob, undefined, 4))
      .join('\n'),
  (pkg) => toYaml({ schema: 'olm.template.basic', entries: blobsOf(pkg, true) }),
  (pkg) => JSON.stringify({ schema: 'olm.template.basic', entries: blobsOf(pkg, true) }, undefined, 2),
];

test('in every format, the edited file reads as the edit that was asked for', async () => {
  const shapeOf = ({ channels, bundles }) => [
    channels
      .flatMap(({ name, entries }) =>
        entries.map((entry) =>
          [name, entry.name, entry.replaces || '', entry.skips ?? [], entry.skipRange || ''].join('|'),
        ),
      )
      .sort(),
    bundles.map(({ name }) => name).sort(),
  ];
  await fc.assert(
    fc.asyncProperty(
      anyPackage,
      fc.constantFrom(...FORMATS),
      fc.array(fc.nat(), { minLength: 6, maxLength: 6 }),
      async (random, format, seeds) => {
        const known = withImages(random);
        fc.pre(known.bundles.length > 1);
        const { pkg, render } = await open(format(known), known);
        const pick = (at, ...more) =>
          [...more, ...known.bundles.map(({ version }) => version)][seeds[at] % (more.length + known.bundles.length)];
        const typed = {
          try: pick(0, '99.0.0'),
          in: ['', 'fresh'][seeds[1] % 2],
          replaces: pick(2, '', '-'),
          skips: pick(3, '', '-'),
          skipRange: ['', '-', '<9.0.0'][seeds[4] % 3],
          remove: pick(5, ''),
        };
        fc.pre(typed.try !== typed.remove);
        const rendered = await render(typed);
        const wanted = applyEdit(pkg, readEdit(pkg, typed));
        expect(shapeOf(rendered.pkg)).toEqual(shapeOf(wanted));
        const [{ text } = { text: format(known) }] = rendered.files;
        expect(shapeOf((await load(text, wanted)).packages[0])).toEqual(shapeOf(wanted));
      },
    ),
    { numRuns: 80 },
  );
});

test('a removed version takes its deprecation with it', async () => {
  const entries = [{ reference: { schema: 'olm.bundle', name: 'kettle.v1.0.0' }, message: 'Old.' }];
  const text = `${FORMATS[0](KNOWN)}---\n${toYaml({ schema: 'olm.deprecations', package: 'kettle', entries })}`;
  expect((await (await open(text)).render({ remove: '1.0.0' })).files[0].text).not.toContain('olm.deprecations');
});

describe('a rescue', () => {
  const line = (...versions) => kettle({ stable: chain(...versions) });
  const rescue = (pkg, typed) => proposeRescue(pkg, readEdit(pkg, typed) ?? { remove: [] }, undefined, []);
  const FOUR = line('1.0.0', '1.1.0', '1.2.0', '1.3.0');

  test.each([
    [{ remove: '1.1.0' }, ['In stable, let 1.2.0 skip 1.0.0.']],
    [{ remove: '1.2.0' }, ['In stable, let 1.3.0 replace 1.1.0 and skip 1.2.0.']],
    [{ remove: '1.0.0 1.1.0' }, ['In stable, let 1.2.0 skip 1.0.0.']],
    [{ try: '2.0.0', replaces: '-' }, ['In stable, let 2.0.0 replace 1.3.0.']],
    [{ try: '2.0.0', remove: '1.2.0' }, ['In stable, let 1.3.0 replace 1.1.0 and skip 1.2.0.']],
    [{ remove: '1.3.0' }, ['Keep 1.3.0.']],
  ])('of %j is %j', async (typed, steps) => expect(await rescue(FOUR, typed)).toMatchObject({ steps, left: 0 }));

  test('of many versions is one range', async () => {
    const long = line('1.0.0', '1.1.0', '1.2.0', '1.3.0', '1.4.0', '1.5.0');
    expect((await rescue(long, { remove: '1.0.0 1.1.0 1.2.0 1.3.0 1.4.0' })).steps).toEqual([
      'In stable, let 1.5.0 have the skipRange >=1.0.0 <=1.3.0.',
    ]);
  });

  test('is not proposed where nobody is stranded', async () =>
    expect(await rescue(FOUR, { try: '2.0.0' })).toBeUndefined());

  test("says so where OLM's resolver would still stop", async () => {
    const needy = kettle({ stable: chain('1.0.0', '1.1.0', '1.2.0') }, { '1.2.0': requires('tap', '>=1.0.0') });
    expect((await rescue(needy, { remove: '1.1.0' })).routes[0].stop).toContain('tap');
  });
});
