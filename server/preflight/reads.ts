import { LRUCache } from 'lru-cache';
import { known, unknown, type Fact } from '@/lib/base/check/fact';
import { Failure, isFailure, isOutage, messageOf } from '@/lib/base/errors';
import { describeRight } from '@/lib/base/kube/access';
import type { KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, type ObjectRef, type ResourceType } from '@/lib/base/kube/resources';
import { lacksLabel } from '@/lib/base/kube/selectors';
import { memoize } from '@/lib/base/memoize';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown, type Collection } from '@/lib/state/collection';
import { COPIED_FROM } from '@/lib/state/csv';
import { findValue, keepValue } from '@/server/catalogs/disk-cache';
import type { Session } from '@/server/session/session';
import type { Discovery, Query } from '@/server/sources/cluster';

/** How long a read is trusted, in milliseconds. `byVersion` is for a key that holds the object's resource version. */
export const KEEP = { briefly: 5_000, aMinute: 60_000, byVersion: 600_000 };

/** The session behind each fresh one. */
const origins = new WeakMap<Session, Session>();

const outages = new WeakSet<Session>();

const cacheOf = memoize<Session, LRUCache<string, Promise<Fact<unknown>>>>(
  () => new LRUCache({ max: 2000, ttl: KEEP.aMinute, ttlAutopurge: true }),
);

/**
 * Shares one read among a session's reviews. The same objects come back each time, so all that is memoized on them
 * stays warm, and a live change costs the inbox no parsing, diffing or validation.
 */
export function remembered<T>(
  session: Session,
  key: string,
  ttl: number,
  read: () => Promise<Fact<T>>,
): Promise<Fact<T>> {
  const cache = cacheOf((ttl === KEEP.byVersion && origins.get(session)) || session);
  const cached = cache.get(key) as Promise<Fact<T>> | undefined;
  if (cached) return cached;
  const reading: Promise<Fact<T>> = read()
    .catch((error: unknown) => {
      noteOutage(session, error);
      return unknown(messageOf(error));
    })
    .then((fact) => {
      if (!fact.known) cache.set(key, Promise.resolve(fact), { ttl: KEEP.briefly });
      return fact;
    });
  cache.set(key, reading, { ttl });
  return reading;
}

/**
 * For slow work whose result `keys` determine, so that the next command need not repeat it. The caller must first make
 * sure that its user may read what the result shows. Only a result that `isLasting` is kept.
 */
export async function keptOnDisk<T extends object>(
  { info }: Session,
  keys: unknown[],
  work: () => Promise<T>,
  isLasting: (result: T) => boolean = () => true,
): Promise<T> {
  if (info.kind !== 'live' || info.shared) return work();
  const kept = findValue<T>(keys);
  if (kept) return kept;
  const result = await work();
  if (isLasting(result)) await keepValue(keys, result);
  return result;
}

export function readDiscovery(session: Session): Promise<Fact<Discovery>> {
  return remembered(session, 'discovery', KEEP.briefly, async () => known(await session.cluster.discover()));
}

export async function readObject<T extends KubeObject>(
  session: Session,
  ref: ObjectRef<T>,
): Promise<Fact<T | undefined>> {
  try {
    return known(await session.cluster.get(ref));
  } catch (error) {
    noteOutage(session, error);
    if (isFailure(error, 'forbidden'))
      return unknown(`You lack the right to ${describeRight({ verb: 'get', ...ref })}.`);
    return isFailure(error, 'not-found') ? known(undefined) : unknown(messageOf(error));
  }
}

export function readNamespace(session: Session, name: string): Promise<Fact<KubeObject | undefined>> {
  return remembered(session, `namespace ${name}`, KEEP.briefly, () =>
    readObject(session, { type: RESOURCES.namespaces, name }),
  );
}

export function noteOutage(session: Session, error: unknown): void {
  if (isOutage(error)) outages.add(session);
}

/** Whether a fresh session could not read something for a reason that passes. */
export function outageIn(session: Session): boolean {
  return outages.has(session);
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

export function isFresh(session: Session): boolean {
  return origins.has(session);
}

/**
 * The session for one decision. It lists anew all that a page takes from a watch or from memory, and each thing only
 * once. Catalogs and bundles stay shared, since they are known by their version.
 */
export function freshSession(session: Session): Session {
  if (isFresh(session)) return session;
  const read = async <T extends KubeObject>(type: ResourceType<T>, query?: Query): Promise<Collection<T>> => {
    const list = await session.read(type, query);
    if (list.failure) noteOutage(fresh, new Failure(list.failure, ''));
    return list;
  };
  const lists = new Map<string, Promise<Collection>>();
  const watched = <T extends KubeObject>(type: ResourceType<T>, query: Query = {}): Promise<Collection<T>> => {
    const key = JSON.stringify([type.group, type.version, type.plural, query]);
    if (!lists.has(key)) lists.set(key, read(type, query));
    return lists.get(key) as Promise<Collection<T>>;
  };
  const withLists = memoize(async (cached: ClusterState): Promise<ClusterState> => {
    const [subscriptions, installPlans, csvs, operatorGroups, operatorConditions, clusterExtensions] =
      await Promise.all([
        watched(RESOURCES.subscriptions),
        watched(RESOURCES.installPlans),
        watched(RESOURCES.csvs, { labels: lacksLabel(COPIED_FROM) }),
        watched(RESOURCES.operatorGroups),
        watched(RESOURCES.operatorConditions),
        watched(CLUSTER_EXTENSIONS),
      ]);
    return { ...cached, subscriptions, installPlans, csvs, operatorGroups, operatorConditions, clusterExtensions };
  });
  const own: Partial<Session> = { read, watched, state: async (options) => withLists(await session.state(options)) };
  const fresh: Session = new Proxy(session, {
    get: (target, name: keyof Session) => {
      const member = own[name] ?? target[name];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
  origins.set(fresh, session);
  return fresh;
}
