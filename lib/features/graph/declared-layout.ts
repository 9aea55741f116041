import { groupBy } from '@/lib/base/group-by';
import { countOf } from '@/lib/base/text/words';
import { headsOf } from '@/lib/catalog/channel-order';
import { skipRangeOf, skipRangeSpans } from '@/lib/catalog/first-edges';
import { findBundle, findEntry, type ChannelEntry } from '@/lib/catalog/model';
import { edgesBetween, type EdgeKind } from '@/lib/catalog/next-hop';
import type { UnplacedBox } from './cards';
import { textWidth, TYPE, type Drawing, type Size } from './drawing';
import { arrange, type UnplacedArrow, type Run } from './grid';
import { oldestFirst } from './route-map';
import { nextFrom, versionNamed, type Scene } from './scene';
import { remarksOf } from './tags';
import { cardOf, membersOf } from './version-cards';

/** More skips than this, to one entry or from one version, are listed, since so many arrows would be a tangle. */
const MOST_SKIP_ARROWS = 2;

/** One channel as its author wrote it: the chains of `replaces`, with each entry's skips and skipRange beneath it. */
export function layoutDeclared(scene: Scene, canvas: Size): Drawing {
  const { pkg, channel, selected } = scene;
  const remarks = remarksOf(scene);
  const heads = new Set(scene.map.error ? headsOf(channel).map(({ name }) => name) : [scene.map.head]);
  const cards = new Map<string, UnplacedBox>();
  const cardFor = (name: string): UnplacedBox => {
    const absence = !findBundle(pkg, name)
      ? 'not in the catalog'
      : findEntry(channel, name)
        ? ''
        : 'not in the channel';
    const isBroken = heads.has(name) && scene.map.error !== undefined;
    const note = absence || (isBroken && heads.size > 1 ? `one of ${heads.size} heads` : heads.has(name) ? 'head' : '');
    cards.set(
      name,
      cardOf({ scene, remarks, note, tone: isBroken ? 'bad' : undefined }, [name], heads.has(name) && !isBroken),
    );
    return cards.get(name)!;
  };

  const entries = oldestFirst(pkg, [...new Set(channel.entries.map(({ name }) => name))]).map((name) =>
    findEntry(channel, name)!,
  );
  const replaced = new Set(entries.map(({ replaces }) => replaces));
  const rank = ({ name }: ChannelEntry): number => (heads.has(name) ? 0 : replaced.has(name) ? 2 : 1);
  const skipperOf = new Map(
    entries.flatMap(({ name, skips = [] }) =>
      skips.flatMap((other) => (other === name ? [] : [[other, name] as const])),
    ),
  );
  const runs: Run[] = [];
  const branches = new Map<UnplacedBox, UnplacedBox[][]>();
  const hang = (branch: UnplacedBox[], beneath: UnplacedBox): void =>
    void branches.set(beneath, [...(branches.get(beneath) ?? []), branch]);
  for (const entry of entries.toReversed().sort((a, b) => rank(a) - rank(b))) {
    // One that declares nothing and is only skipped is shown where it is skipped.
    const isBare = !entry.replaces && !entry.skips?.length && !entry.skipRange && rank(entry) === 1;
    if (isBare && skipperOf.has(entry.name)) continue;
    const skipper = cards.get(skipperOf.get(entry.name) ?? '');
    const chain: UnplacedBox[] = [];
    for (
      let name: string | undefined = entry.name;
      name && !cards.has(name);
      name = findEntry(channel, name)?.replaces
    ) {
      chain.push(cardFor(name));
    }
    if (chain.length === 0) continue;
    if (skipper) hang(chain.reverse(), skipper);
    else runs.push({ cards: chain.reverse() });
  }

  const links: UnplacedArrow[] = [];
  const takes = (from: string, to: string): boolean => nextFrom(scene, channel, versionNamed(scene, from)) === to;
  const link = (
    from: UnplacedBox,
    { name }: ChannelEntry,
    kind: EdgeKind,
    sources: string[],
    isTaken: boolean,
    label: string,
  ): void => {
    const lit =
      selected !== undefined &&
      selected.name !== name &&
      edgesBetween(selected, findEntry(channel, name)!).includes(kind) &&
      takes(selected.name, name);
    links.push({
      from,
      to: cards.get(name)!,
      kind,
      hops: sources.map((source) => ({ from: source, to: name })),
      role: isTaken ? 'hop' : 'not-taken',
      tone: isTaken ? 'accent' : 'neutral',
      lit,
      label,
    });
  };
  const skippers = groupBy(
    entries.flatMap(({ skips = [] }) => skips),
    (other) => other,
  );
  const arrivals = groupBy(scene.map.next.keys(), (from) => scene.map.next.get(from));

  for (const entry of entries.filter(({ name }) => cards.has(name))) {
    const { name, replaces } = entry;
    const card = cards.get(name)!;
    const isReplacing = Boolean(replaces) && replaces !== name;
    if (isReplacing) {
      const label = entry.skips?.includes(replaces!) ? 'also skips' : '';
      link(cards.get(replaces!)!, entry, 'replaces', [replaces!], takes(replaces!, name), label);
    }
    const skips = oldestFirst(pkg, [...new Set(entry.skips)]).filter((other) => !isReplacing || other !== replaces);
    const isRare = (other: string): boolean => skippers.get(other)!.length <= MOST_SKIP_ARROWS;
    const isDrawn = (other: string): boolean => cards.has(other) && other !== name && isRare(other);
    const drawn = skips.length <= MOST_SKIP_ARROWS ? skips.filter(isDrawn) : [];
    for (const other of drawn) link(cards.get(other)!, entry, 'skips', [other], takes(other, name), 'skips');
    const listed = skips.filter((other) => !drawn.includes(other));
    const [only] = listed;
    const list = only === undefined ? undefined : skipsCard(scene, listed, (other) => takes(other, name));
    if (entry.skipRange) {
      const taken = (arrivals.get(name) ?? []).filter((from) =>
        edgesBetween(versionNamed(scene, from), entry).includes('skipRange'),
      );
      const range = withSkips(rangeCard(scene, entry, taken.length), list);
      hang([range], card);
      link(
        range,
        entry,
        'skipRange',
        [...new Set([...taken, ...listed.filter((other) => takes(other, name))])],
        !range.faint,
        taken.length === 0 && !range.faint ? 'skips' : 'skipRange',
      );
    } else if (list) {
      const source = listed.length === 1 && !cards.has(only!) && isRare(only!) ? cardFor(only!) : list;
      hang([source], card);
      link(source, entry, 'skips', listed, !list.faint, 'skips');
    }
    if (replaces === name) card.tags = [...card.tags, { text: 'Replaces itself', tone: 'bad' }];
  }
  const unfold = scene.unfold === true || canvas.height === Infinity;
  return {
    view: 'declared',
    title: `${pkg.name}, channel ${channel.name}, as declared`,
    ...arrange({ runs, branches, links, unfold }, canvas.width),
  };
}

