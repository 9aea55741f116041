import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { Failure, isFailure } from '@/lib/base/errors';
import { startSandbox } from '@/server/sources/sandbox/start-sandbox';
import { runPlans } from './approvals/plans-command';
import { runReview } from './approvals/review-command';
import { runDoctor } from './doctor/run-doctor';
import { runFind } from './find/find-command';
import { runForecast } from './forecast/forecast-command';
import { runStatus } from './forecast/status-command';
import { runMirrorPlan } from './mirror/plan-command';
import { runPinsExport } from './pins/export-command';
import { runReadiness } from './readiness/readiness-command';

const COMMANDS = {
  status: runStatus,
  forecast: runForecast,
  doctor: runDoctor,
  plans: runPlans,
  review: (options) => runReview({ ...options, package: 'sextant-operator' }),
  readiness: (options) => runReadiness({ ...options, kubernetes: '1.35' }),
  find: (options) => runFind('sextant', options),
  'pins export': runPinsExport,
  'mirror plan': (options) => runMirrorPlan({ ...options, format: 'list' }),
};

let sandbox;
beforeAll(async () => void (sandbox = await startSandbox({ scenes: ['delivery'], stepMs: 999_999 })));
afterAll(() => sandbox.stop());
afterEach(() => vi.restoreAllMocks());

/** The exit status, and the kinds that were read. Reads of the kind `broken` get a server error. */
async function run(command, { namespace = 'delivery', broken = '' } = {}) {
  for (const stream of [process.stdout, process.stderr]) vi.spyOn(stream, 'write').mockReturnValue(true);
  const kinds = new Set();
  const read = ({ kind }, reply) => {
    kinds.add(kind);
    return kind === broken ? Promise.reject(new Failure('unavailable', 'etcdserver: request timed out')) : reply();
  };
  const cluster = Object.assign(Object.create(sandbox.cluster), {
    list: (type, query) => read(type, () => sandbox.cluster.list(type, query)),
    get: (ref) => read(ref.type, () => sandbox.cluster.get(ref)),
  });
  const start = async () => ({ ...sandbox, cluster, stop: () => undefined });
  process.exitCode = 0;
  await command({ sandbox: true, sandboxAs: { context: 'test', start }, namespace, json: true }).catch((error) => {
    if (!isFailure(error)) throw error;
    process.exitCode = 2;
  });
  const code = process.exitCode;
  process.exitCode = 0;
  return { code, kinds };
}

test.each(Object.entries(COMMANDS))('%s passes on nothing that it could not see', async (_, command) => {
  expect((await run(command, { namespace: 'delivry' })).code).toBe(2);
  const { code, kinds } = await run(command);
  expect([code, kinds.has('Subscription')]).toEqual([0, true]);
  // The package server only stands in for catalogs, which are read here.
  kinds.delete('PackageManifest');
  const passed = [];
  for (const broken of kinds) if ((await run(command, { broken })).code === 0) passed.push(broken);
  expect(passed).toEqual([]);
});
