import { describe, expect, it } from 'vitest';
import { toYaml } from '@/lib/base/documents/yaml';
import { loadFiles } from '@/lib/catalog/testing/packages';
import { lintCatalog } from '@/lib/features/lint/lint';
import { readCatalogFiles } from '@/server/catalogs/read-catalog';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { requireContents } from './load';

const version = { type: 'olm.package', value: { packageName: 'kettle', version: '1.0.0' } };
const PACKAGE = { schema: 'olm.package', name: 'kettle', defaultChannel: 'stable' };
const CHANNEL = { schema: 'olm.channel', package: 'kettle', name: 'stable', entries: [{ name: 'one' }] };
const BUNDLE = { schema: 'olm.bundle', package: 'kettle', name: 'one', image: 'example.test/a', properties: [version] };
const yaml = (...blobs) => blobs.map(toYaml).join('---\n');
const GOOD = yaml(PACKAGE, CHANNEL, BUNDLE);
const withProperty = (property) => yaml(PACKAGE, CHANNEL, { ...BUNDLE, properties: [version, property] });
const deprecating = (...entries) => `${GOOD}---\n${yaml({ schema: 'olm.deprecations', package: 'kettle', entries })}`;
const errorsIn = async (files) => lintCatalog(await loadFiles(files)).findings.filter((f) => f.severity === 'error');
const channelsOf = ({ packages: [pkg] }) =>
  Object.fromEntries(pkg.channels.map(({ name, entries }) => [name, entries.map((entry) => entry.name)]));

describe('a file-based catalog', () => {
  it.each([
    [
      'keys in any case',
      GOOD.replace(/(schema|entries|name|packageName|properties):/g, (key) => key.toUpperCase()),
      [],
    ],
    ['other schemas', `${GOOD}---\nschema: example.notes\nentries: 3`, []],
    ['null for a list', yaml(PACKAGE, CHANNEL, { ...BUNDLE, relatedImages: null }), []],
    ['a blank line after the last ---', `${GOOD}---\n\n`, ['missing-schema']],
    ['a list of blobs', `${GOOD}---\n- schema: olm.package`, ['not-an-object']],
    ['keys that differ by case', `Name: kettle\n${GOOD}`, ['duplicate-key']],
    ['a channel named no', GOOD.replaceAll('stable', 'no'), ['invalid-type', 'invalid-type']],
    [
      'one name for skips',
      yaml(PACKAGE, { ...CHANNEL, entries: [{ name: 'one', skips: 'x' }] }, BUNDLE),
      ['invalid-type'],
    ],
    [
      'an icon that is not base64',
      yaml({ ...PACKAGE, icon: { base64data: '<svg' } }, CHANNEL, BUNDLE),
      ['invalid-type'],
    ],
    [
      'an annotation that is not text',
      withProperty({ type: 'olm.csv.metadata', value: { annotations: { a: true } } }),
      ['invalid-type'],
    ],
    ['a property with no value', withProperty({ type: 'example' }), ['invalid-property']],
    [
      'a broken object',
      withProperty({ type: 'olm.bundle.object', value: { data: btoa('a: [') } }),
      ['invalid-property'],
    ],
    ['two versions', withProperty(version), ['invalid-package-property']],
    ['no image', yaml(PACKAGE, CHANNEL, { ...BUNDLE, image: '' }), ['missing-image']],
    ['everything twice', `${GOOD}---\n${GOOD}`, ['duplicate-package', 'duplicate-channel', 'duplicate-bundle']],
    [
      'an entry twice',
      yaml(PACKAGE, { ...CHANNEL, entries: [{ name: 'one' }, { name: 'one' }] }, BUNDLE),
      ['duplicate-entry'],
    ],
    ['no olm.package', yaml(CHANNEL, BUNDLE), ['unknown-package']],
    ['a capital in the package name', GOOD.replaceAll('kettle', 'Kettle'), ['invalid-package-name']],
    ['a deprecation', deprecating({ reference: { schema: 'olm.bundle', name: 'one' }, message: 'Old.' }), []],
    [
      'a deprecation of nothing',
      deprecating({ reference: { schema: 'olm.channel', name: 'x' }, message: 'Old.' }),
      ['invalid-deprecation'],
    ],
    ['a silent deprecation', deprecating({ reference: { schema: 'olm.package' } }), ['invalid-deprecation']],
  ])('with %s is shown, and judged as opm does', async (_, text, rules) => {
    expect(Object.values(channelsOf(await loadFiles({ 'c.yaml': text })))).toEqual([['one']]);
    expect((await errorsIn({ 'c.yaml': text })).map(({ rule }) => rule)).toEqual(rules);
  });

  it('shows 4.10 as typed, and names each line that lacks quotes', async () => {
    const files = { 'c.yaml': GOOD.replaceAll('stable', '4.10') };
    expect(channelsOf(await loadFiles(files))).toEqual({ '4.10': ['one'] });
    expect((await errorsIn(files)).map(({ subject: { file, line }, advice }) => `${file}:${line} ${advice}`)).toEqual([
      'c.yaml:3 Write "4.10".',
      'c.yaml:7 Write "4.10".',
    ]);
  });

  it('places a finding on the line of its entry', async () => {
    const text = yaml(PACKAGE, { ...CHANNEL, entries: [{ name: 'one' }, { name: 'two', replaces: 'one' }] }, BUNDLE);
    expect(await errorsIn({ 'c.yaml': text })).toMatchObject([
      { rule: 'missing-bundle', subject: { file: 'c.yaml', line: 10 } },
    ]);
  });

  it('lets the last pattern of the nearest .indexignore decide', async () => {
    const errors = await errorsIn({
      '.indexignore': '**/*\r\n!*.yaml\r\n**/objects/*.yaml',
      'a/c.yaml': GOOD,
      'a/objects/x.yaml': 'kind: x',
      'a/README.md': 'Text.',
      'b/.indexignore': '!/notes',
      'b/notes': 'Text.',
    });
    expect(errors.map(({ subject }) => subject.file)).toEqual(['b/notes']);
  });

  it('whose bundles give only an image is told how to become a template', async () => {
    const catalog = await loadFiles({ 't.yaml': yaml(PACKAGE, CHANNEL, { schema: 'olm.bundle', image: 'a' }) });
    expect(() => requireContents(catalog, 't')).toThrow(/^t.yaml:\d+: This is a template.*olm.template.basic/);
  });
});

