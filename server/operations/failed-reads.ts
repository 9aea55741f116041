import { isFailure, type FailureKind } from '@/lib/base/errors';
import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { ClusterState } from '@/lib/state/cluster-state';
import type { Freshness } from '@/lib/state/collection';
import type { Session } from '@/server/session/session';
import type { Cluster } from '@/server/sources/cluster';

/** "Not there" and "not for you" are answers, which each command weighs by itself. */
const UNANSWERED: FailureKind[] = ['unavailable', 'unreachable', 'rate-limited', 'unauthorized'];

export interface FailedRead {
  /** Absent for discovery. */
  type?: ResourceType;
  message: string;
}

/** The same cluster, and the reads that it could not answer the last time that they were asked. */
export function trackFailedReads(cluster: Cluster): { cluster: Cluster; failedReads: () => FailedRead[] } {
  const failed = new Map<string, FailedRead>();
  async function track<Reply>(
    request: unknown[],
    type: ResourceType | undefined,
    reply: Promise<Reply>,
  ): Promise<Reply> {
    const key = JSON.stringify([type, ...request]);
    try {
      const value = await reply;
      failed.delete(key);
      return value;
    } catch (error) {
      if (isFailure(error, ...UNANSWERED)) {
        failed.set(key, { type, message: error.message });
      } else failed.delete(key);
      throw error;
    }
  }
  const reads: Pick<Cluster, 'list' | 'get' | 'discover'> = {
    list: (type, query) => track([query?.namespace, query?.labels, query?.fields], type, cluster.list(type, query)),
    get: (ref) => track([ref.namespace, ref.name], ref.type, cluster.get(ref)),
    discover: () => track([], undefined, cluster.discover()),
  };
  return { cluster: Object.assign(Object.create(cluster), reads), failedReads: () => [...failed.values()] };
}

/** The sentence that makes an answer incomplete, if any of these reads does. */
export async function describeFailedReads(session: Session, failed: FailedRead[]): Promise<string | undefined> {
  if (failed.length === 0) return undefined;
  // The package server only stands in for catalogs that cannot be read.
  const hasCatalogs = Object.values((await session.state()).catalogs).every(({ status }) => status === 'ready');
  const missed = failed.filter(({ type }) => !(hasCatalogs && type?.kind === RESOURCES.packageManifests.kind));
  if (missed.length === 0) return undefined;
  const what = listOf([...new Set(missed.map(({ type }) => type?.plural ?? 'the list of APIs'))]);
  return `The answer is incomplete, since ${what} could not be read. ${missed[0]!.message}`;
}

export interface TrackedSession {
  session: Session;
  failedReads(): FailedRead[];
}

/**
 * One request's view of a session that outlives it. The watches were started long before, so what they could not read
 * shows only in their collections. Unlike a page, it waits for those that are still loading.
 */
export function trackSession(shared: Session): TrackedSession {
  const direct = trackFailedReads(shared.cluster);
  const failed = new Map<string, FailedRead>();
  const note = <Read extends Freshness>(type: ResourceType, read: Read): Read => {
    const isUnanswered =
      read.status === 'stale' || (read.status === 'failed' && UNANSWERED.includes(read.failure ?? 'unavailable'));
    if (isUnanswered) failed.set(type.plural, { type, message: read.reason ?? '' });
    return read;
  };
  const own: Partial<Session> = {
    cluster: direct.cluster,
    watched: async (type, query) => note(type, await shared.watched(type, query)),
    read: async (type, query) => note(type, await shared.read(type, query)),
    async state(options) {
      let state = await shared.state(options);
      if (kindsIn(state).some(([, { status }]) => status === 'loading'))
        state = await shared.state({ withCatalogs: true });
      for (const [type, collection] of kindsIn(state)) note(type, collection);
      return state;
    },
  };
  const session = new Proxy(shared, {
    get(target, name: keyof Session) {
      const value = own[name] ?? target[name];
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });
  return { session, failedReads: () => [...failed.values(), ...direct.failedReads()] };
}

function kindsIn(state: ClusterState): [ResourceType, Freshness][] {
  const types = { ...RESOURCES, clusterExtensions: CLUSTER_EXTENSIONS, clusterCatalogs: CLUSTER_CATALOGS };
  return Object.entries(types).flatMap(([name, type]): [ResourceType, Freshness][] => {
    const collection = state[name as keyof ClusterState] as Freshness | undefined;
    return collection ? [[type, collection]] : [];
  });
}
