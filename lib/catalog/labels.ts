import { groupBy } from '@/lib/base/group-by';
import { memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import { compareIdentifiers, compareVersionText, parseVersion } from '@/lib/base/versions/version';
import type { Bundle, CatalogPackage } from './model';

/** The text that opm wants unique within a package. */
function versionWithRelease({ version, release }: Bundle): string {
  return release ? `${version}-${release}` : version;
}

/** By convention a bundle is named PACKAGE.vVERSION. */
export function versionInName(name: string): string | undefined {
  const version = /[.-]v?(\d+\.\d+\.\d.*)$/.exec(name)?.[1];
  return parseVersion(version) && version;
}

export const bundlesByVersion = memoize((pkg: CatalogPackage) => groupBy(pkg.bundles, versionWithRelease));

const labelsOf = memoize(
  (pkg: CatalogPackage) =>
    new Map(
      [...bundlesByVersion(pkg)].flatMap(([version, [only, twin]]) =>
        version && !twin ? [[only!.name, version]] : [],
      ),
    ),
);

/** A bundle's version, or its name where the version is unknown or not unique. */
export function labelOf(pkg: CatalogPackage, bundleName: string): string {
  return labelsOf(pkg).get(bundleName) ?? bundleName;
}

export const newestFirst = memoize((pkg: CatalogPackage): Bundle[] =>
  pkg.bundles.toSorted(
    (a, b) =>
      compareVersionText(b.version, a.version) ||
      compareIdentifiers(b.release?.split('.') ?? [], a.release?.split('.') ?? []) ||
      compareText(b.name, a.name),
  ),
);
