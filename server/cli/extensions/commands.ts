import type { Command } from 'commander';
import { GAP_RULES } from '@/lib/preflight/gaps';
import { addSourceOptions, allowUncheckedOption, JSON_OUTPUT } from '../options';

const CRD_SOURCE = 'a file of CRDs, a bundle folder, docker://BUNDLE-IMAGE, or - for standard input';

export function addExtensionsCommands(program: Command): void {
  addSourceOptions(program.command('extensions'))
    .description(
      'say what OLM v1 picks for each ClusterExtension, and review its next version; exits 1 if one fails or will',
    )
    .addOption(allowUncheckedOption(GAP_RULES, 'pass'))
    .option(...JSON_OUTPUT)
    .action(async (options) => (await import('./extensions-command')).runExtensions(options));

  addSourceOptions(program.command('migrate').description('move operators from OLM v0 to v1').command('check'))
    .description('say whether each v0 operator can move to OLM v1; exits 1 if one is blocked')
    .option(...JSON_OUTPUT)
    .action(async (options) => (await import('./migrate-command')).runMigrateCheck(options));

  program
    .command('crds')
    .description("compare CRDs as OLM v1's upgrade safety check does; exits 1 if one is unsafe")
    .argument('<old>', CRD_SOURCE)
    .argument('<new>', 'the same, after the upgrade')
    .option(...JSON_OUTPUT)
    .action(async (before, after, options) => (await import('./crds-command')).runCrds(before, after, options));
}
