import { closest } from 'fastest-levenshtein';
import { Failure } from '@/lib/base/errors';
import { listOf } from '@/lib/base/text/words';
import { parseVersion } from '@/lib/base/versions/version';
import { bundlesByVersion, labelOf, newestFirst, versionInName } from '@/lib/catalog/labels';
import {
  findBundle,
  findChannel,
  findPackage,
  type Bundle,
  type Catalog,
  type CatalogPackage,
  type Channel,
} from '@/lib/catalog/model';
import { edgesBetween, type Installed } from '@/lib/catalog/next-hop';

export function requirePackage(catalog: Catalog, name: string): CatalogPackage {
  const pkg = findPackage(catalog, name);
  if (pkg) return pkg;
  const names = catalog.packages.map((other) => other.name);
  const nearest = names.find((other) => other.includes(name)) ?? closest(name, names);
  throw new Failure('not-found', `The catalog has no package "${name}".${nearest ? ` Did you mean ${nearest}?` : ''}`);
}

export function requireChannel(pkg: CatalogPackage, name: string): Channel {
  const channel = findChannel(pkg, name);
  if (channel) return channel;
  const names = listOf(
    pkg.channels.map((other) => other.name),
    12,
  );
  throw new Failure('not-found', `Package ${pkg.name} has no channel "${name}". It has ${names || 'none'}.`);
}

function lookUp(pkg: CatalogPackage, text: string): Bundle | undefined {
  const named = findBundle(pkg, text);
  if (named) return named;
  const version = text.replace(/^v(?=\d)/, '');
  const matches = bundlesByVersion(pkg).get(version) ?? pkg.bundles.filter((bundle) => bundle.version === version);
  if (matches.length <= 1) return matches[0];
  const names = listOf(matches.map(({ name }) => name));
  throw new Failure('invalid', `${names} all have version ${version}. Give the name of one.`);
}

function notFound(pkg: CatalogPackage, text: string, further = ''): Failure {
  const versions = listOf(
    newestFirst(pkg).map(({ name }) => labelOf(pkg, name)),
    8,
  );
  return new Failure(
    'not-found',
    `Package ${pkg.name} has no version or bundle "${text}"${further}. It has ${versions || 'none'}.`,
  );
}

/** A bundle by its name or version. */
export function requireBundle(pkg: CatalogPackage, text: string): Bundle {
  const bundle = lookUp(pkg, text);
  if (!bundle) throw notFound(pkg, text);
  return bundle;
}

/**
 * As `requireBundle`, but what runs today may have left the catalog. It is then given as `NAME@VERSION`, or by half
 * of that. The other half is then taken from how bundles are usually named, and the caveat says so.
 */
export function requireStart(pkg: CatalogPackage, text: string): { from: Installed; caveat?: string } {
  const [given = '', stated] = text.split(/@(?=[^@]*$)/);
  const bundle = lookUp(pkg, text) ?? findBundle(pkg, given);
  if (bundle) return { from: bundle };
  if (stated !== undefined && parseVersion(stated)) return { from: { name: given, version: stated } };

  const entries = pkg.channels.flatMap((channel) => channel.entries);
  const typedVersion = text.replace(/^v/, '');
  const isNamesake = (name: string): boolean => versionInName(name) === typedVersion && !findBundle(pkg, name);
  const from = parseVersion(typedVersion)
    ? {
        name: entries.flatMap(({ replaces = '', skips = [] }) => [replaces, ...skips]).find(isNamesake) ?? text,
        version: typedVersion,
      }
    : { name: text, version: versionInName(text) ?? '' };
  const advice = 'For a bundle that has left the catalog, give NAME@VERSION';
  if (!entries.some((entry) => edgesBetween(from, entry).length > 0)) {
    throw notFound(pkg, text, `, and no edge starts there. ${advice}`);
  }
  const isWhole = from.version !== '' && !parseVersion(from.name.replace(/^v/, ''));
  const how = isWhole
    ? `it is taken to be ${from.name} at version ${from.version}`
    : `its first hop goes by ${from.version ? 'skipRange' : 'replaces and skips'} alone`;
  return { from, caveat: `${text} is not in the catalog, so ${how}. ${advice}.` };
}
