import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { sharedPath } from '@/server/testing/shared';

export interface GrownSnapshot {
  snapshot: string;
  catalog: string[];
  /** The same, as the `SOURCE` of a command. */
  flags: string[];
}

const RECORDING = sharedPath('recordings/troubled');
const CATALOGS = ['example-operators', 'staging-operators'].map((name) => `olm/${name}=${RECORDING}/catalogs/${name}`);

/** Gives the work a snapshot for each count of namespaces, cloned from the troubled recording. With `waiting`, each has a plan that waits. */
export async function withGrownSnapshots<T>(
  counts: number[],
  work: (grown: GrownSnapshot[]) => Promise<T>,
  mode?: 'waiting',
): Promise<T> {
  const scratch = mkdtempSync(path.join(tmpdir(), 'olmscope-bench-'));
  try {
    return await work(
      counts.map((count) => {
        const snapshot = path.join(scratch, `${count}.json`);
        execFileSync(process.execPath, [
          sharedPath('grow.mjs'),
          String(count),
          snapshot,
          RECORDING,
          ...(mode ? [mode] : []),
        ]);
        const flags = ['--snapshot', snapshot, ...CATALOGS.flatMap((catalog) => ['--catalog', catalog])];
        return { snapshot, catalog: CATALOGS, flags };
      }),
    );
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
