import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { catalogText } from '@/e2e/support/files';
import { firstInstall, walkUpgrades } from '@/lib/catalog/next-hop';
import { anyPackage, chain, kettle, loadFiles } from '@/lib/catalog/testing/packages';
import { namespaceInput, requires } from '@/lib/state/testing/inputs';
import { renamed } from '@/lib/state/testing/namespace';
import { readCatalogFiles } from '@/server/catalogs/read-catalog';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { comparable } from './comparable';
import { diffCatalogs } from './diff';
import { impactsOnExtensions } from './extensions';
import { diffLines } from './report';
import { impactsOn } from './subscribers';

const catalog = (channels) => ({ packages: [kettle(channels)] });
const OLD = catalog({ stable: chain('1.0.0', '1.1.0', '1.2.0') });
const PRUNED = catalog({ stable: { '1.2.0': { replaces: '1.1.0' }, '1.3.0': { replaces: '1.2.0' } } });
const strandedIn = (after) => diffCatalogs(OLD, after).stranded.map(({ version }) => version);

describe('a diff', () => {
  it('lists what came, went and changed', () => {
    const { added, removed, changed } = diffCatalogs(OLD, PRUNED);
    expect(added).toEqual([
      { kind: 'bundle', package: 'kettle', channel: null, bundle: 'kettle.v1.3.0' },
      { kind: 'entry', package: 'kettle', channel: 'stable', bundle: 'kettle.v1.3.0' },
    ]);
    expect(removed.map(({ kind }) => kind)).toEqual(['bundle', 'bundle', 'entry', 'entry']);
    expect(changed).toMatchObject([
      { kind: 'channel', fields: [{ field: 'head', before: 'kettle.v1.2.0', after: 'kettle.v1.3.0' }] },
    ]);
  });

  it('strands a removed version, unless an edge still takes it to the head', () => {
    expect(strandedIn(PRUNED)).toEqual(['1.0.0']);
    expect(strandedIn(catalog({ stable: { '1.3.0': { skipRange: '<1.3.0' } } }))).toEqual([]);
    expect(strandedIn(catalog({ stable: chain('1.0.0', '1.1.0') }))).toEqual(['1.2.0']);
  });

  it('strands all entries of a removed channel or package', () => {
    expect(strandedIn(catalog({ fast: chain('1.0.0', '1.1.0', '1.2.0') }))).toHaveLength(3);
    expect(strandedIn({ packages: [] })).toHaveLength(3);
  });

  it('strands exactly those whose walk no longer passes the head', () => {
    const reaches = (pkg, channel, bundle) =>
      [bundle.name, ...walkUpgrades(pkg, channel, bundle).hops.map((hop) => hop.bundle)].includes(
        firstInstall(pkg, channel)?.bundle,
      );
    fc.assert(
      fc.property(anyPackage, anyPackage, (old, now) => {
        const expected = old.channels.flatMap(({ name, entries }) =>
          entries
            .map((entry) => old.bundles.find((bundle) => bundle.name === entry.name))
            .filter((bundle) => reaches(old, name, bundle) && !reaches(now, name, bundle))
            .map((bundle) => ({ channel: name, bundle: bundle.name })),
        );
        expect(diffCatalogs({ packages: [old] }, { packages: [now] }).stranded).toMatchObject(expected);
      }),
    );
  });

  it('sees a change to related images alone, but not their absence over gRPC', () => {
    const withImages = (relatedImages, reading?) => ({
      packages: [kettle({ stable: chain('1.0.0') }, { '1.0.0': { relatedImages } })],
      reading,
    });
    const fieldsOf = (before, after) => diffCatalogs(before, after).changed.flatMap(({ fields }) => fields);
    const files = { findings: [], places: [] };
    expect(fieldsOf(withImages(['a', 'b']), withImages(['c', 'a']))).toEqual([
      { field: 'relatedImages', before: 'b', after: 'c' },
    ]);
    expect(fieldsOf(withImages(['a'], files), withImages(undefined, files))).toEqual([
      { field: 'relatedImages', before: 'a', after: '' },
    ]);
    expect(fieldsOf(withImages(undefined), withImages(['a'], files))).toEqual([]);
  });

  it('leaves out a package with an unreadable file, and is complete only for another package', async () => {
    const files = (versions) => ({
      'kettle/catalog.json': catalogText(chain(...versions)),
      'stove/catalog.json': catalogText(chain('1.0.0'), { name: 'stove' }),
    });
    const before = await loadFiles(files(['1.0.0']));
    const after = await loadFiles({ ...files(['1.0.0', '1.1.0']), 'stove/catalog.json': '{"schema": ' });
    const all = comparable(before, after);
    expect(all).toMatchObject({ isComplete: false, leftOut: ['stove'] });
    expect(diffCatalogs(all.before, all.after)).toMatchObject({ removed: [], stranded: [], added: { length: 2 } });
    expect(comparable(after, before, 'stove').isComplete).toBe(false);
    expect(comparable(before, after, 'kettle')).toMatchObject({
      isComplete: true,
      unreadable: [expect.stringContaining('stove/catalog.json')],
    });
  });
});

