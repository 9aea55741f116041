import { engineOf, readOperator } from '@/server/engines/engines';
import { actInput, actOnChange, actReply, backupField } from '../act';
import { command } from '../command';
import { toggle } from '../fields';

export default command({
  input: actInput.extend({
    deleteOperands: toggle('also delete its custom resources'),
    deleteCrds: toggle('also delete its CRDs, with every resource of those kinds in the cluster'),
    ...backupField,
  }),
  reply: actReply,
  hasRoute: false,
  uncheckedRules: ['data-loss'],
  async run(caller, input) {
    const { deleteCrds: crds = false, deleteOperands = false } = input;
    const session = await caller.session({ follows: true });
    return actOnChange(caller, session, input, async () => {
      const operator = await readOperator(session, input);
      return engineOf(operator).uninstall(session, operator, { operands: deleteOperands || crds, crds });
    });
  },
});
