import type { Command } from 'commander';

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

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
