import type { KubeObject } from '@/lib/base/kube/objects';
import type { ResourceType } from '@/lib/base/kube/resources';
import { isKnown, type Collection } from '@/lib/state/collection';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import type { Reader } from '@/lib/state/reader';

/** The custom resources of one CRD. */
export interface Operands {
  crd: string;
  type: ResourceType;
  /** Those that this operator manages. Absent where they cannot all be read. */
  managed?: KubeObject[];
  /** Across all namespaces. Absent where that cannot be read. */
  all?: KubeObject[];
  /** Why either is absent. */
  reason?: string;
}

export function countEverywhere(collection: Collection): number | undefined {
  return collection.status === 'ready' && isKnown(collection) ? collection.items.length : undefined;
}

/**
 * The resources that are this operator's are those in the namespaces that it watches. Cluster-scoped ones are nobody's
 * in particular while the CRD `isShared`.
 */
export async function readOperands(
  read: Reader,
  { crd, type, isShared }: { crd: string; type: ResourceType; isShared: boolean },
  watched: string[] | undefined,
): Promise<Operands> {
  const all = await read(type, { metadataOnly: true });
  const total = countEverywhere(all);
  const result = {
    crd,
    type,
    all: total === undefined ? undefined : all.items,
    reason: total === undefined ? (all.reason ?? `${crd} cannot be listed in every namespace.`) : undefined,
  };
  if (!watched) return { ...result, reason: 'Which namespaces the operator watches cannot be told.' };
  if (!type.namespaced && isShared) return { ...result, managed: [] };
  if (!type.namespaced || watched.includes(ALL_NAMESPACES)) return { ...result, managed: result.all };
  if (total !== undefined) {
    return { ...result, managed: all.items.filter(({ metadata }) => watched.includes(metadata.namespace ?? '')) };
  }
  const lists = await Promise.all(watched.map((namespace) => read(type, { namespace, metadataOnly: true })));
  return {
    ...result,
    managed: lists.every(({ status }) => status === 'ready') ? lists.flatMap(({ items }) => items) : undefined,
  };
}
