import path from 'node:path';
import { projectRoot, sharedPath } from '@/server/testing/shared';
import { withGrownSnapshots } from './support/grown';
import { peakMemory, runNode, type Run } from './support/process-usage';
import { atMost, type Result } from './support/results';

const ROUNDS = 3;
const SOME_BLOCKED = 1;
/** With a ClusterCatalog that has the packages, every operator is checked as far as it can be. */
const DESTINATION = `main=${sharedPath('recordings/troubled/catalogs/example-operators')}`;

export function benchmark(): Promise<Result[]> {
  return withGrownSnapshots([2000, 200], async (grown) => {
    const [large, small] = grown.map(({ flags }) => {
      const args = ['migrate', 'check', ...flags, '--cluster-catalog', DESTINATION, '--json'];
      return Array.from({ length: ROUNDS }, () =>
        runNode([path.join(projectRoot, 'dist/cli/main.js'), ...args], SOME_BLOCKED),
      );
    });
    const leastCpu = (runs: Run[]): number => Math.min(...runs.map(({ cpuSeconds }) => cpuSeconds * 1000));
    return [
      atMost(12, 'migrate check on 2,000 namespaces, against 200, CPU', [large!, small!].map(leastCpu), 'ms'),
      peakMemory('migrate check on 2,000 namespaces, peak memory', large!, 500),
    ];
  });
}
