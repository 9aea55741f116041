import { Failure } from '@/lib/base/errors';
import { memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import { compareVersionText, parseVersion } from '@/lib/base/versions/version';
import { headsOf } from '@/lib/catalog/channel-order';
import { labelOf } from '@/lib/catalog/labels';
import { findBundle, findChannel, findEntry, type CatalogPackage, type Channel } from '@/lib/catalog/model';
import type { Installed } from '@/lib/catalog/next-hop';
import { requireStart } from '@/lib/catalog/routes/endpoints';
import { OLM_V0, OLM_V1, type SuccessorRule } from '@/lib/catalog/routes/successor-rules';
import type { AdmittedRange, ChannelHead, GraphMark, GraphMarker, GraphRoute } from '@/lib/state/overlays';
import { oldestFirst, routeMapOf, type RouteMap } from './route-map';

/** All that a picture depends on, but for its view and its size. */
export interface GraphInput {
  /** It may be invalid, as a catalog that is being edited is. */
  pkg: CatalogPackage;
  /** Whose rule picks the next hop. OLM v0's unless set. */
  generation?: 'v0' | 'v1';
  /** Set where the edges are unknown. */
  knownHeads?: ChannelHead[];
  markers?: GraphMarker[];
  marks?: GraphMark[];
  /** Lit in place of the route from the selected or the installed versions. */
  route?: GraphRoute;
  admitted?: AdmittedRange;
  /** The package as it was. Hops that were added or removed since are drawn, and so is who is stranded. */
  before?: CatalogPackage;
  /** By default the one that suits the selection, the cluster or the comparison, or else the package's default. */
  channel?: string;
  /** A bundle's name, a version or `NAME@VERSION`. The catalog need not have it. */
  selected?: string;
  unfold?: boolean;
  /** Also draws the hops that the other OLM takes instead. */
  differences?: boolean;
}

export interface Selection extends Installed {
  /** What had to be assumed about a version that the catalog lacks. */
  caveat?: string;
}

/** The input with every choice made. */
export interface Scene extends Omit<GraphInput, 'channel' | 'selected'> {
  rule: SuccessorRule;
  markers: GraphMarker[];
  /** Those of the channel shown. */
  marks: GraphMark[];
  /** The default channel, then the others by newest head. */
  channels: Channel[];
  channel: Channel;
  map: RouteMap;
  selected?: Selection;
  /** Versions that the package lacks, and that a marker, a mark or the selection names. */
  strangers: Map<string, Installed>;
}

export function sceneOf(input: GraphInput): Scene {
  const { pkg, before, markers = [], marks = [] } = input;
  const rule = input.generation === 'v1' ? OLM_V1 : OLM_V0;
  const strangers = new Map<string, Installed>();
  for (const { bundle: name, version } of [...marks, ...markers]) {
    if (findBundle(pkg, name) || strangers.get(name)?.version) continue;
    strangers.set(name, { name, version: version ?? (before && findBundle(before, name)?.version) ?? '' });
  }
  const selected = input.selected ? selectionOf({ ...input, strangers }, input.selected) : undefined;
  if (selected && !findBundle(pkg, selected.name)) strangers.set(selected.name, selected);

  const gone = (before?.channels ?? []).filter(({ name }) => !findChannel(pkg, name));
  const channels = [...channelsOf(pkg), ...gone.map(({ name }) => ({ name, entries: [] }))];
  const partial = { ...input, rule, markers, marks, channels, selected, strangers };
  const channel = channels.find(({ name }) => name === input.channel) ?? chooseChannel(partial);
  return {
    ...partial,
    channel,
    map: routeMapOf(pkg, channel, rule),
    marks: marks.filter((mark) => !mark.channel || mark.channel === channel.name),
  };
}

function channelsOf(pkg: CatalogPackage): Channel[] {
  const newest = (channel: Channel): string | undefined => findBundle(pkg, headsOf(channel)[0]?.name)?.version;
  const rank = ({ name }: Channel): number => Number(name !== pkg.defaultChannel);
  return pkg.channels.toSorted(
    (a, b) => rank(a) - rank(b) || compareVersionText(newest(b), newest(a)) || compareText(a.name, b.name),
  );
}

/** Nothing where the text is neither a version nor a name that the package knows. */
export function selectionOf(
  { pkg, before, strangers }: Pick<Scene, 'pkg' | 'before' | 'strangers'>,
  text: string,
): Selection | undefined {
  const version = text.replace(/^v(?=\d)/, '');
  const outsiders = [...strangers.values(), ...(before?.bundles ?? [])].filter(({ name }) => !findBundle(pkg, name));
  const known =
    findBundle(pkg, text) ??
    outsiders.find(({ name }) => name === text) ??
    pkg.bundles.find((bundle) => bundle.version === version && !bundle.release) ??
    outsiders.find((outsider) => outsider.version === version);
  if (known) return known;
  try {
    const { from, caveat } = requireStart(pkg, text);
    return caveat ? { ...from, caveat } : from;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (parseVersion(version))
      return pkg.bundles.find((bundle) => bundle.version === version) ?? { name: text, version };
    return pkg.channels.some((channel) => findEntry(channel, text)) ? { name: text, version: '' } : undefined;
  }
}

type Rules = Pick<Scene, 'pkg' | 'rule' | 'before'>;

/** The package with the bundles that have left it, so that one pass finds the hops of them all. No channel lists them. */
const withRemoved = memoize((before: CatalogPackage) =>
  memoize((pkg: CatalogPackage): CatalogPackage => {
    const isGone = ({ name }: Installed): boolean =>
      !findBundle(pkg, name) && !pkg.channels.some((channel) => findEntry(channel, name));
    return { ...pkg, bundles: [...pkg.bundles, ...before.bundles.filter(isGone)] };
  }),
);

/** The bundle that OLM goes to in a channel, dependencies aside. */
export function nextFrom({ pkg, rule, before }: Rules, channel: Channel, from: Installed): string | undefined {
  if (findBundle(pkg, from.name)) return rule.next(pkg, channel).get(from.name);
  const wider = before && withRemoved(before)(pkg);
  if (wider && findBundle(wider, from.name)?.version === from.version) return rule.next(wider, channel).get(from.name);
  return rule.nextFromOutside(pkg, channel, from);
}

/** How many hops take a version to a channel's head, if any do. */
export function hopsFrom(rules: Rules, channel: Channel, from: Installed): number | undefined {
  const isKnown = findBundle(rules.pkg, from.name) !== undefined;
  const start = isKnown ? from.name : nextFrom(rules, channel, from);
  const arrival = start === undefined ? undefined : routeMapOf(rules.pkg, channel, rules.rule).arrivalOf(start);
  return arrival?.end === 'head' ? arrival.hops + Number(!isKnown) : undefined;
}

/** The channels in which a version reaches the head, those that hold it first. */
export function channelsWithRoute(scene: Rules & Pick<Scene, 'channels'>, from: Installed): Channel[] {
  const lacks = (channel: Channel): number => Number(!findEntry(channel, from.name));
  return scene.channels
    .filter((channel) => hopsFrom(scene, channel, from) !== undefined)
    .sort((a, b) => lacks(a) - lacks(b));
}

function chooseChannel(scene: Omit<Scene, 'channel' | 'map'>): Channel {
  const { pkg, rule, channels, selected, markers, marks, route, before } = scene;
  const named = (name: string | undefined): Channel | undefined => channels.find((channel) => channel.name === name);
  const holding = (bundle: string | undefined): Channel | undefined =>
    channels.find((channel) => findEntry(channel, bundle));
  const isChanged = (channel: Channel): boolean => {
    const old = before && findChannel(before, channel.name);
    const [was, now] = [old ? rule.next(before, old) : new Map<string, string>(), rule.next(pkg, channel)];
    return (
      old?.entries.length !== channel.entries.length ||
      was.size !== now.size ||
      [...was].some(([from, to]) => now.get(from) !== to)
    );
  };
  const [marker] = markers;
  const marked = new Set(marks.map(({ channel }) => channel));
  const usual = named(route?.hops.at(-1)?.channel) ??
    named(marker?.channel) ??
    holding(marker?.forecast?.path.at(-1) ?? marker?.bundle) ??
    (before && channels.find(isChanged)) ??
    channels.find(({ name }) => marked.has(name)) ??
    holding(marks[0]?.bundle) ??
    channels[0] ?? { name: '', entries: [] };
  if (!selected || route?.hops.length) return usual;
  const isInUsual =
    findEntry(usual, selected.name) ||
    nextFrom(scene, usual, selected) !== undefined ||
    markers.some(({ bundle, channel = usual.name }) => bundle === selected.name && channel === usual.name);
  if (isInUsual) return usual;
  const subscribed = named(markers.find(({ bundle }) => bundle === selected.name)?.channel);
  return subscribed ?? channelsWithRoute(scene, selected)[0] ?? holding(selected.name) ?? usual;
}

/** Any version on the picture, with an empty version where nothing gives it. */
export function versionNamed({ pkg, before, strangers }: Scene, name: string): Installed {
  return findBundle(pkg, name) ?? strangers.get(name) ?? (before && findBundle(before, name)) ?? { name, version: '' };
}

/** Oldest first, with each version that the package lacks in its place among the others. */
export function inVersionOrder(scene: Scene, names: string[]): string[] {
  const known = oldestFirst(
    scene.pkg,
    names.filter((name) => findBundle(scene.pkg, name)),
  );
  if (known.length === names.length) return known;
  const versionOf = (name: string): string => versionNamed(scene, name).version;
  const outside = names.filter((name) => !findBundle(scene.pkg, name));
  // The sort merges the run that is in order already, in linear time.
  return [...known, ...outside].sort((a, b) => compareVersionText(versionOf(a), versionOf(b)));
}

export function labelIn(scene: Scene, name: string): string {
  if (findBundle(scene.pkg, name)) return labelOf(scene.pkg, name);
  const prefix = `${scene.pkg.name}.`;
  return versionNamed(scene, name).version || (name.startsWith(`${prefix}v`) ? name.slice(prefix.length) : name);
}

/** A Subscription that names no channel follows them all. */
export function followsChannel({ channel }: GraphMarker, shown: Channel): boolean {
  return !channel || channel === shown.name;
}
