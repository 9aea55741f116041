import { Option, type Command } from 'commander';
import { addSourceOptions, CATALOG, JSON_OUTPUT } from '../options';

/** Each action loads its own code, so that no command pays for another's. */
export function addCatalogCommands(program: Command): void {
  addSourceOptions(
    program
      .command('graph')
      .description("show each channel's head and next hops, or export the upgrade graph")
      .argument('<catalog>', CATALOG)
      .option('--package <name>', 'only this package')
      .option('--channel <name>', 'only this channel')
      .addOption(
        new Option('--format <format>', 'export it; html is one page that needs no network')
          .choices(['svg', 'mermaid', 'dot', 'html'])
          .conflicts('json'),
      )
      .addOption(
        new Option('--view <view>', 'the view to export (default: route)').choices(['route', 'channels', 'declared']),
      )
      .option('--from <version>', 'light the route from this version in the export')
      .option('--olm-v1', "follow OLM v1's rule in the export")
      .option(...JSON_OUTPUT),
  ).action(async (catalog, options) => (await import('./graph-command')).runGraph(catalog, options));

  addSourceOptions(
    program
      .command('lint')
      .description('report all that opm validate rejects, and what it misses; exits 1 on errors')
      .argument('<catalog>', CATALOG)
      .addOption(
        new Option('--format <format>', 'print SARIF, or annotations for GitHub Actions').choices(['sarif', 'github']),
      )
      .option('--strict', 'exit 1 on warnings too')
      .option('--info', 'list the notes too, as --json always does')
      .option(...JSON_OUTPUT),
  ).action(async (catalog, options) => (await import('./lint-command')).runLint(catalog, options));
}
