import { memoize } from '@/lib/base/memoize';
import type { Tone } from '@/lib/base/text/tone';
import { compareVersions, parseVersion } from '@/lib/base/versions/version';
import { arrivalsOver, type UpgradeEnd } from '@/lib/catalog/arrivals';
import { findBundle, findChannel, findEntry } from '@/lib/catalog/model';
import { OLM_V0, OLM_V1 } from '@/lib/catalog/routes/successor-rules';
import { versionIndex } from '@/lib/base/versions/version-index';
import type { Arrow } from './drawing';
import { litPaths, liveJourneys } from './journey';
import { forestOf, hopsToHead, routeMapOf, type Forest } from './route-map';
import { followsChannel, inVersionOrder, nextFrom, versionNamed, type Scene } from './scene';
import { blockedHops, remark, remarksOf, type VersionRemark } from './tags';

/** A hop that is not plain: why it stands out, or why it is drawn though OLM does not take it. */
export interface NotedHop {
  to: string;
  role: Arrow['role'];
  tone?: Tone;
  label?: string;
}

/** What the Route view has to draw, before anything is grouped, folded or placed. */
export interface RouteHops {
  /** Oldest first. */
  names: string[];
  next: Map<string, string>;
  arrivalOf: (name: string) => UpgradeEnd;
  forest: Forest;
  /** By the version that they leave. */
  noted: Map<string, NotedHop[]>;
  remarks: Map<string, VersionRemark[]>;
  /** The versions that a comparison found to reach the head no longer. */
  stranded: Set<string>;
}

export const routeHopsOf = memoize((scene: Scene): RouteHops => {
  const { pkg, channel, map, selected, knownHeads } = scene;
  const next = new Map(knownHeads ? [] : map.next);
  const names = new Set([...channel.entries.map(({ name }) => name), ...next.keys()]);
  const noted = new Map<string, NotedHop[]>();
  const remarks = new Map(remarksOf(scene));
  const draft: Draft = {
    scene,
    next,
    include: (name) => {
      const isStranger = !findBundle(pkg, name) && !knownHeads && !next.has(name);
      const to = isStranger ? nextFrom(scene, channel, versionNamed(scene, name)) : undefined;
      if (to !== undefined && to !== name) next.set(name, to);
      names.add(name);
    },
    note: (from, hop) => {
      const known = noted.get(from) ?? [];
      if (!known.some(({ to }) => to === hop.to)) noted.set(from, [...known, hop]);
      names.add(from).add(hop.to);
    },
    say: (name, said) => void remarks.set(name, [said, ...(remarks.get(name) ?? [])]),
  };

  // An install whose channel is gone would otherwise be on no picture at all.
  for (const marker of scene.markers) {
    if (followsChannel(marker, channel) || !findChannel(pkg, marker.channel)) draft.include(marker.bundle);
  }
  for (const { bundle, channel: only } of scene.marks) if (only || !findBundle(pkg, bundle)) draft.include(bundle);
  if (selected) draft.include(selected.name);
  let stranded = new Set<string>();
  if (!knownHeads) {
    noteDetours(draft);
    stranded = noteComparison(draft);
    if (scene.differences) noteDifferences(draft);
    noteDowngrades(scene, next, noted);
  }
  const head = headIn(scene);
  if (head !== undefined) names.add(head);
  const sorted = inVersionOrder(scene, [...names]);
  return {
    names: sorted,
    next,
    noted,
    remarks,
    stranded,
    arrivalOf: arrivalsOver(next, head),
    forest: forestOf(sorted, next, head),
  };
});

export function headIn({ knownHeads, channel, map }: Scene): string | undefined {
  return knownHeads ? knownHeads.find((known) => known.channel === channel.name)?.bundle : map.head;
}

interface Draft {
  scene: Scene;
  next: Map<string, string>;
  include: (name: string) => void;
  /** The first note on a hop stands. */
  note: (from: string, hop: NotedHop) => void;
  say: (name: string, said: VersionRemark) => void;
}

