import { groupBy } from '@/lib/base/group-by';
import type { Condition, KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, OperatorObject } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import type { Controller } from './controller';
import { componentKey, componentLabelsOf } from './ownership';

const byComponentLabel = memoize((objects: KubeObject[]) =>
  groupBy(
    objects.flatMap((object) => Object.keys(componentLabelsOf(object)).map((key) => ({ key, object }))),
    ({ key }) => key,
  ),
);

/** Lists, on each Operator, the objects that carry its label. */
export const operatorComponents: Controller<OperatorObject> = {
  type: RESOURCES.operators,
  async reconcile(world, operator) {
    const key = componentKey(operator.metadata.name);
    const refs = [...world.mirrors.values()]
      .flatMap(({ items }) => byComponentLabel(items).get(key) ?? [])
      .map(({ object }) => componentRef(object));
    const labelSelector = { matchExpressions: [{ key, operator: 'Exists' }] };
    await world.setStatus(RESOURCES.operators, operator, { components: { labelSelector, refs } });
  },
};

const componentRef = memoize((object: KubeObject) => {
  const { apiVersion, kind, metadata } = object;
  const { phase, reason, message, conditions } = (object as ClusterServiceVersion).status ?? {};
  const shown: Condition[] | undefined =
    kind === RESOURCES.csvs.kind && phase ? [{ type: phase, status: 'True', reason, message }] : conditions;
  return {
    ...{ apiVersion, kind, namespace: metadata.namespace, name: metadata.name },
    conditions: shown?.map(({ type, status, reason, message }) => ({ type, status, reason, message })),
  };
});
