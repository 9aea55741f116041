import { groupBy } from '@/lib/base/group-by';
import { countOf } from '@/lib/base/text/words';
import { findEntry } from '@/lib/catalog/model';
import { edgesBetween, type EdgeKind } from '@/lib/catalog/next-hop';
import type { UnplacedBox } from './cards';
import type { Drawing, Size } from './drawing';
import { placesShown, type Weight } from './folding';
import { arrange, type UnplacedArrow, type Plan, type Run } from './grid';
import { litPaths, liveJourneys } from './journey';
import { headIn, routeHopsOf, type NotedHop, type RouteHops } from './route-hops';
import { stopsTo } from './route-map';
import { followsChannel, labelIn, versionNamed, type Scene } from './scene';
import { cardOf, tagsOf, type Telling } from './version-cards';

export interface Canvas extends Size {
  /** Leaves room in each waiting version's box for its verdict and button. */
  slots?: boolean;
}

/** A line this short never folds. A phone's page scrolls anyway, so it shows more. */
const LEAST_ROOM = 6;
const PHONE = { width: 520, room: 12 };
const LEAST_ROW_HEIGHT = 100;
const MOST_FEEDERS = 3;

/** One channel as a line to its head, wrapped to the canvas's width and folded to its height. */
export function layoutRoute(scene: Scene, canvas: Canvas): Drawing {
  const context = contextOf(scene, canvas);
  const draw = (room: number): Drawing => ({
    view: 'route',
    title: `${scene.pkg.name}, channel ${scene.channel.name}`,
    ...arrange(planOf(context, room), canvas.width),
  });
  if (scene.unfold || canvas.height === Infinity) return draw(Infinity);
  const least = canvas.width < PHONE.width ? PHONE.room : LEAST_ROOM;
  let room = Math.max(least, Math.floor(canvas.height / LEAST_ROW_HEIGHT) * Math.floor((canvas.width - 12) / 188));
  let drawing = draw(room);
  // How many boxes fit depends on which are shown. Each round keeps those that did, so a few rounds settle it.
  while (drawing.height > canvas.height && room > least) {
    const fitting = drawing.boxes.filter(({ y, height }) => y + height + 28 <= canvas.height).length;
    room = Math.max(least, Math.min(room - 1, fitting));
    drawing = draw(room);
  }
  return drawing;
}

interface Context extends RouteHops {
  scene: Scene;
  canvas: Canvas;
  head?: string;
  /** The hops that are lit, by the version that they leave. Every lit version is a key. */
  lit: Map<string, Set<string>>;
  /** Each with the versions that lie ahead of it, so that a branch is known by where it joins. */
  live: Wanted;
  chosen: Wanted;
  notable: Wanted;
  /** The way of the only install, which reads best on the line itself. */
  favoured?: Set<string>;
  /** By last stop. Fitting the canvas plans each line several times. */
  lines: Map<string, Line>;
}

interface Wanted {
  own: Set<string>;
  ahead: Set<string>;
}

function contextOf(scene: Scene, canvas: Canvas): Context {
  const hops = routeHopsOf(scene);
  const { next, noted, remarks } = hops;
  const lit = new Map<string, Set<string>>();
  for (const path of litPaths(scene)) {
    path.forEach((name, index) => lit.set(name, (lit.get(name) ?? new Set<string>()).add(path[index + 1] ?? '')));
  }
  const wanted = (names: string[]): Wanted => {
    const ahead = new Set(names);
    for (const name of ahead) if (next.has(name)) ahead.add(next.get(name)!);
    return { own: new Set(names), ahead };
  };
  const withNext = (name: string): string[] => [
    name,
    next.get(name) ?? name,
    ...(noted.get(name) ?? []).map(({ to }) => to),
  ];
  const ends = (path: string[]): string[] => [...path.slice(0, 2), ...path.slice(-1)];
  const remarked = [...remarks].filter(([, own]) => own.some(({ tone }) => tone !== 'neutral')).map(([name]) => name);
  const detours = [...noted].filter(([, own]) =>
    own.some(({ role, label }) => role === 'detour' || label?.startsWith('blocked')),
  );
  return {
    ...hops,
    scene,
    canvas,
    lit,
    head: headIn(scene),
    lines: new Map(),
    favoured: liveJourneys(scene).length === 1 ? wanted([liveJourneys(scene)[0]!.path[0]!]).ahead : undefined,
    live: wanted([
      ...[...scene.markers.map(({ bundle }) => bundle), ...detours.map(([name]) => name)].flatMap(withNext),
      ...liveJourneys(scene).flatMap(({ path }) => ends(path)),
    ]),
    chosen: wanted([
      ...(scene.selected ? withNext(scene.selected.name) : []),
      ...(scene.route ? litPaths(scene).flatMap(ends) : []),
    ]),
    notable: wanted([...remarked, ...[...noted.keys()].flatMap(withNext)]),
  };
}

