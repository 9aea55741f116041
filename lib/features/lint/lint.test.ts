import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { toYaml } from '@/lib/base/documents/yaml';
import { imageReferenceFault } from '@/lib/catalog/image-reference';
import { bundleFolder } from '@/lib/catalog/testing/bundle-folders';
import { chain, kettle, loadFiles } from '@/lib/catalog/testing/packages';
import { toBlobs } from '@/lib/catalog/to-blobs';
import { readCatalogFiles } from '@/server/catalogs/read-catalog';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { CATALOG_CHECKS, lintCatalog } from './lint';
import { toSarif } from './report';

const summary = (...catalogs) => {
  const [first, ...others] = catalogs.map((packages) => ({ packages: [packages].flat() }));
  return lintCatalog(first, others).findings.map(
    ({ severity, rule, subject }) => `${severity} ${rule} ${subject.bundle}`,
  );
};

describe.skipIf(lacksShared())('against opm validate', () => {
  const lintShared = async (name) => lintCatalog((await readCatalogFiles(sharedPath('catalogs', name))).catalog);
  const answers = (name) => readFileSync(sharedPath('answers', name), 'utf8').trim();
  const OPM_WORDS = {
    'multiple-heads': 'multiple channel heads',
    'no-head': 'no channel head',
    cycle: 'detected cycle',
    'stranded-bundle': 'stranded bundles',
    'invalid-skip-range': 'invalid skipRange',
  };

  it('finds the same faults in each generated package', async () => {
    const { findings } = await lintShared('generated');
    for (const { package: name, error = '' } of answers('generated.validate.jsonl')
      .split('\n')
      .map((l) => JSON.parse(l))) {
      const errors = findings.filter((finding) => finding.subject.package === name && finding.severity === 'error');
      const rules = Object.keys(OPM_WORDS).filter((rule) => error.includes(OPM_WORDS[rule]));
      expect(new Set(errors.map(({ rule }) => rule)), name).toEqual(new Set(rules));
      const stranded = [...error.matchAll(/stranded bundles: (.*)/g)].flatMap((match) => match[1].split(', '));
      const found = errors.filter(({ rule }) => rule === 'stranded-bundle').map(({ subject }) => subject.bundle);
      expect(found.sort(), name).toEqual(stranded.sort());
    }
  });

  it('agrees on every reported mistake', async () => {
    for (const [name, { valid, rules }] of Object.entries(JSON.parse(answers('lint-cases.json')))) {
      const report = await lintShared(`lint-cases/${name}`);
      const fired = report.findings.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule);
      expect(report.valid, name).toBe(valid);
      if (rules) expect(fired, name).toEqual(rules.length > 0 ? expect.arrayContaining(rules) : []);
    }
  });

  it.each(['community-v4.16', 'community-v4.20', 'community-large'])('finds no error in %s', async (name) => {
    expect((await lintShared(name)).findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  });
});

describe('one slip', () => {
  const blobs = toBlobs({ packages: [kettle({ stable: chain('1.0.0', '1.1.0', '1.2.0') })] }).map(toYaml);
  const rulesIn = async (files) => lintCatalog(await loadFiles(files)).findings.map(({ rule }) => rule);
  const edited = (at, edit) => ({ 'c.yaml': blobs.with(at, edit(blobs[at])).join('---\n') });

  it.each(blobs.map((_, at) => at))('in document %i is one finding, and what follows is held back', async (at) => {
    expect(await rulesIn(edited(at, (text) => `${text}\tkey: [\n`))).toEqual(['unreadable-file']);
    expect(await rulesIn(edited(at, (text) => text.replace('schema:', 'shema:')))).toEqual(['missing-schema']);
  });

  it('in a channel is one finding too', async () => {
    expect(await rulesIn(edited(1, (text) => text.replace('olm.channel', 'olm.chanel')))).toEqual(['no-channel']);
    expect(await rulesIn(edited(1, (text) => text.replace(/entries:.*/s, 'entries: none\n')))).toEqual([
      'invalid-type',
    ]);
  });

  it('in the middle of some bundle folders is one finding', async () => {
    const files = Object.assign(
      {},
      ...[0, 1, 2].map((at) =>
        bundleFolder(`1.${at}.0`, `1.${at}.0`, { spec: { replaces: at ? `kettle.v1.${at - 1}.0` : undefined } }),
      ),
    );
    expect(await rulesIn({ ...files, '1.1.0/manifests/csv.yaml': 'a: [' })).toEqual(['unreadable-file']);
  });

  it('hides no fault in what was read', async () => {
    const twoHeads = blobs.with(1, blobs[1].replace(/ *replaces: kettle.v1.1.0\n/, '')).with(2, 'a: [\n');
    expect(await rulesIn({ 'c.yaml': twoHeads.join('---\n') })).toEqual(['unreadable-file', 'multiple-heads']);
  });
});