function takenText(count: number, taken: number): string {
  return taken === 0 ? 'never taken' : taken === count ? 'taken' : `${taken} taken`;
}

function skipsCard(scene: Scene, names: string[], isTaken: (name: string) => boolean): UnplacedBox {
  const taken = names.filter(isTaken).length;
  const members = membersOf({ scene, remarks: remarksOf(scene), note: 'skipped' }, names);
  const [title, note] = [countOf(names.length, 'version'), takenText(names.length, taken)];
  return {
    kind: 'declaration',
    title,
    note,
    description: `Skips ${title}, ${note}`,
    tone: 'neutral',
    faint: taken === 0,
    lit: names.includes(scene.selected?.name ?? ''),
    bundles: [],
    tags: [],
    members: { ...members, chipOf: (name) => ({ ...members.chipOf(name), faint: !isTaken(name) }) },
  };
}

/** Only one box fits right beneath an entry, so its skips join its skipRange. */
function withSkips(range: UnplacedBox, skips: UnplacedBox | undefined): UnplacedBox {
  if (!skips?.members) return range;
  const { members } = skips;
  return {
    ...range,
    description: `${range.description}. ${skips.description}`,
    faint: range.faint && skips.faint,
    lit: range.lit || skips.lit,
    members: {
      ...members,
      widestLabel: members.widestLabel + textWidth('skips ', TYPE.small),
      chipOf: (name) => ({ ...members.chipOf(name), text: `skips ${members.chipOf(name).text}` }),
    },
  };
}

function rangeCard({ pkg, selected }: Scene, entry: ChannelEntry, taken: number): UnplacedBox {
  let [held, reached] = [0, 0];
  for (const [start, end] of skipRangeSpans(pkg.bundles, entry).toSorted((a, b) => a[0] - b[0])) {
    held += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  const isValid = skipRangeOf(entry)?.valid;
  const note = !isValid
    ? 'invalid, so OLM ignores it'
    : held === 0
      ? 'holds no version'
      : `holds ${held}, ${takenText(held, taken)}`;
  return {
    kind: 'declaration',
    title: entry.skipRange!,
    note,
    description: `skipRange ${entry.skipRange} ${note}`,
    tone: isValid ? 'neutral' : 'bad',
    faint: taken === 0,
    lit: selected && edgesBetween(selected, entry).includes('skipRange'),
    bundles: [],
    tags: [],
  };
}
