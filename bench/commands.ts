import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { startCluster, type TestCluster } from '@/e2e/cluster';
import { recordedCatalogs, recordedObjects } from '@/e2e/cluster/recordings';
import { runCli } from '@/e2e/support/app';
import type { KubeObject } from '@/lib/base/kube/objects';
import { toPackageManifest } from '@/lib/catalog/package-manifest';
import { readCatalogFiles } from '@/server/catalogs/read-catalog';
import { sharedPath } from '@/server/testing/shared';
import { atMost, inTurns, millisecondsOf, type Result } from './support/results';

const ROUNDS = 5;
const CATALOG = { namespace: 'olm', name: 'example-operators' };
const COMMANDS = [
  ['status', 1],
  ['status --namespace team-03', 1],
  ['plans', 2],
  ['doctor', 1],
  ['forecast', 1],
  ['find --image example', 1],
] as const;

/** Whole processes on a real API server, once the catalog is on disk, against kubectl's list of the same objects. */
export async function benchmark(): Promise<Result[]> {
  const cluster = await startCluster();
  const cache = mkdtempSync(path.join(tmpdir(), 'olmscope-bench-'));
  try {
    await loadWithLargeCatalog(cluster);
    const flags = ['--json', '--kubeconfig', cluster.kubeconfig()];
    const run = (command: string) => (): Promise<number> =>
      millisecondsOf(async () => {
        const { stdout, stderr } = await runCli([...command.split(' '), ...flags], {
          env: { OLMSCOPE_CACHE_DIR: cache },
        });
        if (!stdout) throw new Error(stderr);
      });
    const first = await run('status')();
    const [kubectl, ...times] = await inTurns(ROUNDS, [
      () =>
        millisecondsOf(() =>
          cluster.kubectl('get subscriptions,installplans,clusterserviceversions -A -o json'.split(' ')),
        ),
      ...COMMANDS.map(([command]) => run(command)),
    ]);
    return [
      atMost(0.5, 'A second `status`, against the first, which reads the catalog', [times[0]!, first], 'ms'),
      ...COMMANDS.map(([command, limit], at) =>
        atMost(limit, `\`${command}\`, against kubectl`, [times[at]!, kubectl!], 'ms'),
      ),
    ];
  } finally {
    await cluster.stop();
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
