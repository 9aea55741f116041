import type { Command } from 'commander';
import { JSON_OUTPUT } from './options';
import { printJson, printLines, tableLines } from './output';

export function addRulesCommand(program: Command): void {
  program
    .command('rules')
    .description('list every check, and the commands that run it')
    .option(...JSON_OUTPUT)
    .action(async ({ json }) => {
      const reply = (await import('@/server/features/rules/rules')).listRules();
      if (json) return printJson(reply);
      const rows = reply.rules.map(({ rule, severity, title, commands }) => [
        rule,
        severity,
        title,
        commands.join(', '),
      ]);
      printLines(tableLines([['RULE', 'SEVERITY', 'TITLE', 'COMMANDS'], ...rows]));
    });
}
