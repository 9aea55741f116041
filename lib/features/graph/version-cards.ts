import { countOf } from '@/lib/base/text/words';
import { findEntry } from '@/lib/catalog/model';
import type { UnplacedBox, Members } from './cards';
import { textWidth, TYPE, type Emphasis } from './drawing';
import { labelIn, type Scene } from './scene';
import { mostUrgent, tagsFor, type VersionRemark } from './tags';

/** What a view says about the versions of one card. */
export interface Telling extends Partial<Emphasis> {
  scene: Scene;
  remarks: Map<string, VersionRemark[]>;
  note: string;
}

function describe({ scene, remarks, note }: Telling, name: string): string {
  const outside = findEntry(scene.channel, name) || scene.strangers.has(name) ? [] : `not in ${scene.channel.name}`;
  const spoken = new Set(remarks.get(name)?.map((each) => each.spoken));
  return `${labelIn(scene, name)} ${[note, outside, ...spoken].flat().filter(Boolean).join(', ')}`;
}

function emphasisOf({ scene, remarks, tone }: Telling, name: string): Emphasis {
  const own = remarks.get(name) ?? [];
  const live = own.filter(({ marker }) => marker);
  return {
    tone: tone ?? mostUrgent((live.length > 0 ? live : own).map((each) => each.tone)),
    selected: name === scene.selected?.name,
    outside: !findEntry(scene.channel, name),
  };
}

export function membersOf(telling: Telling, names: string[]): Members {
  const { scene, remarks } = telling;
  const longest = names.reduce(
    (best, name) => (labelIn(scene, name).length > best.length ? labelIn(scene, name) : best),
    '',
  );
  return {
    names,
    widestLabel: textWidth(longest, TYPE.small),
    isKept: (name) => name === scene.selected?.name || (remarks.get(name)?.some(({ marker }) => marker) ?? false),
    isMinor: (name) => !findEntry(scene.channel, name) && !remarks.has(name),
    chipOf: (name) => ({
      ...emphasisOf(telling, name),
      bundle: name,
      text: labelIn(scene, name),
      description: describe(telling, name),
    }),
  };
}

export function tagsOf({ scene, remarks }: Telling, names: string[]): UnplacedBox['tags'] {
  const remarked = names.filter((name) => remarks.has(name));
  return tagsFor(
    remarked.map((name) => [labelIn(scene, name), remarks.get(name)!]),
    names.length,
  );
}

/** A stop for one version, and a group for several. */
export function cardOf(telling: Telling, names: string[], isHead = false): UnplacedBox {
  const { scene, note, lit, faint, tone = 'neutral' } = telling;
  const shared = { note, lit, faint, bundles: names, tags: tagsOf(telling, names) };
  if (names.length > 1) {
    const title = countOf(names.length, 'version');
    return {
      ...shared,
      kind: 'group',
      tone,
      title,
      description: `${title}, ${note}`,
      members: membersOf(telling, names),
    };
  }
  const name = names[0]!;
  return {
    ...shared,
    ...emphasisOf(telling, name),
    kind: isHead ? 'head' : 'stop',
    title: labelIn(scene, name),
    description: describe(telling, name),
  };
}
