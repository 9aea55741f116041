import { isFailure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import { OLM_RESOURCES, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import type { Collection, Freshness } from '@/lib/state/collection';
import { patienceSeconds, type Cluster, type Query, type ObjectEvent } from '@/server/sources/cluster';
import { freshnessAfter } from './collections';
import { ObjectSet } from './object-set';
import { shareRecord } from './pool';

const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 8000;
const POLL_MS = 5000;
/** The package server learns of a catalog's change a little after its CatalogSource says so. */
const PACKAGE_SERVER_LAG_MS = 5000;

export interface InformerOptions {
  cluster: Pick<Cluster, 'list' | 'watch' | 'can'>;
  /** Whether its objects are shared with other sessions that hold equal ones. */
  isPooled: boolean;
  /** Gets the objects that changed, or nothing when it is the trust in all of them that did. */
  onChange: (changes?: ObjectChange[]) => void;
}

export interface ObjectChange {
  object: KubeObject;
  /** It came or went, and was not merely edited. */
  isAddedOrDeleted: boolean;
}

/** Keeps one list up to date. Unlike the client's informer it never gives up, and it says how far it can be trusted. */
export class Informer<T extends KubeObject> {
  /** Resolves once the first list has succeeded or failed. */
  readonly settled: Promise<void>;
  private settle!: () => void;
  private readonly cluster: InformerOptions['cluster'];
  private readonly objects: ObjectSet<T>;
  private freshness: Freshness = { status: 'loading' };
  private snapshot?: Collection<T>;
  private wasRead = false;
  private lastHeard?: number;
  private failures = 0;
  private stopped = false;
  private round = new AbortController();

  constructor(
    private readonly type: ResourceType<T>,
    private readonly query: Query,
    private readonly options: InformerOptions,
  ) {
    this.cluster = options.cluster;
    this.objects = new ObjectSet(options.isPooled);
    this.settled = new Promise((resolve) => (this.settle = resolve));
    void this.run();
  }

  get isLoading(): boolean {
    return this.freshness.status === 'loading';
  }

  /** Someone who installs OLM is waiting for its kinds to be served. */
  private get isOlmItself(): boolean {
    return Object.values(OLM_RESOURCES).some(({ kind }) => kind === this.type.kind);
  }

  /** The same value until something changes, and for all who hold the same objects: they share what is memoized on it. */
  get collection(): Collection<T> {
    this.wasRead = true;
    const { freshness, objects } = this;
    return (this.snapshot ??= shareRecord({ ...freshness, items: objects.items }));
  }

  /** Lists again now. */
  refresh(): void {
    this.round.abort();
  }

  stop(): void {
    this.stopped = true;
    this.round.abort();
    this.settle();
  }

  private async run(): Promise<void> {
    let wasAsked = false;
    while (!this.stopped) {
      const { signal } = (this.round = new AbortController());
      try {
        const resourceVersion = await this.list();
        if (this.type.kind !== RESOURCES.packageManifests.kind) await this.follow(resourceVersion, signal);
        else await (wasAsked ? pause(PACKAGE_SERVER_LAG_MS, signal) : this.holdWhileAllowed(signal));
      } catch (error) {
        await pause(this.fail(error), signal);
      }
      wasAsked = signal.aborted;
    }
  }

  private async list(): Promise<string> {
    // Only the first list may come from the server's cache: a later one must not go back in time.
    const cached = this.lastHeard === undefined;
    const { items, resourceVersion, partial } = await this.cluster.list(this.type, { ...this.query, cached });
    const changed = this.objects.replace(items);
    this.lastHeard = Date.now();
    // After a broken watch the data stays stale until a watch holds again, or it would flicker with every retry.
    const isRetry = this.freshness.status === 'stale' && this.type.kind !== RESOURCES.packageManifests.kind;
    if (!isRetry && this.freshness.status !== 'ready') this.trust({ status: 'ready', ...partial });
    else if (changed.length > 0) this.publish(changed.map((object) => ({ object, isAddedOrDeleted: true })));
    return resourceVersion;
  }

  private async follow(resourceVersion: string, signal: AbortSignal): Promise<void> {
    const onOpen = (): void => {
      this.lastHeard = Date.now();
      if (this.freshness.status !== 'ready') this.trust({ status: 'ready' });
    };
    const onEvent = ({ type, object }: ObjectEvent<T>): void => {
      resourceVersion = object.metadata.resourceVersion ?? resourceVersion;
      this.lastHeard = Date.now();
      if (type === 'BOOKMARK') return;
      const earlier = type === 'DELETED' ? this.objects.remove(object) : this.objects.put(object);
      if (earlier || type !== 'DELETED') this.publish([{ object, isAddedOrDeleted: !earlier || type === 'DELETED' }]);
    };
    // OpenShift lists Projects with no version, and replays nothing. What came between two watches needs a new list.
    const canResume = resourceVersion !== '';
    try {
      while (!signal.aborted) {
        const started = Date.now();
        await this.cluster.watch(this.type, this.query, { resourceVersion, signal, onOpen, onEvent });
        if (Date.now() - started < FIRST_BACKOFF_MS) await pause(FIRST_BACKOFF_MS, signal);
        else this.failures = 0;
        if (!canResume) return;
      }
    } catch (error) {
      if (!isFailure(error, 'forbidden')) throw error;
      // Someone who may list but not watch is served by polling. If the list is refused too, the objects go.
      if (!(await this.mayList())) return;
      onOpen();
      await pause(POLL_MS, signal);
    }
  }

  /** PackageManifests cannot be watched, so no watch would notice that the right to them has gone. */
  private async holdWhileAllowed(signal: AbortSignal): Promise<void> {
    this.failures = 0;
    do await pause(patienceSeconds() * 1000, signal);
    while (!signal.aborted && (await this.mayList()));
  }

  private mayList(): Promise<boolean> {
    return this.cluster.can({ verb: 'list', type: this.type, namespace: this.query.namespace });
  }

  /** Returns how long to wait before listing again. */
  private fail(error: unknown): number {
    const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** this.failures++, MAX_BACKOFF_MS);
    // One 410 is routine, and the next list mends it at once.
    if (isFailure(error, 'expired') && this.failures === 1) return 0;
    const failed = freshnessAfter(error, this.type, this.query);
    if (failed.status !== 'failed') {
      this.objects.replace([]);
      this.lastHeard = undefined;
    }
    const since = this.lastHeard === undefined ? undefined : new Date(this.lastHeard).toISOString();
    const next: Freshness = since ? { status: 'stale', reason: failed.reason, since } : failed;
    if (next.status !== this.freshness.status || next.reason !== this.freshness.reason) this.trust(next);
    // An API server that is starting refuses everyone for a moment, so a refusal is asked again soon, and then seldom.
    const isRefused = failed.status === 'forbidden' || (failed.status === 'not-served' && !this.isOlmItself);
    const isLasting = failed.status === 'unknown' || (isRefused && backoff === MAX_BACKOFF_MS);
    return isLasting ? patienceSeconds() * 1000 : backoff;
  }

  private trust(freshness: Freshness): void {
    this.freshness = freshness;
    this.publish();
  }

  private publish(changes?: ObjectChange[]): void {
    this.snapshot = undefined;
    this.settle();
    // Nobody has yet seen what this replaces, so nobody has to look again.
    if (this.wasRead && !this.stopped) this.options.onChange(changes);
  }
}

/** Built on the global timer, which tests can control. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal.aborted ? 0 : milliseconds);
    signal.addEventListener('abort', end);
  });
}
