import { groupBy } from '@/lib/base/group-by';
import type { Gvk } from '@/lib/base/kube/objects';
import type { OperatorGroup } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import type { ClusterState } from './cluster-state';
import { ALL_NAMESPACES, targetsOf } from './install-modes';

export interface OtherProvider {
  group: OperatorGroup;
  /** As `Kind.version.group`. */
  apis: string[];
}

/** Under `API`, and under `API in NAMESPACE` for the group's own namespace and each of its targets. */
const providersIn = memoize((groups: OperatorGroup[]) =>
  groupBy(
    groups.flatMap((group, order) => {
      const apis = group.metadata.annotations?.['olm.providedAPIs']?.split(',').map((api) => api.trim()) ?? [];
      const places = ['', ...[group.metadata.namespace, ...(targetsOf(group) ?? [])].map((each) => ` in ${each}`)];
      return apis.flatMap((api) => places.map((place) => ({ key: api + place, api, group, order })));
    }),
    ({ key }) => key,
  ),
);

/** Groups in other namespaces that provide one of these APIs where the targets overlap. Each counts its own namespace. */
export function otherProvidersOf(
  state: ClusterState,
  namespace: string,
  targets: string[],
  apis: Gvk[],
): OtherProvider[] {
  const providers = providersIn(state.operatorGroups.items);
  const places = targets.includes(ALL_NAMESPACES)
    ? ['']
    : [namespace, ...targets, ALL_NAMESPACES].map((each) => ` in ${each}`);
  const clashes = apis
    .map(({ kind, version, group }) => `${kind}.${version}.${group}`)
    .flatMap((api) => places.flatMap((place) => providers.get(api + place) ?? []).sort((a, b) => a.order - b.order))
    .filter(({ group }) => group.metadata.namespace !== namespace);
  return [...groupBy(clashes, ({ group }) => group)].map(([group, own]) => ({
    group,
    apis: [...new Set(own.map(({ api }) => api))],
  }));
}
