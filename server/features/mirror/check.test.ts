import { describe, expect, test } from 'vitest';
import { toYaml } from '@/lib/base/documents/yaml';
import { chain, kettle } from '@/lib/catalog/testing/packages';
import { lintCatalog } from '@/lib/features/lint/lint';
import { checkImageSet, describeMirror } from '@/lib/features/mirror/check';
import { parseImageSet } from '@/lib/features/mirror/image-set';
import { namespaceInput, requires } from '@/lib/state/testing/inputs';
import { renamed } from '@/lib/state/testing/namespace';

const LINE = chain('1.0.0', '1.1.0', '1.2.0', '1.3.0');
const withImages = (pkg) => ({
  ...pkg,
  bundles: pkg.bundles.map((bundle) => ({
    ...bundle,
    image: `example.test/bundle:${bundle.version}`,
    relatedImages: ['example.test/helper:1', 'example.test/manager:1'],
    csv: { annotations: { containerImage: 'example.test/manager:1' } },
  })),
});
const catalog = {
  packages: [
    withImages(kettle({ stable: LINE, old: chain('0.8.0', '0.9.0') })),
    renamed(kettle({ stable: { '1.0.0': {}, '1.1.0': {}, '1.2.0': { replaces: '1.0.0', skips: ['1.1.0'] } } }), 'fork'),
    renamed(kettle({ stable: chain('1.0.0', '1.1.0', '2.0.0-rc.1') }), 'early'),
    renamed(kettle({ stable: LINE }, { '1.3.0': requires('fork', '>=1.0.0') }), 'sink'),
  ],
};
const setOf = (version, operators, more = {}, top = {}) =>
  toYaml({
    apiVersion: `mirror.openshift.io/${version}`,
    kind: 'ImageSetConfiguration',
    ...top,
    mirror: { operators, ...more },
  });

function check(version, packages, { installed = undefined, extensions = undefined, blocked = [], ...options } = {}) {
  const { findings, mirrors } = checkImageSet(
    parseImageSet(
      setOf(version, [{ catalog: 'example.test/index:1', packages, ...options }], {
        blockedImages: blocked.map((name) => ({ name })),
      }),
      'set',
    ),
    {
      sources: [{ key: extensions ? undefined : 'olm/main', contents: catalog, label: 'main' }],
      extensions,
      namespaces: installed && [namespaceInput('team', catalog, installed)],
      lint: lintCatalog,
    },
  );
  return {
    kept: mirrors[0].catalog.packages
      .flatMap(({ bundles }) => bundles.map(({ name }) => name.replace('kettle.v', '')))
      .join(' '),
    findings: findings
      .filter(({ severity }) => severity !== 'info')
      .map((each) => `${each.severity} ${each.rule} ${each.subject.package}`),
  };
}
const stable = (name, bounds = {}) => ({ name, channels: [{ name: 'stable', ...bounds }] });

