import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll } from 'vitest';
import { toYaml } from '@/lib/base/documents/yaml';
import { toBlobs } from '@/lib/catalog/to-blobs';
import { packageFrom } from '@/server/sources/sandbox/catalogs';
import { CURATED } from '@/server/sources/sandbox/recipes';
import { projectRoot } from '@/server/testing/shared';
import { runJson, startApp } from '../support/app';

const LAB = process.env.LAB ?? '';
const PUBLISHED = path.join(projectRoot, '../shared/catalogs/community-large');
/** OLM's catalog operator makes five requests a second, so a plan can take minutes. */
const PATIENCE_MS = 300_000;
const SUFFIX = randomBytes(2).toString('hex');

if (!LAB) throw new Error('These tests need real OLM. Run them with `npm run test:live`.');

/** A name that no other run uses. Namespaces, catalogs, extensions and CRDs that have one are removed after the file. */
export const unique = (name: string) => `${name}-${SUFFIX}`;

function run(command: string, args: string[], input = ''): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(command, args, { cwd: LAB, maxBuffer: 2 ** 30 }, (error, stdout, stderr) =>
      error ? reject(new Error(`${command} ${args.join(' ')}: ${stderr}`)) : resolve(stdout),
    );
    child.stdin.on('error', () => undefined).end(input);
  });
}

/** The tests look at the cluster through kubectl, which shares no code with olmscope. */
export const kubectl = (command: string | string[], input?: string) =>
  run('kubectl', typeof command === 'string' ? command.split(' ') : command, input);

const within = (namespace?: string) => (namespace ? `-n ${namespace}` : '-A');

export const list = async (resource: string, namespace?: string) =>
  JSON.parse(await kubectl(`get ${resource} ${within(namespace)} -o json`)).items;

export async function find(resource: string, name: string, namespace = 'default') {
  const text = await kubectl(`get ${resource} ${name} -n ${namespace} --ignore-not-found -o json`);
  return text ? JSON.parse(text) : undefined;
}

export const create = (...items) => kubectl('create -f -', JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));

export const patch = (resource: string, name: string, namespace: string | undefined, edit: object) =>
  kubectl(['patch', resource, name, '-n', namespace ?? 'default', '--type=merge', '-p', JSON.stringify(edit)]);

