import { LRUCache } from 'lru-cache';
import { known, unknown, type Fact } from '@/lib/base/check/fact';
import { isFailure, messageOf } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ObjectRef } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import { isKnown, type Collection } from '@/lib/state/collection';
import type { Session } from '@/server/session/session';

/** How long a read is trusted, in milliseconds. `byVersion` is for a key that holds the object's resource version. */
export const KEEP = { briefly: 5_000, aMinute: 60_000, byVersion: 600_000 };

const IMMUTABLE = 'version ';
const DECIDING = 'deciding';

const cacheOf = memoize<Session, LRUCache<string, Promise<Fact<unknown>>>>(
  () => new LRUCache({ max: 2000, ttl: KEEP.aMinute, ttlAutopurge: true }),
);

/**
 * Shares one read among a session's reviews. The same objects come back each time, so all that is memoized on them
 * stays warm, and a live change costs the inbox no parsing, diffing or validation.
 */
export function remembered<T>(
  session: Session,
  name: string,
  ttl: number,
  read: () => Promise<Fact<T>>,
): Promise<Fact<T>> {
  const cache = cacheOf(session);
  const key = ttl === KEEP.byVersion ? IMMUTABLE + name : name;
  const cached = cache.get(key) as Promise<Fact<T>> | undefined;
  if (cached) return cached;
  const reading: Promise<Fact<T>> = read()
    .catch((error: unknown) => unknown(messageOf(error)))
    .then((fact) => {
      if (!fact.known) cache.set(key, Promise.resolve(fact), { ttl: KEEP.briefly });
      return fact;
    });
  cache.set(key, reading, { ttl });
  return reading;
}

export async function readObject<T extends KubeObject>(
  session: Session,
  ref: ObjectRef<T>,
): Promise<Fact<T | undefined>> {
  try {
    return known(await session.cluster.get(ref));
  } catch (error) {
    return isFailure(error, 'not-found') ? known(undefined) : unknown(messageOf(error));
  }
}

export function itemsOf<T extends KubeObject>(collection: Collection<T>, namespace?: string): Fact<T[]> {
  if (isKnown(collection, namespace)) return known(collection.items);
  return unknown(collection.reason ?? 'Only some namespaces can be read.');
}

export async function mapOf<Key, Value>(
  keys: Iterable<Key>,
  read: (key: Key) => Promise<Value>,
): Promise<Map<Key, Value>> {
  return new Map(await Promise.all([...new Set(keys)].map(async (key) => [key, await read(key)] as const)));
}

/** Drops what was read without a watch, so that the review before a write is of the cluster as it is now. */
export function forgetReads(session: Session): void {
  const cache = cacheOf(session);
  for (const key of [...cache.keys()]) if (!key.startsWith(IMMUTABLE)) cache.delete(key);
  cache.set(DECIDING, Promise.resolve(known(true)), { ttl: KEEP.briefly });
}

/** True just after `forgetReads`, while a watch may not yet show what happened before it. */
export function isDeciding(session: Session): boolean {
  return cacheOf(session).has(DECIDING);
}