describe.each(['olm/main', undefined])('the Subscriptions, with the old catalog as %s', (key) => {
  const impacts = (namespaces, before, after) => impactsOn(namespaces, { key, contents: before }, after).impacts;

  it('that are stranded come first, in the report too', () => {
    const namespaces = ['1.1.0', '1.0.0', '0.1.0'].map((at) => namespaceInput(at, OLD, { kettle: { at } }));
    const found = impacts(namespaces, OLD, PRUNED);
    expect(found).toMatchObject([
      { namespace: '1.0.0', effect: 'stranded' },
      { namespace: '1.1.0', effect: 'upgrade', to: { version: '1.3.0' }, hops: 2 },
    ]);
    expect(diffLines(diffCatalogs(OLD, PRUNED), comparable(OLD, PRUNED), found)[1]).toContain(
      '1.0.0/kettle would be stranded at 1.0.0',
    );
    expect(impacts(namespaces, OLD, OLD)).toEqual([]);
  });

  it('follow the resolver: a new version brings its dependency, or is held back without it', () => {
    const needy = kettle(
      { stable: chain('1.0.0', '1.1.0', '1.2.0', '1.3.0') },
      { '1.3.0': requires('stove', '>=1.0.0') },
    );
    const namespaces = [namespaceInput('team', OLD, { kettle: { at: '1.2.0' } })];
    const withStove = { packages: [needy, renamed(OLD.packages[0], 'stove')] };
    expect(impacts(namespaces, OLD, withStove)).toMatchObject([{ effect: 'upgrade', dependencies: ['stove'] }]);
    expect(impacts(namespaces, OLD, { packages: [needy] })).toMatchObject([
      { effect: 'stranded', reason: expect.stringContaining('stove') },
    ]);
  });
});

describe.skipIf(lacksShared())('between published catalogs', () => {
  it('a change of format alone is no change', async () => {
    const read = async (name) => (await readCatalogFiles(sharedPath('catalogs', name))).catalog;
    const diff = diffCatalogs(await read('community-v4.16'), await read('community-v4.20'));
    const touched = new Set(Object.values(diff).flatMap((items) => items.map((item) => item.package)));
    const names = [
      'kube-green',
      'ecr-secret-operator',
      'multicluster-global-hub-operator',
      'odf-node-recovery-operator',
    ];
    expect(names.map((name) => touched.has(name))).toEqual([false, false, true, true]);
  });
});

describe('the extensions of a cluster', () => {
  const served = { name: 'main', priority: 0, labels: {}, contents: { status: 'ready', catalog: OLD } };
  const impactsAt = (at, version, after, key = 'olmscope-v1/main') => {
    const installed = { name: `kettle.v${at}`, version: at };
    const extension = { namespace: 'tea', name: 'brewer', installed, filter: { packageName: 'kettle', version } };
    return impactsOnExtensions([{ ...extension, catalogs: [served] }], { key: key ?? undefined, contents: OLD }, after);
  };

  it('are named where their package goes, and nothing says that none is affected', () => {
    const after = { packages: [] };
    const lines = diffLines(diffCatalogs(OLD, after), comparable(OLD, after), [], impactsAt('1.2.0', '1.2.0', after));
    expect(lines.slice(0, 2)).toEqual([
      'ClusterExtensions',
      '  brewer would be stranded at 1.2.0. No available ClusterCatalog has package kettle.',
    ]);
    expect(lines.join()).not.toContain('None is affected');
    expect(lines.at(-1)).toBe('1 ClusterExtension would be stranded: brewer.');
  });

  it.each([
    ['1.0.0', '1.0.0', { effect: 'stranded' }],
    ['1.2.0', undefined, { effect: 'upgrade', approval: 'Automatic', to: { version: '1.3.0' } }],
    ['1.2.0', '1.2.0', { effect: 'upgrade', approval: 'Manual', to: { version: '1.3.0' } }],
  ])('at %s with the version %s meet a pruned catalog as %j', (at, version, impact) => {
    expect(impactsAt(at, version, PRUNED)).toMatchObject([impact]);
    expect(impactsAt(at, version, PRUNED, null)).toMatchObject([impact]);
  });

  it('are stranded where they stay installed and lose their way to the head', () => {
    const cut = catalog({ stable: { '1.0.0': {}, '1.2.0': { replaces: '1.1.0' } } });
    expect(impactsAt('1.0.0', '1.0.0', cut)).toMatchObject([{ reason: 'OLM v1 gets no further than 1.0.0.' }]);
  });

  it('are left alone by the same contents, another ClusterCatalog, and a CatalogSource', () => {
    expect(impactsAt('1.0.0', undefined, OLD)).toEqual([]);
    expect(impactsAt('1.0.0', undefined, PRUNED, 'olmscope-v1/other')).toEqual([]);
    expect(impactsAt('1.0.0', undefined, PRUNED, 'olm/main')).toEqual([]);
  });
});
