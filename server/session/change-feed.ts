import { randomBytes } from 'node:crypto';
import type { OperatorGroup } from '@/lib/base/kube/olm';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import { isAtOrAfter, type ChangesSince, type Revision, type Topic } from '@/lib/state/changes-since';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace, isKnown } from '@/lib/state/collection';
import type { Query } from '@/server/sources/cluster';
import type { ObjectChange } from './cache/informer';

const COALESCE_MS = 10;
/** Past this many, naming the namespaces saves a page less than it costs. */
const MAX_NAMESPACES = 200;

/** Counts a session's changes, remembers where the latest were, and tells listeners once for each burst. */
export class ChangeFeed {
  private readonly id = randomBytes(6).toString('hex');
  private readonly listeners = new Set<(topics: Topic[]) => void>();
  private readonly pending = new Set<Topic>();
  private count = 0;
  /** Each of these holds the count at its last change. The namespaces are in that order. */
  private readonly topics = new Map<Topic, number>();
  private readonly namespaces = new Map<string, number>();
  private everywhere = 0;

  get revision(): Revision {
    return `${this.id}.${this.count}`;
  }

  get hasListeners(): boolean {
    return this.listeners.size > 0;
  }

  subscribe(listener: (topics: Topic[]) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Without `namespaces`, any view may show the change. */
  announce(topic: Topic, namespaces?: Iterable<string>): void {
    this.topics.set(topic, ++this.count);
    if (!namespaces) this.everywhere = this.count;
    for (const namespace of namespaces ?? []) {
      this.namespaces.delete(namespace);
      this.namespaces.set(namespace, this.count);
    }
    for (const [oldest, count] of this.namespaces) {
      if (this.namespaces.size <= MAX_NAMESPACES) break;
      this.namespaces.delete(oldest);
      this.everywhere = Math.max(this.everywhere, count);
    }
    if (this.pending.size === 0) setTimeout(() => this.flush(), COALESCE_MS);
    this.pending.add(topic);
  }

  since(since: Revision): ChangesSince {
    const { revision } = this;
    if (!isAtOrAfter(revision, since)) return { revision, topics: ['objects', 'catalogs'] };
    const count = Number(since.split('.')[1]);
    const later = <Key>(counts: Map<Key, number>): Key[] =>
      [...counts].flatMap(([key, at]) => (at > count ? [key] : []));
    const namespaces = this.everywhere > count ? undefined : later(this.namespaces);
    return { since, revision, topics: later(this.topics), namespaces };
  }

  private flush(): void {
    const topics = [...this.pending];
    this.pending.clear();
    for (const listener of this.listeners) listener(topics);
  }
}

const { subscriptions, installPlans, csvs, operatorConditions, pods, deployments, replicaSets, jobs, events } =
  RESOURCES;
const ALL_NAMESPACES = '';

const isOneOf = (type: ResourceType, ...kinds: ResourceType[]): boolean =>
  kinds.some(({ group, kind }) => group === type.group && kind === type.kind);

const targetsOf = ({ status }: OperatorGroup): string[] => status?.namespaces ?? [];

/** For each namespace, those whose operators watch it. */
const watchersByTarget = memoize((groups: OperatorGroup[]) => {
  const watchers = new Map<string, string[]>();
  for (const group of groups) {
    for (const target of targetsOf(group)) {
      if (!watchers.has(target)) watchers.set(target, []);
      watchers.get(target)!.push(group.metadata.namespace ?? '');
    }
  }
  return watchers;
});

/**
 * The namespaces whose views may show these changes, or nothing when any view may. Only the kinds that change often
 * are narrowed down. An operator shows in the namespaces that it watches, and its operands' workloads show on its page.
 */
export function reachOf(
  state: ClusterState,
  type: ResourceType,
  query: Query,
  changes: ObjectChange[],
): Set<string> | undefined {
  const isWorkload = isOneOf(type, pods, deployments, replicaSets, jobs, events);
  if (!isWorkload && !isOneOf(type, subscriptions, installPlans, csvs, operatorConditions)) return undefined;
  // What is looked for by name across the cluster is a part of OLM itself.
  if (!isKnown(state.operatorGroups) || (query.fields && !query.namespace)) return undefined;
  const reach = new Set<string>();
  for (const { object, isAddedOrDeleted } of changes) {
    const { namespace = '' } = object.metadata;
    // A CSV claims its APIs against every other namespace, and a global catalog's Pod serves them all.
    if (isOneOf(type, csvs) ? isAddedOrDeleted : isWorkload && namespace === state.globalNamespace) return undefined;
    const watchers = isWorkload ? watchersByTarget(state.operatorGroups.items) : undefined;
    const others = [
      inNamespace(state.operatorGroups, namespace).flatMap(targetsOf),
      watchers?.get(namespace) ?? [],
      watchers?.get(ALL_NAMESPACES) ?? [],
    ];
    for (const each of [namespace, ...others.flat()]) reach.add(each);
  }
  return reach.has(ALL_NAMESPACES) ? undefined : reach;
}
