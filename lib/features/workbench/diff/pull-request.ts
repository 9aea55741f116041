import type { Finding } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import {
  bullets,
  codeBlock,
  heading,
  markdown,
  paragraph,
  strong,
  table,
  type Block,
  type Inline,
} from '@/lib/base/text/markdown';
import { mermaidLabel } from '@/lib/base/text/mermaid';
import { countOf, listOf } from '@/lib/base/text/words';
import { headOf } from '@/lib/catalog/arrivals';
import { findChannel, findPackage, type Bundle, type CatalogPackage } from '@/lib/catalog/model';
import { describeLeftOut } from './diff';
import { describeCatalogHop, changedHops, type ChannelHops } from './hops';
import {
  describeDifferences,
  describeEffect,
  describeStuck,
  groupStranded,
  verdictOf,
  type CatalogComparison,
  type DiffLine,
} from './report';
import type { Stranded } from './stranded';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_CHARACTERS = 60_000;
const MOST_ROWS = 25;
const MOST_PICTURES = 3;
const MOST_HOPS_DRAWN = 30;
const MOST_VERSIONS_NAMED = 4;

/** What the manifests show of these hops: for each bundle, those from which OLM now moves to it. */
export type ReviewHops = (
  pkg: CatalogPackage,
  hops: Map<string, Set<string>>,
) => Promise<{ findings: Finding[]; unchecked: unknown[] }>;

/** A comment for a catalog's pull request. */
export async function pullRequestComment(comparison: CatalogComparison, review: ReviewHops): Promise<string> {
  const { diff, compared, stuck, subscriptions = [], extensions = [] } = comparison;
  const { before, after, isComplete } = compared;
  const packages = [...groupBy(describeDifferences(diff, before, after), (line) => line.package)];
  const affected = [
    ...subscriptions.map((impact): Inline => [
      strong(`${impact.namespace}/${impact.name}`),
      ` ${describeEffect(impact)}`,
    ]),
    ...extensions.map((impact): Inline => [strong(`ClusterExtension ${impact.name}`), ` ${describeEffect(impact)}`]),
  ];
  const isClean = diff.stranded.length + stuck.length === 0;
  const verdict =
    !isComplete && isClean
      ? 'The comparison is incomplete'
      : packages.length === 0 && isClean
        ? 'No differences'
        : verdictOf(diff, stuck);
  let comment = markdown(
    heading(2, verdict),
    paragraph(describeLeftOut(compared)),
    bullets(some(compared.unreadable, 'file')),
    versionTable(diff.stranded),
    diff.stranded.length > 0 && stuck.length > 0 && heading(3, describeStuck(stuck)),
    versionTable(stuck),
    affected.length > 0 && [heading(3, 'On the cluster'), bullets(some(affected, 'operator'))],
  );
  const stranded = groupBy(diff.stranded, (each) => each.package);
  packages.sort(([a], [b]) => Number(stranded.has(b)) - Number(stranded.has(a)));
  for (const [index, [name, lines]] of packages.entries()) {
    const [old, pkg] = [findPackage(before, name), findPackage(after, name)];
    const part = markdown(heading(3, name), await describePackage(old, pkg, lines, stranded.get(name) ?? [], review));
    if (comment.length + part.length > MAX_CHARACTERS) {
      const rest = packages.slice(index).map(([other]) => other);
      return `${comment}\n\n${markdown(paragraph(`There is no room for the changes to ${listOf(rest, 20)}.`))}`;
    }
    comment += `\n\n${part}`;
  }
  return comment;
}

function shortTable(header: string[], rows: string[][]): Block {
  const more = rows.length - MOST_ROWS;
  return [
    table(header, rows.slice(0, MOST_ROWS)),
    paragraph(more > 0 && `${countOf(more, 'more row is', 'more rows are')} left out.`),
  ];
}

function versionTable(versions: Stranded[]): Block {
  const rows = groupStranded(versions).map((row) => [row.package, row.channel, row.versions, row.reason]);
  return shortTable(['Package', 'Channel', 'Versions', 'Why'], rows);
}

function some(items: Inline[], noun: string): Inline[] {
  return [
    ...items.slice(0, MOST_ROWS),
    items.length > MOST_ROWS && `${countOf(items.length - MOST_ROWS, `more ${noun}`)}.`,
  ];
}

const versionOf = ({ name, version, release }: Bundle): string =>
  version ? [version, release].filter(Boolean).join('-') : name;

