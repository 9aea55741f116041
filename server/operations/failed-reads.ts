import { isFailure } from '@/lib/base/errors';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { Session } from '@/server/session/session';
import type { Cluster } from '@/server/sources/cluster';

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
      // "Not there" and "not for you" are answers, which each command weighs by itself.
      if (isFailure(error, 'unavailable', 'unreachable', 'rate-limited', 'unauthorized')) {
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
