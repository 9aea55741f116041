import { groupBy } from '@/lib/base/group-by';
import { compareText, countOf, listOf } from '@/lib/base/text/words';
import { labelOf } from '@/lib/catalog/labels';
import { findPackage, type Catalog } from '@/lib/catalog/model';
import type { Comparable } from './comparable';
import { describeFieldChange, type CatalogDiff } from './diff';
import type { Difference } from './differences';
import type { ExtensionImpact } from './extensions';
import type { Impact } from './subscribers';

export interface DiffLine {
  package: string;
  change: 'added' | 'removed' | 'changed';
  text: string;
}

/** The differences in words, by package. What comes or goes with its package or channel is not said again. */
export function describeDifferences(diff: CatalogDiff, before: Catalog, after: Catalog): DiffLine[] {
  const lines = (['removed', 'added', 'changed'] as const).flatMap((change) =>
    [...groupBy(diff[change], (item) => item.package)].flatMap(([name, items]) => {
      const pkg = findPackage(change === 'removed' ? before : after, name)!;
      const label = ({ bundle }: Difference): string => labelOf(pkg, bundle!);
      const texts =
        change === 'changed' ? items.flatMap((item) => describeChanged(item, label)) : describeWhole(items, label);
      return texts.map((text) => ({ package: name, change, text }));
    }),
  );
  return lines.sort((a, b) => compareText(a.package, b.package));
}

function describeChanged(item: Difference, label: (item: Difference) => string): string[] {
  const subject = [item.bundle !== null && label(item), item.channel !== null && `channel ${item.channel}`].filter(
    Boolean,
  );
  return item.fields!.map((field) => [subject.join(' in '), describeFieldChange(field)].filter(Boolean).join(', '));
}

function describeWhole(items: Difference[], label: (item: Difference) => string): string[] {
  const byKind = groupBy(items, ({ kind }) => kind);
  const [bundles = [], channels = [], entries = []] = (['bundle', 'channel', 'entry'] as const).map((kind) =>
    byKind.get(kind),
  );
  if (byKind.has('package')) {
    return [`the package, with ${countOf(channels.length, 'channel')} and ${countOf(bundles.length, 'version')}`];
  }
  const labels = (some: Difference[]): string => listOf(some.map(label), 12);
  const byChannel = groupBy(entries, ({ channel }) => channel);
  const whole = new Set(channels.map(({ channel }) => channel));
  return [
    ...(bundles.length > 0 ? [`${bundles.length === 1 ? 'version' : 'versions'} ${labels(bundles)}`] : []),
    ...[...whole].map((name) => `channel ${name}, with ${labels(byChannel.get(name) ?? []) || 'no entry'}`),
    ...[...byChannel].filter(([name]) => !whole.has(name)).map(([name, some]) => `${labels(some)} in channel ${name}`),
  ];
}

/** Stranded versions that share a package, channel and reason, as one item. */
export function groupStranded({
  stranded,
}: CatalogDiff): { package: string; channel: string; versions: string; reason: string }[] {
  return [...groupBy(stranded, (item) => JSON.stringify([item.package, item.channel, item.reason])).values()].map(
    (same) => ({
      ...same[0]!,
      versions: listOf(
        same.map(({ version, bundle }) => version || bundle),
        Infinity,
      ),
    }),
  );
}

export function describeImpact(impact: Impact | ExtensionImpact): string {
  const from = impact.installed.version || impact.installed.name;
  if (impact.effect !== 'upgrade') {
    return `${impact.effect === 'stranded' ? `would be stranded at ${from}` : `may move from ${from}`}. ${impact.reason}`;
  }
  const when = impact.approval === 'Manual' ? 'once approved' : 'automatically';
  const brings = impact.dependencies.length > 0 ? `, and bring ${listOf(impact.dependencies)}` : '';
  return `would upgrade from ${from} to ${impact.to.version}, in ${countOf(impact.hops, 'hop')}, ${when}${brings}.`;
}

const SIGNS = { added: '+', removed: '-', changed: '~' };

/** A cluster's Subscriptions and extensions come first. The stranded versions and the totals come last, where a CI log ends. */
export function diffLines(
  diff: CatalogDiff,
  { before, after, isComplete }: Comparable,
  impacts: Impact[] | undefined,
  extensions?: ExtensionImpact[],
): string[] {
  const byPackage = groupBy(describeDifferences(diff, before, after), (line) => line.package);
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? [title, ...items.map((item) => `  ${item}`), ''] : [];
  const stranded = groupStranded(diff).map(
    (item) => `${item.package}, channel ${item.channel}: ${item.versions}. ${item.reason}`,
  );
  const moved = impacts?.map((impact) => `${impact.namespace}/${impact.name} ${describeImpact(impact)}`);
  const victims = impacts
    ?.filter(({ effect }) => effect === 'stranded')
    .map(({ namespace, name }) => `${namespace}/${name}`);
  const extended = extensions?.map((impact) => `${impact.name} ${describeImpact(impact)}`);
  const cutOff = extensions?.filter(({ effect }) => effect === 'stranded').map(({ name }) => name);
  const orNone = (lines: string[] | undefined): string[] =>
    lines?.length === 0 ? [`None is affected${isComplete ? '' : ' by what could be read'}.`] : (lines ?? []);
  const totals =
    byPackage.size === 0
      ? 'No differences'
      : `${countOf(byPackage.size, 'package differs', 'packages differ')}; ${countOf(diff.stranded.length, 'entry is', 'entries are')} stranded`;
  return [
    ...section('ClusterExtensions', moved?.length && !extended?.length ? [] : orNone(extended)),
    ...section('Subscriptions', extended?.length && !moved?.length ? [] : orNone(moved)),
    ...[...byPackage].flatMap(([name, lines]) =>
      section(
        name,
        lines.map(({ change, text }) => `${SIGNS[change]} ${text}`),
      ),
    ),
    ...section("Stranded: these reached their channel's head before, and no longer do", stranded),
    isComplete ? `${totals}.` : `Incomplete. Among the packages that could be read: ${totals.toLowerCase()}.`,
    ...(victims?.length ? [`${countOf(victims.length, 'Subscription')} would be stranded: ${listOf(victims)}.`] : []),
    ...(cutOff?.length ? [`${countOf(cutOff.length, 'ClusterExtension')} would be stranded: ${listOf(cutOff)}.`] : []),
  ];
}
