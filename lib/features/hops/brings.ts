import { countOf, listOf } from '@/lib/base/text/words';
import { findBundle, type CatalogPackage } from '@/lib/catalog/model';
import type { Requirement } from '@/lib/catalog/properties';
import { describeRequirement } from '@/lib/catalog/requirements';
import type { GraphForecast, GraphMarker } from '@/lib/state/overlays';
import type { HopEnds, ReviewedHop } from './review';

/** The most pressing first. `nothing` is known, and `unknown` is not. */
const TOPICS = ['failure', 'blocked', 'permissions', 'crds', 'dependency', 'other', 'unknown', 'nothing'] as const;

/** One thing that a hop brings. */
export interface Brought {
  topic: (typeof TOPICS)[number];
  tone: 'error' | 'warning' | 'info' | 'calm';
  text: string;
}

/** The catalog tells a new dependency, and the forecast a block, even where no manifest can be read. */
export function broughtBy(
  pkg: CatalogPackage,
  hop: HopEnds,
  reviews: ReviewedHop[],
  markers: GraphMarker[] = [],
): Brought[] {
  const blocks = blocksOf(hop, markers).map(({ heldBy }): Brought => {
    const text = `blocked by ${heldBy.length > 0 ? listOf(heldBy, 2) : 'its requirements'}`;
    return { topic: 'blocked', tone: 'error', text };
  });
  const changes = reviews.length > 0 ? reviews.flatMap(changesOf) : [UNKNOWN];
  const all = [...blocks, ...newRequirements(pkg, hop), ...changes];
  const worst = TOPICS.flatMap((topic) => {
    const same = all.filter((each) => each.topic === topic);
    return same.find(({ tone }) => tone === 'warning') ?? same[0] ?? [];
  });
  return worst.length > 0
    ? worst
    : [{ topic: 'nothing', tone: 'calm', text: 'no new permission, CRD change or dependency' }];
}

/** Where the resolver passes over this hop, each with the namespace that it happens in. */
export function blocksOf(
  { from, to }: HopEnds,
  markers: GraphMarker[],
): (GraphForecast['blocked'][0] & { label?: string })[] {
  return markers.flatMap(({ forecast, label }) =>
    (forecast?.blocked ?? []).filter((hop) => hop.from === from && hop.bundle === to).map((hop) => ({ ...hop, label })),
  );
}

const UNKNOWN: Brought = { topic: 'unknown', tone: 'info', text: 'what it changes is unknown' };

function changesOf({ headline, bundles }: ReviewedHop): Brought[] {
  const gained = bundles.flatMap(({ permissions }) => permissions.gained);
  const crds = bundles.flatMap((bundle) => bundle.crds).filter(({ change }) => change !== 'unchanged');
  const changed = crds.filter(({ change }) => change !== 'not-checked');
  const installed = bundles.slice(1).flatMap(({ move }) => (move.replaces ? [] : (move.package ?? move.csv)));
  const endpoints = bundles
    .flatMap(({ workloads }) => (workloads.known ? workloads.value : []))
    .filter(({ topic, before }) => (topic === 'Webhook' || topic === 'API service') && before === undefined);
  const isUnread = bundles.some(({ workloads }) => !workloads.known);
  const isPartial =
    changed.length < crds.length ||
    bundles.some(({ unread, permissions }) => unread || permissions.notChecked.length > 0);
  const isDangerous = gained.some(({ dangers }) => dangers.length > 0);
  const isBreaking = changed.some(
    ({ change, fields }) => change === 'removed' || fields.some((field) => field.change !== 'added' && field.affected),
  );
  const found: (Brought | false)[] = [
    headline.tone === 'error' && { topic: 'failure', tone: 'error', text: headline.text },
    gained.length > 0 && {
      topic: 'permissions',
      tone: isDangerous ? 'warning' : 'info',
      text: countOf(gained.length, 'new permission'),
    },
    changed.length > 0 && {
      topic: 'crds',
      tone: isBreaking ? 'warning' : 'info',
      text: countOf(changed.length, 'CRD change'),
    },
    installed.length > 0 && { topic: 'dependency', tone: 'warning', text: `also installs ${listOf(installed, 2)}` },
    endpoints.length > 0 && { topic: 'other', tone: 'info', text: 'a new webhook or API service' },
    isUnread ? UNKNOWN : isPartial && { ...UNKNOWN, text: 'some of what it changes is unknown' },
  ];
  return found.filter((each) => each !== false);
}

function newRequirements(pkg: CatalogPackage, { from, to }: HopEnds): Brought[] {
  const [before, after] = [findBundle(pkg, from), findBundle(pkg, to)];
  if (!before || !after) return [];
  // Another range of a package that it already needs is no new dependency.
  const keyOf = (need: Requirement): string => (need.type === 'package' ? need.packageName : describeRequirement(need));
  const had = new Set(before.requires.map(keyOf));
  const added = after.requires.filter((need) => !had.has(keyOf(need))).map(describeRequirement);
  return added.length > 0 ? [{ topic: 'dependency', tone: 'info', text: `newly needs ${listOf(added, 2)}` }] : [];
}
