import { inNamespace } from '@/lib/state/collection';
import { isWaiting, movesOf } from '@/lib/state/plan';
import { moveCheck } from '../move-check';

export default moveCheck({
  rule: 'unfinished-upgrade',
  title: 'Install or upgrade unfinished',
  about: 'Its CSV has not Succeeded, or a plan that runs or is shared would install it again.',
  severity: 'error',
  advice: 'Let it finish first.',
  appliesTo: ({ operator }) => operator.subscription !== undefined,
  *run({ state, operator: { namespace, record, csv } }) {
    if (csv && csv.status?.phase !== 'Succeeded')
      yield `Its CSV is ${csv.status?.phase ?? 'new'}, not Succeeded. Let its install or upgrade finish first.`;
    for (const plan of inNamespace(state.installPlans, namespace)) {
      const moves = movesOf(state, plan);
      const isOpen = plan.status?.phase === 'Installing' || (isWaiting(plan) && moves.length > 1);
      if (isOpen && moves.some((move) => move.subscription === record.operator))
        yield `Plan ${plan.metadata.name} would install it under OLM v0 again. Let that plan finish, or delete it.`;
    }
  },
});
