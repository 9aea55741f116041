import Ajv from 'ajv/dist/2020';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { Failure } from '@/lib/base/errors';
import { runCommand } from '@/server/cli/run-command';
import { COMMANDS, loadCommand } from '@/server/operations/commands';
import { fieldsOf } from '@/server/operations/fields';
import { OPERATIONS } from '@/server/operations/table';
import { createLocalRuntime } from '@/server/session/local-runtime';
import { openSource } from '@/server/session/open-source';
import { setRuntime } from '@/server/session/runtime';
import { startSandbox } from '@/server/sources/sandbox/start-sandbox';
import { projectRoot } from '@/server/testing/shared';
import { answer } from './api';
import { publicRoutes } from './public-api';

const CATALOG = 'olm/curated-operators';
const PACKAGE = { package: 'sextant-operator' };
const file = (value) => ({ text: JSON.stringify(value) });
const crd = (properties) =>
  file({
    ...{
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'anvils.forge.example' },
    },
    spec: {
      versions: [
        { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object', properties } } },
      ],
    },
  });

/** What each route needs. One that is not listed needs nothing. */
const INPUTS = {
  review: PACKAGE,
  readiness: { kubernetes: '1.35' },
  compare: { clusters: ['test', 'test'] },
  find: { text: ['sextant'] },
  graph: { catalog: CATALOG },
  lint: { catalog: CATALOG, strict: true },
  route: { catalog: CATALOG, ...PACKAGE, from: '1.0.0' },
  diff: { old: CATALOG, new: `cluster:${CATALOG}` },
  crds: { old: crd({ size: { type: 'string' } }), new: crd({}) },
  'pins check': {
    paths: [
      file({
        apiVersion: 'operators.coreos.com/v1alpha1',
        kind: 'Subscription',
        metadata: { name: 'a', namespace: 'delivery' },
        spec: { name: 'absent', source: 'curated-operators', sourceNamespace: 'olm' },
      }),
    ],
  },
  'mirror check': {
    catalog: [CATALOG],
    file: file({
      apiVersion: 'mirror.openshift.io/v2alpha1',
      kind: 'ImageSetConfiguration',
      mirror: { operators: [{ catalog: CATALOG, packages: [{ name: 'absent' }] }] },
    }),
  },
  approve: { ...PACKAGE, dryRun: true },
  hold: { ...PACKAGE, reason: 'Audit', dryRun: true },
  release: { ...PACKAGE, dryRun: true },
};

const routes = await publicRoutes();
let sandbox, runtime, document;

const sourceOver = (cluster) => ({
  sandbox: true,
  sandboxAs: { context: 'test', start: async () => ({ ...sandbox, cluster, stop: () => undefined }) },
});

async function serve(cluster = sandbox.cluster) {
  runtime?.close();
  setRuntime((runtime = await createLocalRuntime(await openSource(sourceOver(cluster)), {})));
}

async function call(name, input = INPUTS[name] ?? {}) {
  const { method, path } = routes.find((route) => route.name === name);
  const query = new URLSearchParams(
    Object.entries(input).flatMap(([key, value]) => [value].flat().map((each) => [key, each])),
  );
  const response = await answer(
    method === 'GET'
      ? new Request(`http://olmscope/api${path}?${query}`)
      : new Request(`http://olmscope/api${path}`, { method, body: JSON.stringify(input) }),
  );
  return { status: response.status, exit: response.headers.get('Olmscope-Exit-Status'), reply: await response.json() };
}

beforeAll(async () => {
  sandbox = await startSandbox({ scenes: ['delivery'], withV1: true, stepMs: 999_999 });
  await serve();
  document = await (await answer(new Request('http://olmscope/api/openapi.json'))).json();
});
afterAll(() => (runtime.close(), sandbox.stop()));

test('no two operations share a route, and an unknown one gets an error in JSON', async () => {
  const served = OPERATIONS.map(({ kind, name }) => `${kind === 'read'} ${name}`);
  expect(new Set(served).size).toBe(served.length);
  const response = await answer(new Request('http://olmscope/api/plans/approve'));
  expect([response.status, (await response.json()).error.kind]).toEqual([404, 'not-found']);
});

