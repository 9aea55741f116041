import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { nextBundles } from '@/lib/catalog/next-hop';
import { v1NextBundles } from '@/lib/catalog/v1-successor';
import { answerOf } from './answer';
import { draw } from './draw';
import { edgesInto, edgesOutOf } from './explain';
import { chipsInView, inView } from './in-view';
import { hopsToHead, lineOf } from './route-map';
import { sceneOf } from './scene';
import { overlaps } from './targets';
import { anyPackage, chainOf, packageOf } from './testing/packages';

const CANVAS = { width: 1180, height: 560 };
const named = (version) => `demo.v${version}`;
const drawn = (input, view = 'route', canvas = CANVAS) => draw(sceneOf(input), view, canvas);
const boxOf = ({ boxes }, version) => boxes.find(({ bundles }) => bundles.includes(named(version)));
const arrowOf = ({ arrows }, from, to) =>
  arrows.find(({ hops }) => hops.some((hop) => hop.from === named(from) && hop.to === named(to)));
const tagsOf = (drawing, version) => boxOf(drawing, version).tags.map(({ text }) => text);
const marker = (kind, version, more = {}) => ({ kind, bundle: named(version), version, channel: 'stable', ...more });

/** 1.0.0 to 1.2.0 go to 1.3.0 by its skipRange, and on from there by replaces. */
const ranged = packageOf({ stable: chainOf(6, (minor) => (minor === 3 ? { skipRange: '<1.3.0' } : {})) });

describe('Route', () => {
  test('puts versions that feed one stop in one box, with an arrow for their skipRange', () => {
    const drawing = drawn({ pkg: ranged });
    expect(drawing.boxes.map(({ title, note }) => `${title}: ${note}`)).toEqual([
      '3 versions: 3 hops to go',
      '1.3.0: 2 hops to go',
      '1.4.0: 1 hop to go',
      '1.5.0: head · default',
    ]);
    expect(drawing.arrows.map(({ label }) => label).sort()).toEqual(['', '', 'skipRange']);
    const { map } = sceneOf({ pkg: ranged });
    expect(lineOf(ranged, map)).toEqual(['1.3.0', '1.4.0', '1.5.0'].map(named));
    expect(hopsToHead(map).get(named('1.1.0'))).toBe(3);
  });

  test('folds 10,000 versions to the canvas, around what is marked or selected, and loses no hop', () => {
    const markers = [marker('installed', '1.400.0'), marker('pinned', '1.700.0')];
    const drawing = drawn({ pkg: packageOf({ stable: chainOf(10_000) }), markers, selected: '1.5000.0' });
    expect(drawing.height).toBeLessThanOrEqual(CANVAS.height);
    for (const minor of [400, 401, 700, 701, 5000, 5001]) expect(boxOf(drawing, `1.${minor}.0`).kind).toBe('stop');
    const folds = drawing.boxes.filter(({ kind }) => kind === 'fold');
    const folded = folds.reduce((sum, { title }) => sum + Number(title.replace(/\D/g, '')), 0);
    expect(folded + drawing.arrows.length).toBe(9999);
    expect(boxOf(drawing, '1.7000.0')).toMatchObject({ kind: 'fold', lit: true });
  });

  test('moves nothing when a version in view is selected', () => {
    const pkg = packageOf({ stable: chainOf(200) });
    const places = ({ boxes }) => boxes.map(({ title, x, y }) => [title, x, y]);
    expect(places(drawn({ pkg, selected: '1.3.0' }))).toEqual(places(drawn({ pkg })));
  });

  test('says who is at each stop, and lights the way ahead of those on this channel', () => {
    const markers = [
      marker('installed', '1.4.0', { label: 'a' }),
      marker('installed', '1.4.0', { label: 'b' }),
      marker('installed', '1.1.0', { label: 'c', channel: 'fast' }),
    ];
    const drawing = drawn({ pkg: ranged, markers });
    expect(boxOf(drawing, '1.4.0').tags).toMatchObject([{ text: 'Installed', note: 'a, b' }]);
    expect(boxOf(drawing, '1.1.0')).toMatchObject({ kind: 'stop', tags: [{ note: 'c (on fast)' }] });
    expect(drawing.arrows.filter(({ lit }) => lit)).toEqual([arrowOf(drawing, '1.4.0', '1.5.0')]);
  });

  test('draws a forecast that passes over a blocked hop', () => {
    const blocked = [{ from: named('1.0.0'), bundle: named('1.3.0'), heldBy: ['anvil'], message: 'anvil needs it' }];
    const forecast = { path: ['1.0.0', '1.1.0'].map(named), end: 'held-back', message: 'It is held back.', blocked };
    const input = { pkg: ranged, markers: [marker('installed', '1.0.0', { label: 'a', forecast })] };
    const drawing = drawn(input);
    expect(arrowOf(drawing, '1.0.0', '1.3.0')).toMatchObject({ label: 'blocked', tone: 'warn' });
    expect(arrowOf(drawing, '1.0.0', '1.1.0')).toMatchObject({ role: 'detour', lit: true });
    expect(boxOf(drawing, '1.3.0').description).toContain('Blocked by anvil');
    expect(answerOf(sceneOf(input))).toMatchObject({ text: '1.0.0 gets to 1.1.0 in 1 hop.', tone: 'warn' });
  });

  test('shows dead ends, downgrades and a channel that OLM cannot order in red', () => {
    const skipped = drawn({
      pkg: packageOf({ stable: [['1.0.0'], ['1.1.0', { replaces: '1.0.0' }], ['1.2.0', { skips: ['1.1.0'] }]] }),
    });
    expect(boxOf(skipped, '1.0.0')).toMatchObject({ tone: 'bad', note: 'dead end' });
    const downwards = drawn({ pkg: packageOf({ stable: [['2.0.0'], ['1.0.0', { replaces: '2.0.0' }]] }) });
    expect(arrowOf(downwards, '2.0.0', '1.0.0')).toMatchObject({ tone: 'bad', label: 'downgrade' });
    const twoHeads = { pkg: packageOf({ stable: [['1.0.0'], ['2.0.0']] }) };
    expect(drawn(twoHeads)).toMatchObject({ arrows: [], boxes: [{ tone: 'bad' }] });
    expect(answerOf(sceneOf(twoHeads)).more).toContain('2 replacement chains');
  });

  test('with unknown edges has the head, and no arrow or dead end', () => {
    const drawing = drawn({ pkg: ranged, knownHeads: [{ channel: 'stable', bundle: named('1.5.0') }] }, 'declared');
    expect(drawing).toMatchObject({ arrows: [], boxes: [{ note: 'hops unknown', tone: 'neutral' }, { kind: 'head' }] });
  });
});

