import { InvalidArgumentError, Option, type Command } from 'commander';

export const CATALOG =
  'a file, a folder, - for standard input, docker://IMAGE, grpc://HOST:PORT or cluster:NAMESPACE/NAME';
export const JSON_OUTPUT = ['--json', 'print one JSON value'] as const;

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Accepts a check that could not run, by one of these names. `does` is what the command then does, such as "pass". */
export function allowUncheckedOption(names: readonly string[], does: string): Option {
  const about = `${does} even if this check cannot run; may be repeated (${names.join(', ')})`;
  return new Option('--allow-unchecked <cause>', about).argParser((text: string, earlier: string[] = []) => {
    const given = text.split(',').map((name) => name.trim());
    if (!given.every((name) => names.includes(name)))
      throw new InvalidArgumentError(`The checks are ${names.join(', ')}.`);
    return [...earlier, ...given];
  });
}

/** Adds the `SOURCE` flags, which parse into `SourceOptions`. */
export function addSourceOptions(command: Command): Command {
  return command
    .option('--kubeconfig <file>', 'kubeconfig to use, instead of KUBECONFIG or ~/.kube/config')
    .option('--context <name>', 'kubeconfig context to use')
    .option('-n, --namespace <name>', 'namespace to work in')
    .option('--snapshot <path>', 'read a recording: what kubectl get -o json or olmscope snapshot wrote')
    .option('--sandbox', 'use a simulated cluster')
    .option(
      '--catalog <[namespace/name=]catalog>',
      "a catalog to show, or a CatalogSource's contents; may be repeated",
      repeated,
    )
    .option('--cluster-catalog <name=catalog>', "a ClusterCatalog's contents; may be repeated", repeated)
    .option(
      '--with <catalog>',
      'where else to find bundles, their manifests and dependencies; may be repeated',
      repeated,
    )
    .option('--openshift-release <version>', "which of an operator's templates to render (default: the newest)")
    .option('--pull', 'read the images that the cluster, a catalog or a template names, where nothing else has them')
    .option(
      '--pull-from <registry>',
      'like --pull, but only from this registry or path in it; may be repeated',
      repeated,
    );
}