/** Polls until the check gives something truthy, and returns that. */
export async function eventually<T>(what: string, check: () => T | Promise<T>, ms = PATIENCE_MS) {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(2000)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** Takes a file or a folder of the lab away, and gives the function that puts it back. */
export function withdraw(file: string) {
  const [place, aside] = [path.join(LAB, file), path.join(LAB, 'run', unique(file.replaceAll('/', '-')))];
  renameSync(place, aside);
  return () => renameSync(aside, place);
}

function write(file: string, text: string) {
  mkdirSync(path.dirname(path.join(LAB, file)), { recursive: true });
  writeFileSync(path.join(LAB, file), text);
}

/**
 * Makes the image `registry.example/NAME:1` of a catalog, and those of its bundles. An operator is the name of a
 * published package, or an invented one as `{ name, versions }` in the sandbox's terms, whose resources are Kettles.
 */
export async function buildCatalog(name: string, operators) {
  const bundles = operators.flatMap((each) =>
    typeof each === 'string' ? copyPublished(name, each) : writeInvented(name, each),
  );
  const push = `import json, sys; from images import *
for image, folder in json.load(sys.stdin): push(image, folder if os.path.isdir(folder) else '/v'.join(folder.rsplit('/', 1)), '', {})
push_catalog(sys.argv[1])`;
  await run('python3', ['-c', push, name], JSON.stringify(bundles));
  return `registry.example/${name}:1`;
}

function copyPublished(catalog: string, name: string) {
  cpSync(path.join(PUBLISHED, name), path.join(LAB, 'run/cat', catalog, name), { recursive: true });
  const lines = readFileSync(path.join(PUBLISHED, name, 'catalog.json'), 'utf8')
    .trim()
    .split('\n');
  const bundles = lines.map((line) => JSON.parse(line)).filter(({ schema }) => schema === 'olm.bundle');
  return bundles.map(({ image }) => [image, `cop/operators/${name}/${image.split(':').at(-1)}`]);
}

function writeInvented(catalog: string, recipe) {
  const manifests = new Map();
  const plain = { ...CURATED[0], kind: 'Kettle', channels: undefined, deprecated: undefined };
  const pkg = packageFrom({ ...plain, suggestedNamespace: undefined, ...recipe }, catalog, manifests);
  const blobs = toBlobs({ packages: [pkg] }).map((blob) => JSON.stringify(blob));
  write(`run/cat/${catalog}/${pkg.name}/catalog.json`, blobs.join('\n'));
  const labels = { 'mediatype.v1': 'registry+v1', 'manifests.v1': 'manifests/', 'metadata.v1': 'metadata/' };
  const annotations = Object.fromEntries(
    Object.entries({ ...labels, 'package.v1': pkg.name, 'channels.v1': pkg.defaultChannel }).map(([key, value]) => [
      `operators.operatorframework.io.bundle.${key}`,
      value,
    ]),
  );
  return pkg.bundles.map(({ image, version }) => {
    const folder = `run/bundles/${recipe.name}/${version}`;
    write(`${folder}/metadata/annotations.yaml`, toYaml({ annotations }));
    for (const [index, object] of manifests.get(image).entries()) {
      write(
        `${folder}/manifests/${index}.${object.kind.toLowerCase()}.yaml`,
        toYaml(JSON.parse(JSON.stringify(object))),
      );
    }
    return [image, folder];
  });
}

const olmObject = (kind: string, version: string, metadata, spec) => ({
  apiVersion: `operators.coreos.com/${version}`,
  kind,
  metadata,
  spec,
});

/** Serves the operators to OLM v0 as the CatalogSource `olm/NAME` and, with `v1`, as the ClusterCatalog `NAME` too. */
export async function serveCatalog(name: string, operators, { v1 = false, namespace = 'olm' } = {}) {
  const image = await buildCatalog(name, operators);
  await create(olmObject('CatalogSource', 'v1alpha1', { name, namespace }, { sourceType: 'grpc', image }));
  if (v1) {
    const spec = { source: { type: 'Image', image: { ref: image } } };
    await create({ apiVersion: 'olm.operatorframework.io/v1', kind: 'ClusterCatalog', metadata: { name }, spec });
    await kubectl(`wait clustercatalog/${name} --for=condition=Serving --timeout=5m`);
  }
  await eventually(`catalog ${name}`, async () => {
    const source = await find('catalogsource', name, namespace);
    return source.status?.connectionState?.lastObservedState === 'READY';
  });
}

/** A namespace whose OperatorGroup watches itself, or `all` namespaces, or that has `none`. */
export async function addNamespace(name: string, group: 'own' | 'all' | 'none' = 'own') {
  const spec = group === 'own' ? { targetNamespaces: [name] } : {};
  await create(
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name } },
    ...(group === 'none' ? [] : [olmObject('OperatorGroup', 'v1', { name: 'default', namespace: name }, spec)]),
  );
}

/** A Manual Subscription, named after its package. */
export const subscribe = (namespace: string, catalog: string, name: string, spec = {}, metadata = {}) =>
  create(
    olmObject(
      'Subscription',
      'v1alpha1',
      { name, namespace, ...metadata },
      { name, source: catalog, sourceNamespace: 'olm', installPlanApproval: 'Manual', ...spec },
    ),
  );

/** With `nudge`, it frees a Subscription that OLM has left with a stale error, as a person would. */
export function waitingPlan(namespace: string, csv: string, { nudge = true } = {}) {
  let nudgeAt = Date.now() + 15_000;
  return eventually(`a plan for ${csv}`, async () => {
    const plan = (await list('installplans', namespace)).find(
      ({ spec, status }) =>
        status?.phase === 'RequiresApproval' && !spec.approved && spec.clusterServiceVersionNames.includes(csv),
    );
    if (!plan && nudge && Date.now() > nudgeAt) {
      nudgeAt = Date.now() + 30_000;
      await kubectl(`annotate subscriptions --all -n ${namespace} --overwrite test/nudged=${nudgeAt}`);
    }
    return plan;
  });
}

export const running = (namespace: string, csv: string) =>
  eventually(`${csv} to run`, async () => {
    const found = await find('csv', csv, namespace);
    const subscriptions = found?.status?.phase === 'Succeeded' ? await list('subscriptions', namespace) : [];
    return subscriptions.some(({ status }) => status?.installedCSV === csv) && found;
  });

