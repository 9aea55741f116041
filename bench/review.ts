import path from 'node:path';
import { projectRoot, sharedPath } from '@/server/testing/shared';
import { runNode } from './support/process-usage';
import { atMost, inTurns, type Result } from './support/results';

const ROUNDS = 3;
const BUNDLES = sharedPath('catalogs/bundle-dirs/argocd-operator');

const cpuOf = (args: string[], status: number) => async (): Promise<number> =>
  runNode([path.join(projectRoot, 'dist/cli/main.js'), ...args], status).cpuSeconds * 1000;

/** `graph` parses the same bundles, and judges none. */
export async function benchmark(): Promise<Result[]> {
  const review = ['review', '--catalog', BUNDLES, '--package', 'argocd-operator', '--from', '0.15.0'];
  const times = await inTurns(ROUNDS, [cpuOf(review, 0), cpuOf(['graph', BUNDLES], 0)]);
  return [atMost(2, 'review of a route through bundle folders, against parsing them, CPU', times, 'ms')];
}
