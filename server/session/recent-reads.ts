import { LRUCache } from 'lru-cache';
import { memoize } from '@/lib/base/memoize';
import type { Discovery } from '@/server/sources/cluster';
import type { Session } from './session';

const DISCOVERY_MS = 5000;

const readsOf = memoize<Session, LRUCache<string, Promise<unknown>>>(() => new LRUCache({ max: 2000 }));

/**
 * For what has no watch, such as discovery or an access review: those who ask for one `key` within `keepMs` share one
 * read. A failure is not kept.
 */
export function readRecently<T>(session: Session, key: string, keepMs: number, read: () => Promise<T>): Promise<T> {
  const reads = readsOf(session);
  const known = reads.get(key);
  if (known) return known as Promise<T>;
  const reading = read();
  reads.set(key, reading, { ttl: keepMs });
  reading.catch(() => reads.peek(key) === reading && reads.delete(key));
  return reading;
}

/** Discovery takes a request for each API group, and an inbox asks for each CRD of each plan. */
export function discoverRecently(session: Session): Promise<Discovery> {
  return readRecently(session, 'discovery', DISCOVERY_MS, () => session.cluster.discover());
}

/** Before a decision, which judges only what was read for it. */
export function forgetDiscovery(session: Session): void {
  readsOf(session).delete('discovery');
}
