import { setTimeout as delay } from 'node:timers/promises';
import type { ResourceType } from '@/lib/base/kube/resources';
import { platformsOf, type Platform } from '@/lib/features/catalog/platforms';
import { readRecently } from '@/server/session/recent-reads';
import type { Session } from '@/server/session/session';

const NODES: ResourceType = { group: '', version: 'v1', kind: 'Node', plural: 'nodes', namespaced: false };
const KEEP_MS = 600_000;
const PATIENCE_MS = 1000;

/**
 * Nodes report their status all the time and their platform never changes, so they are listed rather than watched. A
 * slow answer counts as unknown for now: the catalog does not wait for it.
 */
export function nodePlatforms(session: Session): Promise<Platform[] | undefined> {
  const read = async (): Promise<Platform[] | undefined> =>
    platformsOf(await session.read(NODES, { metadataOnly: true }));
  return Promise.race([
    readRecently(session, 'platforms', KEEP_MS, read),
    delay(PATIENCE_MS, undefined, { ref: false }),
  ]);
}
