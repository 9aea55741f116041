import { once } from 'node:events';
import { Failure } from '@/lib/base/errors';
import { groupBy } from '@/lib/base/group-by';
import { gvkOf, type Gvk, type KubeObject } from '@/lib/base/kube/objects';
import { fullResourceName, type ObjectRef, type ResourceType } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import {
  matchesQuery,
  type Cluster,
  type Discovery,
  type LogRequest,
  type ObjectList,
  type Query,
  type WatchHandlers,
} from '../cluster';
import type { SnapshotIndex } from './format';

export const kindKey = ({ group, kind }: Pick<Gvk, 'group' | 'kind'>): string => (group ? `${kind}.${group}` : kind);

/** What `olmscope snapshot` or a must-gather records beyond the objects. kubectl's output has none of it. */
export interface SnapshotFacts extends Partial<Pick<SnapshotIndex, 'kinds' | 'kubernetesVersion' | 'discovery'>> {
  /** By `kindKey`: a gather holds all of that kind in these namespaces alone, and perhaps some of it elsewhere. */
  gatheredIn?: Record<string, string[]>;
  readLog?: (pod: { namespace: string; name: string; container?: string }) => Promise<string[] | undefined>;
}

const byGroup = memoize((objects: KubeObject[]) => groupBy(objects, (object) => gvkOf(object).group));

const byNamespace = memoize((objects: KubeObject[]) => groupBy(objects, ({ metadata }) => metadata.namespace));

const byName = memoize((objects: KubeObject[]) => groupBy(objects, ({ metadata }) => metadata.name));

/** A recording of a cluster. What it does not hold is unknown, never empty. */
export class SnapshotCluster implements Cluster {
  readonly namespaces: string[];
  private readonly byKind: Map<string, KubeObject[]>;

  constructor(
    objects: KubeObject[],
    private readonly facts: SnapshotFacts = {},
    /** Completes "… does not hold". */
    private readonly subject = 'The snapshot',
  ) {
    this.byKind = groupBy(objects, ({ kind }) => kind);
    this.namespaces = [...new Set(Object.values(facts.kinds ?? {}).flatMap(({ namespaces = [] }) => namespaces))];
  }

  async list<T extends KubeObject>(type: ResourceType<T>, query: Query = {}): Promise<ObjectList<T>> {
    const ofKind = this.byKind.get(type.kind);
    const objects = ofKind && byGroup(ofKind).get(type.group);
    const listed = this.facts.kinds?.[kindKey(type)];
    const gatheredIn = this.facts.gatheredIn?.[kindKey(type)];
    if (!objects && !listed && !gatheredIn) throw this.lacks(fullResourceName(type));
    if (listed?.notServed) throw new Failure('not-found', `The cluster did not serve ${fullResourceName(type)}.`);
    if (query.namespace && listed?.keptOnlyIn?.includes(query.namespace) === false) {
      throw this.lacks(`the ${fullResourceName(type)} of namespace ${query.namespace}`);
    }
    // Every namespace sees the global catalogs' packages, which a list across the cluster holds only once.
    const scope = type.kind === 'PackageManifest' ? { ...query, namespace: undefined } : query;
    if (listed?.namespaces && !listed.namespaces.includes(query.namespace ?? '')) {
      throw new Failure(
        'forbidden',
        `Whoever took the snapshot could list ${fullResourceName(type)} only in some namespaces.`,
      );
    }
    const items = candidates(objects ?? [], scope).filter((object) => matchesQuery(object, scope)) as T[];
    const isFound = items.length > 0 && query.fields?.['metadata.name'] && (query.namespace || !type.namespaced);
    const isGathered = !gatheredIn || gatheredIn.some((namespace) => namespace === '' || namespace === query.namespace);
    if (isGathered || isFound) return { items, resourceVersion: '' };
    if (query.namespace) throw this.lacks(`the ${fullResourceName(type)} of namespace ${query.namespace}`);
    const reason = `${this.subject} holds only some of the ${fullResourceName(type)}.`;
    if (items.length === 0 && gatheredIn.length === 0) throw new Failure('unknown', reason);
    return { items, resourceVersion: '', partial: { namespaces: gatheredIn, reason } };
  }

  async get<T extends KubeObject>({ type, namespace, name }: ObjectRef<T>): Promise<T> {
    const [object] = (await this.list(type, { namespace, fields: { 'metadata.name': name } })).items;
    if (!object) throw new Failure('not-found', `${this.subject} has no ${type.kind} named ${name}.`);
    return object;
  }

  async watch<T extends KubeObject>(
    _type: ResourceType<T>,
    _query: Query,
    { signal }: WatchHandlers<T>,
  ): Promise<void> {
    if (!signal.aborted) await once(signal, 'abort');
  }

  async discover(): Promise<Discovery> {
    return this.facts.discovery ?? this.refuse('the list of served APIs');
  }

  async kubernetesVersion(): Promise<string> {
    return this.facts.kubernetesVersion ?? this.refuse('the version of Kubernetes');
  }

  can = async (): Promise<boolean> => true;
  whoAmI = (): Promise<never> => this.refuse('users');
  icon = (): Promise<never> => this.refuse('icons');
  portForward = (): Promise<never> => this.refuse('running Pods');
  create = (): Promise<never> => Promise.reject(new Failure('read-only', `${this.subject} cannot be changed.`));
  replace = this.create;
  patch = this.create;
  delete = this.create;

  async *log(pod: LogRequest): AsyncIterable<string> {
    const { readLog } = this.facts;
    yield* (await readLog?.(pod)) ?? (await this.refuse(readLog ? `that log of Pod ${pod.name}` : 'logs'));
  }

  private lacks(what: string): Failure {
    return new Failure('unknown', `${this.subject} does not hold ${what}.`);
  }

  private refuse(what: string): Promise<never> {
    return Promise.reject(this.lacks(what));
  }
}

/** An object that was saved with no namespace is shown in every one. */
function candidates(objects: KubeObject[], { namespace, fields }: Query): KubeObject[] {
  const name = fields?.['metadata.name'];
  if (!namespace || byNamespace(objects).has(undefined)) return name ? (byName(objects).get(name) ?? []) : objects;
  return byNamespace(objects).get(namespace) ?? [];
}
