import path from 'node:path';
import { projectRoot } from '@/server/testing/shared';
import { withGrownSnapshots } from './support/grown';
import { peakMemory, runNode } from './support/process-usage';
import type { Result } from './support/results';

const ROUNDS = 5;
const FOUND_ERRORS = 1;

export function benchmark(): Promise<Result[]> {
  return withGrownSnapshots([2000], async ([grown]) => {
    const args = [path.join(projectRoot, 'dist/cli/main.js'), 'doctor', ...grown!.flags, '--json'];
    const runs = Array.from({ length: ROUNDS }, () => runNode(args, FOUND_ERRORS));
    return [peakMemory('doctor on 2,000 namespaces, peak memory', runs, 348)];
  });
}