test('only approving and holding can write, and never by a GET', () => {
  const acting = routes.filter(({ input }) => 'dryRun' in input.shape).map(({ method, name }) => `${method} ${name}`);
  expect(acting).toEqual(['POST approve', 'POST hold', 'POST release']);
});

test.each(routes)('$method $path answers as the OpenAPI document says', async ({ name, method, path }) => {
  const { schema } = document.paths[`/api${path}`][method.toLowerCase()].responses[200].content['application/json'];
  const { status, exit, reply } = await call(name);
  expect(reply.error).toBeUndefined();
  expect([status, exit]).toEqual([200, expect.stringMatching(/^[012]$/)]);
  const validate = new Ajv().compile(schema);
  expect(validate(reply) || validate.errors).toBe(true);
  expect(validate({})).toBe(false);
});

test.each(['forecast', 'plans', 'extensions', 'history', 'pins export'])(
  '%s gives the JSON and the status of its command',
  async (name) => {
    const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
    vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    const code = await runCommand(await loadCommand(name), { ...sourceOver(sandbox.cluster), json: true });
    const printed = JSON.parse(write.mock.lastCall[0]);
    vi.restoreAllMocks();
    expect(await call(name)).toEqual({ status: 200, exit: String(code), reply: printed });
  },
);

describe('a caller names no file and no address', () => {
  test('in any flag of any command', async () => {
    for (const name of Object.keys(COMMANDS).filter((each) => routes.some((route) => route.name === each))) {
      const open = fieldsOf((await loadCommand(name)).input).filter(
        ([, , { placeholder = '', isLocal, sent }]) =>
          /file|path|folder|dir|snapshot|url|address/.test(placeholder) && !isLocal && !sent,
      );
      expect(
        open.map(([field]) => field),
        name,
      ).toEqual([]);
    }
    for (const field of ['backup', 'snapshot', 'kubeconfig', 'with', 'pull'])
      expect(await call('review', { ...PACKAGE, [field]: 'x' })).toMatchObject({
        status: 400,
        reply: { error: { message: expect.stringContaining(field) } },
      });
    expect((await call('crds', { old: `${projectRoot}/package.json`, new: crd({}) })).status).toBe(400);
    expect((await call('pins check', { paths: [projectRoot] })).status).toBe(400);
  });

  test.each([`${projectRoot}/docs`, '-', 'docker://registry.invalid/catalog', 'grpc://catalog.invalid:50051'])(
    'such as %s',
    async (place) => {
      const asked = [
        call('lint', { catalog: place }),
        call('diff', { old: CATALOG, new: place }),
        call('readiness', { kubernetes: '1.35', nextCatalog: `${CATALOG}=${place}` }),
        call('mirror check', { ...INPUTS['mirror check'], catalog: [place] }),
        call('compare', { clusters: ['test', place] }),
      ];
      for (const { reply } of await Promise.all(asked)) expect(reply.error.message).toContain('The server has no');
    },
  );
});

test('a mistyped namespace is an error', async () => {
  expect(await call('doctor', { namespace: 'delivry' })).toMatchObject({
    status: 404,
    reply: { error: { message: expect.stringContaining('Did you mean delivery?') } },
  });
});

test.each([
  ['status', 'ClusterServiceVersion'],
  ['doctor', 'Subscription'],
  ['plans', 'CustomResourceDefinition'],
  ['history', 'ConfigMap'],
])('%s does not pass while reads of a %s fail', async (name, broken) => {
  const { cluster } = sandbox;
  const read = ({ kind }, reply) =>
    kind === broken ? Promise.reject(new Failure('unavailable', 'etcd timed out')) : reply();
  await serve({
    ...cluster,
    list: (type, query) => read(type, () => cluster.list(type, query)),
    get: (ref) => read(ref.type, () => cluster.get(ref)),
  });
  const { exit, reply } = await call(name, { namespace: 'delivery' });
  expect(exit).not.toBe('0');
  expect(JSON.stringify(reply.error ?? reply.incomplete)).toContain('etcd timed out');
});
