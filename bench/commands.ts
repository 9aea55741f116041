import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { startCluster, type TestCluster } from '@/e2e/cluster';
import { recordedCatalogs, recordedObjects } from '@/e2e/cluster/recordings';
import { runCli } from '@/e2e/support/app';
import type { KubeObject } from '@/lib/base/kube/objects';
import { toPackageManifest } from '@/lib/catalog/package-manifest';
import { readCatalogFiles } from '@/server/catalogs/read-catalog';
import { sharedPath } from '@/server/testing/shared';
import { findProgram } from '../scripts/tools.js';
import { atMost, inTurns, millisecondsOf, type Result } from './support/results';

const ROUNDS = 5;
const CATALOG = { namespace: 'olm', name: 'example-operators' };
const COMMANDS = [
  ['status', 1],
  ['status --namespace NAME', 1],
  ['plans', 2],
  ['doctor', 1],
  ['forecast', 1],
  ['find --image example', 1],
] as const;

/**
 * Whole processes, from their second run on, against kubectl's list of the same objects. The cluster is the one that
 * OLMSCOPE_BENCH_KUBECONFIG names, to which these commands send only reads and dry runs, or else one of its own.
 */
export async function benchmark(): Promise<Result[]> {
  const given = process.env.OLMSCOPE_BENCH_KUBECONFIG;
  if (given) return measure(given);
  const cluster = await startCluster();
  try {
    await loadWithLargeCatalog(cluster);
    return await measure(cluster.kubeconfig());
  } finally {
    await cluster.stop();
  }
}

async function measure(kubeconfig: string): Promise<Result[]> {
  const cache = mkdtempSync(path.join(tmpdir(), 'olmscope-bench-'));
  const kubectl = (args: string): Promise<{ stdout: string }> =>
    promisify(execFile)(
      findProgram('kubectl')!,
      [...args.split(' '), '--kubeconfig', kubeconfig, '--cache-dir', cache],
      {
        maxBuffer: Infinity,
      },
    );
  const run = (command: string) => (): Promise<number> =>
    millisecondsOf(async () => {
      const args = [...command.split(' '), '--json', '--kubeconfig', kubeconfig];
      const { stdout, stderr } = await runCli(args, { env: { OLMSCOPE_CACHE_DIR: cache } });
      if (!stdout) throw new Error(stderr);
    });
  try {
    const waiting = await kubectl(
      'get installplans -A -o jsonpath={.items[?(@.spec.approved==false)].metadata.namespace}',
    );
    const commands = COMMANDS.map(([command]) => command.replace('NAME', waiting.stdout.split(' ')[0] || 'default'));
    const first = await run('status')();
    const [reference, ...times] = await inTurns(ROUNDS, [
      () => millisecondsOf(() => kubectl('get subscriptions,installplans,clusterserviceversions -A -o json')),
      ...commands.map(run),
    ]);
    return [
      atMost(0.5, 'A second `status`, against the first, which reads the catalog', [times[0]!, first], 'ms'),
      ...COMMANDS.map(([command, limit], at) =>
        atMost(limit, `\`${command}\`, against kubectl`, [times[at]!, reference!], 'ms'),
      ),
    ];
  } finally {
    rmSync(cache, { recursive: true });
  }
}

/** The recording `troubled`, whose main catalog also holds all of `community-large`. */
async function loadWithLargeCatalog(cluster: TestCluster): Promise<void> {
  await cluster.loadRecording('troubled/cluster');
  const objects: KubeObject[] = recordedObjects('troubled/cluster');
  const source = objects.find(({ kind, metadata }) => kind === 'CatalogSource' && metadata.name === CATALOG.name)!;
  const { catalog } = (await recordedCatalogs('troubled')).find(({ name }) => name === CATALOG.name)!;
  const { packages } = (await readCatalogFiles(sharedPath('catalogs/community-large'))).catalog;
  cluster.serveCatalog(`${CATALOG.namespace}/${CATALOG.name}`, { packages: [...catalog.packages, ...packages] });
  cluster.packageServer.serve([
    ...objects.filter(({ kind }) => kind === 'PackageManifest'),
    ...packages.map((pkg) => toPackageManifest(pkg, source)),
  ]);
}