describe('SARIF', () => {
  it.each([
    ['standard input', 'standard%20input'],
    ['docker://example.test:5000/catalog:v1', 'example.test%3A5000/catalog%3Av1'],
  ])('gives a finding in %s a place, and its rule the words of its check', (source, uri) => {
    const report = lintCatalog({ packages: [kettle({ stable: { '1.0.0': {}, '1.1.0': {} } })] });
    const [{ tool, results }] = toSarif(report, { checks: CATALOG_CHECKS, source, uriOf: () => undefined }).runs;
    expect(results).toMatchObject([
      { locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: 1 } } }] },
    ]);
    const { title, advice } = CATALOG_CHECKS.find(({ rule }) => rule === 'multiple-heads');
    expect(tool.driver.rules).toMatchObject([
      { id: 'multiple-heads', shortDescription: { text: title }, help: { text: advice } },
    ]);
  });
});

describe('warnings', () => {
  it('find a downgrade from another channel', () => {
    const pkg = kettle({ old: { '1.0.0': { skipRange: '>=0.1.0' } }, stable: chain('2.0.0') });
    expect(summary(pkg)).toEqual(['warning downgrade kettle.v2.0.0', 'warning skip-range-overreach kettle.v1.0.0']);
  });

  it('leave a range that OLM would not take as a note', () => {
    const pkg = kettle({ stable: { ...chain('1.0.0', '1.1.0', '1.2.0'), '1.0.0': { skipRange: '<1.2.0' } } });
    expect(summary(pkg)).toEqual(['info skip-range-overreach kettle.v1.0.0']);
  });

  it('find rebuilds that replace each other for ever', () => {
    const pkg = kettle({ stable: { '1.0.0+1': { skipRange: '<=1.0.0' }, '1.0.0+2': { replaces: '1.0.0+1' } } });
    expect(summary(pkg)).toEqual(['warning leaves-head kettle.v1.0.0+2']);
  });

  it('find a cycle that opm does not walk as far as', () => {
    const pkg = kettle({
      stable: { '1.0.0': { replaces: '1.0.0' }, '1.1.0': { replaces: '1.0.0', skips: ['1.0.0'] } },
    });
    expect(summary(pkg)).toEqual(['warning hidden-cycle kettle.v1.0.0']);
  });
});

describe('a missing dependency', () => {
  const api = { group: 'example.test', version: 'v1', kind: 'Flame' };
  const needing = (requirement, ...versions) =>
    kettle(
      { stable: chain('1.0.0', '1.1.0') },
      Object.fromEntries(versions.map((v) => [v, { requires: [requirement] }])),
    );
  const stove = { ...kettle({ stable: chain('3.0.0') }, { '3.0.0': { provides: [api] } }), name: 'stove' };
  const gvk = { type: 'gvk', ...api };

  it('is reported once, and warns only for a head', () => {
    expect(summary(needing(gvk, '1.0.0', '1.1.0'))).toEqual(['warning missing-dependency kettle.v1.1.0']);
    expect(summary(needing(gvk, '1.0.0'))).toEqual(['info missing-dependency kettle.v1.0.0']);
  });

  it('may come from another catalog, but whole from one bundle', () => {
    const stoveAt = (versionRange) => ({ type: 'package', packageName: 'stove', versionRange });
    const both = (type, range) => summary(needing({ type, constraints: [gvk, stoveAt(range)] }, '1.1.0'), stove);
    expect([both('all', '>=3.0.0'), both('any', '<3.0.0')]).toEqual([[], []]);
    expect(both('all', '<3.0.0')).toHaveLength(1);
  });

  it('may be a CEL rule, which is evaluated', () => {
    const rule = 'properties.exists(p, p.type == "olm.gvk" && p.value.kind == "Flame")';
    const pkg = needing({ type: 'cel', rule }, '1.1.0');
    expect([summary(pkg), summary(pkg, stove)]).toEqual([['warning missing-dependency kettle.v1.1.0'], []]);
  });

  it('is reported where OLM cannot parse it, whatever the catalog provides', () => {
    const pkg = needing({ type: 'package', packageName: 'stove', versionRange: '^3' }, '1.1.0');
    expect(summary(pkg, stove)).toEqual(['warning missing-dependency kettle.v1.1.0']);
  });
});

describe('errors', () => {
  it.each([
    ['kettle-v1.0.0-2', '2', []],
    ['kettle.v1.0.0', '2', ['invalid-release']],
    ['kettle-v1.0.0-02', '02', ['invalid-release']],
  ])('judge the bundle %s with release %s', (name, release, rules) => {
    const pkg = kettle({ stable: chain('1.0.0') }, { '1.0.0': { name, release } });
    pkg.channels[0].entries[0].name = name;
    expect(summary(pkg)).toEqual(rules.map((rule) => `error ${rule} ${name}`));
  });

  it('judge pull specs', () => {
    const digest = `@sha256:${'a'.repeat(64)}`;
    const good = ['busybox', 'a/b_c:V1.0', 'Example.test:5000/a__b/c--d', `localhost/a:1${digest}`];
    const bad = [
      'example.test/Kettle',
      'a:1+2',
      'https://example.test/a',
      'a@sha256:abc',
      'a b',
      'example.test/a:',
      'A/b',
      `a/${'b'.repeat(250)}`,
    ];
    expect([...good, ...bad].filter(imageReferenceFault)).toEqual(bad);
  });
});
