import { nearPackageNames } from '@/lib/base/text/near-names';
import { listOf } from '@/lib/base/text/words';
import { headsOf } from '@/lib/catalog/channel-order';
import {
  findChannel,
  findEntry,
  findPackage,
  type Catalog,
  type CatalogPackage,
  type Channel,
} from '@/lib/catalog/model';
import type { MirrorFault, Report } from './facts';
import {
  isBounded,
  rangeOf,
  V1ALPHA2,
  type Bounds,
  type ImageSetCatalog,
  type ImageSet,
  type PackageFilter,
} from './image-set';
import { addDependencies, keptByV1, type Kept } from './v1alpha2';
import { isV2Version, keptByV2 } from './v2alpha1';

interface Filtering {
  isV1: boolean;
  full?: boolean;
  pkg: CatalogPackage;
  wanted: PackageFilter;
  report: Report;
}

/** The catalog that oc-mirror would build, with the filter's own faults. Past a fault it goes on as best it can. */
export function filterCatalog(
  apiVersion: ImageSet['apiVersion'],
  filter: ImageSetCatalog,
  source: Catalog,
): { catalog: Catalog; faults: MirrorFault[] } {
  const isV1 = apiVersion === V1ALPHA2;
  const faults: MirrorFault[] = [];
  const reportFor =
    (name: string): Report =>
    (rule, summary, { channel, ...rest } = {}) =>
      void faults.push({ rule, subject: { package: name, channel }, summary, ...rest });
  const everything = (): PackageFilter[] => source.packages.map(({ name }) => ({ name, channels: [] }));

  const kept: Kept = new Map();
  const wantedByName = new Map<string, PackageFilter>();
  for (const wanted of filter.packages.length > 0 ? filter.packages : everything()) {
    const [pkg, report] = [findPackage(source, wanted.name), reportFor(wanted.name)];
    if (wantedByName.has(wanted.name))
      report('invalid-filter', 'The package is listed twice.', { advice: 'Merge the two.' });
    else if (pkg) kept.set(pkg.name, keptOfPackage({ isV1, full: filter.full, pkg, wanted, report }));
    else {
      const near = nearPackageNames(
        wanted.name,
        source.packages.map(({ name }) => name),
      );
      const advice = near.length > 0 ? `It has ${listOf(near)}.` : undefined;
      report('unknown-package', `The catalog has no package ${wanted.name}.`, { advice });
    }
    wantedByName.set(wanted.name, wanted);
  }
  if (isV1 && !filter.skipDependencies) addDependencies(source, kept);

  const packages = [...kept].flatMap(([name, channels]) => {
    const wanted = wantedByName.get(name) ?? { name, channels: [] };
    const pkg = cut(findPackage(source, name)!, channels);
    return channels.size > 0 ? withDefaultChannel({ isV1, pkg, wanted, report: reportFor(name) }) : [];
  });
  return { catalog: { packages }, faults };
}

function keptOfPackage(filtering: Filtering): Map<string, Set<string>> {
  const { isV1, pkg, wanted, report } = filtering;
  reportMixedBounds(filtering);
  const listed = new Map(wanted.channels.map((channel) => [channel.name, channel]));
  if (listed.size < wanted.channels.length)
    report('invalid-filter', 'A channel is listed twice.', { advice: 'Merge the two.' });
  for (const name of [...listed.keys()].filter((each) => !findChannel(pkg, each))) {
    const names = listOf(
      pkg.channels.map((channel) => channel.name),
      8,
    );
    report('unknown-channel', `Package ${pkg.name} has no channel ${name}.`, {
      channel: name,
      advice: `It has ${names}.`,
    });
  }

  // v1 applies a package's lone minimum to every channel, and ignores its maximum where channels are listed.
  const spreads = isV1 && isBounded(wanted) && !wanted.maxVersion;
  const inherited = isV1 && wanted.maxVersion && listed.size > 0 ? {} : wanted;
  const kept = new Map<string, Set<string>>();
  let isFaulty = false;
  for (const channel of pkg.channels.filter(({ name }) => listed.size === 0 || listed.has(name) || spreads)) {
    const own = listed.get(channel.name);
    const bounds = own && isBounded(own) ? own : inherited;
    const names = keptOfChannel(filtering, channel, bounds);
    if (names.size > 0) kept.set(channel.name, names);
    else if (own || (!isV1 && channel.name === pkg.defaultChannel))
      isFaulty = reportEmpty(filtering, channel.name, bounds);
  }
  if (kept.size === 0 && listed.size === 0 && !isFaulty) reportEmpty(filtering, undefined, wanted);
  return kept;
}