describe('a version that is typed', () => {
  const pkg = packageOf({ stable: [['3.0.0', { skipRange: '>=2.0.0 <3.0.0' }]], old: chainOf(4).slice(1) });

  test.each([
    ['1.0.0', 'old', '1.0.0 reaches 1.3.0, the head of old, in 3 hops.'],
    ['v2.5.0', 'stable', '2.5.0 reaches 3.0.0, the head of stable, in 1 hop.'],
    ['1.2.0', 'old', '1.2.0 reaches 1.3.0, the head of old, in 1 hop.'],
    ['0.1.0', 'stable', '0.1.0 has no route to the head of stable.'],
  ])('%s is sought in every channel, pruned or not', (selected, channel, text) => {
    const scene = sceneOf({ pkg, selected });
    expect([scene.channel.name, answerOf(scene).text]).toEqual([channel, text]);
    expect(draw(scene, 'route', CANVAS).boxes.filter((box) => box.selected)).toHaveLength(1);
  });

  test('selects nothing while it is half typed', () => {
    expect(sceneOf({ pkg, selected: '1.' }).selected).toBeUndefined();
  });
});

test('a comparison has the hops added and removed, and who is stranded', () => {
  const before = packageOf({ stable: chainOf(3) });
  const input = { before, pkg: packageOf({ stable: chainOf(4).slice(2) }) };
  const drawing = drawn(input);
  expect(arrowOf(drawing, '1.2.0', '1.3.0').label).toBe('added');
  expect(arrowOf(drawing, '1.0.0', '1.1.0').role).toBe('removed');
  expect(tagsOf(drawing, '1.0.0')).toEqual(['Stranded', 'Removed']);
  expect(tagsOf(drawing, '1.1.0')).toEqual(['Removed']);
  expect(answerOf(sceneOf(input))).toMatchObject({
    text: 'In stable, 1 hop added and 1 removed.',
    more: 'Stranded: 1.0.0.',
  });
});

test('OLM v1 takes a skipped entry that OLM v0 does not, and the switch draws it', () => {
  const pkg = packageOf({ stable: [['1.0.0'], ['1.1.0', { replaces: '1.0.0' }], ['1.2.0', { skips: ['1.1.0'] }]] });
  expect(boxOf(drawn({ pkg, generation: 'v1' }), '1.0.0').note).toBe('2 hops to go');
  expect(arrowOf(drawn({ pkg }), '1.0.0', '1.1.0')).toBeUndefined();
  expect(arrowOf(drawn({ pkg, differences: true }), '1.0.0', '1.1.0')).toMatchObject({
    role: 'other-olm',
    label: 'OLM v1',
  });
});

describe('Channels', () => {
  test('tells a member from a version that can switch, and from one that cannot', () => {
    const { boxes } = drawn({ pkg: packageOf({ stable: chainOf(3), next: chainOf(4).slice(2) }) }, 'channels');
    const cells = boxes.map(({ chips }) => chips.map(({ text, outside }) => (outside ? `(${text})` : text)).join(' '));
    expect(cells).toEqual(['2 1 ★', '(2) 1 ★']);
  });

  test('fits 38 channels of 200 versions by folding what no channel tells apart', () => {
    const lanes = Array.from({ length: 38 }, (_, lane) => [`c${lane}`, chainOf(200 - lane)]);
    const drawing = drawn({ pkg: packageOf(Object.fromEntries(lanes)), selected: '1.50.0' }, 'channels', {
      ...CANVAS,
      width: 1400,
    });
    expect(drawing.width).toBe(1400);
    expect(drawing.boxes[0].chips.find(({ selected }) => selected).text).toBe('149');
  });
});

