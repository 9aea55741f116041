import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { Failure, isFailure } from '@/lib/base/errors';
import { loadCommand } from '@/server/operations/commands';
import { startSandbox } from '@/server/sources/sandbox/start-sandbox';
import { runCommand } from './run-command';

const named =
  (name, own = {}) =>
  async (options) =>
    void (process.exitCode = await runCommand(await loadCommand(name), { ...options, ...own }));

const COMMANDS = {
  status: named('status'),
  forecast: named('forecast'),
  doctor: named('doctor'),
  plans: named('plans'),
  review: named('review', { package: 'sextant-operator' }),
  readiness: named('readiness', { kubernetes: '1.35' }),
  find: named('find', { text: ['sextant'] }),
  'pins export': named('pins export'),
  'mirror plan': named('mirror plan'),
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
