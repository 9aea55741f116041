import { groupBy } from '@/lib/base/group-by';
import { memoize } from '@/lib/base/memoize';
import type { Catalog, CatalogFinding } from './model';

const CATALOG_FILE = /\.(ya?ml|jsonl?)$/i;

/** The summary, led by the file and line where they are known. */
export function placedSummary({ subject: { file, line }, summary }: CatalogFinding): string {
  return file ? `${file}:${line}: ${summary}` : summary;
}

export function adviceWithFlags({ advice, flagAdvice }: CatalogFinding): string {
  return flagAdvice ? `${advice} ${flagAdvice}` : advice;
}

/** The faults by which part of a catalog is missing from what was read. Other faults leave its contents whole. */
const allLosses = memoize(({ reading }: Catalog): CatalogFinding[] => {
  const contributing = new Set(reading?.places.map(({ file }) => file));
  return (reading?.findings ?? []).filter(
    ({ isLoss, subject: { file = '' } }) => isLoss && (CATALOG_FILE.test(file) || contributing.has(file)),
  );
});

const segmentsOf = (file: string): string[] => file.split(/[/\\]/);

/** For each package, the deepest folder that holds all of its files. */
const homesOf = memoize(({ reading }: Catalog): Map<string | undefined, string[]> => {
  const common = (home: string[], { file }: { file: string }): string[] => {
    const folder = segmentsOf(file).slice(0, -1);
    const fork = home.findIndex((segment, depth) => segment !== folder[depth]);
    return fork < 0 ? home : home.slice(0, fork);
  };
  const places = groupBy(reading?.places ?? [], (place) => place.package);
  return new Map([...places].map(([name, all]) => [name, all.reduce(common, segmentsOf(all[0]!.file))]));
});

/** A sentence for each package that the catalog's server failed to give, or only for the one that is named. */
export function unreadPackages(catalog: Catalog, only?: string): string[] {
  return (catalog.unreadPackages ?? [])
    .filter(({ name }) => name === (only ?? name))
    .map(({ name, reason }) => `Package ${name} could not be read. ${reason}`);
}

/** Each part of the catalog that could not be read, as a sentence led by its file and line, or by its package. */
export function unreadFiles(catalog: Catalog): string[] {
  return [...allLosses(catalog).map(placedSummary), ...unreadPackages(catalog)];
}

/**
 * Those of `unreadFiles` that may hold part of a package, so that what it seems to lack may only be unread. A package
 * that is absent may be in any of them.
 */
export function unreadFilesOf(catalog: Catalog, packageName: string): string[] {
  return [...readingLosses(catalog, packageName).map(placedSummary), ...unreadPackages(catalog, packageName)];
}

/** The losses that may hold part of a package, or with none named, all. */
export function readingLosses(catalog: Catalog, packageName?: string): CatalogFinding[] {
  const losses = allLosses(catalog);
  if (packageName === undefined) return losses;
  const folder = losses.length > 0 ? homesOf(catalog).get(packageName) : undefined;
  // With one package and no folder of its name, a file beside its bundles is most likely another of them.
  const home = catalog.packages.length > 1 || folder?.includes(packageName) ? folder : undefined;
  const mayHoldIt = ({ subject: { package: named, file = '' } }: CatalogFinding): boolean => {
    if (named) return named === packageName;
    const path = segmentsOf(file);
    return !home || path.includes(packageName) || home.every((segment, depth) => segment === path[depth]);
  };
  return losses.filter(mayHoldIt);
}
