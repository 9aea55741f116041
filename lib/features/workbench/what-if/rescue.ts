import { listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import { headsOf } from '@/lib/catalog/channel-order';
import { labelOf } from '@/lib/catalog/labels';
import { findBundle, findChannel, findEntry, type Catalog, type CatalogPackage } from '@/lib/catalog/model';
import { csvOfBundle } from '@/lib/resolver/v0/edit';
import { forecast } from '@/lib/resolver/v0/forecast';
import { routeOf } from '@/lib/resolver/v0/route';
import { strandedBy, stuckIn, type Stranded } from '../diff/stranded';
import type { AuthorFiles } from './author-files';
import { withEdges, type Edges, type Edit } from './edit';
import { renderEdit } from './render';

export interface Rescue {
  /** The what-if, with the rescue in it. */
  edit: Edit;
  /** What it changes, a sentence each. */
  steps: string[];
  /** Where OLM's resolver then takes each rescued version. `stop` says why that is not the head, as for a dependency. */
  routes: { channel: string; versions: string[]; stop?: string }[];
  /** How many versions it does not help. */
  left: number;
}

const MAX_ROUNDS = 6;
const MAX_TARGETS = 8;
const MAX_ROUTES = 50;

function strandedIn(original: CatalogPackage, pkg: CatalogPackage): Stranded[] {
  const all = [
    ...strandedBy({ packages: [original] }, { packages: [pkg] }),
    ...pkg.channels.flatMap((channel) => stuckIn(pkg, channel)),
  ];
  return [...new Map(all.map((each) => [keyOf(each), each])).values()];
}

const keyOf = ({ channel, bundle }: Stranded): string => JSON.stringify([channel, bundle]);

/**
 * The smallest edit that gives the stranded versions a route to the head. New edges come first. A removed version is
 * put back only where no edge can help it, as in a semver template. `catalogs` may provide dependencies.
 */
export async function proposeRescue(
  original: CatalogPackage,
  edit: Edit,
  source: AuthorFiles | undefined,
  catalogs: Catalog[],
): Promise<Rescue | undefined> {
  const render = async (tried: Edit): Promise<CatalogPackage> => (await renderEdit(original, tried, source)).pkg;
  const start = await render(edit);
  const stranded = strandedIn(original, start);
  const link = (pkg: CatalogPackage): Edges[] => (source?.format === 'semver' ? [] : edgesToRescue(original, pkg));
  let edges = link(start);
  const hopeless = new Set(strandedIn(original, withEdges(start, edges)).map(({ bundle }) => bundle));
  const kept = edit.remove.filter((name) => hopeless.has(name));
  const narrower = { ...edit, remove: edit.remove.filter((name) => !hopeless.has(name)) };
  if (kept.length > 0) edges = link(await render(narrower));
  if (kept.length + edges.length === 0) return undefined;

  const proposed = { ...narrower, edges: [...(edit.edges ?? []), ...edges] };
  const pkg = await render(proposed);
  const left = new Set(strandedIn(original, pkg).map(keyOf));
  const rescued = stranded.filter((each) => !left.has(keyOf(each)));
  if (rescued.length === 0 || left.size > stranded.length - rescued.length) return undefined;
  const label = (name: string): string => labelOf(findBundle(pkg, name) ? pkg : original, name);
  return {
    edit: proposed,
    steps: [
      ...(kept.length > 0 ? [`Keep ${listOf(kept.map(label))}.`] : []),
      ...edges.map((each) => describeEdges(each, label)),
    ],
    routes: rescued.slice(0, MAX_ROUTES).flatMap((each) => resolve(each, original, pkg, catalogs)),
    left: left.size,
  };
}

interface Attempt {
  chosen: Edges[];
  pkg: CatalogPackage;
  stranded: Stranded[];
  /** The stranded versions and the spare heads, since joining one of several heads rescues nobody yet. */
  faults: number;
  size: number;
}

/** For each channel, the better of two searches: by the step that helps most, and by the one that helps most for its size. */
function edgesToRescue(original: CatalogPackage, start: CatalogPackage): Edges[] {
  return [...new Set(strandedIn(original, start).map(({ channel }) => channel))].flatMap((name) => {
    const alone = (whole: CatalogPackage): CatalogPackage => ({
      ...whole,
      channels: whole.channels.filter((each) => each.name === name),
    });
    const before = alone(original);
    const attempt = (pkg: CatalogPackage, chosen: Edges[]): Attempt => {
      const stranded = strandedIn(before, pkg);
      const spareHeads = Math.max(pkg.channels.flatMap(headsOf).length - 1, 0);
      const size = chosen.reduce((total, edges) => total + sizeOf(edges), 0);
      return { chosen, pkg, stranded, faults: stranded.length + spareHeads, size };
    };
    const search = (from: Attempt, worth: (gain: number, size: number) => number): Attempt => {
      if (from.stranded.length === 0 || from.chosen.length >= MAX_ROUNDS) return from;
      const worthOf = ({ faults, size }: Attempt): number => worth(from.faults - faults, size - from.size);
      const [best] = candidatesFor(from.stranded, from.pkg)
        .map((edges) => attempt(withEdges(from.pkg, [edges]), [...from.chosen, edges]))
        .filter(({ faults }) => faults < from.faults)
        .sort((a, b) => worthOf(b) - worthOf(a) || a.size - b.size);
      return best ? search(best, worth) : from;
    };
    const first = attempt(alone(start), []);
    const ends = [search(first, (gain) => gain), search(first, (gain, size) => gain / size), first];
    return ends.sort((a, b) => a.stranded.length - b.stranded.length || a.size - b.size)[0]!.chosen;
  });
}

/** A range is one line, but it says more than two names do. */
function sizeOf({ replaces, skips = [], skipRange }: Edges): number {
  return Number(Boolean(replaces)) + skips.length + (skipRange ? 2.5 : 0);
}

/** Nearest first, so that a tie goes to the shortest jump. An edge never leads to an older version. */
function candidatesFor(stranded: Stranded[], pkg: CatalogPackage): Edges[] {
  const channel = findChannel(pkg, stranded[0]!.channel);
  if (!channel) return [];
  const versionOf = (name: string): string | undefined => findBundle(pkg, name)?.version;
  const ascending = <T>(items: T[], version: (item: T) => string | undefined): T[] =>
    items.toSorted((a, b) => compareVersionText(version(a), version(b)));
  const entries = ascending(channel.entries, ({ name }) => versionOf(name));
  const heads = ascending(headsOf(channel), ({ name }) => versionOf(name));
  // With several heads every version is stranded, and it is the spare heads that lack an edge.
  const spare = heads.slice(0, -1).map(({ name }) => ({ bundle: name, version: versionOf(name) ?? '' }));
  const groups = [spare, ascending(stranded, ({ version }) => version)].filter(({ length }) => length > 0);
  return groups.flatMap((group) => {
    const nextAfter = ({ version }: { version: string }): typeof entries =>
      entries.filter(({ name }) => compareVersionText(versionOf(name), version) > 0).slice(0, 2);
    const targets = new Set([...group.slice(-MAX_TARGETS).flatMap(nextAfter), ...heads.slice(-1)]);
    return [...targets].flatMap(({ name: entry, replaces, skips = [], skipRange }): Edges[] => {
      const older = group.filter(({ version }) => compareVersionText(version, versionOf(entry)) < 0);
      const [oldest, newest] = [older[0], older.at(-1)];
      if (!oldest || !newest) return [];
      const at = { channel: channel.name, entry };
      const isLoose = !findEntry(channel, replaces) && findEntry(channel, newest.bundle);
      return [
        // Those who run the version that it replaced until now still need their edge.
        ...(isLoose ? [{ ...at, replaces: newest.bundle, skips: replaces ? [replaces] : undefined }] : []),
        {
          ...at,
          skips: older.map(({ bundle }) => bundle).filter((name) => name !== replaces && !skips.includes(name)),
        },
        ...(skipRange ? [] : [{ ...at, skipRange: `>=${oldest.version} <=${newest.version}` }]),
      ];
    });
  });
}

function describeEdges(
  { channel, entry, replaces, skips = [], skipRange }: Edges,
  label: (name: string) => string,
): string {
  const parts = [
    replaces && `replace ${label(replaces)}`,
    skips.length > 0 && `skip ${listOf(skips.map(label))}`,
    skipRange && `have the skipRange ${skipRange}`,
  ];
  return `In ${channel}, let ${label(entry)} ${parts.filter(Boolean).join(' and ')}.`;
}

function resolve(
  { channel, bundle, version }: Stranded,
  original: CatalogPackage,
  pkg: CatalogPackage,
  others: Catalog[],
): Rescue['routes'] {
  const { name } = pkg;
  const packages = [pkg, ...others.flatMap((catalog) => catalog.packages).filter((each) => each.name !== name)];
  const result = forecast({
    subscriptions: [{ name, package: name, catalog: 'what/if', channel, installedCsv: bundle }],
    csvs: [csvOfBundle(name, findBundle(pkg, bundle) ?? findBundle(original, bundle)!)],
    catalogs: [{ key: 'what/if', contents: { packages } }],
  });
  const { hops, end, message } = routeOf(result, name);
  if (end === 'head' && hops.length === 0) return [];
  return [
    { channel, versions: [version, ...hops.map((hop) => hop.version)], stop: end === 'head' ? undefined : message },
  ];
}
