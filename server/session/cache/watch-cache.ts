import pLimit from 'p-limit';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ResourceType } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import type { Collection } from '@/lib/state/collection';
import type { Cluster, Query } from '@/server/sources/cluster';
import { mergeNamespaces } from './collections';
import { Informer, pause, type InformerOptions, type ObjectChange } from './informer';
import { SharedWatches } from './shared-watches';

const MAX_LISTS = 20_000;
const LISTS_AT_ONCE = 12;
const SWEEP_MS = 60_000;
const IDLE_MS = 120_000;
/** An open page asks only after a change. After this long it is told of one, to learn which lists it still shows. */
const QUIET_MS = 300_000;

/** A diagnosis asks again for hundreds of the very same queries after every event. */
const keyOfType = memoize(({ group, version, plural }: ResourceType) => JSON.stringify([group, version, plural]));
const keyOfQuery = memoize(({ namespace, labels, fields, metadataOnly }: Query) =>
  JSON.stringify([namespace, labels, fields, metadataOnly || false]),
);

export interface WatchRequest {
  query?: Query;
  /** Where to look instead when the kind may not be listed across the cluster. */
  fallback?: () => Promise<Query[]>;
  /** Stops waiting for a first list, and answers `loading`. */
  deadline?: Promise<unknown>;
  /** Every screen needs it, so it neither queues behind other lists nor shares its watch. */
  isCore?: boolean;
}

export interface WatchCacheOptions {
  isPooled: boolean;
  /** Each watch takes a connection, so a command that ends sooner than this opens none. It misses nothing by that. */
  watchAfterMs?: number;
  /** Whether a page or a command is waiting for changes. */
  isListenedTo: () => boolean;
  /** Without `changes`, anything in the list may have changed. */
  onChange: (type: ResourceType, query: Query, changes?: ObjectChange[]) => void;
}

interface Entry {
  type: ResourceType;
  query: Query;
  informer: Informer<KubeObject>;
  usedAt: number;
}

/** One informer for each kind and query that one identity uses. Those of one kind share a watch. */
export class WatchCache {
  private readonly entries = new Map<string, Entry>();
  private readonly merged = new WeakMap<Collection, { parts: Collection[]; result: Collection }>();
  private readonly sharing: InformerOptions['cluster'];
  private readonly sweeper = setInterval(() => this.sweep(), SWEEP_MS).unref();
  private readonly cluster: InformerOptions['cluster'];
  private readonly watchesWanted = new AbortController();
  private closed = false;

  constructor(
    cluster: InformerOptions['cluster'],
    private readonly options: WatchCacheOptions,
  ) {
    const mayWatch = options.watchAfterMs ? pause(options.watchAfterMs, this.watchesWanted.signal) : undefined;
    this.cluster = {
      list: (type, query) => cluster.list(type, query),
      watch: async (type, query, handlers) => {
        if (mayWatch) await mayWatch;
        if (!handlers.signal.aborted) await cluster.watch(type, query, handlers);
      },
      can: (right) => cluster.can(right),
    };
    const [watches, inTurn] = [new SharedWatches(this.cluster), pLimit(LISTS_AT_ONCE)];
    this.sharing = {
      list: (type, query) => inTurn(() => cluster.list(type, query)),
      watch: (type, query, watchOptions) => watches.watch(type, query, watchOptions),
      can: (right) => inTurn(() => cluster.can(right)),
    } satisfies Partial<Cluster>;
  }

  async collection<T extends KubeObject>(type: ResourceType<T>, request: WatchRequest = {}): Promise<Collection<T>> {
    const { query = {}, fallback } = request;
    const wide = await this.current(type, query, request);
    if (wide.status !== 'forbidden' || !fallback || !type.namespaced || query.namespace) return wide;
    const queries = await fallback();
    const parts = await Promise.all(queries.map((narrow) => this.current(type, narrow, request)));
    const earlier = this.merged.get(wide);
    if (earlier?.parts.length !== parts.length || parts.some((part, index) => part !== earlier.parts[index])) {
      this.merged.set(wide, { parts, result: mergeNamespaces(wide, queries, parts) });
    }
    return this.merged.get(wide)!.result as Collection<T>;
  }

  watchNow(): void {
    this.watchesWanted.abort();
  }

  refresh(kind: ResourceType): void {
    for (const { type, informer } of this.entries.values()) if (type.kind === kind.kind) informer.refresh();
  }

  close(): void {
    this.closed = true;
    this.watchesWanted.abort();
    clearInterval(this.sweeper);
    for (const { informer } of this.entries.values()) informer.stop();
    this.entries.clear();
  }

  private async current<T extends KubeObject>(
    type: ResourceType<T>,
    query: Query,
    { deadline, isCore }: WatchRequest,
  ): Promise<Collection<T>> {
    if (this.closed) return { status: 'failed', reason: 'The connection to the cluster was closed.', items: [] };
    const key = keyOfType(type) + keyOfQuery(query);
    let entry = this.entries.get(key);
    if (!entry) {
      if (this.entries.size >= MAX_LISTS && !isCore) {
        const reason = `olmscope already follows ${MAX_LISTS.toLocaleString('en')} lists for you, which is its limit.`;
        return { status: 'failed', failure: 'too-large', reason, items: [] };
      }
      const informer = new Informer(type, query, {
        cluster: isCore ? this.cluster : this.sharing,
        isPooled: this.options.isPooled,
        onChange: (changes) => this.options.onChange(type, query, changes),
      });
      this.entries.set(key, (entry = { type, query, informer, usedAt: 0 }));
    }
    entry.usedAt = Date.now();
    const { informer } = entry;
    if (informer.isLoading) await Promise.race([informer.settled, deadline ?? informer.settled]);
    return informer.collection as Collection<T>;
  }

  private sweep(): void {
    const warnAfter = this.options.isListenedTo() ? QUIET_MS : IDLE_MS;
    const dropAfter = this.options.isListenedTo() ? QUIET_MS + IDLE_MS : IDLE_MS;
    for (const [key, { type, query, informer, usedAt }] of this.entries) {
      const idle = Date.now() - usedAt;
      // A list that is dropped counts as changed too: a page that comes back must not trust what it drew from it.
      if (idle > warnAfter) this.options.onChange(type, query);
      if (idle <= dropAfter) continue;
      informer.stop();
      this.entries.delete(key);
    }
  }
}
