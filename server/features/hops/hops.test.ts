import { describe, expect, test, vi } from 'vitest';
import { known, unknown } from '@/lib/base/check/fact';
import { chain, kettle } from '@/lib/catalog/testing/packages';
import { broughtBy } from '@/lib/features/hops/brings';
import { reviewInCatalog } from '@/lib/features/hops/review';
import { BundleFinder } from '@/server/catalogs/bundle-finder';
import { bundleManifests } from '@/server/sources/sandbox/bundle-manifests';
import { CURATED } from '@/server/sources/sandbox/recipes';
import { hopsQuery, reviewHops } from './hops';

const HOP = { from: 'kettle.v1.0.0', to: 'kettle.v1.1.0' };
const mayGet = (...resources) => ({ clusterRules: [{ apiGroups: [''], resources, verbs: ['get'] }] });
const needs = (packageName, versionRange) => ({ requires: [{ type: 'package', packageName, versionRange }] });

/** What the hop from 1.0.0 to 1.1.0 brings. A version with no traits cannot be read. */
async function brought(before, after, { generation = 'v0', markers = [], gap = undefined } = {}) {
  const traits = { '1.0.0': before, '1.1.0': after };
  const pkg = kettle({ stable: chain('1.0.0', '1.1.0') }, traits);
  const review = await reviewInCatalog(pkg, HOP, generation, async (name) => {
    const version = name.slice('kettle.v'.length);
    if (!traits[version] || traits[version].isGone) return { objects: unknown('Its image is gone.') };
    const objects = bundleManifests(CURATED[0], version, traits[version]);
    return { objects: known(objects), gap: name === HOP.from ? gap : undefined };
  });
  return broughtBy(pkg, HOP, [review], markers).map(({ topic, text }) => `${topic}: ${text}`);
}

describe('what a hop brings', () => {
  test.each([
    [{}, {}, ['nothing: no new permission, CRD change or dependency']],
    [{}, mayGet('nodes', 'pods'), ['permissions: 2 new permissions']],
    [{}, { fields: ['colour'] }, ['crds: 1 CRD change']],
    [{}, needs('wick', '>=1.0.0'), ['dependency: newly needs package wick >=1.0.0']],
    [needs('wick', '>=1.0.0'), needs('wick', '>=2.0.0'), ['nothing: no new permission, CRD change or dependency']],
    [
      { apiVersions: ['v1'] },
      { apiVersions: ['v2'] },
      ['failure: will fail: the CRD drops a stored version', 'crds: 1 CRD change'],
    ],
  ])('from %j to %j', async (before, after, expected) => {
    expect(await brought(before, after)).toEqual(expected);
  });

  test('is unknown, and never nothing or everything, where either bundle is not read in full', async () => {
    const expected = ['unknown: what it changes is unknown'];
    expect(await brought(undefined, mayGet('nodes'))).toEqual(expected);
    expect(await brought({}, undefined)).toEqual(expected);
    expect(await brought({}, mayGet('nodes'), { gap: 'role.yaml is not YAML.' })).toEqual(expected);
  });

  test('names a dependency and a block with no manifests', async () => {
    const blocked = [{ from: HOP.from, bundle: HOP.to, heldBy: ['anvil'], message: '' }];
    expect(
      await brought({}, { ...needs('wick', '1.0.0'), isGone: true }, { markers: [{ forecast: { blocked } }] }),
    ).toEqual([
      'blocked: blocked by anvil',
      'dependency: newly needs package wick 1.0.0',
      'unknown: what it changes is unknown',
    ]);
  });

  test('follows the checks of OLM v1 under it', async () => {
    const [before, after] = [{ fields: ['colour'] }, {}];
    expect(await brought(before, after)).toEqual(['crds: 1 CRD change']);
    expect((await brought(before, after, { generation: 'v1' }))[0]).toBe(
      'failure: will fail: a CRD fails the safety check',
    );
    expect((await brought({}, needs('wick', '1.0.0'), { generation: 'v1' }))[0]).toContain('does not support');
    const watching = { modes: ['SingleNamespace'] };
    expect((await brought(watching, watching, { generation: 'v1' }))[0]).toMatch(/^nothing/);
  });
});

describe('the reviews of hops', () => {
  const ask = (fields) => hopsQuery.safeParse({ catalog: 'olm/main', package: 'kettle', ...HOP, ...fields });

  test('pull no image for the picture', async () => {
    const pull = vi.fn();
    const catalog = { packages: [kettle({ stable: chain('1.0.0', '1.1.0') })] };
    const session = { catalog: async () => ({ status: 'ready', catalog }), bundles: new BundleFinder({ pull }) };
    const [review] = await reviewHops(session, ask({}).data);
    expect(review.bundles[0].workloads.known).toBe(false);
    expect(pull).not.toHaveBeenCalled();
  });

  test('are bounded', () => {
    const many = (count) => Array(count).fill('a').join('\n');
    expect(ask({ from: many(12), to: many(12) }).success).toBe(true);
    expect(ask({ from: many(13), to: many(13) }).success).toBe(false);
    expect(ask({ from: many(2) }).success).toBe(false);
    expect(ask({ from: many(2), to: many(2), thorough: 'true' }).success).toBe(false);
  });
});
