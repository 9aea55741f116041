import { memoize } from '@/lib/base/memoize';
import { countOf } from '@/lib/base/text/words';
import { findEntry, type Channel } from '@/lib/catalog/model';
import { clip, textWidth, TYPE, type Box, type Chip, type Drawing, type Label, type Rect, type Size } from './drawing';
import { placesShown, type Weight } from './folding';
import { litPaths } from './journey';
import { routeMapOf } from './route-map';
import { followsChannel, hopsFrom, inVersionOrder, labelIn, versionNamed, type Scene } from './scene';
import { MARKERS, mostUrgent, remarksOf } from './tags';

const MARGIN = 16;
const WIDEST_NAME = 170;
const WIDEST_HEADING = 170;
const WIDEST_COLUMN = 44;
const FOLD_WIDTH = 56;
const SPACE = 2;

/** Every version, oldest first, and for each channel the hops from each of them to its head. */
const tableOf = memoize((scene: Scene): { names: string[]; hops: (number | undefined)[][] } => {
  const { pkg, strangers, channels } = scene;
  const names = inVersionOrder(scene, [...new Set([...pkg.bundles.map(({ name }) => name), ...strangers.keys()])]);
  const versions = names.map((name) => versionNamed(scene, name));
  return { names, hops: channels.map((channel) => versions.map((version) => hopsFrom(scene, channel, version))) };
});

/** Positions in the table: one version, or a fold of several that every channel treats alike. */
interface Column {
  first: number;
  last: number;
  x: number;
  width: number;
}

/** A lane for each channel and a column for each version, with the hops to that channel's head in each cell. */
export function layoutChannels(scene: Scene, canvas: Size): Drawing {
  const { pkg, channels, selected, rule } = scene;
  const { names, hops } = tableOf(scene);
  const remarks = remarksOf(scene);
  const nameOf = ({ name }: Channel): string => (name === pkg.defaultChannel ? `${name} (default)` : name);
  const widestName = Math.min(
    WIDEST_NAME,
    canvas.width / 3,
    Math.max(0, ...channels.map((each) => textWidth(nameOf(each), 12))),
  );
  const left = Math.round(MARGIN + 8 + widestName + 8);
  const columns = columnsOf(scene, left, canvas);
  const headingOf = ({ first, last }: Column): string =>
    first === last
      ? clip(labelIn(scene, names[first]!), WIDEST_HEADING, TYPE.small)
      : countOf(last - first + 1, 'version');
  const longest = columns.reduce((most, column) => Math.max(most, textWidth(headingOf(column), TYPE.small)), 0);
  const top = Math.round(longest * 0.77) + 26;
  const pitch = channels.length > 14 ? 22 : 32;
  const right = columns.length > 0 ? columns.at(-1)!.x + columns.at(-1)!.width : left;

  const lit = new Set(litPaths(scene).flat());
  const labels = columns.map((column): Label => {
    const bundle = column.first === column.last ? names[column.first] : undefined;
    const tone = mostUrgent(remarks.get(bundle ?? '')?.map((each) => each.tone) ?? []);
    const strong = bundle !== undefined && (bundle === selected?.name || tone !== 'neutral');
    return {
      kind: 'column',
      text: headingOf(column),
      bundle,
      tone,
      strong,
      x: column.x + column.width / 2,
      y: top - 9,
    };
  });
  const boxes = channels.map((channel, lane): Box => {
    const { error, head } = routeMapOf(pkg, channel, rule);
    const y = top + lane * pitch;
    const isChosen = channel === scene.channel && selected !== undefined;
    const tone = error ? 'bad' : channel.deprecation === undefined ? 'neutral' : 'warn';
    const text = clip(nameOf(channel), widestName, 12);
    labels.push({ kind: 'lane', text, tone, strong: isChosen, x: MARGIN + 8, y: y + (pitch - SPACE) / 2 });
    const chips = columns.flatMap((column): Chip | [] => {
      const cell = cellOf(
        scene,
        channel,
        names.slice(column.first, column.last + 1),
        hops[lane]!.slice(column.first, column.last + 1),
      );
      const inset = pitch > 22 ? 3 : 1;
      return cell
        ? {
            ...cell,
            lit: cell.bundle !== undefined && (isChosen ? lit.has(cell.bundle) : cell.bundle === selected?.name),
            x: column.x - MARGIN,
            y: inset,
            width: column.width - SPACE,
            height: pitch - SPACE - 2 * inset,
          }
        : [];
    });
    const note = error ? 'OLM cannot order it' : head === undefined ? 'no head' : `head ${labelIn(scene, head)}`;
    return {
      id: `b${lane}`,
      kind: 'lane',
      title: nameOf(channel),
      note,
      description: `Channel ${nameOf(channel)}, ${note}${tone === 'warn' ? ', deprecated' : ''}`,
      tone,
      selected: isChosen,
      bundles: [],
      chips,
      tags: [],
      x: MARGIN,
      y,
      width: right - MARGIN + SPACE,
      height: pitch - SPACE,
    };
  });
  const overhang = columns.length > 0 ? textWidth(headingOf(columns.at(-1)!), TYPE.small) * 0.65 : 0;
  return {
    view: 'channels',
    title: `${pkg.name}, ${countOf(channels.length, 'channel')}`,
    width: Math.max(canvas.width, Math.round(right + Math.max(MARGIN, overhang))),
    height: top + channels.length * pitch + MARGIN,
    boxes,
    arrows: [],
    labels,
    isFolded: columns.length < names.length,
    frozen: { x: left - SPACE, y: top - SPACE },
  };
}

