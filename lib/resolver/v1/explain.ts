import type { CatalogFilter } from '@/lib/base/kube/olm-v1';
import { formatSelector } from '@/lib/base/kube/selectors';
import { nearPackageNames } from '@/lib/base/text/near-names';
import { listOf } from '@/lib/base/text/words';
import { findPackage } from '@/lib/catalog/model';
import type { Installed } from '@/lib/catalog/next-hop';
import { compareVersionAndRelease } from '@/lib/catalog/v1-successor';
import {
  eligibleBundles,
  packagesFor,
  selectedCatalogs,
  type AvailableCatalog,
  type ExtensionResolution,
} from './resolve';
import { rangeReaching, type Way } from './route';
import { unsupportedDependencies } from './unsupported';
import { rangeRefusal } from './version-range';

export type FailedResolution = Extract<ExtensionResolution, { outcome: 'failed' }>;

/** The versions that the filter admits, whatever is installed, highest first. */
export function admittedVersions(filter: CatalogFilter, catalogs: AvailableCatalog[]): string[] {
  const bundles = packagesFor(filter, catalogs).flatMap(({ pkg }) => eligibleBundles(filter, pkg));
  return [...new Set(bundles.map(({ version }) => version))].sort((a, b) => compareVersionAndRelease(b, a));
}

export function channelNames(filter: CatalogFilter, catalogs: AvailableCatalog[]): string[] {
  return [...new Set(packagesFor(filter, catalogs).flatMap(({ pkg }) => pkg.channels.map(({ name }) => name)))].sort();
}

/** A range that leads to the highest admitted version which edges lead to at all. */
export function wayIntoRange(filter: CatalogFilter, catalogs: AvailableCatalog[], from: Installed): Way | undefined {
  for (const target of admittedVersions(filter, catalogs).slice(0, 5)) {
    const way = rangeReaching(filter, catalogs, from, target);
    if (way) return way;
  }
  return undefined;
}

/** What is wrong and what to do about it, in whole sentences. */
export function explainFailure(
  filter: CatalogFilter,
  catalogs: AvailableCatalog[],
  installed: Installed | undefined,
  failed: FailedResolution,
): { summary: string; advice: string } {
  const { packageName, version, channels = [] } = filter;
  const where = channels.length > 0 ? ` in channel ${listOf(channels)}` : '';
  switch (failed.cause) {
    case 'invalid-version':
      return failed.choice
        ? { summary: `Bundle ${failed.choice.bundle.name} has no valid version.`, advice: 'Correct the catalog.' }
        : {
            summary: `The version "${version}" is no valid range: ${rangeRefusal(version ?? '')}.`,
            advice: 'Write a version such as 1.2.0, or a range such as >=1.2.0 <2.0.0.',
          };
    case 'catalog-unreachable':
      return {
        summary: `ClusterCatalog ${listOf(failed.catalogs)} is not served, and OLM v1 resolves nothing that selects it.`,
        advice: 'Repair the catalog, or set its availabilityMode to Unavailable.',
      };
    case 'unknown-package':
      return explainUnknownPackage(filter, catalogs);
    case 'unknown-channel':
      return {
        summary: `Package ${packageName} has no channel ${listOf(channels)}.`,
        advice: `Its channels are ${listOf(channelNames(filter, catalogs), 10) || 'none'}. With no channels named, OLM v1 follows all of them.`,
      };
    case 'unknown-version': {
      const existing = admittedVersions({ ...filter, version: undefined }, catalogs);
      return {
        summary: `No version of ${packageName}${where} matches "${version}".`,
        advice: `The catalog has ${listOf(existing, 8)}.`,
      };
    }
    case 'no-upgrade-edge':
      return explainMissingEdge(filter, catalogs, installed!);
    case 'ambiguous-catalog':
      return {
        summary: `ClusterCatalogs ${listOf(failed.catalogs)} offer ${packageName} at the same priority, and OLM v1 does not choose between them.`,
        advice: 'Give the extension a selector for one of them, or give one a higher priority.',
      };
    case 'unsupported-bundle': {
      const { bundle } = failed.choice!;
      return {
        summary: `Bundle ${bundle.name} ${unsupportedDependencies(bundle)[0]!.words}.`,
        advice: 'No setting of OLM v1 changes that. Run this version under OLM v0, or pin one that OLM v1 supports.',
      };
    }
  }
}

function explainUnknownPackage(
  filter: CatalogFilter,
  catalogs: AvailableCatalog[],
): { summary: string; advice: string } {
  const { packageName = '' } = filter;
  const selected = selectedCatalogs(filter, catalogs);
  const selector = formatSelector(filter.selector ?? {});
  const names = selected.flatMap(({ contents }) => (contents.status === 'ready' ? contents.catalog.packages : []));
  const near = nearPackageNames(
    packageName,
    names.map(({ name }) => name),
  ).filter((name) => name !== packageName);
  const elsewhere = catalogs
    .filter((catalog) => !selected.includes(catalog))
    .filter(({ contents }) => contents.status === 'ready' && findPackage(contents.catalog, packageName))
    .map(({ name }) => name);
  const advice =
    elsewhere.length > 0
      ? `It is in ${listOf(elsewhere)}, which the selector leaves out. Correct the selector.`
      : `${near.length > 0 ? `The catalogs have ${listOf(near)}. ` : ''}Add a ClusterCatalog that holds it, or delete the extension and create it again: its packageName cannot be edited.`;
  return {
    summary: `No available ClusterCatalog${selector ? ` that matches ${selector}` : ''} has package ${packageName}.`,
    advice,
  };
}

function explainMissingEdge(
  filter: CatalogFilter,
  catalogs: AvailableCatalog[],
  installed: Installed,
): { summary: string; advice: string } {
  const [highest = ''] = admittedVersions(filter, catalogs);
  const way = wayIntoRange(filter, catalogs, installed);
  const selfCertified = 'upgradeConstraintPolicy: SelfCertified forces the move, which its publisher has not tested.';
  if (way) {
    const route = [installed, ...way.hops.map(({ bundle }) => bundle)].map(({ version }) => version).join(' → ');
    return {
      summary: `No single edge leads from ${installed.version} to "${filter.version}", and OLM v1 passes only through versions in the range.`,
      advice: `Set the version to "${way.version}", and it goes ${route}. Otherwise, ${selfCertified}`,
    };
  }
  const isDowngrade = compareVersionAndRelease(highest, installed.version) < 0;
  return {
    summary: isDowngrade
      ? `Going from ${installed.version} to ${highest} is a downgrade, and no edge leads there.`
      : `No edges lead from ${installed.version} to ${highest}${filter.channels?.length ? ` in channel ${listOf(filter.channels)}` : ''}.`,
    advice: `Go back to the version and channel that are installed. Otherwise, ${selfCertified}`,
  };
}
