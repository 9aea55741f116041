import { Failure } from '@/lib/base/errors';
import { keyOf, type KubeObject } from '@/lib/base/kube/objects';

/** A write: no `before` is a creation, and no `after` a deletion. */
export interface StoredWrite {
  resource: string;
  version: number;
  before?: KubeObject;
  after?: KubeObject;
}

const KEPT_REVISIONS = 5000;

/** Stands in for etcd: objects by resource and key, and the recent history of writes. Objects are never mutated. */
export class Store {
  version = 1;
  private readonly resources = new Map<string, Map<string, KubeObject>>();
  private history: StoredWrite[] = [];
  private readonly listeners = new Set<(revision: StoredWrite) => void>();

  list(resource: string): KubeObject[] {
    return [...(this.resources.get(resource)?.values() ?? [])];
  }

  everything(): { resource: string; object: KubeObject }[] {
    return [...this.resources.keys()].flatMap((resource) =>
      this.list(resource).map((object) => ({ resource, object })),
    );
  }

  get(resource: string, namespace: string | undefined, name: string): KubeObject | undefined {
    return this.resources.get(resource)?.get(keyOf({ metadata: { namespace, name } }));
  }

  put(resource: string, object: KubeObject): KubeObject {
    const objects = this.resources.get(resource) ?? new Map<string, KubeObject>();
    const before = objects.get(keyOf(object));
    const after = { ...object, metadata: { ...object.metadata, resourceVersion: `${++this.version}` } };
    this.resources.set(resource, objects.set(keyOf(object), after));
    this.record({ resource, version: this.version, before, after });
    return after;
  }

  delete(resource: string, before: KubeObject): boolean {
    const existed = this.resources.get(resource)?.delete(keyOf(before)) ?? false;
    if (existed) this.record({ resource, version: ++this.version, before });
    return existed;
  }

  /** Replays what came after the version, and then follows. Returns the function that stops it. */
  follow(since: number, listener: (revision: StoredWrite) => void): () => void {
    if (since < (this.history[0]?.version ?? 0) - 1) throw new Failure('expired', `too old resource version: ${since}`);
    for (const revision of this.history) if (revision.version > since) listener(revision);
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  private record(revision: StoredWrite): void {
    if (this.history.push(revision) > 2 * KEPT_REVISIONS) this.history = this.history.slice(-KEPT_REVISIONS);
    for (const listener of this.listeners) listener(revision);
  }
}
