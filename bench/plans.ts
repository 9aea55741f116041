import path from 'node:path';
import { projectRoot } from '@/server/testing/shared';
import { withGrownSnapshots } from './support/grown';
import { pageAtScale } from './support/page-scale';
import { peakMemory, runNode, type Run } from './support/process-usage';
import { atMost, type Result } from './support/results';

const ROUNDS = 3;
const SOME_FAIL = 1;

/** Half of these plans take a field from the resources of all the others. */
export async function benchmark(): Promise<Result[]> {
  const measure = async (grown: { flags: string[] }[]): Promise<Result[]> => {
    const [large, small] = grown.map(({ flags }) =>
      Array.from({ length: ROUNDS }, () =>
        runNode([path.join(projectRoot, 'dist/cli/main.js'), 'plans', ...flags], SOME_FAIL),
      ),
    );
    const leastCpu = (runs: Run[]): number => Math.min(...runs.map(({ cpuSeconds }) => cpuSeconds * 1000));
    return [
      atMost(4.8, 'plans on 2,000 waiting plans, against 500, CPU', [large!, small!].map(leastCpu), 'ms'),
      peakMemory('plans on 2,000 waiting plans, peak memory', large!, 600),
    ];
  };
  return [
    ...(await withGrownSnapshots([2000, 500], measure, 'waiting')),
    ...(await pageAtScale('Approvals', '/approvals', 'main', 'data in', 'waiting')),
  ];
}
