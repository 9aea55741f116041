import { listOf } from '@/lib/base/text/words';
import { describeLoss } from '@/lib/preflight/data-loss';
import { goesWithOperator, moveCheck } from '../move-check';

const MAX_NAMED = 5;

export default moveCheck({
  rule: 'data-loss',
  title: 'Data is lost',
  about:
    "The bundle's CRDs drop a field that a resource uses, or its CSV or Deployment owns a CRD or a custom resource, which would be deleted with it.",
  severity: 'error',
  advice: 'Remove that field or that owner reference first.',
  *run({ operator, stored, review, unread }) {
    const atRisk = stored.flatMap((fact) =>
      fact.known ? fact.value.filter((each) => goesWithOperator(operator, each)) : [],
    );
    const names = listOf(atRisk.map(({ kind, metadata }) => `${kind} ${metadata.name}`));
    if (atRisk.length > 0)
      yield `The operator's CSV or Deployment owns ${names}, which Kubernetes would delete with it. Remove that owner reference first.`;
    for (const fact of stored) if (!fact.known) yield unread(fact.reason);
    const losses = review?.dataLoss?.losses ?? [];
    yield* losses.slice(0, MAX_NAMED).map(describeLoss);
    if (losses.length > MAX_NAMED) yield `So do ${losses.length - MAX_NAMED} more.`;
  },
});