describe('the filter', () => {
  test.each(
    ['v1alpha2', 'v2alpha1'].flatMap((version) => [
      [version, { name: 'kettle' }, '1.3.0 0.9.0'],
      [version, stable('kettle'), '1.3.0'],
      [version, stable('kettle', { minVersion: '1.2.0' }), '1.2.0 1.3.0'],
      [version, stable('kettle', { maxVersion: '1.1.0' }), '1.0.0 1.1.0'],
      [version, stable('kettle', { minVersion: '1.1.0', maxVersion: '1.2.5' }), '1.1.0 1.2.0'],
      [version, { name: 'kettle', minVersion: '1.2.0' }, '1.2.0 1.3.0'],
      [version, { name: 'kettle', defaultChannel: 'old', channels: [{ name: 'old' }] }, '0.9.0'],
    ]),
  )('of %s keeps of %j the versions %s', (version, wanted, kept) =>
    expect(check(version, [wanted])).toEqual({ kept, findings: [] }),
  );

  test('keeps whole channels with full', () => {
    expect(check('v2alpha1', [stable('kettle')], { full: true }).kept).toBe('1.0.0 1.1.0 1.2.0 1.3.0');
  });

  test('of v2alpha1 keeps the bundle that joins branches, where v1alpha2 leaves two heads', () => {
    const cut = [stable('fork', { maxVersion: '1.1.0' })];
    expect(check('v2alpha1', cut)).toEqual({ kept: 'fork.v1.0.0 fork.v1.1.0 fork.v1.2.0', findings: [] });
    expect(check('v1alpha2', cut)).toEqual({
      kept: 'fork.v1.0.0 fork.v1.1.0',
      findings: ['error multiple-heads fork'],
    });
  });

  test('of v2alpha1 keeps exactly the version that equal bounds name, whatever their build metadata', () => {
    for (const maxVersion of ['1.1.0', 'v1.1.0+7'])
      expect(check('v2alpha1', [stable('fork', { minVersion: '1.1.0', maxVersion })])).toEqual({
        kept: 'fork.v1.1.0',
        findings: [],
      });
  });

  test('of v2alpha1 counts a pre-release only where the range names one', () => {
    expect(check('v2alpha1', [stable('early', { minVersion: '1.1.0' })]).kept).toBe('early.v1.1.0');
    expect(check('v2alpha1', [stable('early', { minVersion: '1.1.0-0' })]).kept).toBe('early.v1.1.0 early.v2.0.0-rc.1');
  });

  test('of v1alpha2 brings dependencies, and that of v2alpha1 does not', () => {
    const alone = { kept: 'sink.v1.3.0', findings: ['warning missing-dependency sink'] };
    expect(check('v1alpha2', [stable('sink')])).toEqual({ kept: 'sink.v1.3.0 fork.v1.2.0', findings: [] });
    expect(check('v1alpha2', [stable('sink')], { skipDependencies: true })).toEqual(alone);
    expect(check('v2alpha1', [stable('sink')])).toEqual(alone);
  });

  test.each([
    ['v2alpha1', [{ name: 'ketle' }], 'error unknown-package ketle'],
    ['v2alpha1', [{ name: 'kettle', channels: [{ name: 'stabel' }] }], 'error unknown-channel kettle'],
    ['v2alpha1', [{ name: 'kettle', channels: [{ name: 'old' }] }], 'error missing-default-channel kettle'],
    ['v2alpha1', [{ ...stable('kettle'), defaultChannel: 'old' }], 'error missing-default-channel kettle'],
    ['v1alpha2', [{ name: 'kettle', channels: [{ name: 'old' }] }], 'error missing-default-channel kettle'],
    ['v2alpha1', [stable('kettle', { minVersion: '3.0.0' })], 'error empty-channel kettle'],
    ['v1alpha2', [stable('kettle', { minVersion: '1.0.5' })], 'error unknown-version kettle'],
    ['v2alpha1', [stable('kettle', { minVersion: 'latest' })], 'error invalid-filter kettle'],
    [
      'v2alpha1',
      [{ ...stable('kettle', { minVersion: '1.0.0' }), maxVersion: '1.2.0' }],
      'error invalid-filter kettle',
    ],
    ['v2alpha1', [stable('kettle', { minVersion: '1.x' })], 'error invalid-filter kettle'],
    ['v2alpha1', [stable('kettle'), stable('kettle')], 'error invalid-filter kettle'],
  ])('of %s finds in %j: %s', (version, packages, finding) =>
    expect(check(version, packages).findings).toEqual([finding]),
  );
});

test.each([
  [{ kettle: { at: '1.2.0' } }, [stable('kettle')], []],
  [{ kettle: { at: '1.1.0' } }, [stable('kettle')], ['error dead-end kettle']],
  [{ kettle: { at: '1.3.0' } }, [stable('kettle', { maxVersion: '1.1.0' })], ['error dead-end kettle']],
  [{ kettle: { at: '0.5.0' } }, [stable('kettle')], ['warning dead-end kettle']],
  [{ kettle: { at: '1.0.0', pin: '1.0.0' } }, [stable('kettle')], []],
  [
    { kettle: { at: '1.0.0', pin: '1.2.0' } },
    [stable('kettle', { maxVersion: '1.1.0' })],
    ['error pin-unreachable kettle'],
  ],
  [{ kettle: { at: '0.9.0', channel: 'old' } }, [stable('kettle')], ['error stranded kettle']],
  [{ kettle: { at: '1.2.0' }, fork: { at: '1.0.0' } }, [stable('fork')], ['error stranded kettle']],
  [{ sink: { at: '1.2.0' } }, [stable('sink')], ['error missing-dependency sink', 'warning missing-dependency sink']],
])('a cluster with %j, on a mirror of %j', (installed, packages, findings) => {
  expect(check('v2alpha1', packages, { installed }).findings).toEqual(findings);
});

test('each part of an image set finds its catalog, and one that finds none is a gap', () => {
  const [first, second] = catalog.packages.map((pkg) => ({ contents: { packages: [pkg] }, label: 'file' }));
  const operators = ['fork', 'kettle', 'early'].map((name) => ({
    catalog: `example.test/${name}-index:1`,
    packages: [{ name }],
  }));
  const imageSet = parseImageSet(setOf('v2alpha1', operators), 'set');
  const { unchecked, mirrors } = checkImageSet(imageSet, { sources: [first, second], lint: lintCatalog });
  expect(mirrors.map(({ source }) => source)).toEqual([second, first]);
  expect(unchecked).toEqual([{ rule: 'not-checked', reason: expect.stringContaining('early-index') }]);
  expect(describeMirror(mirrors[0])).toMatch(
    /^Of file, .* stands in for example.test\/fork-index:1, which was not read/,
  );
});

