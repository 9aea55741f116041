import { compareVersions, parseVersion } from '@/lib/base/versions/version';
import { headsOf } from '@/lib/catalog/channel-order';
import { findBundle, findEntry, type CatalogPackage, type Channel } from '@/lib/catalog/model';
import { parseVersionRange, rangeAdmits } from '@/lib/resolver/v1/version-range';
import type { Report } from './facts';
import { rangeOf, type Bounds } from './image-set';

/** As Masterminds' `NewVersion`, which takes a leading v and fewer than three numbers. */
export function isV2Version(text: string): boolean {
  return /^v?\d+(\.\d+){0,2}(-[\w-]+(\.[\w-]+)*)?(\+[\w-]+(\.[\w-]+)*)?$/.test(text);
}

/**
 * The bundles that oc-mirror v2 keeps of a channel with one head, as `filterByVersionRange` in its catalog-filter
 * library. It cuts the chain of replaces and not by version, so a bundle outside the range stays if it joins branches.
 */
export function keptByV2(
  pkg: CatalogPackage,
  channel: Channel,
  bounds: Bounds,
  report: Report,
): Set<string> | undefined {
  const text = rangeOf(bounds)!;
  const range = parseVersionRange(text);
  const limits = [bounds.minVersion, bounds.maxVersion];
  // A bound that is no version is reported with its package.
  if (limits.some((limit) => limit && !isV2Version(limit))) return undefined;
  if (!range.valid)
    return void report('invalid-filter', `The range ${text} is invalid: ${range.error}.`, { channel: channel.name });
  const isInRange = (name: string): boolean => rangeAdmits(range, findBundle(pkg, name)?.version ?? '');
  // From oc-mirror 4.19, equal bounds keep that version alone, wherever it lies in the channel.
  const [min, max] = limits.map((limit) => parseVersion(limit?.replace(/^v/, '')));
  if (min && max && compareVersions(min, max) === 0)
    return new Set(channel.entries.map(({ name }) => name).filter(isInRange));
  const withSkips = (name: string): string[] => [name, ...(findEntry(channel, name)?.skips ?? [])];

  const chain = new Set([headsOf(channel)[0]!.name]);
  for (const name of chain) chain.add(findEntry(channel, name)?.replaces || name);
  // From the oldest up, the links that bring in a version of the range which no earlier link did.
  const links = [...chain].reverse();
  const seen = new Set<string>();
  const brings = links.map(
    (link) => withSkips(link).filter((name) => !seen.has(name) && isInRange(name) && seen.add(name)).length > 0,
  );
  const kept = seen.size === 0 ? [] : links.slice(brings.indexOf(true), brings.lastIndexOf(true) + 1);

  for (const name of kept.filter((link) => !isInRange(link))) {
    const summary = `${name} is outside ${text}, and is kept to join the versions that are in it.`;
    report('outside-range', summary, { channel: channel.name });
  }
  return new Set([...kept, ...seen]);
}
