import { engineOf, readOperator } from '@/server/engines/engines';
import { actInput, actOnChange, actReply, backupField } from '../act';
import { command } from '../command';

export default command({
  input: actInput.extend(backupField),
  reply: actReply,
  hasRoute: false,
  uncheckedRules: ['data-loss'],
  async run(caller, input) {
    const session = await caller.session({ follows: true });
    return actOnChange(caller, session, input, async () => {
      const operator = await readOperator(session, input);
      return engineOf(operator).goBack(session, operator);
    });
  },
});