test.each([
  [{}, {}, ['invalid-filter']],
  [{}, { catalog: 'docker://example.test/index:1' }, ['invalid-filter']],
  [{ targetTag: 'a' }, { catalog: 'example.test/index:2', targetTag: 'a' }, ['invalid-filter']],
  [{}, { targetTag: 'other' }, []],
  [{}, { targetCatalog: 'team/other' }, []],
  [{}, { targetCatalog: 'team/other:1' }, ['invalid-filter']],
])('one catalog as %j and as %j gives %j', (first, second, rules) => {
  const operators = [first, second].map((own) => ({
    catalog: 'example.test/index:1',
    packages: [{ name: 'fork' }],
    ...own,
  }));
  const sources = [{ contents: catalog, label: 'index' }];
  const { findings } = checkImageSet(parseImageSet(setOf('v2alpha1', operators), 'set'), {
    sources,
    lint: lintCatalog,
  });
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
});

test.each([
  ['bundle:1\\.2', undefined, ['error blocked-image kettle']],
  ['bundle:1\\.2', '1.1.0', ['error blocked-image kettle']],
  ['bundle:1\\.1', '1.1.0', ['warning blocked-image kettle']],
  ['bundle:1\\.0', undefined, []],
  ['helper', undefined, ['warning blocked-image kettle']],
  ['manager', undefined, ['error blocked-image kettle']],
  ['/index', undefined, ['error blocked-image undefined']],
  ['*helper', undefined, ['error blocked-image undefined']],
])('blocking %s with %s installed gives %j', (pattern, at, findings) => {
  const options = { blocked: [pattern], installed: at && { kettle: { at } } };
  expect(check('v2alpha1', [stable('kettle', { minVersion: '1.1.0' })], options).findings).toEqual(findings);
});

test.each([
  [undefined, [stable('kettle', { minVersion: '1.1.0' })], []],
  [undefined, [stable('kettle')], ['error dead-end kettle']],
  ['1.0.0', [stable('kettle', { minVersion: '1.1.0' })], ['error pin-unreachable kettle']],
  [undefined, [stable('fork')], ['error stranded kettle']],
])('an extension at 1.0.0 with the version %s, on a mirror of %j', (version, packages, findings) => {
  const catalogs = [{ name: 'main', priority: 0, labels: {}, contents: { status: 'ready', catalog } }];
  const installed = { name: 'kettle.v1.0.0', version: '1.0.0' };
  const extensions = [
    { namespace: 'team', name: 'kettle', filter: { packageName: 'kettle', version }, installed, catalogs },
  ];
  expect(check('v2alpha1', packages, { extensions }).findings).toEqual(findings);
});

test.each([
  ['kind: Subscription', 'must hold one document of kind ImageSetConfiguration'],
  [setOf('v3', [{ catalog: 'a' }]), 'apiVersion must be'],
  [setOf('v2alpha1', [{ catalog: 'a' }], {}, { storageConfig: null }), 'it has the field storageConfig'],
  [setOf('v2alpha1', [{ catalog: 'a', targetName: 'b' }]), 'has the field targetName'],
  [setOf('v2alpha1', [{ catalog: 'a' }], { platform: { channels: [{ nam: 'b' }] } }), 'channels[0] has the field nam'],
  [
    setOf('v1alpha2', [{ catalog: 'a' }], { additionalImage: [] }, { storageConfig: {} }),
    'mirror has the field additionalImage',
  ],
  [setOf('v2alpha1', []), 'no mirror.operators'],
  [setOf('v2alpha1', [{ packages: [] }]), 'mirror.operators[0].catalog is missing'],
  [setOf('v2alpha1', [{ catalog: 'a', packages: [{ name: 'b', channel: 'c' }] }]), 'has the field channel'],
  [setOf('v2alpha1', [{ catalog: 'a', packages: [{ name: 'b', channels: [{ name: 4.1 }] }] }]), 'Put it in quotes'],
  [setOf('v2alpha1', [{ catalog: 'a', packages: [{ name: 'b', channels: ['c'] }] }]), 'channels[0] must be a mapping'],
])('a file that oc-mirror would refuse is refused (%#)', (text, cause) =>
  expect(() => parseImageSet(text, 'set')).toThrow(cause),
);