export async function approveByHand(namespace: string, csv: string) {
  const plan = await waitingPlan(namespace, csv);
  await patch('installplan', plan.metadata.name, namespace, { spec: { approved: true } });
}

export function setUpgradeable(namespace: string, csv: string, status: 'True' | 'False') {
  const condition = { type: 'Upgradeable', status, reason: 'Migration', message: 'A migration runs, or has ended.' };
  const conditions = [{ ...condition, lastTransitionTime: new Date().toISOString() }];
  return patch('operatorcondition', csv, namespace, { spec: { conditions } });
}

/** The lab's Pods start at once. This upgrade from `csv` lasts, as a real one does, until OLM has failed to resolve. */
export async function upgradeSlowly(namespace: string, csv: string, approve: () => Promise<unknown>) {
  await setUpgradeable(namespace, csv, 'False');
  await approve();
  await eventually('ResolutionFailed', async () => {
    const [{ status }] = await list('subscriptions', namespace);
    return status.conditions.some(({ type }) => type === 'ResolutionFailed');
  });
  await sleep(10_000);
  await setUpgradeable(namespace, csv, 'True');
}

/** Installs a CSV with kubectl alone, so that a test starts from something that olmscope did not make. */
export async function installByHand(namespace: string, catalog: string, name: string, csv: string, spec = {}) {
  await subscribe(namespace, catalog, name, { startingCSV: csv, ...spec });
  await approveByHand(namespace, csv);
  return running(namespace, csv);
}

/** `trainee` has no rights until a test grants some. */
function kubeconfigOf(user: 'admin' | 'trainee') {
  const file = `run/${unique(user)}.kubeconfig`;
  write(file, readFileSync(path.join(LAB, 'run/kubeconfig'), 'utf8').replace('token: admin', `token: ${user}`));
  return path.join(LAB, file);
}

export const environment = (user) => ({
  KUBECONFIG: kubeconfigOf(user),
  NODE_EXTRA_CA_CERTS: path.join(LAB, 'run/cas/ca.crt'),
  XDG_CACHE_HOME: path.join(LAB, 'run', unique('cache')),
});

/** A command, with `--json`. */
export const olmscope = (args: string[], user: 'admin' | 'trainee' = 'admin') =>
  runJson(args, { env: environment(user) });

/** The built dashboard on the lab. Stop it in `afterAll`. */
export async function openApp(args: string[] = [], user: 'admin' | 'trainee' = 'admin') {
  const app = await startApp(args, { env: environment(user) });
  const preview = async (name: string, input) => {
    const reply = await app.post(`changes/${name}`, { mode: 'preview', input });
    if (!reply.change) throw new Error(`No preview of ${name}: ${JSON.stringify(reply)}`);
    return reply;
  };
  return {
    ...app,
    preview,
    /** Previews a change and applies it, as its dialog does. It throws unless every step is done. */
    async apply(name: string, input, more = {}) {
      const { change, fingerprint } = await preview(name, input);
      const typed = change.confirmByTyping;
      const result = await app.post(`changes/${name}`, { mode: 'apply', input, fingerprint, typed, ...more });
      if (!result.ok) throw new Error(`${change.title} did not go through: ${JSON.stringify(result)}`);
      return change;
    },
    /** Waits until olmscope says that all that the change expected has come. */
    async follow({ expected = [] }) {
      let seen;
      await eventually('the outcome', async () => {
        seen = await app.post('changes/outcome', { expected });
        return seen.every?.(({ status }) => status === 'met');
      }).catch(() => Promise.reject(new Error(`The change ended as ${JSON.stringify(seen)}`)));
    },
  };
}

afterAll(async () => {
  if (process.env.OLMSCOPE_KEEP) return;
  // An extension needs its namespace and its account until it has gone.
  const rounds = [
    'clusterextensions',
    'namespaces,clustercatalogs,catalogsources',
    'crds,clusterrolebindings,clusterroles',
  ];
  for (const [round, resources] of rounds.entries()) {
    const names = (await kubectl(`get ${resources} -n olm -o name`)).split('\n');
    const ours = names.filter((name) => name.includes(`-${SUFFIX}`));
    const wait = round === 0 ? '--timeout=60s' : '--wait=false';
    if (ours.length > 0)
      await kubectl(['delete', '-n', 'olm', '--ignore-not-found', wait, ...ours]).catch(console.error);
  }
});
