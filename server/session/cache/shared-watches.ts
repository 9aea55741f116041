import { LRUCache } from 'lru-cache';
import { isFailure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ResourceType } from '@/lib/base/kube/resources';
import { matchesQuery, type Cluster, type Query, type ObjectEvent, type WatchHandlers } from '@/server/sources/cluster';

/** Lists that end at about the same time get one watch, and not one after another. */
const GATHER_MS = 25;
const REFUSAL_TTL_MS = 300_000;
const SELECTORS = ['namespace', 'labels', 'fields'] as const;

interface Follower {
  query: Query;
  options: WatchHandlers<KubeObject>;
  /** It has had every event up to this resource version. */
  version: number;
}

/**
 * Serves all the watches of one kind from one watch of the API server, which is only as wide as they need. Each query
 * is still listed by itself, so nothing is held that nobody asked for. Someone who may not watch across the cluster
 * gets one watch for each namespace.
 */
export class SharedWatches {
  private readonly streams = new Map<string, Stream>();
  private readonly refused = new LRUCache<string, true>({ max: 10_000, ttl: REFUSAL_TTL_MS });

  constructor(private readonly cluster: Pick<Cluster, 'watch'>) {}

  async watch<T extends KubeObject>(type: ResourceType<T>, query: Query, options: WatchHandlers<T>): Promise<void> {
    if (!canShare(query, options.resourceVersion)) return this.cluster.watch(type, query, options);
    const follower = { query, options, version: Number(options.resourceVersion) } as Follower;
    for (const scope of new Set([undefined, query.namespace])) {
      const key = [type.group, type.version, type.plural, query.metadataOnly, scope].join();
      if (this.refused.has(key)) continue;
      if (!this.streams.has(key)) this.streams.set(key, new Stream(this.cluster, type, () => this.streams.delete(key)));
      try {
        return await this.streams.get(key)!.follow(follower);
      } catch (error) {
        if (!isFailure(error, 'forbidden')) throw error;
        this.refused.set(key, true);
      }
    }
    return this.cluster.watch(type, query, { ...options, resourceVersion: String(follower.version) });
  }
}

/** Versions must be numbers to be ordered, as they are wherever etcd is behind a kind, and fields must be there to match. */
function canShare({ fields = {}, metadataOnly }: Query, resourceVersion: string): boolean {
  const canMatch = !metadataOnly || Object.keys(fields).every((field) => field.startsWith('metadata.'));
  return canMatch && /^[1-9]\d{0,14}$/.test(resourceVersion);
}

/** One watch of the API server. It ends, for all of its followers, when the server ends it or the last one leaves. */
class Stream {
  private readonly followers = new Map<Follower, PromiseEnds>();
  private upstream?: { query: Query; version: number; isOpen: boolean; abort: AbortController };
  private gathering?: NodeJS.Timeout;

  constructor(
    private readonly cluster: Pick<Cluster, 'watch'>,
    private readonly type: ResourceType,
    private readonly onEnd: () => void,
  ) {}

  async follow(follower: Follower): Promise<void> {
    const { signal, onOpen } = follower.options;
    const ended = new Promise<void>((resolve, reject) => this.followers.set(follower, { resolve, reject }));
    const leave = (): void => {
      this.followers.get(follower)?.resolve();
      if (this.followers.delete(follower) && this.followers.size === 0) this.end();
    };
    const { upstream } = this;
    if (signal.aborted) leave();
    else if (!upstream || follower.version < upstream.version || !covers(upstream.query, follower.query)) this.reopen();
    else if (upstream.isOpen) onOpen?.();
    signal.addEventListener('abort', leave);
    await ended.finally(() => signal.removeEventListener('abort', leave));
  }

  private reopen(): void {
    this.upstream?.abort.abort();
    this.upstream = undefined;
    this.gathering ??= setTimeout(() => void this.open(), GATHER_MS);
  }

  private async open(): Promise<void> {
    this.gathering = undefined;
    const followers = [...this.followers.keys()];
    const query = followers.map((follower) => follower.query).reduce(widened);
    const version = followers.reduce((oldest, follower) => Math.min(oldest, follower.version), Infinity);
    const upstream = (this.upstream = { query, version, isOpen: false as boolean, abort: new AbortController() });
    const { signal } = upstream.abort;
    const onOpen = (): void => {
      upstream.isOpen = true;
      if (!signal.aborted) for (const { options } of this.followers.keys()) options.onOpen?.();
    };
    const onEvent = (event: ObjectEvent<KubeObject>): void => {
      if (signal.aborted) return;
      upstream.version = Number(event.object.metadata.resourceVersion) || upstream.version;
      for (const follower of this.followers.keys()) deliver(follower, event, upstream.version);
    };
    try {
      await this.cluster.watch(this.type, query, { resourceVersion: String(version), signal, onOpen, onEvent });
      if (!signal.aborted) this.end(({ resolve }) => resolve());
    } catch (error) {
      if (!signal.aborted) this.end(({ reject }) => reject(error));
    }
  }

  private end(settle?: (ends: PromiseEnds) => void): void {
    clearTimeout(this.gathering);
    this.upstream?.abort.abort();
    this.onEnd();
    for (const ends of this.followers.values()) settle?.(ends);
    this.followers.clear();
  }
}

interface PromiseEnds {
  resolve: () => void;
  reject: (error: unknown) => void;
}

/** As the API server does, it reports an object that no longer matches as deleted. Others' events are bookmarks. */
function deliver(follower: Follower, { type, object }: ObjectEvent<KubeObject>, version: number): void {
  if (version <= follower.version) return;
  follower.version = version;
  const { query, options } = follower;
  if (type === 'BOOKMARK' || !matchesQuery(object, { namespace: query.namespace })) {
    return options.onEvent({ type: 'BOOKMARK', object });
  }
  options.onEvent({ type: matchesQuery(object, query) ? type : 'DELETED', object });
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

function covers(wide: Query, narrow: Query): boolean {
  return SELECTORS.every((selector) => wide[selector] === undefined || isSame(wide[selector], narrow[selector]));
}

/** Keeps only the selectors that the two have in common. */
function widened(a: Query, b: Query): Query {
  const differing = SELECTORS.filter((selector) => !isSame(a[selector], b[selector]));
  return { ...a, ...Object.fromEntries(differing.map((selector) => [selector, undefined])) };
}
