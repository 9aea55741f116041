import path from 'node:path';
import type { Sandbox } from '@/server/sources/sandbox/start-sandbox';
import type { SourceOptions } from './open-source';

export const STAGING_SANDBOX = 'sandbox-staging';
const CONTEXT = 'context:';

/** The context that a `CLUSTER` argument names, if it names one rather than a snapshot. */
function contextNamedBy(cluster: string): string | undefined {
  return cluster.startsWith(CONTEXT) ? cluster.slice(CONTEXT.length) : undefined;
}

/** Each `CLUSTER` argument by its name on screen. A snapshot gets its file's name, or its path where that is taken. */
export function nameClusters(clusters: string[], contexts: string[]): Map<string, string> {
  const shortNames = clusters.map((cluster) => contextNamedBy(cluster) ?? path.basename(path.resolve(cluster)));
  const nameOf = (cluster: string, index: number): string => {
    const name = shortNames[index]!;
    const isTaken = contexts.includes(name) || shortNames.indexOf(name) !== shortNames.lastIndexOf(name);
    if (contextNamedBy(cluster) !== undefined || !isTaken) return name;
    return cluster === name ? `./${name}` : cluster;
  };
  return new Map(clusters.map((cluster, index) => [nameOf(cluster, index), cluster]));
}

/** The `SOURCE` flags for a `CLUSTER` argument. With `--sandbox`, the contexts are the sandbox's two. */
export function sourceOfCluster(cluster: string, options: SourceOptions): SourceOptions {
  const { kubeconfig, context, snapshot, sandbox, ...common } = options;
  const name = contextNamedBy(cluster);
  if (name === undefined) return { ...common, snapshot: cluster };
  if (sandbox && name === 'sandbox') return { ...common, sandbox };
  if (sandbox && name === STAGING_SANDBOX)
    return { ...common, sandbox, sandboxAs: { context: name, start: startStaging } };
  return { ...common, kubeconfig, context: name };
}

/** The sandbox's healthy namespaces, with one more upgrade approved in two of them. */
async function startStaging(): Promise<Sandbox> {
  const [{ startSandbox }, { approveWaiting: approve }] = await Promise.all([
    import('@/server/sources/sandbox/start-sandbox'),
    import('@/server/sources/sandbox/scenes'),
  ]);
  const sandbox = await startSandbox({ scenes: ['operators', 'messaging', 'databases', 'billing', 'delivery'] });
  for (const namespace of ['databases', 'delivery']) await approve(sandbox.cluster, namespace);
  await sandbox.settle();
  return sandbox;
}
