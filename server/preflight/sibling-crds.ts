import { RESOURCES } from '@/lib/base/kube/resources';
import { findObject } from '@/lib/state/collection';
import type { Session } from '@/server/session/session';

const groupOf = (crd: string): string => crd.slice(crd.indexOf('.') + 1);

/** The CRDs that share a group with one that is new, and so may hold a name that it asks for. */
export async function siblingCrds(session: Session, planned: string[]): Promise<string[]> {
  const index = await session.watched(RESOURCES.crds, { metadataOnly: true });
  const groups = new Set(planned.filter((name) => !findObject(index, undefined, name)).map(groupOf));
  if (groups.size === 0) return [];
  return index.items.map(({ metadata }) => metadata.name).filter((name) => groups.has(groupOf(name)));
}
