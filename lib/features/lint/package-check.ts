import { checksOf, type Check, type Found, type Rule } from '@/lib/base/check/check';
import { memoize } from '@/lib/base/memoize';
import type { Bundle, Catalog, CatalogFinding, CatalogPackage, Channel } from '@/lib/catalog/model';
import { nextBundles } from '@/lib/catalog/next-hop';

export interface LintedPackage {
  pkg: CatalogPackage;
  /** Where its dependencies may come from. */
  catalogs: Catalog[];
}

export type PackageCheck = Check<LintedPackage, CatalogFinding>;

/** A finding within a package, a channel or a bundle, which its check need not name again. */
export type Fault = Omit<Found<CatalogFinding>, 'subject'> & { channel?: string; bundle?: string };

export function packageCheck({ run, ...rule }: Rule & { run(facts: LintedPackage): Iterable<Fault> }): PackageCheck {
  return checksOf<LintedPackage, CatalogFinding>()({
    ...rule,
    run: (facts) =>
      Array.from(run(facts), ({ channel, bundle, ...found }) => ({
        ...found,
        subject: { package: facts.pkg.name, channel, bundle },
      })),
  });
}

export function channelCheck({
  run,
  ...rule
}: Rule & { run(channel: Channel, pkg: CatalogPackage): Iterable<Fault> }): PackageCheck {
  return packageCheck({
    ...rule,
    *run({ pkg }) {
      for (const channel of pkg.channels)
        for (const fault of run(channel, pkg)) yield { ...fault, channel: channel.name };
    },
  });
}

export function eachBundleCheck({
  run,
  ...rule
}: Rule & { run(bundle: Bundle, pkg: CatalogPackage): Iterable<Fault> }): PackageCheck {
  return packageCheck({
    ...rule,
    *run({ pkg }) {
      for (const bundle of pkg.bundles) {
        if (!bundle.isUnread) for (const fault of run(bundle, pkg)) yield { ...fault, bundle: bundle.name };
      }
    },
  });
}

/** For each bundle, those from which OLM moves to it, in any channel. */
export const predecessorsIn = memoize((pkg: CatalogPackage): Map<string, Set<string>> => {
  const predecessors = new Map<string, Set<string>>();
  for (const channel of pkg.channels) {
    nextBundles(pkg, channel).forEach((to, from) =>
      predecessors.set(to, (predecessors.get(to) ?? new Set()).add(from)),
    );
  }
  return predecessors;
});
