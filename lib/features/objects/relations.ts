import { idOf, type KubeObject, type ObjectId } from '@/lib/base/kube/objects';
import type * as olm from '@/lib/base/kube/olm';
import type { ClusterExtension } from '@/lib/base/kube/olm-v1';
import { subscribedCatalog } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace } from '@/lib/state/collection';
import { copiedFrom } from '@/lib/state/csv';
import { CATALOG_NAME_LABEL } from '@/lib/state/extensions';

export interface Relation {
  target: ObjectId;
  /** The field, label or owner reference behind the link. */
  via: string;
  /** Whether this object names the target, or the target names this object. */
  direction: 'names' | 'named-by';
}

type Pointer = [via: string, kind: string | undefined, namespace: string | undefined, name: string | undefined];

const OPERATOR_LABEL = 'operators.coreos.com/';
const CSV = 'ClusterServiceVersion';

/** What an object points at, and which of OLM's objects point at it. */
export function relationsOf(state: ClusterState, object: KubeObject): Relation[] {
  const { kind, namespace, name } = idOf(object);
  const collections = [state.subscriptions, state.installPlans, state.csvs, state.operatorConditions];
  // Only a catalog is named from other namespaces. An Operator lists its own components.
  const others = collections.flatMap((all): KubeObject[] =>
    kind === 'CatalogSource' ? all.items : inNamespace<KubeObject>(all, namespace),
  );
  const inbound = others.flatMap((other) =>
    pointersOf(other)
      .filter(({ target }) => target.kind === kind && target.namespace === namespace && target.name === name)
      .map(({ via }): Relation => ({ target: idOf(other), via, direction: 'named-by' })),
  );
  return [...pointersOf(object), ...inbound];
}

function pointersOf(object: KubeObject): Relation[] {
  const { namespace, ownerReferences = [], labels = {} } = object.metadata;
  const pointers: Pointer[] = [
    ...ownPointers(object),
    ...ownerReferences.map(({ kind, name }): Pointer => ['metadata.ownerReferences', kind, namespace, name]),
    ...Object.keys(labels)
      .filter((label) => label.startsWith(OPERATOR_LABEL))
      .map((label): Pointer => [`label ${label}`, 'Operator', undefined, label.slice(OPERATOR_LABEL.length)]),
  ];
  return pointers.flatMap(([via, kind, targetNamespace, name]) =>
    kind && name ? [{ via, target: { kind, namespace: targetNamespace, name }, direction: 'names' as const }] : [],
  );
}

function ownPointers(object: KubeObject): Pointer[] {
  const { namespace, name, annotations } = object.metadata;
  switch (object.kind) {
    case 'Subscription': {
      const { status } = object as olm.Subscription;
      const catalog = subscribedCatalog(object as olm.Subscription);
      return [
        ['spec.source', 'CatalogSource', catalog.namespace, catalog.name],
        ['status.installPlanRef', 'InstallPlan', namespace, status?.installPlanRef?.name],
        ['status.installedCSV', CSV, namespace, status?.installedCSV],
        ['status.currentCSV', CSV, namespace, status?.currentCSV],
        ['annotation olm.generated-by', 'InstallPlan', namespace, annotations?.['olm.generated-by']],
      ];
    }
    case 'InstallPlan': {
      const names = (object as olm.InstallPlan).spec?.clusterServiceVersionNames ?? [];
      return names.map((csv) => ['spec.clusterServiceVersionNames', CSV, namespace, csv]);
    }
    case CSV: {
      const csv = object as olm.ClusterServiceVersion;
      const origin = copiedFrom(csv);
      if (origin) return [['label olm.copiedFrom', CSV, origin, name]];
      return [
        ['spec.replaces', CSV, namespace, csv.spec?.replaces],
        ['annotation olm.operatorGroup', 'OperatorGroup', namespace, annotations?.['olm.operatorGroup']],
      ];
    }
    case 'ClusterExtension': {
      const { spec } = object as ClusterExtension;
      return [
        ['spec.namespace', 'Namespace', undefined, spec?.namespace],
        ['spec.serviceAccount', 'ServiceAccount', spec?.namespace, spec?.serviceAccount?.name],
        [
          'spec.source.catalog.selector',
          'ClusterCatalog',
          undefined,
          spec?.source?.catalog?.selector?.matchLabels?.[CATALOG_NAME_LABEL],
        ],
      ];
    }
    case 'Operator':
      return ((object as olm.OperatorObject).status?.components?.refs ?? []).map((ref) => [
        'status.components',
        ref.kind,
        ref.namespace,
        ref.name,
      ]);
    default:
      return [];
  }
}
