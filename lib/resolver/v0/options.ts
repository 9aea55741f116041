import type { Gvk } from '@/lib/base/kube/objects';
import { memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import { orderChannel } from '@/lib/catalog/channel-order';
import { findBundle, type Catalog, type CatalogPackage, type Channel, type ChannelEntry } from '@/lib/catalog/model';
import type { BundleProperties, Requirement } from '@/lib/catalog/properties';
import { packagesThatMayMeet } from '@/lib/catalog/providers';
import { describeRequirement, meetsRequirement } from '@/lib/catalog/requirements';
import { unreadFiles, unreadFilesOf } from '@/lib/catalog/unread-files';
import type { CatalogInput, CsvInput } from './input';
import type { BundleRef, Conflict } from './result';

/** What the resolver chooses among: an installed CSV, or an entry of one channel of one catalog. */
export interface Option {
  ref: BundleRef;
  facts: BundleProperties & { version: string };
  /** Options of one family exclude each other. It is the package, where there is one. */
  family: string;
  /** Every API that an option of this origin can provide, as `apiKey`s. */
  possibleApis: ReadonlySet<string>;
  entry?: ChannelEntry;
  /** Set on a stand-in for whatever cannot be seen. It suits every need, and an answer that uses it is unknown. */
  unknownBecause?: string;
}

export interface Providers {
  options: Option[];
  brokenChannel?: Conflict['brokenChannel'];
}

export const apiKey = memoize(({ group, version, kind }: Gvk): string => `api ${group}/${version}/${kind}`);
export const requirementKey = memoize((requirement: Requirement): string => JSON.stringify(requirement));

const familyOf = (packageName: string): string => `package ${packageName}`;
const apisOfPackage = memoize(
  (pkg: CatalogPackage) => new Set(pkg.bundles.flatMap(({ provides }) => provides.map(apiKey))),
);

export function installedOption(csv: CsvInput, packageName: string | undefined): Option {
  return {
    ref: { bundle: csv.name, version: csv.version, package: packageName },
    facts: csv,
    family: packageName ? familyOf(packageName) : `csv ${csv.name}`,
    possibleApis: new Set(csv.provides.map(apiKey)),
  };
}

export function unknownOption(unknownBecause: string, packageName?: string): Option {
  return {
    ref: { bundle: '', version: '', package: packageName },
    facts: { version: '', provides: [], requires: [] },
    family: packageName ? familyOf(packageName) : '',
    possibleApis: new Set(),
    unknownBecause,
  };
}

export function whyUnread({ key, unreadReason }: CatalogInput): string {
  return unreadReason ?? `Catalog ${key} has not been read.`;
}

/** A stand-in for what was lost when the catalog was read: of one package or, with none named, of any. */
export function lostPartOf(contents: Catalog, packageName?: string): Option | undefined {
  const lost = contents.unreadPackages?.find(({ name }) => name === (packageName ?? name));
  const [file] = packageName === undefined ? unreadFiles(contents) : unreadFilesOf(contents, packageName);
  const reason = lost
    ? `Package ${lost.name} could not be read. ${lost.reason}`
    : file && `Part of the catalog could not be read. ${file}`;
  return reason ? unknownOption(reason, packageName) : undefined;
}

const optionsByPlace = memoize<CatalogPackage, Map<string, Option>>(() => new Map());

/** The same object each time, so that options can be compared by identity. Absent for an entry with no bundle. */
export function catalogOption(
  catalog: string,
  pkg: CatalogPackage,
  channel: Channel,
  entry: ChannelEntry,
): Option | undefined {
  const known = optionsByPlace(pkg);
  const place = `${catalog}\n${channel.name}\n${entry.name}`;
  const bundle = findBundle(pkg, entry.name);
  if (bundle && !known.has(place)) {
    const ref = { package: pkg.name, bundle: bundle.name, version: bundle.version, channel: channel.name, catalog };
    known.set(place, { ref, facts: bundle, family: familyOf(pkg.name), possibleApis: apisOfPackage(pkg), entry });
  }
  return known.get(place);
}

/** Mirrors `sortableSnapshots` in OLM: the requiring bundle's own, then by priority, local before global, and name. */
export function byPreference(catalogs: CatalogInput[], own: string | undefined): CatalogInput[] {
  const nameOf = ({ key }: CatalogInput): string => key.slice(key.indexOf('/') + 1);
  return catalogs.toSorted(
    (a, b) =>
      Number(b.key === own) - Number(a.key === own) ||
      (b.priority ?? 0) - (a.priority ?? 0) ||
      Number(b.isLocal ?? false) - Number(a.isLocal ?? false) ||
      compareText(nameOf(a), nameOf(b)),
  );
}

const providersByRequirement = memoize<Catalog, Map<string, Providers>>(() => new Map());

/** Best first. Remembered with the catalog, because every namespace that sees it asks the same. */
export function providersIn(catalog: CatalogInput, requirement: Requirement): Providers {
  const { key, contents } = catalog;
  if (!contents) {
    const packageName = requirement.type === 'package' ? requirement.packageName : undefined;
    return { options: [unknownOption(whyUnread(catalog), packageName)] };
  }
  const known = providersByRequirement(contents);
  const question = `${key}\n${requirementKey(requirement)}`;
  if (!known.has(question)) known.set(question, findProviders(key, contents, requirement));
  return known.get(question)!;
}

/** Mirrors `sortBundles` in OLM. A channel is ordered first and filtered afterwards, so a skipped entry provides nothing. */
function findProviders(catalog: string, contents: Catalog, requirement: Requirement): Providers {
  const lost = lostPartOf(contents, requirement.type === 'package' ? requirement.packageName : undefined);
  if (lost?.ref.package) return { options: [lost] };
  const channels: { pkg: CatalogPackage; channel: Channel; matching: Set<string> }[] = [];
  for (const pkg of packagesThatMayMeet(contents, requirement)) {
    const matching = new Set<string>();
    for (const bundle of pkg.bundles) {
      const meets = meetsRequirement(requirement, pkg.name, bundle);
      if (meets === undefined) return { options: [unevaluated(requirement)] };
      if (meets) matching.add(bundle.name);
    }
    for (const channel of matching.size > 0 ? pkg.channels : []) {
      if (channel.entries.some(({ name }) => matching.has(name))) channels.push({ pkg, channel, matching });
    }
  }
  channels.sort(
    (a, b) =>
      Number(b.channel.name === b.pkg.defaultChannel) - Number(a.channel.name === a.pkg.defaultChannel) ||
      compareText(a.pkg.name, b.pkg.name) ||
      compareText(a.channel.name, b.channel.name),
  );

  const options: Option[] = [];
  for (const { pkg, channel, matching } of channels) {
    const { chain, error } = orderChannel(pkg, channel);
    if (!chain) return { options: [], brokenChannel: { catalog, package: pkg.name, channel: channel.name, error } };
    for (const entry of chain) if (matching.has(entry.name)) options.push(catalogOption(catalog, pkg, channel, entry)!);
  }
  // Any lost package might provide an API. It is supposed to only where nothing that was read will do.
  return { options: lost ? [...options, lost] : options };
}

export function unevaluated(requirement: Requirement): Option {
  return unknownOption(`olmscope does not evaluate ${describeRequirement(requirement)}, which could run for too long.`);
}
