import { createHash } from 'node:crypto';
import { difference, incremental } from '@/lib/base/incremental';
import type { KubeObject } from '@/lib/base/kube/objects';
import { WeakTable } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import type { Catalog } from '@/lib/catalog/model';

/*
 * Holds equal values once, for all the people and clusters of a process. A caller gets the held value only by bringing
 * an equal one, so nobody learns anything here that the API server did not give them. What no session holds is freed.
 */

const objects = new WeakTable<string>();
const lists = new WeakTable<number>();
const records = new WeakTable<string>();
const digests = new WeakTable<string>();
const tags = new WeakMap<object, number>();

export function shareObject<T extends KubeObject>(object: T): T {
  const { uid, resourceVersion, namespace, name, labels } = object.metadata;
  // A PackageManifest has no uid, and its name repeats across catalogs.
  const identity = uid ?? [labels?.['catalog-namespace'], labels?.catalog, namespace, name].join('/');
  // The count of fields tells an object from its metadata alone.
  const key = `${identity} ${resourceVersion} ${object.apiVersion} ${Object.keys(object).length}`;
  return objects.share(key, object, (held) => JSON.stringify(held) === JSON.stringify(object));
}

/** From this length it pays to adjust the hash of the list before, and not to visit every item. */
const LONG_LIST = 100;
const fromLastHash = incremental<object, number>();
const sumOfTags = (items: readonly object[]): number => items.reduce((sum: number, item) => (sum + tagOf(item)) | 0, 0);

/** One array for all that hold the very same values in the same order. */
export function shareList<List extends readonly object[]>(list: List): List {
  const hash =
    list.length < LONG_LIST
      ? sumOfTags(list)
      : fromLastHash(list, (earlier) => {
          const { gone, came } = difference(earlier?.items ?? [], list);
          return ((earlier?.value ?? 0) - sumOfTags(gone) + sumOfTags(came)) | 0;
        });
  return lists.share(hash, list, (held) => held.length === list.length && held.every((item, at) => item === list[at]));
}

/** One record for all that hold the very same values under the same keys, in whichever order. */
export function shareRecord<T extends object>(record: T): T {
  const entries = Object.entries(record).sort(([a], [b]) => compareText(a, b));
  const key = JSON.stringify(entries.map(([name, value]) => [name, typeof value === 'object' ? tagOf(value) : value]));
  return records.share(key, record, (held) => entries.every(([name, value]) => held[name as keyof T] === value));
}

/** Shares package by package, so that a catalog in which one package has changed keeps the others. */
export function shareCatalog(catalog: Catalog): Catalog {
  // One that was read from files has a single reader, and may go back to those files for more.
  if (catalog.reading) return catalog;
  const { packages, ...rest } = catalog;
  const packageDigests = packages.map(digestOf);
  const shared = { ...rest, packages: packages.map((pkg, at) => digests.share(packageDigests[at]!, pkg)) };
  const canReadMore = Object.values(rest).some((member) => typeof member === 'function');
  return canReadMore ? shared : digests.share(digestOf([packageDigests, rest]), shared);
}

function tagOf(value: object): number {
  let tag = tags.get(value);
  if (tag === undefined) tags.set(value, (tag = (Math.random() * 2 ** 32) | 0));
  return tag;
}

function digestOf(value: object): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64');
}
