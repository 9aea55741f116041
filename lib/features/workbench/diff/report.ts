import { groupBy } from '@/lib/base/group-by';
import { compareText, countOf, listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import { labelOf, versionInName } from '@/lib/catalog/labels';
import { findBundle, findPackage, type Catalog } from '@/lib/catalog/model';
import { describeCatalogField, type CatalogDiff, type Comparable } from './diff';
import type { Difference, CatalogFieldChange } from './differences';
import type { ExtensionImpact } from './extensions';
import type { Stranded } from './stranded';
import type { Impact } from './subscribers';

/** All that is reported of two catalogs. */
export interface CatalogComparison {
  diff: CatalogDiff;
  compared: Comparable;
  stuck: Stranded[];
  /** Present with a cluster. */
  subscriptions?: Impact[];
  extensions?: ExtensionImpact[];
}

export interface DiffLine {
  package: string;
  change: 'added' | 'removed' | 'changed';
  text: string;
  /** It is about one entry or bundle that both sides have. */
  isDetail?: boolean;
}

/** Names bundles by their versions, lowest first. */
type Labels = (bundles: string[]) => string;

const MOST_VERSIONS_NAMED = 12;

/** The differences in words, by package. What comes or goes with its package or channel is not said again. */
export function describeDifferences(diff: CatalogDiff, before: Catalog, after: Catalog): DiffLine[] {
  const lines = (['removed', 'added', 'changed'] as const).flatMap((change) =>
    [...groupBy(diff[change], (item) => item.package)].flatMap(([name, items]): DiffLine[] => {
      const sides = [after, before].flatMap((side) => findPackage(side, name) ?? []);
      const label = (bundle: string): string =>
        labelOf(sides.find((pkg) => findBundle(pkg, bundle)) ?? sides[0]!, bundle);
      const labels: Labels = (bundles) => listOf(bundles.map(label).sort(byVersion), MOST_VERSIONS_NAMED);
      if (change !== 'changed') return describeWhole(items, labels).map((text) => ({ package: name, change, text }));
      const ordered = items.toSorted((a, b) =>
        a.bundle && b.bundle
          ? byVersion(label(a.bundle), label(b.bundle))
          : Number(Boolean(a.bundle)) - Number(Boolean(b.bundle)),
      );
      return describeChanged(ordered, labels).map((line) => ({ package: name, change, ...line }));
    }),
  );
  return lines.sort((a, b) => compareText(a.package, b.package));
}

const byVersion = (a: string, b: string): number =>
  compareVersionText(versionInName(`.${a}`) ?? a, versionInName(`.${b}`) ?? b);

/** Entries and bundles that change alike share a line. */
function describeChanged(items: Difference[], labels: Labels): Pick<DiffLine, 'text' | 'isDetail'>[] {
  const all = items.flatMap((item) => item.fields!.map((field) => ({ ...item, what: describeField(field, labels) })));
  return [...groupBy(all, ({ kind, channel, what }) => JSON.stringify([kind, channel, what])).values()].map((same) => {
    const { bundle, channel, what } = same[0]!;
    const subject = [
      bundle !== null && labels(same.map((each) => each.bundle!)),
      channel !== null && `channel ${channel}`,
    ];
    return { text: [subject.filter(Boolean).join(' in '), what].filter(Boolean).join(', '), isDetail: bundle !== null };
  });
}

function describeField(change: CatalogFieldChange, labels: Labels): string {
  const { field } = change;
  const [before = [], after = []] = [change.before, change.after].map((text) => (text ? text.split(', ') : []));
  if (field === 'head' || field === 'replaces')
    return describeCatalogField({ field, before: labels(before), after: labels(after) });
  if (field !== 'skips') return describeCatalogField(change);
  const only = (own: string[], other: Set<string>): string => labels(own.filter((name) => !other.has(name)));
  const [gained, lost] = [only(after, new Set(before)), only(before, new Set(after))];
  return [gained && `now skips ${gained}`, lost && `no longer skips ${lost}`].filter(Boolean).join(', and ');
}

function describeWhole(items: Difference[], labels: Labels): string[] {
  const byKind = groupBy(items, ({ kind }) => kind);
  const [bundles = [], channels = [], entries = []] = (['bundle', 'channel', 'entry'] as const).map((kind) =>
    byKind.get(kind),
  );
  if (byKind.has('package')) {
    return [`the package, with ${countOf(channels.length, 'channel')} and ${countOf(bundles.length, 'version')}`];
  }
  const named = (some: Difference[]): string => labels(some.map(({ bundle }) => bundle!));
  const byChannel = groupBy(entries, ({ channel }) => channel);
  const whole = new Set(channels.map(({ channel }) => channel));
  const kept = [...byChannel].filter(([name]) => !whole.has(name));
  const alike = [...groupBy(kept, ([, some]) => named(some))];
  const inChannels = (same: typeof kept): string =>
    `in ${same.length === 1 ? 'channel' : 'channels'} ${listOf(same.map(([name]) => name!))}`;
  // Versions that come or go with their entries are named once.
  const [, along] = alike.find(([text]) => text === named(bundles)) ?? [];
  return [
    ...(bundles.length > 0
      ? [
          [bundles.length === 1 ? 'version' : 'versions', named(bundles), along && inChannels(along)]
            .filter(Boolean)
            .join(' '),
        ]
      : []),
    ...[...whole].map((name) => `channel ${name}, with ${named(byChannel.get(name) ?? []) || 'no entry'}`),
    ...alike.filter(([, same]) => same !== along).map(([text, same]) => `${text} ${inChannels(same)}`),
  ];
}

/** Versions that share a package, channel and reason, as one item. */
export function groupStranded(
  stranded: Stranded[],
): { package: string; channel: string; versions: string; reason: string }[] {
  return [...groupBy(stranded, (item) => JSON.stringify([item.package, item.channel, item.reason])).values()].map(
    (same) => {
      const versions = same.map(({ version, bundle }) => version || bundle).sort(byVersion);
      const span = `${versions.length} versions from ${versions[0]} to ${versions.at(-1)}`;
      return { ...same[0]!, versions: versions.length > MOST_VERSIONS_NAMED ? span : listOf(versions, Infinity) };
    },
  );
}

const countVersions = (some: Stranded[]): number => new Set(some.map((each) => `${each.package} ${each.bundle}`)).size;

export function describeStuck(stuck: Stranded[]): string {
  return `${countOf(countVersions(stuck), 'version is', 'versions are')} stuck or in a loop`;
}

/** With no full stop, since it heads a card or a comment. */
export function verdictOf({ stranded }: CatalogDiff, stuck: Stranded[]): string {
  if (stranded.length > 0) return `${countOf(countVersions(stranded), 'version is', 'versions are')} stranded`;
  return stuck.length > 0 ? describeStuck(stuck) : 'Nobody is stranded';
}

export function describeEffect(impact: Impact | ExtensionImpact): string {
  const from = impact.installed.version || impact.installed.name;
  if (impact.effect !== 'upgrade') {
    return `${impact.effect === 'stranded' ? `would be stranded at ${from}` : `may move from ${from}`}. ${impact.reason}`;
  }
  const when = impact.approval === 'Manual' ? 'once approved' : 'automatically';
  const brings = impact.dependencies.length > 0 ? `, and bring ${listOf(impact.dependencies)}` : '';
  return `would upgrade from ${from} to ${impact.to.version}, in ${countOf(impact.hops, 'hop')}, ${when}${brings}.`;
}

const SIGNS = { added: '+', removed: '-', changed: '~' };

/** Who is stranded comes first: a cluster's operators, and then versions. The totals come last, where a CI log ends. */
export function diffLines({ diff, compared, stuck, subscriptions: impacts, extensions }: CatalogComparison): string[] {
  const { before, after, isComplete } = compared;
  const byPackage = groupBy(describeDifferences(diff, before, after), (line) => line.package);
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? [title, ...items.map((item) => `  ${item}`), ''] : [];
  const rows = (some: Stranded[]): string[] =>
    groupStranded(some).map((item) => `${item.package}, channel ${item.channel}: ${item.versions}. ${item.reason}`);
  const moved = impacts?.map((impact) => `${impact.namespace}/${impact.name} ${describeEffect(impact)}`);
  const victims = impacts
    ?.filter(({ effect }) => effect === 'stranded')
    .map(({ namespace, name }) => `${namespace}/${name}`);
  const extended = extensions?.map((impact) => `${impact.name} ${describeEffect(impact)}`);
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
    ...section("Stranded: these reached their channel's head before, and no longer do", rows(diff.stranded)),
    ...section('Stuck: these are not newly stranded, but OLM does not end at the head from them', rows(stuck)),
    ...[...byPackage].flatMap(([name, lines]) =>
      section(
        name,
        lines.map(({ change, text }) => `${SIGNS[change]} ${text}`),
      ),
    ),
    isComplete ? `${totals}.` : `Incomplete. Among the packages that could be read: ${totals.toLowerCase()}.`,
    ...(stuck.length > 0 ? [`${describeStuck(stuck)}.`] : []),
    ...(victims?.length ? [`${countOf(victims.length, 'Subscription')} would be stranded: ${listOf(victims)}.`] : []),
    ...(cutOff?.length ? [`${countOf(cutOff.length, 'ClusterExtension')} would be stranded: ${listOf(cutOff)}.`] : []),
  ];
}
