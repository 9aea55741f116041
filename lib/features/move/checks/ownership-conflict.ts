import { unknown } from '@/lib/base/check/fact';
import { groupBy } from '@/lib/base/group-by';
import { listOf } from '@/lib/base/text/words';
import { reasonsNotChecked } from '@/lib/preflight/review';
import { ownersOf } from '@/lib/state/crd-ownership';
import { describeOperator, type OperatorId } from '@/lib/state/operator';
import { moveCheck, nameOthers, sortConflicts } from '../move-check';

export default moveCheck({
  rule: 'ownership-conflict',
  title: 'Object has another owner',
  about:
    'One of its CRDs or other objects has another owner, or OLM v1 has the Boxcutter runtime, which adopts nothing.',
  severity: 'error',
  advice: 'Keep it under OLM v0 for as long as that holds.',
  *run({ operator, crds, platform, review, unread }) {
    const { namespace, record, subscription } = operator;
    // Once its Subscription is gone, the operator goes by the name of its CSV.
    const isItself = (owner: OperatorId): boolean =>
      owner.generation === 'v0' &&
      owner.namespace === namespace &&
      [record.operator, record.bundle].includes(owner.name);
    const shared = crds.map((crd) => ({ crd: crd.name, ...nameOthers(ownersOf(crd), isItself, describeOperator) }));
    for (const [names, alike] of groupBy(shared, (each) => each.names)) {
      const { count } = alike[0]!;
      if (count > 0)
        yield `${names} ${count > 1 ? 'own' : 'owns'} ${listOf(alike.map(({ crd }) => crd))} too, and under OLM v1 a CRD has one owner.`;
    }
    yield* crds.flatMap(({ v0, v1 }) => v0.gap ?? v1.gap ?? []).map(unread);
    if (platform.objectSets && crds.length > 0)
      yield "This cluster's OLM v1 has the Boxcutter runtime, which does not adopt CRDs that exist.";
    if (!review) return;
    yield* sortConflicts(operator, review.conflicts).obstacles;
    // The plan that held the manifests goes with the Subscription, and by then every step that needs them is done.
    if (subscription)
      yield* reasonsNotChecked(review.checks, 'ownership-conflict')
        .slice(0, 1)
        .map(review.bundles[0]!.unread ? unknown : unread);
  },
});
