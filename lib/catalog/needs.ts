import { groupBy } from '@/lib/base/group-by';
import { memoize } from '@/lib/base/memoize';
import { headsOf } from './channel-order';
import type { Bundle, CatalogPackage } from './model';
import type { Requirement } from './properties';
import { describeRequirement } from './requirements';

/** One requirement of a package, with all its bundles that state it. */
export interface PackageNeed {
  requirement: Requirement;
  description: string;
  bundles: Bundle[];
  /** Those of `bundles` that head a channel. */
  heads: Bundle[];
}

export const needsOf = memoize((pkg: CatalogPackage): PackageNeed[] => {
  const statements = pkg.bundles.flatMap((bundle) => bundle.requires.map((requirement) => ({ bundle, requirement })));
  if (statements.length === 0) return [];
  const headNames = new Set(pkg.channels.flatMap(headsOf).map(({ name }) => name));
  return [...groupBy(statements, ({ requirement }) => describeRequirement(requirement))].map(([description, same]) => {
    const bundles = [...new Set(same.map(({ bundle }) => bundle))];
    const heads = bundles.filter(({ name }) => headNames.has(name));
    return { requirement: same[0]!.requirement, description, bundles, heads };
  });
});
