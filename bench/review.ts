import path from 'node:path';
import { projectRoot } from '@/server/testing/shared';
import { longChain } from './support/long-chain';
import { runNode, timeRatio, type Run } from './support/process-usage';
import type { Result } from './support/results';

const ROUNDS = 3;
const HOPS = 198;
/** As in hive-operator's published bundles, which are half a megabyte each, and have one new CRD file in ten. */
const SHAPE = { steadyFor: 10, maxCrdBytes: 500_000 };

const PARSE = `
  const { readdirSync, readFileSync } = require('node:fs');
  const { loadAll } = require('js-yaml');
  for (const file of readdirSync(process.argv[1], { recursive: true }))
    if (file.endsWith('.yaml')) loadAll(readFileSync(process.argv[1] + '/' + file, 'utf8'));`;

export async function benchmark(): Promise<Result[]> {
  const bundles = longChain(HOPS, SHAPE);
  const review = ['review', '--catalog', bundles, '--package', 'kettle', '--from', '1.0.0'];
  const [reviews, parses]: [Run[], Run[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    reviews.push(runNode([path.join(projectRoot, 'dist/cli/main.js'), ...review], 0));
    parses.push(runNode(['--eval', PARSE, bundles], 0));
  }
  return [timeRatio(`review of ${HOPS} hops through bundle folders, against parsing them`, reviews, parses, 2)];
}
