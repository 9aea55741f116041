import { Command, CommanderError } from 'commander';
import { isFailure } from '@/lib/base/errors';
import manifest from '@/package.json';
import { COMMAND_GROUPS, COMMANDS, loadCommand, type CommandName } from '@/server/operations/commands';
import { addCompletionCommands } from './completion-command';
import { findCommand, findOption, neededCommands, readInvocation } from './invocation';
import { printMessage } from './output';
import { declareCommand } from './run-command';
import { addServeCommand } from './serve-command';

const COULD_NOT_RUN = 2;

const EXAMPLES = `
Examples:
  olmscope                                  the dashboard, on the current kubeconfig context
  olmscope --sandbox                        practise on a simulated cluster
  olmscope --catalog ./catalog              browse a catalog on disk, with no cluster
  olmscope doctor                           say why operators are stuck
  olmscope plans --json                     review the plans that wait for approval
  olmscope lint ./catalog --strict          check a catalog before publishing it
  olmscope route ./catalog --package etcd --from 0.9.0
  olmscope approve --package etcd           review the upgrade that waits, and approve it
  olmscope history --since 7d               who changed what, under which ticket
  olmscope pins approve --timeout 10m       approve upgrades up to each pinned version

Exit status: 0 fine, 1 found errors or refused, 2 could not run.`;

const program = new Command('olmscope')
  .description("See what Kubernetes' Operator Lifecycle Manager has done, what it will do next, and why it is stuck.")
  // A command's own help has its arguments and flags, which are known only once it is loaded.
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .version(manifest.version)
  .addHelpText('after', EXAMPLES)
  .exitOverride();

addServeCommand(program);
const targets = (Object.keys(COMMANDS) as CommandName[]).map((name) => ({
  name,
  target: addName(name).description(COMMANDS[name].about),
}));
addCompletionCommands(program);

process.stdout.on('error', exitAfterFailedWrite);

try {
  const args = readInvocation(program, process.argv);
  const names = neededCommands(Object.keys(COMMANDS), args);
  const needed = targets.filter(({ name }) => names.includes(name));
  await Promise.all(needed.map(async ({ name, target }) => declareCommand(target, await loadCommand(name))));
  // Or else the program would take the command's --version for its own.
  if (needed.some(({ name, target }) => name === args[0] && findOption(target, '--version')))
    program.enablePositionalOptions();
  await program.parseAsync(args, { from: 'user' });
} catch (error) {
  const isUsage = error instanceof CommanderError;
  if (!isUsage) printMessage(`olmscope: ${isFailure(error) ? error.message : (error as Error).stack}`);
  process.exitCode = isUsage && error.exitCode === 0 ? 0 : COULD_NOT_RUN;
}
// Open sockets and streams must not delay the exit, but output that is still on its way to a pipe must.
process.stdout.write('', (error) =>
  error ? exitAfterFailedWrite(error) : process.stderr.write('', () => process.exit()),
);

function addName(name: string): Command {
  const [first, second] = name.split(' ') as [string, string?];
  if (!second) return program.command(first);
  return (findCommand(program, first) ?? program.command(first).description(COMMAND_GROUPS[first]!)).command(second);
}

/** A reader such as `head` may close the pipe early. Any other failure has lost output that someone wanted. */
function exitAfterFailedWrite(error: NodeJS.ErrnoException): never {
  const cause: NodeJS.ErrnoException = process.stdout.errored ?? error;
  if (cause.code === 'EPIPE') process.exit();
  printMessage(`olmscope: The output could not be written: ${cause.message}`);
  process.exit(COULD_NOT_RUN);
}