describe('bundle folders', () => {
  const folder = (version, channels, spec = {}) => ({
    [`${version}/manifests/csv.yaml`]: toYaml({
      kind: 'ClusterServiceVersion',
      metadata: { name: `v${version}` },
      spec: { version, ...spec },
    }),
    [`${version}/metadata/annotations.yaml`]: `annotations:
  operators.operatorframework.io.bundle.package.v1: kettle
  operators.operatorframework.io.bundle.channels.v1: ${channels}`,
  });
  const three = {
    ...folder('1.9.0', '4.10'),
    ...folder('1.10.0', '4.10'),
    ...folder('1.10.1', '4.10'),
    'README.md': 'a: [',
  };
  const entriesIn = async (mode) =>
    (await loadFiles({ ...three, 'ci.yaml': `updateGraph: ${mode}` })).packages[0].channels[0].entries;

  it('are chained by version in semver-mode', async () => {
    expect((await entriesIn('semver-mode')).map(({ replaces }) => replaces)).toEqual([undefined, 'v1.9.0', 'v1.10.0']);
    expect((await entriesIn('semver-skippatch')).at(-1)).toEqual({
      name: 'v1.10.1',
      replaces: 'v1.9.0',
      skips: ['v1.10.0'],
    });
  });

  it('otherwise leave out what the head does not replace, and lint says so', async () => {
    expect(channelsOf(await loadFiles(three))).toEqual({ '4.10': ['v1.10.1'] });
    expect((await errorsIn(three)).map(({ rule }) => rule)).toEqual(['unused-bundle', 'unused-bundle']);
  });

  it('take requirements from the CSV and from dependencies.yaml', async () => {
    const required = [{ name: 'flames.example.test', version: 'v1', kind: 'Flame' }];
    const { packages } = await loadFiles({
      ...folder('1.0.0', 'stable', { customresourcedefinitions: { required } }),
      '1.0.0/metadata/dependencies.yaml':
        'dependencies:\n- {type: olm.package, value: {packageName: stove, version: ">1.0.0"}}',
    });
    expect(packages[0].bundles[0].requires).toEqual([
      { type: 'gvk', group: 'example.test', version: 'v1', kind: 'Flame' },
      { type: 'package', packageName: 'stove', versionRange: '>1.0.0' },
    ]);
  });
});

describe.skipIf(lacksShared())('published folders', () => {
  const read = async (name) => (await readCatalogFiles(sharedPath('catalogs', name))).catalog;

  it('give etcd three channels, two of which share 0.9.0', async () => {
    const catalog = await read('bundle-dirs/etcd');
    const etcd = (...versions) => versions.map((v) => `etcdoperator.v${v}`);
    expect(catalog.packages[0].defaultChannel).toBe('singlenamespace-alpha');
    expect(channelsOf(catalog)).toEqual({
      alpha: etcd('0.6.1'),
      'clusterwide-alpha': etcd('0.9.0', '0.9.2-clusterwide', '0.9.4-clusterwide'),
      'singlenamespace-alpha': etcd('0.9.0', '0.9.2', '0.9.4'),
    });
  });

  it('give kiali two chains of 25', async () => {
    const [{ channels }] = (await read('package-manifest-dirs/kiali')).packages;
    expect(channels.map(({ name, entries }) => [name, entries.length, entries.at(-1).name])).toEqual([
      ['alpha', 25, 'kiali-operator.v1.35.0'],
      ['stable', 25, 'kiali-operator.v1.35.0'],
    ]);
    for (const { entries } of channels) {
      expect(entries.slice(1).map(({ replaces }) => replaces)).toEqual(entries.slice(0, -1).map(({ name }) => name));
    }
  });

  it('describe a bundle alike from its objects and from its metadata', async () => {
    const described = async (name) => (await read(`${name}/kube-green`)).packages[0].bundles[0].csv;
    const { displayName, installModes, version } = await described('community-v4.20');
    expect(await described('community-v4.16')).toMatchObject({ displayName, installModes, version });
    expect(displayName).toBe('kube-green');
  });
});
