import { groupBy } from '@/lib/base/group-by';
import { memoize } from '@/lib/base/memoize';
import type { Tone } from '@/lib/base/text/tone';
import { listOf } from '@/lib/base/text/words';
import { findBundle } from '@/lib/catalog/model';
import type { GraphMarker, MarkTone } from '@/lib/state/overlays';
import type { TagText } from './cards';
import { followsChannel, type Scene } from './scene';

/** Something that stands out about one version. */
export interface VersionRemark extends TagText {
  /** In full, with every name that the tag leaves out. */
  spoken: string;
  detail?: string;
}

export const MARKERS: Record<GraphMarker['kind'], { text: string; tone: Tone }> = {
  failed: { text: 'Failed', tone: 'bad' },
  installed: { text: 'Installed', tone: 'ok' },
  installing: { text: 'Installing', tone: 'info' },
  pinned: { text: 'Pinned', tone: 'accent' },
  waiting: { text: 'Waiting', tone: 'warn' },
};

export const MARK_TONES: Record<MarkTone, Tone> = {
  error: 'bad',
  warning: 'warn',
  info: 'info',
  added: 'ok',
  removed: 'bad',
  changed: 'warn',
};

const BY_URGENCY: Tone[] = ['bad', 'warn', 'ok', 'info', 'accent', 'neutral'];

export function mostUrgent(tones: Tone[]): Tone {
  return BY_URGENCY.find((tone) => tones.includes(tone)) ?? 'neutral';
}

export function remark(text: string, tone: Tone, detail?: string): VersionRemark {
  return { text, tone, spoken: text, detail };
}

/** By bundle name: the cluster's state, the hops that it passes over, the marks, and deprecations. */
export const remarksOf = memoize((scene: Scene): Map<string, VersionRemark[]> => {
  const remarks = new Map<string, VersionRemark[]>();
  const add = (bundle: string, added: VersionRemark): void => {
    const known = remarks.get(bundle) ?? [];
    const isKnown = known.some(({ text, detail }) => text === added.text && detail === added.detail);
    if (!isKnown) remarks.set(bundle, [...known, added]);
  };

  for (const same of groupBy(scene.markers, ({ kind, bundle }) => `${kind} ${bundle}`).values()) {
    const { kind, bundle } = same[0]!;
    const whoOf = (marker: GraphMarker): string | [] =>
      marker.label ? `${marker.label}${followsChannel(marker, scene.channel) ? '' : ` (on ${marker.channel})`}` : [];
    const who = [...new Set(same.flatMap(whoOf))];
    const { text, tone } = MARKERS[kind];
    const note = who.length > 1 && who.join(', ').length > 24 ? `${who[0]} +${who.length - 1}` : who.join(', ');
    add(bundle, { text, tone, marker: kind, note, spoken: who.length > 0 ? `${text} in ${listOf(who, 8)}` : text });
  }
  for (const same of groupBy(blockedHops(scene), ({ bundle, message }) => `${bundle}\n${message}`).values()) {
    const { bundle, heldBy, message } = same[0]!;
    const note = `by ${heldBy.length > 0 ? listOf(heldBy, 2) : 'its requirements'}`;
    const namespaces = [...new Set(same.flatMap(({ label }) => label ?? []))];
    const detail = namespaces.length > 0 ? `In ${listOf(namespaces, 3)}, ${message}` : message;
    add(bundle, { text: 'Blocked', tone: 'warn', note, spoken: `Blocked ${note}`, detail });
  }
  for (const { bundle, label, tone, detail } of scene.marks) add(bundle, remark(label, MARK_TONES[tone], detail));
  for (const { name, deprecation, unselectable } of scene.pkg.bundles) {
    const never =
      unselectable && scene.generation !== 'v1' && 'It has the olm.deprecated property, so OLM never picks it.';
    if (deprecation !== undefined || unselectable) add(name, remark('Deprecated', 'warn', never || deprecation));
  }
  for (const name of scene.strangers.keys()) {
    if (!scene.before || !findBundle(scene.before, name)) add(name, remark('Not in the catalog', 'neutral'));
  }
  const { range, bundles = [] } = scene.admitted ?? {};
  for (const name of bundles)
    add(name, remark('In range', 'neutral', `The extension's version, "${range}", admits it.`));
  return remarks;
});

/** The hops that the forecasts in this channel pass over. */
export function blockedHops({
  markers,
  channel,
}: Scene): (NonNullable<GraphMarker['forecast']>['blocked'][number] & { label?: string })[] {
  return markers
    .filter((marker) => followsChannel(marker, channel))
    .flatMap(({ forecast, label }) => forecast?.blocked.map((hop) => ({ ...hop, label })) ?? []);
}

const MOST_TAGS = 4;

/** The tags of a box. Where it holds several versions, a tag says which or how many it is about. */
export function tagsFor(remarks: [label: string, remarks: VersionRemark[]][], size: number): TagText[] {
  const all = remarks.flatMap(([label, own]) => own.map((each) => ({ label, ...each })));
  const tags = [...groupBy(all, ({ text, marker, label }) => (marker ? `${text} ${label}` : text)).values()].map(
    (same): TagText => {
      const { text, tone, note, marker, label } = same[0]!;
      const count = new Set(same.map((each) => each.label)).size;
      if (count === size) return { text, tone, note, marker };
      return { text: `${text}: ${count === 1 ? label : count}`, tone, note, marker };
    },
  );
  tags.sort((a, b) => Number(!a.marker) - Number(!b.marker));
  if (tags.length <= MOST_TAGS) return tags;
  const rest = tags.slice(MOST_TAGS - 1);
  return [
    ...tags.slice(0, MOST_TAGS - 1),
    { text: `${rest.length} more`, tone: mostUrgent(rest.map(({ tone }) => tone)) },
  ];
}
