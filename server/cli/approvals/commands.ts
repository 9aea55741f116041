import { Option, type Command } from 'commander';
import { GAP_RULES } from '@/lib/preflight/gaps';
import { addSourceOptions, allowUncheckedOption, JSON_OUTPUT } from '../options';

const NO_DRY_RUNS = ['--read-only', 'send no dry run, and predict by rules alone'] as const;

export function addApprovalsCommands(program: Command): void {
  addSourceOptions(program.command('plans'))
    .description('review the InstallPlans that wait for approval; exits 1 if one is predicted to fail')
    .addOption(allowUncheckedOption(GAP_RULES, 'pass'))
    .option(...NO_DRY_RUNS)
    .option(...JSON_OUTPUT)
    .action(async (options) => (await import('./plans-command')).runPlans(options));

  addSourceOptions(program.command('review'))
    .description("review every hop of an operator's upgrade; exits 1 if one is predicted to fail")
    .requiredOption('--package <name>', 'the package to review')
    .option('--from <version>', 'where to start, by default at what is installed; needed with --catalog alone')
    .option('--to <version>', 'where to stop, by default where the route ends')
    .option('--channel <name>', 'follow this channel')
    .option('--backup <file>', "also save the operator's Subscription and custom resources to a new file")
    .addOption(new Option('--format <format>', 'markdown gives a change ticket').choices(['text', 'markdown', 'json']))
    .addOption(allowUncheckedOption(GAP_RULES, 'pass'))
    .option(...NO_DRY_RUNS)
    .option(...JSON_OUTPUT)
    .action(async (options) => (await import('./review-command')).runReview(options));
}