async function describePackage(
  old: CatalogPackage | undefined,
  pkg: CatalogPackage | undefined,
  lines: DiffLine[],
  stranded: Stranded[],
  review: ReviewHops,
): Promise<Block> {
  const changes = bullets(
    some(
      lines.map(({ change, text }) => `${change[0]!.toUpperCase()}${change.slice(1)} ${text}`),
      'change',
    ),
  );
  if (!pkg) return changes;
  const channels = changedHops(old, pkg);
  const hops = channels.flatMap(({ channel, added }) =>
    added.map((hop) => ({ ...hop, channel, brings: describeCatalogHop(hop) })),
  );
  const predecessors = [...groupBy(hops, ({ to }) => to.name)].map(
    ([to, same]) => [to, new Set(same.map(({ from }) => from.name))] as const,
  );
  const { findings, unchecked } =
    hops.length > 0 ? await review(pkg, new Map(predecessors)) : { findings: [], unchecked: [] };
  const rows = [...groupBy(hops, ({ to, brings }) => JSON.stringify([to.name, brings])).values()].map((same) => [
    listOf([...new Set(same.map(({ from }) => versionOf(from)))], MOST_VERSIONS_NAMED),
    versionOf(same[0]!.to),
    listOf([...new Set(same.map(({ channel }) => channel))], 3),
    same[0]!.brings.join(' ') || 'The same APIs and requirements.',
  ]);
  const targets = new Set(predecessors.map(([to]) => to));
  const remarks = findings
    .filter(({ subject }) => targets.has(subject.bundle ?? ''))
    .map(({ severity, summary }): Inline => [
      severity !== 'info' && strong(severity === 'error' ? 'Error:' : 'Warning:'),
      ` ${summary}`,
    ]);
  const cutOff = groupBy(stranded, ({ channel }) => channel);
  const drawn = channels
    .toSorted((a, b) => Number(cutOff.has(b.channel)) - Number(cutOff.has(a.channel)))
    .slice(0, MOST_PICTURES);
  return [
    changes,
    shortTable(['New hop from', 'To', 'Channel', 'What it brings'], rows),
    bullets(some(remarks, 'finding')),
    paragraph(unchecked.length > 0 && 'Permissions and CRDs were not compared where the manifests are not at hand.'),
    drawn.length > 0 && codeBlock(picture(pkg, drawn, cutOff), 'mermaid'),
    paragraph(
      channels.length > drawn.length &&
        `${countOf(channels.length - drawn.length, 'more channel is', 'more channels are')} not drawn.`,
    ),
  ];
}

/** Only the hops that came or went. Versions that take the same hop share a box. */
function picture(pkg: CatalogPackage, channels: ChannelHops[], cutOff: Map<string, Stranded[]>): string {
  const lines = channels.flatMap(({ channel, added, removed }, index) => {
    const stranded = new Set(cutOff.get(channel)?.map(({ bundle }) => bundle));
    const head = headOf(pkg, findChannel(pkg, channel)!);
    const hops = [
      ...added.map((hop) => ({ ...hop, isNew: true })),
      ...removed.map((hop) => ({ ...hop, isNew: false })),
    ];
    const targets = new Set(hops.map(({ to }) => to.name));
    const byStart = [...groupBy(hops, ({ from }) => from.name).values()];
    const boxes = groupBy(byStart, (own) => {
      const { name } = own[0]!.from;
      return JSON.stringify([
        targets.has(name) && name,
        stranded.has(name),
        own.map(({ to, via, isNew }) => [to.name, via, isNew]),
      ]);
    });
    const ids = new Map<string, string>();
    const node = (bundles: Bundle[]): string => {
      const { name } = bundles[0]!;
      if (ids.has(name)) return ids.get(name)!;
      ids.set(name, `c${index}n${ids.size}`);
      const note = stranded.has(name) ? 'stranded' : name === head ? 'head' : undefined;
      const label = mermaidLabel([listOf(bundles.map(versionOf), MOST_VERSIONS_NAMED), ...(note ? [note] : [])]);
      return `${ids.get(name)}(${label})${note ? `:::${note}` : ''}`;
    };
    const shown = [...boxes.values()].slice(-MOST_HOPS_DRAWN);
    const arrows = shown.flatMap((same) =>
      same[0]!.map(({ to, via, isNew }) => {
        const shaft = isNew ? `==>|${mermaidLabel([`new, by ${via}`])}|` : `-.-x|${mermaidLabel(['removed'])}|`;
        return `    ${node(same.map((own) => own[0]!.from))} ${shaft} ${node([to])}`;
      }),
    );
    const title = shown.length < boxes.size ? `${channel} (part of the change)` : channel;
    return [`  subgraph c${index}[${mermaidLabel([title])}]`, '    direction LR', ...arrows, '  end'];
  });
  const styles = [
    '  classDef stranded stroke:#cf222e,stroke-width:3px',
    '  classDef head stroke:#1a7f37,stroke-width:3px',
  ];
  return ['graph LR', ...lines, ...styles].join('\n');
}
