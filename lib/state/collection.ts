import type { FailureKind } from '@/lib/base/errors';
import { groupBy } from '@/lib/base/group-by';
import { difference, incremental } from '@/lib/base/incremental';
import type { KubeObject } from '@/lib/base/kube/objects';
import { memoize } from '@/lib/base/memoize';

export type Availability =
  | 'ready'
  | 'loading'
  /** The items are the last that were seen; the connection has been down since `since`. */
  | 'stale'
  | 'forbidden'
  /** The cluster does not serve this kind, so there is none. */
  | 'not-served'
  /** The source cannot say, as when a snapshot lacks the kind. */
  | 'unknown'
  | 'failed';

export interface Freshness {
  status: Availability;
  /** Why it is not ready. For `forbidden` it names the missing right. */
  reason?: string;
  /** For `failed`, what went wrong. */
  failure?: FailureKind;
  since?: string;
  /** Set when only these namespaces could be read. */
  namespaces?: string[];
}

/** Objects of one kind, with how far they can be trusted. No items means "none" only where `isKnown` holds. */
export interface Collection<T extends KubeObject = KubeObject> extends Freshness {
  items: T[];
}

/** Whether the collection is complete for a namespace or, with none given, for the whole cluster. */
export function isKnown({ status, namespaces }: Freshness, namespace?: string): boolean {
  if (status !== 'ready' && status !== 'stale') return status === 'not-served';
  return !namespaces || (namespace !== undefined && namespaces.includes(namespace));
}

/** Like `isKnown`, but with no namespace given, it is enough to know those that this person may read. */
export function isKnownWhereReadable(freshness: Freshness, namespace?: string): boolean {
  return isKnown(freshness, namespace || freshness.namespaces?.[0]);
}

export function freshnessOf({ status, reason, since, namespaces }: Freshness): Freshness {
  return { status, reason, since, namespaces };
}

/** An array carries its own parts, because the command and Next each load this module, and could share no WeakMap. */
const PARTS = Symbol.for('olmscope.namespaces');
const NONE: KubeObject[] = [];
const FEW = 16;

const namespaceOf = ({ metadata }: KubeObject): string => metadata.namespace ?? '';

/** Most events replace one namespace's array and move no other. If that is all that differs, its index. */
function onlyReplaced(before: readonly KubeObject[][], after: KubeObject[][]): number | undefined {
  if (before.length !== after.length) return undefined;
  let found: number | undefined;
  for (let index = 0; index < after.length; index++) {
    if (before[index] === after[index]) continue;
    const [old, renewed] = [before[index]![0], after[index]![0]];
    if (found !== undefined || !old || !renewed || namespaceOf(old) !== namespaceOf(renewed)) return undefined;
    found = index;
  }
  return found;
}

const fromLastJoin = incremental<KubeObject[], KubeObject[]>();

/** Joins arrays that each hold one namespace's objects. `inNamespace` then returns those very arrays. */
export function joinNamespaces<T extends KubeObject>(parts: T[][]): T[] {
  const joined = fromLastJoin(parts, (earlier) => {
    const index = earlier ? onlyReplaced(earlier.items, parts) : undefined;
    if (earlier && index !== undefined) {
      const old = earlier.items[index]!;
      const start = earlier.value.indexOf(old[0]!);
      return earlier.value.slice(0, start).concat(parts[index]!, earlier.value.slice(start + old.length));
    }
    const items: KubeObject[] = [];
    for (const part of parts) for (const item of part) items.push(item);
    return items;
  });
  return Object.defineProperty(joined as T[], PARTS, { value: parts });
}

const grouped = memoize((items: KubeObject[]) => [...groupBy(items, namespaceOf).values()]);

/** One array for each namespace. One that a session joined may be empty. */
export function partsOf<T extends KubeObject>(items: T[] & { [PARTS]?: T[][] }): T[][] {
  return items[PARTS] ?? (grouped(items) as T[][]);
}

const fromLastPositions = incremental<KubeObject[], Map<string, number>>();

const positionsIn = memoize((parts: KubeObject[][]) =>
  fromLastPositions(parts, (earlier) => {
    if (earlier && onlyReplaced(earlier.items, parts) !== undefined) return earlier.value;
    return new Map(parts.flatMap((part, index) => (part[0] ? [[namespaceOf(part[0]), index] as const] : [])));
  }),
);

/** In a session's collection it is the same array until one of its objects changes. It must never be mutated. */
export function inNamespace<T extends KubeObject>({ items }: Collection<T>, namespace: string | undefined): T[] {
  // Each namespace's model has collections of its own, and an index for each would outweigh them.
  if (items.length <= FEW && !(PARTS in items)) {
    let own = 0;
    for (let index = 0; index < items.length; index++) if (namespaceOf(items[index]!) === (namespace ?? '')) own++;
    if (own === 0) return NONE as T[];
    if (own === items.length) return items;
  }
  const parts = partsOf(items);
  const position = positionsIn(parts).get(namespace ?? '');
  return position === undefined ? (NONE as T[]) : parts[position]!;
}

export function namespacesOf({ items }: Collection): string[] {
  return [...positionsIn(partsOf(items)).keys()];
}

export function changedNamespaces(before: Collection, after: Collection): string[] {
  const { gone, came } = difference(partsOf(before.items), partsOf(after.items));
  return [...gone, ...came].flatMap((part) => (part[0] ? namespaceOf(part[0]) : []));
}

export function findObject<T extends KubeObject>(
  collection: Collection<T>,
  namespace: string | undefined,
  name: string | undefined,
): T | undefined {
  return inNamespace(collection, namespace).find(({ metadata }) => metadata.name === name);
}
