import { listOf } from '@/lib/base/text/words';
import type { Catalog } from '@/lib/catalog/model';
import { unreadFiles, unreadFilesOf } from '@/lib/catalog/unread-files';
import { differencesBetween, pairUp, type Differences, type CatalogFieldChange } from './differences';
import { strandedBy, type Stranded } from './stranded';

export interface CatalogDiff extends Differences {
  stranded: Stranded[];
}

export function diffCatalogs(before: Catalog, after: Catalog): CatalogDiff {
  return { ...differencesBetween(before, after), stranded: strandedBy(before, after) };
}

export function describeCatalogField({ field, before, after }: CatalogFieldChange): string {
  return `${field}: ${before || '(none)'} → ${after || '(none)'}`;
}

export interface Comparable {
  before: Catalog;
  /** `before`, with the new contents of each package that is compared. */
  after: Catalog;
  /** What could not be read, on either side. */
  unreadable: string[];
  /** The packages that were asked for and are not compared, because an unreadable file may hold part of them. */
  leftOut: string[];
  /** False where an unreadable file may hold a difference that was asked for. */
  isComplete: boolean;
}

/** Narrows a comparison to one package or all, less those in which an unreadable file would pass for a removal. */
export function comparable(before: Catalog, now: Catalog, only?: string): Comparable {
  const unreadable = [...new Set([before, now].flatMap(unreadFiles))];
  const isInDoubt = (name: string): boolean => [before, now].some((side) => unreadFilesOf(side, name).length > 0);
  const pairs = pairUp(before.packages, now.packages);
  const asked = only === undefined ? pairs.map(([name]) => name) : [only];
  const compared = new Set(asked.filter((name) => !isInDoubt(name)));
  const leftOut = asked.filter((name) => !compared.has(name));
  const packages = pairs.flatMap(([name, old, changed]) => (compared.has(name) ? changed : old) ?? []);
  return {
    before,
    after: { ...now, packages },
    unreadable,
    leftOut,
    isComplete: (only === undefined ? unreadable : leftOut).length === 0,
  };
}

/** Nothing where every file was read. */
export function describeLeftOut({ unreadable, leftOut, isComplete }: Comparable): string | undefined {
  if (unreadable.length === 0) return undefined;
  if (isComplete) return 'Some files could not be read, and were left out. They lie outside this package.';
  const which =
    leftOut.length > 0
      ? `${listOf(leftOut, 8)} ${leftOut.length === 1 ? 'was' : 'were'} not compared`
      : 'a whole package may be missing';
  return `The comparison is incomplete. Some files could not be read, so ${which}.`;
}