function tellingOf(context: Context, names: string[]): Telling {
  const { scene, remarks, lit, head, next, forest } = context;
  const name = names[0]!;
  const told = { scene, remarks, lit: names.some((each) => lit.has(each)) };
  if (name === head) {
    const role = scene.channel.name === scene.pkg.defaultChannel ? 'head · default' : 'head';
    return { ...told, note: next.has(name) ? 'head, but OLM goes on' : role };
  }
  if (scene.knownHeads) return { ...told, note: 'hops unknown' };
  const arrival = context.arrivalOf(name);
  if (arrival.end === 'head') return { ...told, note: `${countOf(arrival.hops, 'hop')} to go` };
  const loop = forest.looping.has(name) ? 'in a loop' : 'into a loop';
  const note = arrival.end === 'loop' ? loop : next.has(name) ? 'to a dead end' : 'dead end';
  return { ...told, tone: 'bad', note: scene.map.error ? 'no upgrade' : note };
}

function planOf(context: Context, room: number): Plan {
  const { scene, forest, head, canvas } = context;
  const cards = new Map<string, UnplacedBox>();
  const branches = new Map<UnplacedBox, UnplacedBox[][]>();
  const waiting = new Set(
    scene.markers.flatMap((marker) =>
      marker.kind === 'waiting' && followsChannel(marker, scene.channel) ? marker.bundle : [],
    ),
  );
  const register = (card: UnplacedBox): UnplacedBox => {
    for (const name of card.bundles) cards.set(name, card);
    return card;
  };
  const cardFor = (names: string[]): UnplacedBox =>
    register({
      ...cardOf(tellingOf(context, names), names, names[0] === head),
      hasSlot: canvas.slots && names.some((name) => waiting.has(name)),
    });
  const crowded = new Set<UnplacedBox>();
  const groupsOf = (names: string[]): UnplacedBox[] =>
    boxesFor(context, names, room === Infinity).map((group) => {
      const card = cardFor(group.names);
      if (!group.isCrowded) return card;
      card.tags.push(...countedHops(context, group.names, (name, { to }) => to !== context.next.get(name)));
      crowded.add(card);
      return card;
    });
  const isLeaf = (name: string): boolean => !forest.sources.has(name);

  const runTo = (last: string, roomOfRun: number): UnplacedBox[] => {
    const line = lineTo(context, last);
    const { stops, joiners } = line;
    const shown = stopsShown(line, roomOfRun - 1);
    const run: UnplacedBox[] = [];
    for (let index = 0; index < stops.length; index++) {
      if (!shown[index]) {
        const end = shown.indexOf(true, index);
        const feeders = joiners.slice(index, end).flat();
        run.push(register(foldOf(context, stops.slice(index, end), feeders)));
        index = end - 1;
        continue;
      }
      const groups = groupsOf(joiners[index]!.filter(isLeaf));
      if (index === 0) run.push(...groups.splice(0, 1));
      const sides = joiners[index]!.flatMap((name) =>
        isLeaf(name) ? [] : [runTo(name, Math.min(roomOfRun, sideRoom))],
      );
      run.push(cardFor([stops[index]!]));
      // The first branch hangs right beneath its stop.
      const claim = (branch: UnplacedBox[]): number =>
        (context.live.ahead.has(branch.at(-1)!.bundles[0]!) ? 1000 : 0) + branch.length;
      branches.set(
        run.at(-1)!,
        [...groups.map((group) => [group]), ...sides].sort((a, b) => claim(b) - claim(a)),
      );
    }
    return run;
  };

  const sideRoom = room === Infinity ? room : LEAST_ROOM;
  const others = forest.roots.filter((root) => root !== head);
  const apart = [
    ...others.filter((root) => !isLeaf(root)).map((root) => runTo(root, sideRoom)),
    groupsOf(others.filter(isLeaf)),
  ];
  const line = head === undefined ? [] : [runTo(head, room)];
  const heading = headingOf(context);
  const runs: Run[] = scene.knownHeads
    ? [{ cards: [...apart, ...line].flat() }]
    : [
        ...line.map((run) => ({ cards: run })),
        ...apart.map((run, index) => ({ cards: run, heading: index === 0 ? heading : undefined })),
      ];
  return { runs, branches, links: linksOf(context, cards, crowded), unfold: room === Infinity };
}

