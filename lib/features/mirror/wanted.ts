import { Failure } from '@/lib/base/errors';
import { nearPackageNames } from '@/lib/base/text/near-names';
import { listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import { newestFirst } from '@/lib/catalog/labels';
import { findEntry, findPackage, type Bundle, type CatalogPackage } from '@/lib/catalog/model';
import { firstInstall, walkUpgrades } from '@/lib/catalog/next-hop';
import { csvOfBundle } from '@/lib/resolver/v0/edit';
import type { SubscriptionInput } from '@/lib/resolver/v0/input';
import type { NamespaceInput } from '@/lib/state/catalog-swap';
import type { SourceCatalog } from './facts';
import { cappedAt } from './needs';

/** A package to mirror for a cluster that does not exist yet. It is installed at `from`, and upgraded up to `to`. */
export interface WantedPackage {
  name: string;
  /** Absent: the head of the default channel, and nothing else. */
  from?: string;
  /** Absent: the head of a channel. */
  to?: string;
}

/** Reads `PACKAGE[@FROM[..TO]]`. */
export function parseWanted(text: string): WantedPackage {
  const [name = '', range, ...rest] = text.trim().split('@');
  const versions = range?.split('..').map((version) => version.trim().replace(/^v(?=\d)/, '')) ?? [];
  if (!name || rest.length > 0 || versions.length > 2 || versions.includes(''))
    throw new Failure('invalid', `"${text}" is not PACKAGE, PACKAGE@FROM or PACKAGE@FROM..TO.`);
  return { name, from: versions[0], to: versions[1] };
}

export function formatWanted({ name, from, to }: WantedPackage): string {
  return from ? `${name}@${from}${to ? `..${to}` : ''}` : name;
}

/** Namespaces with no name, in which OLM would install the package and upgrade it. Every source has a key. */
export function namespacesFor({ name, from, to }: WantedPackage, sources: SourceCatalog[]): NamespaceInput[] {
  const { source, pkg } = findWanted(name, from, sources);
  const catalogs = sources.map(({ key, contents }) => ({ key: key!, contents }));
  const namespace = (subscription: Partial<SubscriptionInput>, pin?: string, installed?: Bundle): NamespaceInput => ({
    namespace: '',
    input: {
      subscriptions: [{ name, package: name, catalog: source.key!, installedCsv: installed?.name, ...subscription }],
      csvs: installed ? [csvOfBundle(name, installed)] : [],
      catalogs,
    },
    pins: pin === undefined ? {} : { [name]: pin },
    needsApproval: false,
  });
  if (!from) return [namespace({ channel: pkg.defaultChannel })];

  const start = bundleAt(pkg, from);
  if (to && compareVersionText(bundleAt(pkg, to).version, from) < 0)
    throw new Failure('invalid', `${to} is older than ${from}, and OLM cannot go back.`);
  const headOf = (channel: string): string | undefined => firstInstall(pkg, channel)?.version;
  const channels = pkg.channels.toSorted(
    (a, b) =>
      Number(b.name === pkg.defaultChannel) - Number(a.name === pkg.defaultChannel) ||
      compareVersionText(headOf(b.name), headOf(a.name)),
  );
  const holders = channels.filter((channel) => findEntry(channel, start.name));
  const capped = to ? cappedAt(pkg, to) : pkg;
  const arriving = channels.filter((channel) => {
    const { hops, end } = walkUpgrades(capped, channel.name, start);
    if (!to) return end === 'head';
    return hops.length > 0 ? hops.at(-1)!.version === to : from === to && holders.includes(channel);
  });
  // A switch of channel is the last resort for a given target, and the usual way to the default channel's head.
  const channel = (to && arriving.find((each) => holders.includes(each))) || (arriving[0] ?? holders[0]);
  const first = channel && holders.includes(channel) ? channel : holders[0];
  if (!channel || !first) throw new Failure('not-found', `No channel of ${name} holds ${from}.`);
  const install = { channel: first.name, startingCsv: start.name };
  return first === channel
    ? [namespace(install, to)]
    : [namespace(install, from), namespace({ channel: channel.name }, to, start)];
}

/** In the first catalog that has the version, or else the package. */
function findWanted(
  name: string,
  from: string | undefined,
  sources: SourceCatalog[],
): { source: SourceCatalog; pkg: CatalogPackage } {
  const holders = sources.flatMap((source) => {
    const pkg = findPackage(source.contents, name);
    return pkg ? { source, pkg } : [];
  });
  const found = holders.find(({ pkg }) => pkg.bundles.some(({ version }) => version === from)) ?? holders[0];
  if (found) return found;
  const near = nearPackageNames(
    name,
    sources.flatMap(({ contents }) => contents.packages.map((pkg) => pkg.name)),
  );
  const hint = near.length > 0 ? ` There is ${listOf(near)}.` : '';
  throw new Failure('not-found', `There is no package ${name} in ${listOf(sources.map(({ label }) => label))}.${hint}`);
}

function bundleAt(pkg: CatalogPackage, version: string): Bundle {
  const bundle = newestFirst(pkg).find((each) => each.version === version);
  if (bundle) return bundle;
  const versions = listOf(
    newestFirst(pkg).map((each) => each.version),
    8,
  );
  throw new Failure('not-found', `Package ${pkg.name} has no version ${version}. It has ${versions}.`);
}