/** Where a forecast or a given route leaves the channel's own hops. */
function noteDetours({ scene, next, include, note }: Draft): void {
  for (const { from, bundle } of blockedHops(scene)) {
    include(bundle);
    if (from === undefined) continue;
    include(from);
    note(from, { to: bundle, role: next.get(from) === bundle ? 'hop' : 'blocked', tone: 'warn', label: 'blocked' });
  }
  const channelTo = new Map(scene.route?.hops.map(({ bundle, channel }) => [bundle, channel]));
  for (const path of [...litPaths(scene), ...liveJourneys(scene).map((journey) => journey.path)]) {
    path.forEach((from, index) => {
      include(from);
      const to = path[index + 1];
      if (to === undefined || to === from || next.get(from) === to) return;
      const other = channelTo.get(to) ?? scene.channel.name;
      note(from, { to, role: 'detour', label: other === scene.channel.name ? 'forecast' : `in ${other}` });
      if (!next.has(from) && !findEntry(scene.channel, from)) next.set(from, to);
    });
  }
}

function noteComparison({ scene, next, include, note, say }: Draft): Set<string> {
  const { pkg, before, channel, rule, map } = scene;
  if (!before) return new Set();
  const old = routeMapOf(before, findChannel(before, channel.name) ?? { name: channel.name, entries: [] }, rule);
  const arrived = hopsToHead(old);
  const oldNames = new Set([...old.channel.entries.map(({ name }) => name), ...old.next.keys()]);
  for (const name of oldNames) {
    include(name);
    if (!findBundle(pkg, name)) say(name, remark('Removed', 'neutral'));
    else if (findEntry(old.channel, name) && !findEntry(channel, name))
      say(name, remark('Leaves the channel', 'neutral'));
  }
  for (const { name } of channel.entries) if (!findEntry(old.channel, name)) say(name, remark('Added', 'ok'));
  for (const [from, to] of next)
    if (old.next.get(from) !== to) note(from, { to, role: 'hop', tone: 'ok', label: 'added' });
  for (const [from, to] of old.next) {
    if (next.get(from) !== to) note(from, { to, role: 'removed', tone: 'bad', label: 'removed' });
  }
  const arrivalOf = arrivalsOver(next, map.head);
  const stranded = new Set([...arrived.keys()].filter((name) => arrivalOf(name).end !== 'head'));
  for (const name of stranded) say(name, remark('Stranded', 'bad', 'It reached the head before, and no longer does.'));
  return stranded;
}

/** The versions from which the other OLM goes elsewhere, with where it goes. */
export function differencesIn({ pkg, channel, rule, map }: Scene): Map<string, string | undefined> {
  const other = (rule === OLM_V0 ? OLM_V1 : OLM_V0).next(pkg, channel);
  const names = new Set([...map.next.keys(), ...other.keys()]);
  return new Map(
    [...names].flatMap((name) => (other.get(name) === map.next.get(name) ? [] : [[name, other.get(name)]])),
  );
}

function noteDifferences({ scene, next, note, say }: Draft): void {
  const [own, other] = scene.rule === OLM_V0 ? ['OLM v0', 'OLM v1'] : ['OLM v1', 'OLM v0'];
  for (const [from, to] of differencesIn(scene)) {
    if (next.has(from)) note(from, { to: next.get(from)!, role: 'hop', label: own });
    if (to === undefined) say(from, remark(`${other} stays`, 'info'));
    else note(from, { to, role: 'other-olm', tone: 'warn', label: other });
  }
}

/** A downgrade is red, whatever else is said of its hop. */
function noteDowngrades(scene: Scene, next: Map<string, string>, noted: Map<string, NotedHop[]>): void {
  const parsed = new Map(versionIndex(scene.pkg.bundles).map(({ item, version }) => [item.name, version]));
  for (const [from, to] of next) {
    const [was, now] = [parsed.get(from) ?? parseVersion(versionNamed(scene, from).version), parsed.get(to)];
    if (!was || !now || compareVersions(now, was) >= 0) continue;
    const known = noted.get(from) ?? [];
    const label = [known.find((hop) => hop.to === to)?.label ?? [], 'downgrade'].flat().join(', ');
    noted.set(from, [...known.filter((hop) => hop.to !== to), { to, role: 'hop', tone: 'bad', label }]);
  }
}
