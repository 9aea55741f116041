import { apply as mergePatch } from 'tiny-merge-patch';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { Step } from './change';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject, type Collection } from '@/lib/state/collection';
import { modelAfter, namespaceModel, type NamespaceModel } from '@/lib/state/namespace-model';

/** The namespace as the steps leave it. Absent where they touch nothing that OLM resolves by. */
export function namespaceAfter(state: ClusterState, steps: Step[]): NamespaceModel | undefined {
  const collections: Record<string, Collection | undefined> = {
    Subscription: state.subscriptions,
    ClusterServiceVersion: state.csvs,
    InstallPlan: state.installPlans,
    OperatorGroup: state.operatorGroups,
  };
  const resolving = steps.filter(({ target }) => collections[target.type.kind]);
  const namespace = resolving[0]?.target.namespace;
  if (!namespace) return undefined;
  if (resolving.every((step) => step.action === 'patch' && !step.patch.spec)) return namespaceModel(state, namespace);

  const edited = new Map<string, { before?: KubeObject; after?: KubeObject }>();
  for (const step of resolving) {
    const { type, name } = step.target;
    const before = findObject(collections[type.kind]!, namespace, name);
    const { after: current } = edited.get(`${type.kind}/${name}`) ?? { after: before };
    const after =
      step.action === 'delete'
        ? undefined
        : step.action === 'patch'
          ? current && (mergePatch(current, step.patch) as unknown as KubeObject)
          : step.object;
    edited.set(`${type.kind}/${name}`, { before, after });
  }
  return modelAfter(state, namespace, {
    apply: [...edited.values()].flatMap(({ after }) => after ?? []),
    remove: [...edited.values()].flatMap(({ before, after }) => (!after && before) || []),
  });
}
