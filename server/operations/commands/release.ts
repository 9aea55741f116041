import { engineOf, readOperator } from '@/server/engines/engines';
import { actInput, actOnChange, actReply } from '../act';
import { command } from '../command';

export default command({
  input: actInput,
  reply: actReply,
  writes: true,
  async run(caller, input) {
    const session = await caller.session({ follows: true });
    const operator = await readOperator(session, input);
    return actOnChange(caller, session, input, () => engineOf(operator).release(session, operator));
  },
});
