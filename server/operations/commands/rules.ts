import * as z from 'zod';
import { SEVERITIES } from '@/lib/base/check/finding';
import { tableLines } from '@/lib/base/text/terminal';
import { listRules } from '@/server/features/rules/rules';
import { command } from '../command';

export default command({
  input: z.object({}),
  reply: z.object({
    rules: z.array(
      z.object({ rule: z.string(), title: z.string(), severity: z.enum(SEVERITIES), commands: z.array(z.string()) }),
    ),
  }),
  hasSource: false,
  async run() {
    const reply = listRules();
    const rows = reply.rules.map(({ rule, severity, title, commands }) => [rule, severity, title, commands.join(', ')]);
    return { reply, text: () => tableLines([['RULE', 'SEVERITY', 'TITLE', 'COMMANDS'], ...rows]) };
  },
});
