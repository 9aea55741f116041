import { readFileSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { findChannel, findPackage } from '@/lib/catalog/model';
import { readCatalogFiles } from '@/server/catalogs/read-catalog';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { draw } from '@/lib/features/graph/draw';
import { hopsToHead, lineOf, routeMapOf } from '@/lib/features/graph/route-map';
import { sceneOf } from '@/lib/features/graph/scene';

vi.setConfig({ testTimeout: 180_000 });

/** A phone, the Workbench, two desktops, and an export. */
const CANVASES = [
  { width: 340, height: 480 },
  { width: 640, height: 420 },
  { width: 1010, height: 440 },
  { width: 1650, height: 800 },
  { width: 1100, height: Infinity },
];

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const holds = (outer, { x, y, width = 0, height = 0 }) =>
  x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;
const between = (a, b) => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

/** The strips of the picture that a rectangle lies in, so that it is held only against its neighbours. */
function bandsOf({ y, height }) {
  const bands = [];
  for (let band = Math.floor(y / 200); band * 200 <= y + height; band++) bands.push(band);
  return bands;
}

function* geometryFaults({ boxes, arrows, width, height }) {
  const whole = { x: 0, y: 0, width, height };
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const bands = [];
  for (const box of boxes) for (const band of bandsOf(box)) (bands[band] ??= []).push(box);
  const boxesUnder = (rect) => bandsOf(rect).flatMap((band) => bands[band]?.filter((box) => overlap(rect, box)) ?? []);
  for (const box of boxes) {
    if (!holds(whole, box)) yield `${box.title} is cut off`;
    if (![...box.chips, ...box.tags].every((part) => holds({ ...box, x: 0, y: 0 }, part))) yield `${box.title} spills`;
    for (const other of boxesUnder(box)) if (other !== box) yield `${box.title} overlaps ${other.title}`;
  }
  for (const { from, to, points } of arrows) {
    const name = `the arrow from ${byId.get(from).title} to ${byId.get(to).title}`;
    if (!holds(byId.get(from), points[0]) || !holds(byId.get(to), points.at(-1))) yield `${name} misses an end`;
    if (!points.every((point) => holds(whole, point))) yield `${name} is cut off`;
    for (const stretch of points.slice(1).map((point, index) => between(points[index], point))) {
      if (stretch.width > 0 && stretch.height > 0) yield `${name} runs askew`;
      for (const box of boxesUnder(stretch)) yield `${name} crosses ${box.title}`;
    }
  }
}

/** The hops to the head by OLM's own answers, if they lead there. */
function hopsByAnswer({ head, next = {} }, bundle) {
  const passed = new Set();
  for (let at = bundle; at !== head; at = next[at]) {
    if (!next[at] || passed.has(at)) return undefined;
    passed.add(at);
  }
  return passed.size;
}

function* routeFaults({ boxes, arrows }, channel, answer, selected) {
  const { next = {}, head } = answer;
  const boxOf = new Map();
  for (const box of boxes) {
    for (const bundle of box.bundles) {
      if (boxOf.has(bundle)) yield `${bundle} is in two boxes`;
      boxOf.set(bundle, box);
      const said = box.kind === 'head' ? '0' : /^(\d+) hops? to go/.exec(box.note)?.[1];
      if (box.kind !== 'fold' && said !== hopsByAnswer(answer, bundle)?.toString())
        yield `${bundle} says "${box.note}"`;
    }
    const inside = (bundle) => box.bundles.includes(bundle);
    const entry = box.kind === 'fold' && box.bundles[0];
    let held = 0;
    for (let at = entry; entry && inside(next[at]) && held < box.bundles.length; at = next[at]) held++;
    if (entry && box.tone !== 'bad' && parseInt(box.title) !== held) yield `a fold of ${held} hops says ${box.title}`;
  }
  for (const bundle of [...channel.entries.map(({ name }) => name), ...Object.keys(next)]) {
    if (!boxOf.has(bundle)) yield `${bundle} is in no box`;
  }
  for (const bundle of [selected, next[selected], head]) {
    if (boxOf.get(bundle)?.kind === 'fold') yield `${bundle} is folded away`;
  }
  const drawn = new Set();
  for (const arrow of arrows) {
    if (arrow.hops.length === 0) yield 'an arrow stands for no hop';
    for (const { from, to } of arrow.hops) {
      if (next[from] !== to) yield `OLM does not go from ${from} to ${to}`;
      if (boxOf.get(from).id !== arrow.from || boxOf.get(to).id !== arrow.to)
        yield `the hop from ${from} joins other boxes`;
      drawn.add(from);
    }
  }
  for (const [from, to] of Object.entries(next)) {
    const isFolded = boxOf.get(from) === boxOf.get(to) && boxOf.get(from).kind === 'fold';
    if (!drawn.has(from) && !isFolded) yield `the hop from ${from} to ${to} has no arrow`;
  }
}

describe.skipIf(lacksShared()).each(['community-v4.20', 'community-large', 'generated'])('the graphs of %s', (name) => {
  let read;
  async function channels() {
    const { catalog } = await (read ??= readCatalogFiles(sharedPath('catalogs', name), { describe: false }));
    const lines = readFileSync(sharedPath(`answers/${name}.next.jsonl`), 'utf8')
      .trim()
      .split('\n');
    return lines.map((line) => {
      const answer = JSON.parse(line);
      const pkg = findPackage(catalog, answer.package);
      return { answer, pkg, channel: findChannel(pkg, answer.channel) };
    });
  }
  /** Also fails where there was nothing to look at. */
  async function expectNoFaults(faultsOf) {
    const all = await channels();
    const faults = all.flatMap((each) =>
      [...faultsOf(each)].map((fault) => `${each.pkg.name}/${each.channel.name}: ${fault}`),
    );
    expect(all.length).toBeGreaterThan(50);
    expect(faults.slice(0, 10)).toEqual([]);
  }

  it("draw exactly OLM's hops in Route, each version in one box, and nothing over a box", () =>
    expectNoFaults(function* ({ pkg, channel, answer }) {
      for (const [index, canvas] of CANVASES.entries()) {
        // Each canvas but the first selects another version.
        const selected =
          index > 0 ? channel.entries[Math.floor((channel.entries.length * index) / 5)]?.name : undefined;
        const drawing = draw(sceneOf({ pkg, channel: channel.name, selected }), 'route', canvas);
        const faults = [...routeFaults(drawing, channel, answer, selected), ...geometryFaults(drawing)];
        if (drawing.width > canvas.width) faults.push('it is wider than the canvas');
        yield* faults.map((fault) => `at ${canvas.width}, ${fault}`);
      }
    }));

  it('draw nothing over a box in Declared', () =>
    expectNoFaults(function* ({ pkg, channel }) {
      const scene = sceneOf({ pkg, channel: channel.name });
      yield* geometryFaults(draw(scene, 'declared', CANVASES[channel.entries.length % CANVASES.length]));
    }));

  it("give OLM's number of hops in each cell of Channels", () =>
    expectNoFaults(function* ({ pkg, channel, answer }) {
      const scene = sceneOf({ pkg: { ...pkg, channels: [channel] } });
      const cells = new Map(
        draw(scene, 'channels', CANVASES[4]).boxes[0].chips.map(({ bundle, text }) => [bundle, text]),
      );
      for (const { name: bundle } of pkg.bundles) {
        const hops = hopsByAnswer(answer, bundle);
        const allowed = hops === undefined ? [undefined, '×'] : [hops === 0 ? '★' : String(hops)];
        if (!allowed.includes(cells.get(bundle))) yield `${bundle} says ${cells.get(bundle)} for ${hops}`;
      }
    }));

  it("have a line of OLM's hops up to the head, and count the hops from every bundle", () =>
    expectNoFaults(function* ({ pkg, channel, answer }) {
      const map = routeMapOf(pkg, channel);
      const [line, hops] = [lineOf(pkg, map), hopsToHead(map)];
      if (line.at(-1) !== (answer.head ?? undefined)) yield 'the line ends elsewhere';
      if (line.slice(1).some((stop, index) => answer.next[line[index]] !== stop)) yield 'the line has a gap';
      for (const { name: bundle } of pkg.bundles) {
        if (hops.get(bundle) !== hopsByAnswer(answer, bundle)) yield `${bundle} has ${hops.get(bundle)} hops`;
      }
    }));
});