describe('Declared', () => {
  test('draws faint the edges that OLM never takes, and says why', () => {
    const scene = sceneOf({ pkg: ranged });
    const drawing = draw(scene, 'declared', CANVAS);
    expect(arrowOf(drawing, '1.0.0', '1.1.0').role).toBe('not-taken');
    expect(arrowOf(drawing, '1.3.0', '1.4.0').role).toBe('hop');
    expect(drawing.boxes.find(({ title }) => title === '<1.3.0').note).toBe('holds 3, taken');
    expect(edgesOutOf(scene, ranged.bundles[0]).map(({ reason }) => reason)).toEqual([
      'OLM takes this edge.',
      'Not taken: OLM prefers 1.3.0, which is nearer the head.',
    ]);
  });

  test('admits that a skipRange may hold a pruned version', () => {
    const pkg = packageOf({ stable: chainOf(3, (minor) => (minor === 2 ? { skipRange: '<1.2.0' } : {})).slice(1) });
    expect(edgesInto(sceneOf({ pkg }), named('1.1.0'))[0].reason).toContain('unless a skipRange');
  });
});

test('a pan finds exactly the boxes and chips that it shows', () => {
  const pkg = packageOf({ stable: chainOf(900, (minor) => (minor === 600 ? { skipRange: '<1.600.0' } : {})) });
  const drawings = ['route', 'channels'].map((view) => drawn({ pkg, unfold: true }, view));
  fc.assert(
    fc.property(fc.constantFrom(...drawings), fc.nat(100), (drawing, percent) => {
      const [x, y] = [drawing.width, drawing.height].map((side) => (side * percent) / 100 - 600);
      const visible = { x, y, width: 1200, height: 900 };
      const { boxes } = inView(drawing, visible);
      expect(boxes.map(({ id }) => id)).toEqual(
        drawing.boxes.filter((box) => overlaps(box, visible)).map(({ id }) => id),
      );
      for (const box of boxes) {
        const shown = box.chips.filter((chip) => overlaps({ ...chip, x: box.x + chip.x, y: box.y + chip.y }, visible));
        expect(chipsInView(box, visible)).toEqual(shown);
      }
    }),
    { numRuns: 40 },
  );
});

test('whatever lies over it, no boxes overlap, no arrow crosses one, and a hop is one that OLM takes', () => {
  const version = fc.nat(36).map((minor) => `1.${minor}.0`);
  const inputs = fc.record(
    {
      pkg: anyPackage,
      before: anyPackage,
      generation: fc.constantFrom('v0', 'v1'),
      differences: fc.boolean(),
      unfold: fc.boolean(),
      selected: version,
      markers: fc.array(
        version.map((at) => marker('installed', at, { channel: 'c0' })),
        { maxLength: 5 },
      ),
    },
    { requiredKeys: ['pkg'] },
  );
  const views = fc.constantFrom('route', 'route', 'declared');
  fc.assert(
    fc.property(inputs, views, fc.integer({ min: 300, max: 1600 }), (input, view, width) => {
      const scene = sceneOf(input);
      const { boxes, arrows, ...size } = draw(scene, view, { width, height: 400 });
      expect(size.width).toBe(width);
      expect(boxes.filter((box) => boxes.some((other) => other !== box && overlaps(box, other)))).toEqual([]);
      const stretches = arrows.flatMap(({ points }) =>
        points.slice(1).map(({ x, y }, index) => {
          const from = points[index];
          return {
            x: Math.min(x, from.x),
            y: Math.min(y, from.y),
            width: Math.abs(x - from.x),
            height: Math.abs(y - from.y),
          };
        }),
      );
      expect(
        stretches.filter((each) => (each.width && each.height) || boxes.some((box) => overlaps(each, box))),
      ).toEqual([]);

      const next = (input.generation === 'v1' ? v1NextBundles : nextBundles)(scene.pkg, scene.channel);
      const known = new Set(scene.pkg.bundles.map(({ name }) => name));
      for (const { role, hops } of arrows) {
        const wrong = hops.filter(({ from, to }) => known.has(from) && (next.get(from) === to) !== (role === 'hop'));
        if (view === 'route' || hops.length === 1) expect(wrong).toEqual([]);
      }
      if (view !== 'route') return;
      const held = boxes.flatMap(({ bundles }) => bundles);
      expect(new Set(held).size).toBe(held.length);
      expect(held).toEqual(expect.arrayContaining(scene.channel.entries.map(({ name }) => name)));
    }),
    { numRuns: 150 },
  );
});
