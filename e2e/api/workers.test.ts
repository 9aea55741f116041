import path from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { bundleFolder } from '@/lib/catalog/testing/bundle-folders';
import { publicRoutes } from '@/server/http/public-api';
import { answerCommand } from '@/server/http/remote-caller';
import { WorkerPool } from '@/server/http/workers/pool';
import { OPERATIONS } from '@/server/operations/table';
import { manifest } from '@/server/sources/olm-model/ownership';
import { openTestSession } from '@/server/testing/sessions';
import { projectRoot } from '@/server/testing/shared';
import { runCli } from '../support/app';
import { writeFolder } from '../support/folders';
import { kettleBundle } from '../support/plans';

const pool = new WorkerPool(path.join(projectRoot, 'dist/cli/worker.js'));
afterAll(() => pool.close());

const CATALOG = 'olmscope-files/kettles';
const LINT = { kind: 'read', name: 'lint/bundles', given: { catalog: CATALOG, package: 'kettle' } };
const run = (session, job, signal = new AbortController().signal) => pool.run(session, job, signal);

/** The second version changes its Deployment's selector, which lint and a review both find. */
function kettles() {
  const files = {
    ...bundleFolder('1.0.0', '1.0.0'),
    ...bundleFolder('1.1.0', '1.1.0', { app: 'new', spec: { replaces: 'kettle.v1.0.0' } }),
  };
  return writeFolder(files, 'kettles');
}

async function open(options = {}) {
  const session = await openTestSession({ catalog: [kettles()], ...options });
  const { manifestReader } = (await session.state()).catalogs[CATALOG].catalog;
  return { session, reading: vi.spyOn(manifestReader('kettle', 'kettle.v1.1.0'), 'unparsed') };
}

async function inThisThread(session, { name, given }) {
  const { run, input } = OPERATIONS.find((each) => each.name === name);
  return JSON.stringify(await run(session, input.parse(given), undefined));
}

describe('a worker thread', () => {
  it('answers as the main thread does, about a catalog and about a cluster', async () => {
    const { session } = await open({ sandbox: true });
    await session.state({ withCatalogs: true });
    const route = {
      kind: 'read',
      name: 'plans/route-review',
      given: { namespace: 'databases', name: 'tidepool-operator' },
    };
    for (const job of [LINT, route]) expect((await run(session, job)).json).toBe(await inThisThread(session, job));
    expect((await run(session, LINT)).json).toContain('immutable-selector');
    const absent = { ...LINT, given: { ...LINT.given, package: 'stove' } };
    await expect(run(session, absent)).rejects.toMatchObject({ name: 'Failure', kind: 'not-found' });
  });

  it('answers as the command does, with its exit status', async () => {
    const folder = kettles();
    const given = { package: 'kettle', from: '1.0.0' };
    const { json, exitStatus } = await run(await openTestSession({ catalog: [folder] }), {
      kind: 'command',
      name: 'review',
      given,
    });
    const { code, stdout } = await runCli([
      'review',
      '--catalog',
      folder,
      '--package',
      'kettle',
      '--from',
      '1.0.0',
      '--json',
    ]);
    expect([exitStatus, JSON.parse(json)]).toEqual([code, JSON.parse(stdout)]);
    expect(code).toBe(1);
  });

  const crd = (version) => ({ name: version, text: JSON.stringify(kettleBundle('brew', version)[1]) });
  const subscription = { name: 'tidepool-operator', source: 'curated-operators', sourceNamespace: 'olm' };
  const inGit = manifest(RESOURCES.subscriptions, { name: 'a', namespace: 'databases' }, { spec: subscription });
  const imageSet = {
    ...{ apiVersion: 'mirror.openshift.io/v2alpha1', kind: 'ImageSetConfiguration' },
    mirror: { operators: [{ catalog: 'example.test/index:1', packages: [{ name: 'tidepool-operator' }] }] },
  };
  it.each([
    ['mirror plan', {}],
    ['mirror check', { file: { text: JSON.stringify(imageSet) }, catalog: ['olm/curated-operators'] }],
    ['pins check', { paths: [{ text: JSON.stringify(inGit) }] }],
    ['crds', { old: crd('1.0.0'), new: crd('1.1.0') }],
  ])('answers %s as the main thread does', async (name, given) => {
    const { session } = await open({ sandbox: true });
    await session.state({ withCatalogs: true });
    const { command, input } = (await publicRoutes()).find((route) => route.name === name);
    const own = await answerCommand(command, input.parse(given), session, undefined);
    expect(await run(session, { kind: 'command', name, given })).toEqual(own);
  });

  it('works once for those who ask the same, and again for another person or a changed catalog', async () => {
    const { session, reading } = await open();
    await Promise.all([run(session, LINT), run(session, LINT)]);
    await run(session, LINT);
    expect(reading).toHaveBeenCalledTimes(1);
    await run(new Proxy(session, { get: (own, name) => own[name]?.bind?.(own) ?? own[name] }), LINT);
    expect(reading).toHaveBeenCalledTimes(2);
    const [supplied] = session.source.supplied;
    supplied.set({ ...supplied.catalog });
    await run(session, LINT);
    expect(reading).toHaveBeenCalledTimes(3);
  });

  it('is stopped when its asker leaves, which frees it for the next', async () => {
    const stuck = await Promise.all([open(), open()]);
    const leave = new AbortController();
    for (const { reading } of stuck) reading.mockReturnValue(new Promise(() => undefined));
    const abandoned = Promise.allSettled(stuck.map(({ session }) => run(session, LINT, leave.signal)));
    await vi.waitFor(() => stuck.forEach(({ reading }) => expect(reading).toHaveBeenCalled()), 60_000);
    const next = run((await open()).session, LINT);
    leave.abort();
    expect((await abandoned).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
    expect((await next).json).toContain('immutable-selector');
  });
});
