import type { CustomResourceDefinition, Pod } from '@/lib/base/kube/builtin';
import { isRecord, type KubeObject } from '@/lib/base/kube/objects';
import { fullResourceName, refOf, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { catalogIdOf, isCatalogReady } from '@/lib/state/catalogs';
import { catalogKey, type CatalogContents, type ClusterState } from '@/lib/state/cluster-state';
import { inNamespace, type Collection } from '@/lib/state/collection';
import type { Cluster } from '@/server/sources/cluster';
import { ObjectMirror } from './mirror';
import { referenceTo } from './ownership';
import type { PodLogs } from './pod-logs';
import { GLOBAL_NAMESPACE, type Registry } from './registry';

export interface ModelSetting {
  cluster: Cluster;
  registry: Registry;
  logs: PodLogs;
  now: () => Date;
}

/** What the controllers see of the cluster, and their writes to it. A write that would change nothing is not sent. */
export class World {
  readonly mirrors = new Map<string, ObjectMirror>();

  constructor(
    readonly surroundings: ModelSetting,
    private readonly signal: AbortSignal,
    private readonly onChange: () => void,
  ) {}

  async track(type: ResourceType): Promise<void> {
    if (this.mirrors.has(mirrorKey(type))) return;
    const mirror = new ObjectMirror(this.surroundings.cluster, type, this.onChange);
    const resourceVersion = await mirror.relist();
    this.mirrors.set(mirrorKey(type), mirror);
    void mirror.follow(resourceVersion, this.signal);
  }

  all<T extends KubeObject>(type: ResourceType<T>): T[] {
    return this.mirror(type).items;
  }

  in<T extends KubeObject>(type: ResourceType<T>, namespace: string | undefined): T[] {
    return inNamespace(this.collection(type), namespace);
  }

  find<T extends KubeObject>(type: ResourceType<T>, namespace?: string, name?: string): T | undefined {
    return this.mirror(type).find(namespace, name);
  }

  /** The cluster as the rules in lib/ take it. */
  state(): ClusterState {
    const catalogs: Record<string, CatalogContents> = {};
    for (const source of this.all(RESOURCES.catalogSources).filter(isCatalogReady)) {
      const catalog = this.surroundings.registry.catalog(source);
      if (catalog) catalogs[catalogKey(catalogIdOf(source))] = { status: 'ready', catalog };
    }
    return {
      subscriptions: this.collection(RESOURCES.subscriptions),
      installPlans: this.collection(RESOURCES.installPlans),
      csvs: this.collection(RESOURCES.csvs),
      catalogSources: this.collection(RESOURCES.catalogSources),
      operatorGroups: this.collection(RESOURCES.operatorGroups),
      operatorConditions: this.collection(RESOURCES.operatorConditions),
      packageManifests: { status: 'unknown', items: [] },
      catalogs,
      globalNamespace: GLOBAL_NAMESPACE,
    };
  }

  timestamp(): string {
    return timestampOf(this.surroundings.now());
  }

  async create<T extends KubeObject>(type: ResourceType<T>, object: T): Promise<T> {
    return this.remember(type, await this.surroundings.cluster.create(type, object));
  }

  /** Creates the object or brings it up to date. Other owners, labels and annotations stay. */
  async ensure<T extends KubeObject>(type: ResourceType<T>, wanted: T): Promise<T> {
    await this.track(type);
    const current = this.find(type, wanted.metadata.namespace, wanted.metadata.name);
    if (!current) return this.create(type, wanted);
    const { ownerReferences: owners = [], ...naming } = wanted.metadata;
    const { labels, annotations, ownerReferences = [] } = current.metadata;
    const newOwners = owners.filter(({ uid }) => !ownerReferences.some((owner) => owner.uid === uid));
    // A CRD is replaced whole, so a schema that has only lost fields is a change too.
    const versionsOf = ({ spec }: T): unknown => (spec as CustomResourceDefinition['spec'])?.versions;
    const hasMore = type.kind === RESOURCES.crds.kind && !covers(versionsOf(wanted), versionsOf(current));
    if (newOwners.length === 0 && !hasMore && covers(current, { ...wanted, metadata: naming })) return current;
    const metadata = {
      ...current.metadata,
      labels: { ...labels, ...naming.labels },
      annotations: { ...annotations, ...naming.annotations },
      // An owner that was created again replaces its namesake, which garbage collection may not have reached yet.
      ownerReferences: [
        ...ownerReferences.filter((old) => !newOwners.some(({ kind, name }) => kind === old.kind && name === old.name)),
        ...newOwners,
      ],
    };
    return this.remember(type, await this.surroundings.cluster.replace(type, { ...wanted, metadata }));
  }

  /** In a patch, `null` removes a field. */
  async patch<T extends KubeObject>(type: ResourceType<T>, object: T, patch: object): Promise<T> {
    if (covers(object, patch)) return object;
    return this.remember(type, await this.surroundings.cluster.patch(refOf(type, object), patch));
  }

  async setStatus<T extends KubeObject>(type: ResourceType<T>, object: T, status: object): Promise<T> {
    if (covers(object.status ?? {}, status)) return object;
    const patch = { metadata: { resourceVersion: object.metadata.resourceVersion }, status };
    const options = { subresource: 'status' } as const;
    return this.remember(type, await this.surroundings.cluster.patch(refOf(type, object), patch, options));
  }

  async remove<T extends KubeObject>(type: ResourceType<T>, object: T): Promise<void> {
    if (object.metadata.deletionTimestamp) return;
    await this.surroundings.cluster.delete(refOf(type, object), { preconditions: { uid: object.metadata.uid } });
    if (!object.metadata.finalizers?.length) this.mirror(type).drop(object, { ahead: true });
  }

  async recordEvent(
    about: KubeObject,
    component: string,
    reason: string,
    message: string,
    type = 'Normal',
  ): Promise<void> {
    const time = this.timestamp();
    const suffix = (this.surroundings.now().getTime() * 1000 + (eventCount++ % 1000)).toString(16);
    await this.surroundings.cluster.create(RESOURCES.events, {
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { name: `${about.metadata.name}.${suffix}`, namespace: about.metadata.namespace },
      involvedObject: referenceTo(about),
      source: { component },
      ...{ type, reason, message, count: 1, firstTimestamp: time, lastTimestamp: time },
    });
  }

  log({ metadata }: Pod, message: string): void {
    this.surroundings.logs.write(metadata.namespace ?? '', metadata.name, `${this.timestamp()} INFO ${message}`);
  }

  private mirror<T extends KubeObject>(type: ResourceType<T>): ObjectMirror<T> {
    return this.mirrors.get(mirrorKey(type)) as ObjectMirror<T>;
  }

  private collection<T extends KubeObject>(type: ResourceType<T>): Collection<T> {
    return { status: 'ready', items: this.all(type) };
  }

  private remember<T extends KubeObject>(type: ResourceType<T>, object: T): T {
    this.mirror(type).put(object);
    return object;
  }
}

let eventCount = 0;

export function timestampOf(date: Date): string {
  return `${date.toISOString().slice(0, 19)}Z`;
}

function mirrorKey(type: ResourceType): string {
  return `${fullResourceName(type)}/${type.version}`;
}

/** Whether everything wanted is already so. An API server adds defaults, and leaves out what is empty. */
function covers(actual: unknown, wanted: unknown): boolean {
  if (wanted === undefined) return true;
  if (Array.isArray(wanted)) {
    const items = Array.isArray(actual) ? actual : [];
    return items.length === wanted.length && wanted.every((item, index) => covers(items[index], item));
  }
  if (isRecord(wanted)) {
    return Object.entries(wanted).every(([key, value]) => covers(isRecord(actual) ? actual[key] : undefined, value));
  }
  return actual === wanted || (actual == null && (wanted === null || wanted === 0));
}
