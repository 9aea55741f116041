import { groupBy } from '@/lib/base/group-by';
import type { ObjectId } from '@/lib/base/kube/objects';
import { memoizeAll } from '@/lib/base/memoize';
import { compareText, countOf, listOf } from '@/lib/base/text/words';

/** What one stored resource loses. */
export interface Loss extends ObjectId {
  crd: string;
  /** The whole of it goes, and then `fields` is empty. */
  deleted: boolean;
  fields: string[];
}

/** What goes although OLM succeeds. */
export interface DataLoss {
  losses: Loss[];
  /** Why there may be more. */
  gaps: string[];
  /** The CRDs whose resources could not be cleared, as far as their names are known. */
  uncheckedCrds: string[];
  /** The CRDs that are deleted, and take their resources along. */
  deletedCrds: string[];
}

const keyOf = ({ crd, namespace = '', name }: Loss): string => `${crd} ${namespace}/${name}`;

/** One entry for each resource, in a fixed order, so that the same loss always reads the same. */
export function mergeDataLoss(parts: Partial<DataLoss>[]): DataLoss {
  const all = (key: Exclude<keyof DataLoss, 'losses'>): string[] => [
    ...new Set(parts.flatMap((part) => part[key] ?? [])),
  ];
  const losses = mergeLosses(parts);
  return { losses, gaps: all('gaps'), uncheckedCrds: all('uncheckedCrds'), deletedCrds: all('deletedCrds') };
}

const mergedFrom = memoizeAll((): { losses?: Loss[] } => ({}));

/** The same lists give the same array. */
export function mergeLosses(parts: { losses?: Loss[] }[]): Loss[] {
  const lists = parts.flatMap(({ losses }) => (losses?.length ? [losses] : []));
  return (mergedFrom(lists).losses ??= [...groupBy(lists.flat(), keyOf)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, own]) => {
      const deleted = own.some((each) => each.deleted);
      return { ...own[0]!, deleted, fields: deleted ? [] : [...new Set(own.flatMap(({ fields }) => fields))].sort() };
    }));
}

/** Absent where the reviews found nothing, and could look everywhere. */
export function dataLossIn(reviews: { dataLoss?: DataLoss }[]): DataLoss | undefined {
  const found = reviews.flatMap(({ dataLoss }) => dataLoss ?? []);
  return found.length > 1 ? mergeDataLoss(found) : found[0];
}

export function lossesIn(reviews: { dataLoss?: DataLoss }[]): Loss[] {
  return dataLossIn(reviews)?.losses ?? [];
}

/** Whether more is lost now than someone was shown. */
export function exceeds(now: Loss[], shown: Loss[]): boolean {
  const accepted = new Map(shown.map((loss) => [keyOf(loss), loss]));
  const isAccepted = (loss: Loss): boolean => {
    const seen = accepted.get(keyOf(loss));
    return Boolean(
      seen && (seen.deleted || (!loss.deleted && loss.fields.every((each) => seen.fields.includes(each)))),
    );
  };
  return !now.every(isAccepted);
}

export function nameOfLoser({ kind, namespace, name }: Loss): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

export function describeLoss(loss: Loss): string {
  const what = loss.deleted ? `is deleted with the CRD ${loss.crd}` : `loses ${listOf(loss.fields, Infinity)}`;
  return `${nameOfLoser(loss)} ${what}.`;
}

/** The few words that a headline has room for. */
export function summarizeLosses(losses: Loss[]): string {
  const [only] = losses;
  const whom = losses.length === 1 ? nameOfLoser(only!) : countOf(losses.length, 'resource');
  return losses.every(({ deleted }) => deleted) ? `deletes ${whom}` : `loses data in ${whom}`;
}

export function titleOfDataLoss({ losses }: DataLoss): string {
  if (losses.length === 0) return 'Whether it loses data could not be checked';
  const fate = losses.every(({ deleted }) => deleted) ? ['is deleted', 'are deleted'] : ['loses data', 'lose data'];
  return countOf(losses.length, `resource ${fate[0]}`, `resources ${fate[1]}`);
}
