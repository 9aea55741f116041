import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { catalogText } from '@/e2e/support/files';
import { firstInstall, nextHop, walkUpgrades } from '@/lib/catalog/next-hop';
import { anyPackage, chain, kettle, loadFiles } from '@/lib/catalog/testing/packages';
import { namespaceInput, requires } from '@/lib/state/testing/inputs';
import { renamed } from '@/lib/state/testing/namespace';
import { readCatalogFiles } from '@/server/catalogs/read-catalog';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { comparable, diffCatalogs } from './diff';
import { impactsOnExtensions } from './extensions';
import { changedHops } from './hops';
import { pullRequestComment } from './pull-request';
import { diffLines, verdictOf } from './report';
import { stuckAfter } from './stranded';
import { impactsOn } from './subscribers';

const catalog = (channels) => ({ packages: [kettle(channels)] });
const OLD = catalog({ stable: chain('1.0.0', '1.1.0', '1.2.0') });
const PRUNED = catalog({ stable: { '1.2.0': { replaces: '1.1.0' }, '1.3.0': { replaces: '1.2.0' } } });
const strandedIn = (after) => diffCatalogs(OLD, after).stranded.map(({ version }) => version);

function comparing(before, after, cluster = {}) {
  const diff = diffCatalogs(before, after);
  return { diff, compared: comparable(before, after), stuck: stuckAfter(diff, after), ...cluster };
}

describe('the report', () => {
  it('leads with who is stranded, and orders versions as versions', () => {
    const before = catalog({ stable: { '1.10.0': { replaces: '1.9.0' }, ...chain('1.2.0', '1.9.0') } });
    const after = catalog({ stable: { '2.0.0': { skips: ['1.10.0'] } } });
    expect(diffLines(comparing(before, after)).slice(1, 7)).toEqual([
      '  kettle, channel stable: 1.2.0 and 1.9.0. It is removed, and OLM takes no edge from it.',
      '',
      'kettle',
      '  - versions 1.2.0, 1.9.0 and 1.10.0 in channel stable',
      '  + version 2.0.0 in channel stable',
      '  ~ channel stable, head: 1.10.0 → 2.0.0',
    ]);
  });

  it('says that nobody is stranded only where every walk ends at the head', () => {
    fc.assert(
      fc.property(anyPackage, anyPackage, (old, now) => {
        const diff = diffCatalogs({ packages: [old] }, { packages: [now] });
        const rests = now.channels.every(({ name, entries }) =>
          entries.every(
            (entry) =>
              walkUpgrades(
                now,
                name,
                now.bundles.find((bundle) => bundle.name === entry.name),
              ).end === 'head',
          ),
        );
        const verdict = verdictOf(diff, stuckAfter(diff, { packages: [now] }, 'kettle'));
        expect(verdict === 'Nobody is stranded').toBe(rests && diff.stranded.length === 0);
      }),
    );
  });

  it('names a loop through the head, which strands nobody', () => {
    const looping = catalog({
      stable: { ...chain('1.0.0', '1.1.0', '1.2.0'), '1.1.0': { replaces: '1.0.0', skipRange: '>1.1.0' } },
    });
    expect(diffLines(comparing(OLD, looping))[1]).toBe(
      '  kettle, channel stable: 1.0.0, 1.1.0 and 1.2.0. OLM goes round in a loop for ever.',
    );
  });
});

describe("a pull request's comment", () => {
  const unread = async () => ({ findings: [], unchecked: [{}] });

  it('has the verdict, the stranded, the new hops and a picture', async () => {
    const provides = [{ group: 'example.test', version: 'v1', kind: 'Pot' }];
    const after = {
      packages: [kettle({ stable: { '1.3.0': { skipRange: '>=1.1.0 <1.3.0' } } }, { '1.3.0': { provides } })],
    };
    const comment = await pullRequestComment(comparing(OLD, after), unread);
    expect(comment).toMatch(/^## 1 version is stranded\n/);
    expect(comment).toContain('| kettle | stable | 1.0.0 | It is removed, and OLM takes no edge from it. |');
    expect(comment).toContain('| 1.1.0 and 1.2.0 | 1.3.0 | stable | Adds the API Pot (example.test/v1). |');
    expect(comment).toContain('Permissions and CRDs were not compared');
    expect(comment).toMatch(/```mermaid\n.*\("1.0.0<br>stranded"\):::stranded -.-x/s);
  });

  it("keeps a catalog's text as text, and fits GitHub's limit", async () => {
    const hostile = '"]\n```\n@team <img>';
    const packages = (versions) =>
      Array.from({ length: 400 }, (_, at) => renamed(kettle({ [hostile]: chain(...versions) }), `p${at}`));
    const comment = await pullRequestComment(
      comparing({ packages: packages(['1.0.0']) }, { packages: packages(['1.0.0', '1.1.0']) }),
      unread,
    );
    expect(comment).not.toMatch(/@team|(?<!\\)<img/);
    expect(comment.length).toBeLessThan(65_536);
    expect(comment).toMatch(/There is no room for the changes to .* more\.$/);
  });

  it('counts a hop as new exactly where OLM now takes another', () => {
    fc.assert(
      fc.property(anyPackage, anyPackage, (old, now) => {
        const added = changedHops(old, now).flatMap(({ channel, added }) =>
          added.map(({ from, to }) => `${channel} ${from.name} ${to.name}`),
        );
        const bundles = new Map([...old.bundles, ...now.bundles].map((bundle) => [bundle.name, bundle]));
        const expected = now.channels.flatMap(({ name }) =>
          [...bundles.values()].flatMap((bundle) => {
            const was = old.bundles.some((each) => each.name === bundle.name) && nextHop(old, name, bundle)?.bundle;
            const to = nextHop(now, name, bundle)?.bundle;
            return to && to !== was ? `${name} ${bundle.name} ${to}` : [];
          }),
        );
        expect(added.sort()).toEqual(expected.sort());
      }),
    );
  });
});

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
    expect(diffLines(comparing(OLD, PRUNED, { subscriptions: found }))[1]).toContain(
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
    const lines = diffLines(
      comparing(OLD, after, { subscriptions: [], extensions: impactsAt('1.2.0', '1.2.0', after) }),
    );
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