/**
 * Splits versions that have the same next hop, so that every arrow from a box is true of all in it. Where the cluster
 * stands gets a box of its own, as does a pruned version that was asked for. Past a few boxes the rest share one, which counts its other arrows.
 */
function boxesFor(
  { scene, noted, next }: Context,
  names: string[],
  isUnfolded: boolean,
): { names: string[]; isCrowded?: boolean }[] {
  const marked = new Map(scene.markers.map(({ bundle, kind }) => [bundle, kind]));
  const live = names.filter((name) => marked.has(name));
  const own = new Set(live.filter((name) => live.length <= MOST_FEEDERS || marked.get(name) !== 'installed'));
  if (scene.selected && scene.strangers.has(scene.selected.name) && names.includes(scene.selected.name))
    own.add(scene.selected.name);
  const alike = groupBy(
    names.filter((name) => !own.has(name)),
    (name) => JSON.stringify(noted.get(name)),
  );
  const groups = [...alike.values()].sort((a, b) => b.length - a.length);
  const isCrowd = !isUnfolded && groups.length > MOST_FEEDERS;
  const apart = isCrowd ? groups.filter((group) => group.includes(scene.selected?.name ?? '')) : groups;
  const crowd = new Set(isCrowd ? groups.filter((group) => !apart.includes(group)).flat() : []);
  const crowds = groupBy(
    names.filter((name) => crowd.has(name)),
    (name) => JSON.stringify(noted.get(name)?.find(({ to }) => to === next.get(name))),
  );
  return [
    ...[...own].map((name) => ({ names: [name] })),
    ...[...crowds.values()].map((group) => ({ names: group, isCrowded: group.length > 1 })),
    ...apart.map((group) => ({ names: group })),
  ];
}

/** Tags for the hops that stand out but have no arrow. */
function countedHops(
  { noted }: Context,
  names: string[],
  isHidden: (from: string, hop: NotedHop) => boolean,
): UnplacedBox['tags'] {
  const hidden = names.flatMap((name) => noted.get(name)?.filter((hop) => isHidden(name, hop)) ?? []);
  return [...groupBy(hidden, ({ label }) => label)].map(([label, same]) => ({
    text: `${label}: ${countOf(same.length, 'hop')}`,
    tone: same[0]!.tone ?? 'neutral',
  }));
}

function headingOf({ scene, forest, stranded }: Context): Run['heading'] {
  if (scene.map.error) return { text: 'OLM cannot order this channel', tone: 'bad' };
  const what = stranded.size > 0 ? 'Stranded' : forest.looping.size > 0 ? 'Stuck' : 'Dead end';
  return { text: what, tone: 'bad' };
}

interface Line {
  stops: string[];
  /** The versions that hop to each stop from off the line. */
  joiners: string[][];
  weights: Weight[];
  /** The places that the selection needs. */
  chosen: Set<number>;
}

function lineTo({ lines, forest, favoured, live, chosen, notable }: Context, last: string): Line {
  if (lines.has(last)) return lines.get(last)!;
  const stops = stopsTo(forest, last, favoured);
  const joiners = stops.map(
    (stop, index) => forest.sources.get(stop)?.filter((name) => name !== stops[index - 1]) ?? [],
  );
  const has = ({ own, ahead }: Wanted, index: number): boolean =>
    own.has(stops[index]!) || joiners[index]!.some((name) => ahead.has(name));
  const weights = stops.map((_, index): Weight => {
    if (has(live, index)) return 'kept';
    return has(notable, index) || joiners[index]!.some((name) => forest.sources.has(name)) ? 'notable' : 'plain';
  });
  lines.set(last, {
    stops,
    joiners,
    weights,
    chosen: new Set([...stops.keys()].filter((index) => has(chosen, index))),
  });
  return lines.get(last)!;
}