function columnsOf(scene: Scene, left: number, canvas: Size): Column[] {
  const { names, hops } = tableOf(scene);
  const remarks = remarksOf(scene);
  const most = hops.reduce((high, lane) => lane.reduce<number>((best, count) => Math.max(best, count ?? 0), high), 0);
  const narrowest = Math.max(2, String(most).length) * 7 + 5;
  const overhang = Math.min(WIDEST_HEADING, textWidth(labelIn(scene, names.at(-1) ?? ''), TYPE.small)) * 0.65;
  const room = canvas.width - left - Math.max(MARGIN, overhang);

  const stateAt = (lane: number, index: number): number =>
    Number(hops[lane]![index] !== undefined) + 2 * Number(findEntry(scene.channels[lane]!, names[index]) !== undefined);
  const endsRun = (index: number): boolean =>
    hops.some(
      (lane, at) =>
        lane[index] === 0 ||
        stateAt(at, index) !== stateAt(at, index + 1) ||
        stateAt(at, index) !== stateAt(at, index - 1),
    );
  let shown = names.map(() => true);
  if (!scene.unfold && canvas.height !== Infinity && names.length * narrowest > room) {
    const weights = names.map((name, index): Weight => {
      const isKept = name === scene.selected?.name || remarks.get(name)?.some(({ marker }) => marker) || endsRun(index);
      return isKept ? 'kept' : 'plain';
    });
    const folds = weights.filter((weight, index) => weight === 'plain' && weights[index - 1] !== 'plain').length;
    shown = placesShown(weights, Math.floor((room - folds * (FOLD_WIDTH - narrowest)) / narrowest));
  }
  const spans = shown.flatMap((isShown, first) => {
    if (isShown) return { first, last: first };
    return shown[first - 1] ? { first, last: shown.indexOf(true, first) - 1 } : [];
  });
  const folds = spans.filter(({ first, last }) => first < last).length;
  const fitting = Math.floor((room - folds * FOLD_WIDTH) / (spans.length - folds));
  // Where it has to pan anyway, the cells need not be cramped.
  const cellWidth = fitting < narrowest ? narrowest + 5 : Math.min(fitting, WIDEST_COLUMN);
  let x = left;
  return spans.map((span) => {
    const width = span.first < span.last ? Math.max(FOLD_WIDTH, 2 * narrowest + 4) : cellWidth;
    x += width;
    return { ...span, x: x - width, width };
  });
}

/** Nothing where a version is not in the channel and cannot switch to it. */
function cellOf(
  scene: Scene,
  channel: Channel,
  names: string[],
  counts: (number | undefined)[],
): Omit<Chip, keyof Rect> | undefined {
  const name = names[0]!;
  const [hops] = counts;
  const outside = !findEntry(channel, name);
  if (hops === undefined && outside) return undefined;
  const isFold = names.length > 1;
  const who = isFold ? `${labelIn(scene, name)} to ${labelIn(scene, names.at(-1)!)}` : labelIn(scene, name);
  const sorted = counts.toSorted((a = 0, b = 0) => b - a);
  const count = [...new Set([sorted[0], sorted.at(-1)])].join('–');
  const fate =
    hops === undefined
      ? 'no route to the head'
      : hops === 0
        ? 'the head'
        : `${count} ${count === '1' ? 'hop' : 'hops'} to the head`;
  const live =
    remarksOf(scene).has(name) && !isFold
      ? scene.markers.filter((marker) => marker.bundle === name && followsChannel(marker, channel))
      : [];
  const tone = live.length > 0 ? mostUrgent(live.map(({ kind }) => MARKERS[kind].tone)) : 'accent';
  const states = [...new Set(live.map(({ kind }) => `, ${MARKERS[kind].text}`))].join('');
  return {
    text: hops === undefined ? '×' : hops === 0 ? '★' : count,
    description: `${who} ${outside ? 'can switch to' : 'in'} ${channel.name}: ${fate}${states}`,
    bundle: isFold ? undefined : name,
    channel: channel.name,
    tone: hops === undefined ? 'bad' : tone,
    outside,
    isHead: hops === 0 && live.length === 0,
    selected: !isFold && name === scene.selected?.name && channel === scene.channel,
  };
}
