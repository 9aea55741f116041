import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findBundle } from '@/lib/catalog/model';
import { candidateHops } from '@/lib/catalog/next-hop';
import { anyPackage, chain, kettle } from '@/lib/catalog/testing/packages';
import { routeLines } from './report';
import { findRoute, imagesAlong } from './route';
import { OLM_V1, ruleDifferences } from './successor-rules';

const realHop = (pkg, channel, from) => candidateHops(pkg, channel, findBundle(pkg, from)).next().value;
const short = ({ hops }) => hops.map(({ channel, version }) => `${channel} ${version}`);

/** The fewest channels that lead to each bundle, by trying everything. */
function legsFrom(pkg, channels, start) {
  const legs = new Map([[start, 0]]);
  for (const [bundle, count] of legs) {
    for (const channel of channels) {
      let at = bundle;
      for (let step = 0; step < pkg.bundles.length && (at = realHop(pkg, channel, at)?.bundle); step++) {
        if (!legs.has(at)) legs.set(at, count + 1);
      }
    }
  }
  return legs;
}

describe('every route', () => {
  it('is a chain of real next hops with the fewest switches, and none is missed', () => {
    let switched = 0;
    fc.assert(
      fc.property(anyPackage, fc.constantFrom(undefined, undefined, 'fast'), (pkg, channel) => {
        for (const { name: from } of pkg.bundles) {
          const legs = legsFrom(pkg, channel ? [channel] : ['stable', 'fast', 'old'], from);
          for (const { name: to } of pkg.bundles) {
            const { reachable, hops, reason } = findRoute(pkg, { from, to, channel });
            expect([reachable, reason === undefined]).toEqual([legs.has(to), legs.has(to)]);
            if (!reachable) continue;
            const path = [from, ...hops.map(({ bundle }) => bundle)];
            expect(hops).toEqual(hops.map((hop, index) => realHop(pkg, channel ?? hop.channel, path[index])));
            expect(path.at(-1)).toBe(to);
            expect(hops.filter((hop, index) => hop.channel !== hops[index - 1]?.channel)).toHaveLength(legs.get(to));
            if (legs.get(to) > 1) switched++;
          }
        }
      }),
      { numRuns: 300 },
    );
    expect(switched).toBeGreaterThan(50);
  });
});

describe('a route', () => {
  const pkg = kettle({
    v2: {
      '2.0.0': { replaces: '1.1.0' },
      '2.1.0': { replaces: '2.0.0' },
      '2.2.0': { replaces: '2.1.0', skipRange: '>=2.0.0 <2.2.0' },
    },
    v1: { ...chain('1.0.0', '1.1.0', '1.2.0'), '1.0.0': { replaces: '0.9.0', skipRange: '<0.5.0' } },
  });

  it("switches channel to reach the default's head, and says where to stop by hand", () => {
    const route = findRoute(pkg, { from: 'v1.0.0' });
    expect(short(route)).toEqual(['v1 1.1.0', 'v2 2.0.0', 'v2 2.2.0']);
    expect(route.notes).toEqual(['Channel v1 goes on from 1.1.0 to 1.2.0: use Manual approval to switch at 1.1.0.']);
    expect(imagesAlong(pkg, route.hops).bundles).toEqual(
      ['1.1.0', '2.0.0', '2.2.0'].map((v) => `example.test/kettle:${v}`),
    );
  });

  it.each([
    [{ from: '2.0.0', to: '2.1.0' }, 'OLM jumps over 2.1.0: in channel v2 it goes from 2.0.0 straight to 2.2.0.'],
    [{ from: '2.0.0', to: '1.0.0' }, '1.0.0 is older than 2.0.0, and no edge leads back to it.'],
    [{ from: '1.2.0' }, 'In channel v2, OLM takes no edge from 1.2.0, and no switch of channel helps.'],
    [{ from: '1.0.0', to: '2.0.0', channel: 'v1' }, 'Channel v1 does not hold 2.0.0.'],
  ])('says why there is no way for %j', (query, reason) => {
    expect(findRoute(pkg, query)).toMatchObject({ reachable: false, hops: [], reason });
  });

  it('names a switch that comes before the first hop', () => {
    const lines = routeLines(pkg, findRoute(pkg, { from: '1.1.0' }));
    expect([lines[0], lines.at(-1)]).toEqual([
      'Switch to channel v2:',
      '1.1.0 reaches 2.2.0 with 2 hops and 1 channel switch.',
    ]);
    expect(routeLines(pkg, findRoute(pkg, { from: '2.0.0' }))[0]).toBe('In channel v2:');
  });

  it.each(['kettle.v0.9.0', '0.9.0', 'v0.9.0', '0.4.0', 'kettle.v0.4.0', 'kettle.v0.9.0@0.9.0'])(
    'starts at %s, which has left the catalog',
    (from) => {
      const route = findRoute(pkg, { from, channel: 'v1' });
      expect(short(route)).toEqual(['v1 1.0.0', 'v1 1.1.0', 'v1 1.2.0']);
      expect(route.notes).toHaveLength(from.includes('@') ? 0 : 1);
    },
  );

  it('refuses what the package lacks, and names what it has', () => {
    expect(() => findRoute(pkg, { from: '7.0.0' })).toThrow(/no version or bundle "7.0.0".*It has 2.2.0, 2.1.0/);
    expect(() => findRoute(pkg, { from: '1.0.0', channel: 'v3' })).toThrow('no channel "v3". It has v2 and v1.');
  });

  it('can follow OLM v1, which takes an edge that v0 drops', () => {
    const skipped = kettle({ stable: { ...chain('1.0.0', '1.1.0'), '1.2.0': { skips: ['1.1.0'] } } });
    expect(findRoute(skipped, { from: '1.0.0' }).reachable).toBe(false);
    expect(short(findRoute(skipped, { from: '1.0.0' }, OLM_V1))).toEqual(['stable 1.1.0', 'stable 1.2.0']);
    expect(ruleDifferences(skipped, skipped.channels[0])).toEqual([
      { channel: 'stable', bundle: 'kettle.v1.0.0', v1: 'kettle.v1.1.0' },
    ]);
  });
});
