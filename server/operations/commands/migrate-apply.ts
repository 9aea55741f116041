import type { OperatorName } from '@/lib/state/find-operator';
import { operatorOfPackage, operatorsOfPackage, type PackageChoice } from '@/lib/state/operator';
import { buildMove, moveViews } from '@/server/features/move/move';
import type { Session } from '@/server/session/session';
import { actInput, actOnChange, actReply, backupField } from '../act';
import { command } from '../command';

export default command({
  input: actInput.extend(backupField),
  reply: actReply,
  hasRoute: false,
  uncheckedRules: ['data-loss'],
  async run(caller, input) {
    const session = await caller.session({ follows: true });
    const operator = await operatorToMove(session, input);
    const moved = { title: `${input.package} already runs under OLM v1`, steps: [] };
    return actOnChange(caller, session, input, async () => (operator ? buildMove(session, operator) : moved));
  },
});

/** Nothing where it has moved. A move that broke off may have left it under both OLMs, or under neither. */
async function operatorToMove(session: Session, choice: PackageChoice): Promise<OperatorName | undefined> {
  const state = await session.state();
  const [only, other] = operatorsOfPackage(state, choice).filter(({ generation }) => generation === 'v0');
  if (only && !other) return only;
  const views = only ? [] : await moveViews(session, choice.namespace);
  const unfinished = views.filter((view) => view.package === choice.package && view.isUnfinished);
  if (unfinished.length === 1) return unfinished[0];
  // It throws where there is none, or several.
  operatorOfPackage(state, choice);
  return undefined;
}
