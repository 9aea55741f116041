import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { Failure, isFailure } from '@/lib/base/errors';
import { sharedWhileRunning } from '@/lib/base/memoize';
import { patienceSeconds } from '@/server/sources/cluster';
import { podCluster } from '@/server/sources/kubeconfig/target';
import { CachedSession } from './cached-session';
import { PAGE_IMPATIENCE_MS } from './local-runtime';
import { openLive, withOptions, type GivenCatalogs, type SourceOptions } from './open-source';
import type { Runtime } from './runtime';

const MAX_PEOPLE = 200;
const IDLE_MS = 180_000;

/** For many people: a session for each token, which holds only what the API server gave that token. */
export function createSharedRuntime(
  options: SourceOptions,
  context: string,
  given: GivenCatalogs = { supplied: [] },
): Runtime {
  const cluster = podCluster();
  if (!cluster) {
    throw new Failure('invalid', "--shared runs in a Pod: it needs KUBERNETES_SERVICE_HOST and the cluster's ca.crt.");
  }
  const sessions = new LRUCache<string, { session: CachedSession; checkedAt: number }>({
    max: MAX_PEOPLE,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: ({ session }, _, why) => (why === 'delete' ? session.close() : session.retire()),
  });
  const openOnce = sharedWhileRunning<CachedSession>();

  /** A token takes a place only once the API server has accepted it, so bad ones cannot push people out. */
  const open = async (key: string, token: string): Promise<CachedSession> => {
    const source = await openLive({ context, cluster, user: { token } }, 'service', true);
    const session = new CachedSession(withOptions({ ...source, ...given }, options), {
      impatienceMs: PAGE_IMPATIENCE_MS,
    });
    try {
      await session.cluster.kubernetesVersion();
      sessions.set(key, { session, checkedAt: Date.now() });
      return session;
    } catch (error) {
      session.close();
      throw error;
    }
  };

  return {
    contexts: [context],
    async sessionFor({ authorization = '', context: asked = context }) {
      const token = /^Bearer +([\x21-\x7e]+)$/i.exec(authorization)?.[1];
      if (!token) throw new Failure('unauthorized', 'Sign in with a Kubernetes token.');
      if (asked !== context)
        throw new Failure('not-found', `This address is for context "${asked}", not for this cluster.`);
      const key = createHash('sha256').update(token).digest('hex');
      const known = sessions.get(key);
      if (!known) return openOnce(key, () => open(key, token));
      if (Date.now() - known.checkedAt > patienceSeconds() * 1000) {
        known.checkedAt = Date.now();
        // An API server that is down says nothing about the token; the session then shows its data as stale.
        await known.session.cluster.kubernetesVersion().catch((error) => {
          if (!isFailure(error, 'unauthorized')) return;
          sessions.delete(key);
          throw error;
        });
      }
      return known.session;
    },
    close: () => sessions.clear(),
  };
}
