import { memoize } from '@/lib/base/memoize';
import { bundlesByVersion } from './labels';
import type { WantedBundle } from './manifests';
import { findBundle, findPackage, type Bundle, type Catalog, type CatalogPackage } from './model';

export interface BundleInCatalog {
  catalog: Catalog;
  pkg: CatalogPackage;
  bundle: Bundle;
}

const byImage = memoize((catalog: Catalog): Map<string | undefined, BundleInCatalog> => {
  const all = catalog.packages.flatMap((pkg) => pkg.bundles.map((bundle) => ({ catalog, pkg, bundle })));
  return new Map(
    all.filter(({ bundle }) => bundle.image && !bundle.isUnread).map((found) => [found.bundle.image, found]),
  );
});

export function bundlesWithImage(catalogs: Catalog[], image: string | undefined): BundleInCatalog[] {
  return catalogs.flatMap((catalog) => byImage(catalog).get(image) ?? []);
}

/** The bundle in each catalog that has it: first those with its image, then those with its package and version. */
export function matchingBundles(catalogs: Catalog[], wanted: WantedBundle): BundleInCatalog[] {
  const alike = catalogs.flatMap((catalog) => {
    const pkg = findPackage(catalog, wanted.packageName);
    const bundle = pkg && bundleLike(pkg, wanted);
    return bundle ? { catalog, pkg, bundle } : [];
  });
  return [...bundlesWithImage(catalogs, wanted.image), ...alike];
}

function bundleLike(pkg: CatalogPackage, { name, version }: WantedBundle): Bundle | undefined {
  const named = findBundle(pkg, name);
  if (named && named.version === (version || named.version)) return named;
  const [only, twin] = bundlesByVersion(pkg).get(version ?? '') ?? [];
  return version && !twin ? only : undefined;
}
