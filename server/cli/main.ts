import { Command, CommanderError } from 'commander';
import { isFailure } from '@/lib/base/errors';
import manifest from '@/package.json';
import { addApprovalsCommands } from './approvals/commands';
import { addCatalogCommands } from './catalog/commands';
import { addCompletionCommands } from './completion-command';
import { addDoctorCommand } from './doctor/commands';
import { addExtensionsCommands } from './extensions/commands';
import { addFindCommand } from './find/commands';
import { addFleetCommands } from './fleet/commands';
import { addForecastCommands } from './forecast/commands';
import { readInvocation } from './invocation';
import { addMirrorCommands } from './mirror/commands';
import { printMessage } from './output';
import { addPinsCommands } from './pins/commands';
import { addReadinessCommand } from './readiness/commands';
import { addRulesCommand } from './rules-command';
import { addServeCommand } from './serve-command';
import { addSnapshotCommand } from './snapshot-command';
import { addWatchCommand } from './watch/commands';
import { addWorkbenchCommands } from './workbench/commands';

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
  olmscope pins approve --timeout 10m       approve upgrades up to each pinned version

Exit status: 0 fine, 1 found errors or refused, 2 could not run.`;

const program = new Command('olmscope')
  .description("See what Kubernetes' Operator Lifecycle Manager has done, what it will do next, and why it is stuck.")
  .version(manifest.version)
  .addHelpText('after', EXAMPLES)
  .exitOverride();

addServeCommand(program);
addCatalogCommands(program);
addWorkbenchCommands(program);
addApprovalsCommands(program);
addPinsCommands(program);
addForecastCommands(program);
addDoctorCommand(program);
addExtensionsCommands(program);
addMirrorCommands(program);
addFleetCommands(program);
addReadinessCommand(program);
addFindCommand(program);
addWatchCommand(program);
addSnapshotCommand(program);
addRulesCommand(program);
addCompletionCommands(program);

process.stdout.on('error', exitAfterFailedWrite);

try {
  await program.parseAsync(readInvocation(program, process.argv), { from: 'user' });
} catch (error) {
  const isUsage = error instanceof CommanderError;
  if (!isUsage) printMessage(`olmscope: ${isFailure(error) ? error.message : (error as Error).stack}`);
  process.exitCode = isUsage && error.exitCode === 0 ? 0 : COULD_NOT_RUN;
}
// Open sockets and streams must not delay the exit, but output that is still on its way to a pipe must.
process.stdout.write('', (error) =>
  error ? exitAfterFailedWrite(error) : process.stderr.write('', () => process.exit()),
);

/** A reader such as `head` may close the pipe early. Any other failure has lost output that someone wanted. */
function exitAfterFailedWrite(error: NodeJS.ErrnoException): never {
  const cause: NodeJS.ErrnoException = process.stdout.errored ?? error;
  if (cause.code === 'EPIPE') process.exit();
  printMessage(`olmscope: The output could not be written: ${cause.message}`);
  process.exit(COULD_NOT_RUN);
}
