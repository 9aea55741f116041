import { isFailure } from '@/lib/base/errors';
import type { ResourceType } from '@/lib/base/kube/resources';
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
