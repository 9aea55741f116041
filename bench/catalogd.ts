import { createReadStream, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Catalog } from '@/lib/catalog/model';
import { CatalogdReader } from '@/server/catalogs/catalogd';
import { readCatalogFiles } from '@/server/catalogs/read-catalog';
import { sharedPath } from '@/server/testing/shared';
import { startClusterWithV1 } from '../e2e/cluster/olm-v1';
import { atMost, inTurns, millisecondsOf, type Result } from './support/results';

const ROUNDS = 5;

/** `community-large` as catalogd serves it, through a real API server's service proxy, against that file on disk. */
export async function benchmark(): Promise<Result[]> {
  const folder = mkdtempSync(path.join(tmpdir(), 'olmscope-bench-'));
  const file = path.join(folder, 'all.jsonl');
  const entries = readdirSync(sharedPath('catalogs/community-large'), { recursive: true, withFileTypes: true });
  const texts = entries
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(path.join(entry.parentPath, entry.name), 'utf8'));
  writeFileSync(file, texts.map((text) => `${text.trimEnd()}\n`).join(''));

  const cluster = await startClusterWithV1();
  try {
    await cluster.settle();
    cluster.catalogd.body = () => createReadStream(file);
    const sizes = new Set<number>();
    const timed = (read: () => Promise<Catalog>) => () =>
      millisecondsOf(async () => sizes.add((await read()).packages.flatMap(({ bundles }) => bundles).length));
    const times = await inTurns(ROUNDS, [
      timed(() => {
        process.env.OLMSCOPE_CACHE_DIR = mkdtempSync(path.join(folder, 'empty-cache-'));
        return new CatalogdReader(cluster.admin).read('extensions');
      }),
      timed(async () => (await readCatalogFiles(file)).catalog),
    ]);
    if (sizes.size !== 1) throw new Error(`The two ways read different numbers of bundles: ${[...sizes].join(', ')}.`);
    return [atMost(2, 'Load `community-large` from catalogd, against the same file from disk', times, 'ms')];
  } finally {
    delete process.env.OLMSCOPE_CACHE_DIR;
    await cluster.stop();
    rmSync(folder, { recursive: true });
  }
}
