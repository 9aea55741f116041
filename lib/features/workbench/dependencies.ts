import { groupBy } from '@/lib/base/group-by';
import type { Bundle, Catalog } from '@/lib/catalog/model';
import { needsOf, type PackageNeed } from '@/lib/catalog/needs';
import { isUnprovided, providersOf } from '@/lib/catalog/providers';

export interface Dependency extends PackageNeed {
  packageName: string;
  providers: { packageName: string; bundles: Bundle[] }[];
  /** With no providers and not missing, a CEL rule leaves it open. */
  isMissing: boolean;
}

/** Every requirement in a catalog, with the bundles that satisfy it. Those that a head lacks come first. */
export function catalogDependencies(catalog: Catalog, others: Catalog[]): Dependency[] {
  const catalogs = [catalog, ...others];
  const dependencies = catalog.packages.flatMap((pkg) =>
    needsOf(pkg).map((need) => {
      const offers = catalogs.flatMap((each) => providersOf(each, need.requirement));
      const providers = [...groupBy(offers, ({ packageName }) => packageName)].map(([packageName, same]) => ({
        packageName,
        bundles: [...new Map(same.map(({ bundle }) => [bundle.name, bundle])).values()],
      }));
      const isMissing = catalogs.every((each) => isUnprovided(each, need.requirement));
      return { ...need, packageName: pkg.name, providers, isMissing };
    }),
  );
  const urgency = ({ isMissing, heads }: Dependency): number => (isMissing ? 1 + Math.sign(heads.length) : 0);
  return dependencies.sort((a, b) => urgency(b) - urgency(a));
}
