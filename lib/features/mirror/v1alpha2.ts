import { groupBy } from '@/lib/base/group-by';
import { parseRange, rangeContains } from '@/lib/base/versions/range';
import { compareVersionText, parseVersion } from '@/lib/base/versions/version';
import { headsOf } from '@/lib/catalog/channel-order';
import {
  findBundle,
  findEntry,
  findPackage,
  type Catalog,
  type CatalogPackage,
  type Channel,
} from '@/lib/catalog/model';
import { providersOf } from '@/lib/catalog/providers';
import type { Report } from './facts';
import { rangeOf, type Bounds } from './image-set';

/** By package and then by channel, the names of the bundles that are mirrored. */
export type Kept = Map<string, Map<string, Set<string>>>;

/**
 * The bundles that oc-mirror v1 keeps of a channel with one head, as its `DiffIncluder`. With a `maxVersion` it cuts by
 * version. A minimum alone must name a bundle, and keeps the way from there to the head.
 */
export function keptByV1(
  pkg: CatalogPackage,
  channel: Channel,
  bounds: Bounds,
  report: Report,
): Set<string> | undefined {
  const { minVersion, maxVersion, minBundle } = bounds;
  const invalid = [minVersion, maxVersion].find((version) => version && !parseVersion(version));
  if (invalid) {
    const advice = 'Write all three numbers, with no v.';
    return void report('invalid-filter', `"${invalid}" is not a version.`, { channel: channel.name, advice });
  }
  const names = channel.entries.map(({ name }) => name);
  const versionOf = (name: string): string => findBundle(pkg, name)?.version ?? '';
  if (maxVersion) {
    const range = parseRange(rangeOf(bounds)!);
    return new Set(names.filter((name) => rangeContains(range, parseVersion(versionOf(name)))));
  }
  const isStart = (name: string): boolean =>
    name === minBundle || versionOf(name) === minVersion || versionOf(name).split('-')[0] === minVersion;
  return new Set(names.filter(isStart).flatMap((start) => wayToHead(channel, start)));
}

/** As `findIntersectingBundles`, which follows `replaces` alone. */
function wayToHead(channel: Channel, start: string): string[] {
  const ancestry = (name: string): Set<string> => {
    const line = new Set([name]);
    for (const each of line) line.add(findEntry(channel, each)?.replaces || each);
    return line;
  };
  const head = headsOf(channel)[0]!.name;
  const older = ancestry(start);
  const fork = [...ancestry(head)].find((name) => older.has(name));
  if (fork === undefined || start === head) return [start];
  const replacers = groupBy(channel.entries, ({ replaces }) => replaces);
  const newer = new Set([fork]);
  for (const name of newer) for (const entry of replacers.get(name) ?? []) newer.add(entry.name);
  return [start, ...[...newer].filter((name) => !older.has(name))];
}

/** Unlike v2, oc-mirror v1 adds the newest provider of each required package and API, with its way to the head. */
export function addDependencies(source: Catalog, kept: Kept): void {
  const queue = new Set(
    [...kept].flatMap(([name, channels]) =>
      [...channels.values()].flatMap((names) =>
        [...names].flatMap((each) => findBundle(findPackage(source, name)!, each) ?? []),
      ),
    ),
  );
  for (const { requires } of queue) {
    for (const requirement of requires.filter(({ type }) => type === 'package' || type === 'gvk')) {
      const providers = providersOf(source, requirement);
      const packageName = providers[0]?.packageName;
      const pkg = findPackage(source, packageName);
      if (!pkg) continue;
      const { bundle } = providers
        .filter((provider) => provider.packageName === packageName)
        .reduce((a, b) => (compareVersionText(b.bundle.version, a.bundle.version) > 0 ? b : a));
      const holders = pkg.channels.filter((each) => findEntry(each, bundle.name) && headsOf(each).length === 1);
      const channel = holders.find(({ name }) => name === pkg.defaultChannel) ?? holders[0];
      if (!channel) continue;
      const channels = kept.get(pkg.name) ?? new Map<string, Set<string>>();
      kept.set(
        pkg.name,
        channels.set(
          channel.name,
          new Set([...(channels.get(channel.name) ?? []), ...wayToHead(channel, bundle.name)]),
        ),
      );
      queue.add(bundle);
    }
  }
}
