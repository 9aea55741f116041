import { Option, type Command } from 'commander';
import { CHECK_NAMES } from '@/lib/features/pins/check-name';
import { parseDuration } from '../duration';
import { addSourceOptions, allowUncheckedOption } from '../options';

export function addPinsCommands(program: Command): void {
  const pins = program
    .command('pins')
    .description('keep operators at the versions that their olmscope/pin annotations name');

  addSourceOptions(pins.command('approve'))
    .description('approve the plans that lead to each pin, hop by hop, and no others')
    .option('--dry-run', 'show the decisions, and approve nothing')
    .addOption(new Option('--watch', 'keep running').conflicts(['dryRun', 'timeout', 'json']))
    .addOption(
      new Option('--timeout <duration>', 'give up after this long, such as 90s or 1h')
        .argParser(parseDuration)
        .default(600_000, '10m'),
    )
    .addOption(allowUncheckedOption(CHECK_NAMES, 'approve'))
    .option('--json', 'print JSON')
    .action(async (options) => (await import('./approve-command')).runPinsApprove(options));

  addSourceOptions(pins.command('check'))
    .description('check Subscriptions, their pins and ClusterExtensions in git against catalogs')
    .argument('<path...>', 'files, folders or kustomizations, or - for standard input')
    .option('--allow-remote', "let kustomize fetch a kustomization's remote bases and files")
    .addOption(
      new Option('--allow-unchecked <rule>', 'pass although a template or a kustomization was not rendered').choices([
        'not-checked',
      ]),
    )
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  olmscope pins check overlays/prod --catalog olm/operators=./catalog')
    .action(async (paths, options) => (await import('./check-command')).runPinsCheck(paths, options));

  addSourceOptions(pins.command('export'))
    .description('print what the cluster runs now as pinned manifests')
    .option('--json', 'print a JSON List instead of YAML')
    .action(async (options) => (await import('./export-command')).runPinsExport(options));
}
