import { setTimeout as sleep } from 'node:timers/promises';
import { isFailure } from '@/lib/base/errors';
import { keyOf, type KubeObject } from '@/lib/base/kube/objects';
import type { ResourceType } from '@/lib/base/kube/resources';
import type { Cluster } from '@/server/sources/cluster';

const RETRY_MS = 300;

/** Every object of one kind, kept current by a watch and by the model's own writes. */
export class ObjectMirror<T extends KubeObject = KubeObject> {
  private objects = new Map<string, T>();
  private listed?: T[];
  /** A watch may still deliver older news of an object that the model has deleted. */
  private readonly deletedUids = new Set<string | undefined>();
  private listedAt = 0;

  constructor(
    private readonly cluster: Cluster,
    readonly type: ResourceType<T>,
    private readonly onChange: () => void,
  ) {}

  get items(): T[] {
    return (this.listed ??= [...this.objects.values()]);
  }

  find(namespace: string | undefined, name: string | undefined): T | undefined {
    return this.objects.get(`${(this.type.namespaced && namespace) || ''}/${name}`);
  }

  put(object: T): void {
    const known = this.objects.get(keyOf(object));
    if ((known && versionOf(known) >= versionOf(object)) || this.deletedUids.has(object.metadata.uid)) return;
    this.objects.set(keyOf(object), object);
    this.changed();
  }

  drop(object: T, { ahead = false } = {}): void {
    const { uid } = object.metadata;
    this.deletedUids.delete(uid);
    if (this.objects.get(keyOf(object))?.metadata.uid !== uid) return;
    if (ahead) this.deletedUids.add(uid);
    this.objects.delete(keyOf(object));
    this.changed();
  }

  /** A kind that is not served reads as empty, since its CRD may come and go. */
  async relist(): Promise<string> {
    const { items, resourceVersion } = await this.cluster.list(this.type).catch((error: unknown) => {
      if (isFailure(error, 'not-found')) return { items: [], resourceVersion: '' };
      throw error;
    });
    const uids = new Set(items.map(({ metadata }) => metadata.uid));
    this.listedAt = Number(resourceVersion);
    for (const known of this.items) {
      if (!uids.has(known.metadata.uid) && versionOf(known) <= (this.listedAt || Infinity)) this.drop(known);
    }
    for (const item of items) this.put(item);
    return resourceVersion;
  }

  async follow(listedVersion: string, signal: AbortSignal): Promise<void> {
    for (let resourceVersion = listedVersion; !signal.aborted; resourceVersion = '') {
      try {
        await this.cluster.watch(
          this.type,
          {},
          {
            resourceVersion: resourceVersion || (await this.relist()),
            signal,
            onEvent: ({ type, object }) => {
              if (type === 'DELETED') this.drop(object);
              else if (type !== 'BOOKMARK' && versionOf(object) > this.listedAt) this.put(object);
            },
          },
        );
      } catch (error) {
        if (!isFailure(error)) throw error;
      }
      if (!signal.aborted) await sleep(RETRY_MS, undefined, { ref: false });
    }
  }

  private changed(): void {
    this.listed = undefined;
    this.onChange();
  }
}

function versionOf({ metadata }: KubeObject): number {
  return Number(metadata.resourceVersion);
}
