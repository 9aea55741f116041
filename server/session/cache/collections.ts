import { isFailure, messageOf } from '@/lib/base/errors';
import { describeRight } from '@/lib/base/kube/access';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { PackageManifest } from '@/lib/base/kube/olm';
import { fullResourceName, type ResourceType } from '@/lib/base/kube/resources';
import { manifestKey } from '@/lib/state/catalogs';
import { isKnown, joinNamespaces, type Collection, type Freshness } from '@/lib/state/collection';
import type { Query } from '@/server/sources/cluster';

/** What a failed list says about its kind. */
export function freshnessAfter(error: unknown, type: ResourceType, query: Query): Freshness {
  if (isFailure(error, 'forbidden')) {
    const namespace = type.namespaced ? query.namespace : undefined;
    return {
      status: 'forbidden',
      reason: `You lack the right to ${describeRight({ verb: 'list', type, namespace })}.`,
    };
  }
  if (isFailure(error, 'not-found')) {
    return { status: 'not-served', reason: `The cluster does not serve ${fullResourceName(type)}.` };
  }
  if (isFailure(error, 'unknown')) return { status: 'unknown', reason: error.message };
  return { status: 'failed', reason: messageOf(error), failure: isFailure(error) ? error.kind : undefined };
}

/** Joins what could be read namespace by namespace, after the list across the cluster was `refused`. */
export function mergeNamespaces<T extends KubeObject>(
  refused: Collection<T>,
  queries: Query[],
  parts: Collection<T>[],
): Collection<T> {
  const namespaces = queries.filter((_, index) => isKnown(parts[index]!)).map(({ namespace }) => namespace ?? '');
  if (namespaces.length === 0) return parts.find(({ status }) => status !== 'forbidden') ?? refused;
  const { status, reason, since } = parts.find((part) => part.status === 'stale') ?? { ...refused, status: 'ready' };
  return { status, reason, since, namespaces, items: joined(parts.map(({ items }) => items)) };
}

/** Every namespace lists the global catalogs' packages as its own. */
function joined<T extends KubeObject>(parts: T[][]): T[] {
  const items = joinNamespaces(parts);
  if (items[0]?.kind !== 'PackageManifest') return items;
  return [...new Map(items.map((item) => [manifestKey(item as PackageManifest), item])).values()];
}
