import { runChecks, uncheckedOf, type CheckResult, type Rule, type Unchecked } from '@/lib/base/check/check';
import { bySeverity, findingId, isError, type Subject } from '@/lib/base/check/finding';
import { fold, type Folded } from '@/lib/base/check/fold';
import { groupBy } from '@/lib/base/group-by';
import { memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import { checks as fileChecks } from '@/lib/catalog/files/checks';
import type { Catalog, CatalogFinding, CatalogPackage } from '@/lib/catalog/model';
import { needsOf } from '@/lib/catalog/needs';
import { readingLosses } from '@/lib/catalog/unread-files';
import { checks as packageChecks } from './checks';
import unreadablePackage from './unreadable-package';

export interface LintFinding extends CatalogFinding {
  /** Its check's. */
  title: string;
}

export interface Linted {
  findings: LintFinding[];
  unchecked: Unchecked[];
}

export interface LintReport extends Linted {
  /** The verdict of `opm validate`. It is unknown where no error was found, but a template's bundle is missing. */
  valid: boolean | null;
  /** Gravest first, then by package, file and line. What follows from another finding is among its `symptoms`. */
  findings: Folded<LintFinding>[];
}

/** All but those that need the manifests, which are loaded only where there are some. */
export const CATALOG_CHECKS: Rule[] = [unreadablePackage, ...packageChecks];

export const MANIFESTS_RULE = 'manifests-not-checked';

/** For a package none of whose manifests are at hand, as is usual in a rendered catalog. */
export const NO_MANIFESTS: Linted = {
  findings: [],
  unchecked: [
    { rule: MANIFESTS_RULE, reason: "The catalog does not hold its bundles' manifests.", isOutOfReach: true },
  ],
};

export function lintedOf(results: CheckResult<CatalogFinding>[]): Linted {
  const findings = results.flatMap(({ title, findings: own }) => own.map((finding) => ({ ...finding, title })));
  return { findings, unchecked: uncheckedOf(results) };
}

/** `others` may provide dependencies, and are not judged themselves. `ofManifests` are what `lintManifests` gave. */
export function lintCatalog(catalog: Catalog, others: Catalog[] = [], ofManifests: Linted[] = []): LintReport {
  const catalogs = [catalog, ...others];
  const ofFiles = lintedOf(catalog.reading ? runChecks(fileChecks, catalog.reading) : []);
  const parts = [
    ofFiles,
    lintedOf(runChecks([unreadablePackage], catalog)),
    ...catalog.packages.map((pkg) => (needsOf(pkg).length > 0 ? lintPackage(pkg, catalogs) : lintAlone(pkg))),
    ...new Set(ofManifests),
  ];
  const all = parts.flatMap(({ findings }) => findings).map((finding) => placed(catalog, finding));
  const findings = fold(withCauses(catalog, all.sort(inReadingOrder)));
  const valid = findings.some(isError) ? false : ofFiles.unchecked.length === 0 || null;
  return { valid, findings, unchecked: parts.flatMap(({ unchecked }) => unchecked) };
}

function lintPackage(pkg: CatalogPackage, catalogs: Catalog[]): Linted {
  return lintedOf(runChecks(packageChecks, { pkg, catalogs }));
}

/** What if lints the whole catalog at each keystroke, and changes one package. */
const lintAlone = memoize((pkg: CatalogPackage) => lintPackage(pkg, []));

function inReadingOrder(a: LintFinding, b: LintFinding): number {
  const [left, right] = [a.subject, b.subject];
  return (
    bySeverity(a, b) ||
    compareText(left.package ?? '', right.package ?? '') ||
    compareText(left.file ?? '', right.file ?? '') ||
    (left.line ?? 0) - (right.line ?? 0)
  );
}

const keyOf = ({ channel, bundle }: Subject): string => JSON.stringify([channel, bundle]);
const placesByPackage = memoize((catalog: Catalog) => groupBy(catalog.reading?.places ?? [], (at) => at.package));
const placesByKey = memoize((places: Subject[]) => new Map(places.map((place) => [keyOf(place), place])));

/** Adds the file and line of the entry, or failing that of its channel or bundle, or of the package. */
function placed(catalog: Catalog, finding: LintFinding): LintFinding {
  const { subject } = finding;
  const own = subject.file ? undefined : placesByPackage(catalog).get(subject.package);
  const place =
    own && (placesByKey(own).get(keyOf(subject)) ?? placesByKey(own).get(keyOf({ channel: subject.channel })));
  return place ? { ...finding, subject: { ...subject, file: place.file, line: place.line } } : finding;
}

/** By a rule of a package, the rule that explains it. */
const EXPLAINED_BY = new Map([
  ['unused-bundle', ['no-channel']],
  ['missing-default-channel', ['no-channel', 'unknown-package']],
]);

/** What seems absent may be in a part that could not be read. */
function withCauses(catalog: Catalog, findings: LintFinding[]): LintFinding[] {
  const byRule = new Map(findings.map((finding) => [`${finding.rule} ${finding.subject.package}`, finding]));
  const losses = new Map<string | undefined, CatalogFinding[]>();
  const lossesIn = (name: string | undefined): CatalogFinding[] =>
    losses.get(name) ?? losses.set(name, readingLosses(catalog, name).toSorted(bySeverity)).get(name)!;
  const causeOf = ({ rule, subject, isAbsence, isLoss }: LintFinding): CatalogFinding | undefined => {
    const own = lossesIn(subject.package);
    if (isLoss) return isAbsence ? own.find((loss) => !loss.isAbsence && loss.rule !== rule) : undefined;
    if (!isAbsence)
      return own.find((loss) => subject.channel !== undefined && loss.subject.channel === subject.channel);
    const elsewhere = rule === 'missing-dependency' ? lossesIn(undefined).find(isError) : undefined;
    const explaining = EXPLAINED_BY.get(rule)?.map((other) => byRule.get(`${other} ${subject.package}`));
    return own.find(isError) ?? elsewhere ?? explaining?.find(Boolean) ?? (rule === 'dead-end' ? own[0] : undefined);
  };
  return findings.map((finding) => {
    const cause = causeOf(finding);
    return cause ? { ...finding, causedBy: findingId(cause) } : finding;
  });
}