function reportMixedBounds({ isV1, full, wanted, report }: Filtering): void {
  const [ofPackage, ofChannel] = [isBounded(wanted), wanted.channels.some(isBounded)];
  const refuse = (summary: string, advice: string): void => report('invalid-filter', summary, { advice });
  if (ofPackage && ofChannel)
    refuse('oc-mirror refuses versions on both a package and its channels.', 'Keep one of the two.');
  else if (isV1 && wanted.maxVersion && wanted.channels.length > 0) {
    const summary = 'With channels listed, v1alpha2 ignores the range of the package.';
    report('invalid-filter', summary, { severity: 'warning', advice: 'Move it to the channels.' });
  }
  if (isV1) return;
  if (full && (ofPackage || ofChannel))
    refuse('oc-mirror refuses full: true together with minVersion or maxVersion.', 'Keep one of the two.');
  for (const { minBundle, minVersion, maxVersion } of [wanted, ...wanted.channels]) {
    if (minBundle) refuse('v2alpha1 has no minBundle.', 'Use minVersion.');
    for (const version of [minVersion, maxVersion].filter((each) => each && !isV2Version(each)))
      refuse(`oc-mirror refuses "${version}", which is not a version.`, 'Write one such as 1.2.0, with no wildcard.');
  }
}

function reportEmpty({ isV1, report }: Filtering, channel: string | undefined, bounds: Bounds): true {
  const where = channel === undefined ? 'any channel' : `channel ${channel}`;
  const start = isV1 && !bounds.maxVersion && (bounds.minVersion ?? bounds.minBundle);
  if (start)
    report('unknown-version', `${start} is not in ${where}. In v1alpha2, a minimum alone must name a bundle.`, {
      channel,
    });
  else report('empty-channel', `No version of ${where} lies in ${rangeOf(bounds)}.`, { channel });
  return true;
}

/** A channel that cannot be cut stays whole, so that lint can name what is wrong with it. */
function keptOfChannel({ isV1, full, pkg, report }: Filtering, channel: Channel, bounds: Bounds): Set<string> {
  const whole = new Set(channel.entries.map(({ name }) => name));
  const heads = headsOf(channel);
  if (heads.length !== 1 && !(isV1 && bounds.maxVersion)) return whole;
  if (!(isV1 ? isBounded(bounds) : rangeOf(bounds))) return full ? whole : new Set([heads[0]!.name]);
  const names = (isV1 ? keptByV1 : keptByV2)(pkg, channel, bounds, report) ?? whole;
  return new Set([...names].filter((name) => findEntry(channel, name)));
}

function cut(pkg: CatalogPackage, kept: Map<string, Set<string>>): CatalogPackage {
  const bundles = new Set([...kept.values()].flatMap((names) => [...names]));
  return {
    ...pkg,
    channels: pkg.channels
      .filter(({ name }) => kept.has(name))
      .map((channel) => ({
        ...channel,
        entries: channel.entries.filter(({ name }) => kept.get(channel.name)!.has(name)),
      })),
    bundles: pkg.bundles.filter(({ name }) => bundles.has(name)),
  };
}

/** The package comes back with a default that exists, since a fault is reported here and lint need not repeat it. */
function withDefaultChannel({ isV1, pkg, wanted, report }: Filtering): CatalogPackage {
  // v1 looks at the override only once the catalog's own default is gone.
  const isOwnKept = isV1 && findChannel(pkg, pkg.defaultChannel);
  const chosen = (!isOwnKept && wanted.defaultChannel) || pkg.defaultChannel;
  if (findChannel(pkg, chosen)) return { ...pkg, defaultChannel: chosen };
  const names = pkg.channels.map(({ name }) => name);
  const message = `The default channel, ${chosen}, is not mirrored.`;
  const advice = `Mirror it too, or set defaultChannel to ${names.join(' or ')}.`;
  const isReleaseDependent = isV1 && !wanted.defaultChannel && wanted.channels.length === 1;
  const caveat = isReleaseDependent ? ' Only some releases of oc-mirror choose the one channel by themselves.' : '';
  report('missing-default-channel', message + caveat, { advice });
  return { ...pkg, defaultChannel: names[0]! };
}