/** A selection that is in view anyway moves nothing. */
function stopsShown({ weights, chosen }: Line, room: number): boolean[] {
  const shown = placesShown(weights, room);
  if ([...chosen].every((index) => shown[index])) return shown;
  return placesShown(
    weights.map((weight, index) => (chosen.has(index) ? 'kept' : weight)),
    room,
  );
}

function foldOf(context: Context, stops: string[], feeders: string[]): UnplacedBox {
  const { scene, forest, next } = context;
  for (const name of feeders) for (const source of forest.sources.get(name) ?? []) feeders.push(source);
  const bundles = [...stops, ...feeders];
  const telling = tellingOf(context, stops);
  const title = countOf(stops.length - 1, 'hop');
  const range = `${labelIn(scene, stops[0]!)} to ${labelIn(scene, stops.at(-1)!)}`;
  const count = countOf(bundles.length, 'version');
  return {
    kind: 'fold',
    title,
    note: count,
    description: `${title} folded: ${count}, ${range}`,
    tone: telling.tone ?? 'neutral',
    lit: telling.lit,
    bundles,
    tags: [
      ...tagsOf(telling, bundles),
      ...countedHops(context, bundles, (name, { to }) => name !== stops.at(-1) || to !== next.get(name)),
    ],
  };
}

function linksOf(context: Context, cards: Map<string, UnplacedBox>, crowded: Set<UnplacedBox>): UnplacedArrow[] {
  const { scene, names, next, noted, lit } = context;
  const links: UnplacedArrow[] = [];
  const linksFrom = new Map<UnplacedBox, UnplacedArrow[]>();
  const add = (name: string, { to: target, role, tone, label }: NotedHop): void => {
    const [from, to] = [cards.get(name)!, cards.get(target)!];
    if (from === to || ((from.kind === 'fold' || crowded.has(from)) && next.get(name) !== target)) return;
    const siblings = linksFrom.get(from) ?? [];
    let link = siblings.find((other) => other.to === to);
    if (link && link.role !== role) return;
    if (!link) {
      const isAstray = context.arrivalOf(name).end !== 'head' || (name === context.head && role === 'hop');
      link = {
        from,
        to,
        role,
        hops: [],
        kind: 'replaces',
        label: label ?? '',
        tone: tone ?? (isAstray ? 'bad' : 'accent'),
      };
      linksFrom.set(from, [...siblings, link]);
      links.push(link);
    }
    const hop = { from: name, to: target };
    if (!link.lit && lit.get(name)?.has(target)) {
      link.lit = true;
      link.hops.unshift(hop);
    } else link.hops.push(hop);
  };
  for (const name of names.toReversed()) {
    const to = next.get(name);
    const notes = noted.get(name) ?? [];
    if (to !== undefined && cards.get(to) !== cards.get(name))
      add(name, notes.find((hop) => hop.to === to) ?? { to, role: 'hop' });
    for (const hop of notes) if (hop.to !== to) add(name, hop);
  }
  const anyLit = [...lit.keys()].some((name) => name !== context.head);
  return links.map((link) => {
    const kinds = kindsOf(scene, link);
    const isPlain = kinds.length === 1 && kinds[0] === 'replaces';
    return {
      ...link,
      kind: kinds.at(-1) ?? 'replaces',
      label: link.label || (isPlain ? '' : kinds.filter((kind) => kind !== 'replaces').join(', ')),
      tone: link.tone === 'accent' && !link.lit && (anyLit || scene.before) ? 'neutral' : link.tone,
    };
  });
}

const KINDS: EdgeKind[] = ['replaces', 'skips', 'skipRange'];

/** The one kind of edge that all its hops go by, or else each hop's first. A lit arrow tells of its lit hop alone. */
function kindsOf(scene: Scene, { hops, lit }: UnplacedArrow): EdgeKind[] {
  const vias = (lit ? hops.slice(0, 1) : hops).map(({ from, to }) => {
    const entry = findEntry(scene.channel, to);
    return entry ? edgesBetween(versionNamed(scene, from), entry) : [];
  });
  const shared = KINDS.find((kind) => vias.every((via) => via.includes(kind)));
  return shared ? [shared] : KINDS.filter((kind) => vias.some((via) => via[0] === kind));
}
