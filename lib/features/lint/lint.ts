import { SEVERITIES } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import { memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import { lintError, type Finding, type FindingTarget } from '@/lib/catalog/finding';
import type { Catalog, CatalogPackage } from '@/lib/catalog/model';
import { channelFindings } from './channel-rules';
import { missingDependencies } from './dependency-rules';
import { packageErrors } from './package-rules';
import { upgradeWarnings } from './upgrade-rules';

export interface LintReport {
  /** The verdict of `opm validate`. */
  valid: boolean;
  /** Gravest first, then by package. */
  findings: Finding[];
}

/** `others` may provide dependencies, and are not judged themselves. `ofBundles` are what `bundleFindings` gave. */
export function lintCatalog(catalog: Catalog, others: Catalog[] = [], ofBundles: Finding[] = []): LintReport {
  const byPackage = groupBy(ofBundles, (finding) => finding.package);
  const providers = [catalog, ...others];
  const findings = [
    ...(catalog.reading?.findings ?? []),
    ...catalog.packages.flatMap((pkg) =>
      placed(catalog, pkg, [...lintPackage(pkg, providers), ...(byPackage.get(pkg.name) ?? [])]),
    ),
    ...(catalog.unreadPackages ?? []).map(unreadPackage),
  ].sort(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || compareText(a.package ?? '', b.package ?? ''),
  );
  return { valid: findings[0]?.severity !== 'error', findings };
}

function unreadPackage({ name, reason }: { name: string; reason: string }): Finding {
  const message = `The registry fails to serve this package, so it was not checked: ${reason}`;
  return lintError(
    'unreadable-package',
    { package: name },
    message,
    "Read the registry's log, and lint the files that it serves.",
  );
}

const ownFindings = memoize((pkg: CatalogPackage): Finding[] => [
  ...packageErrors(pkg),
  ...pkg.channels.flatMap((channel) => [...channelFindings(pkg, channel), ...upgradeWarnings(pkg, channel)]),
]);

function lintPackage(pkg: CatalogPackage, providers: Catalog[]): Finding[] {
  return [...ownFindings(pkg), ...missingDependencies(pkg, providers)];
}

const placesByPackage = memoize((catalog: Catalog) => groupBy(catalog.reading?.places ?? [], (at) => at.package));

const keyOf = ({ channel, bundle }: FindingTarget): string => JSON.stringify([channel, bundle]);

/** Adds the file and line of the entry, or failing that of its channel or bundle, or of the package. */
function placed(catalog: Catalog, pkg: CatalogPackage, findings: Finding[]): Finding[] {
  if (findings.length === 0) return findings;
  const places = new Map(
    placesByPackage(catalog)
      .get(pkg.name)
      ?.map((place) => [keyOf(place), place]),
  );
  return findings.map((finding) => {
    const place = places.get(keyOf(finding)) ?? places.get(keyOf({ channel: finding.channel }));
    return place && !finding.file ? { ...finding, file: place.file, line: place.line } : finding;
  });
}
