import { reasonText } from '@/lib/base/inputs';
import { engineOf, readOperator } from '@/server/engines/engines';
import { actInput, actOnChange, actReply } from '../act';
import { command } from '../command';
import { flag } from '../fields';

export default command({
  example: 'olmscope hold --package etcd --reason "Wait for the audit" --yes',
  input: actInput.extend({
    reason: flag('<text>', 'why, which everyone who wants to approve will see', {
      schema: reasonText.min(1, 'Say why.'),
    }),
  }),
  reply: actReply,
  writes: true,
  async run(caller, input) {
    const session = await caller.session({ follows: true });
    const operator = await readOperator(session, input);
    const note = { reason: input.reason, at: new Date().toISOString() };
    return actOnChange(caller, session, input, () => engineOf(operator).hold(session, operator, note));
  },
});
