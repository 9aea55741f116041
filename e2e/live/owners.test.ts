import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { crdManifest } from '@/server/sources/sandbox/bundle-manifests';
import {
  addNamespace,
  approveByHand,
  create,
  eventually,
  find,
  kubectl,
  olmscope,
  openApp,
  running,
  serveCatalog,
  subscribe,
  unique,
  waitingPlan,
} from './lab';

const CATALOG = unique('owners');
const NAMESPACED =
  'subscriptions,installplans,csv,operatorgroups,operatorconditions,deployments,services,configmaps,secrets,serviceaccounts,roles,rolebindings';
const CLUSTER_WIDE = 'namespaces,crds,clusterroles,clusterrolebindings,clusterextensions';

/** An invented operator, and the namespace of the same name. */
function invented(base: string) {
  const name = unique(base);
  const pkg = `${name}-operator`;
  const ships = [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: `${name}-settings` }, data: { a: 'b' } }];
  // Published bundles ship CRDs that their CSV does not list.
  const lid = crdManifest({ group: `${name}.example.com`, kind: 'Lid', plural: 'lids', namespaced: true }, ['v1'], {
    type: 'object',
  });
  const clusterRules = [{ apiGroups: [''], resources: ['nodes'], verbs: ['get'] }];
  return {
    name,
    pkg,
    csv: `${pkg}.v1.0.0`,
    crd: `kettles.${name}.example.com`,
    recipe: { name, versions: { '1.0.0': { ships: base === 'whole' ? [...ships, lid] : ships, clusterRules } } },
    operator: { namespace: name, name: pkg },
    asOperator: {
      catalog: `olm/${CATALOG}`,
      package: pkg,
      namespace: name,
      mode: 'OwnNamespace',
      approval: 'Automatic',
    },
    asExtension: { catalog: CATALOG, package: pkg, name, into: name, adopt: true },
    kettle: (kettle: string, namespace = name) => ({
      apiVersion: `${name}.example.com/v1`,
      kind: 'Kettle',
      metadata: { name: kettle, namespace },
      spec: { replicas: 1 },
    }),
  };
}

const [plain, whole, extended, twice, tenant] = ['plain', 'whole', 'ext', 'twice', 'tenant'].map(invented);

const keyOf = ({ kind, namespace, name }) => `${kind.toLowerCase()} ${namespace ?? ''}/${name}`;

/** Every object that bears the operator's name, in its own name, its namespace or its labels. */
async function objectsOf({ name, crd }): Promise<string[]> {
  const rows = async (kinds: string, flags = '') =>
    (await kubectl(`get ${kinds} --no-headers --show-labels --show-kind${flags}`))
      .split('\n')
      .filter((row) => row.includes(name))
      .map((row) => row.split(/\s+/));
  const key = (namespace: string, typed: string) =>
    keyOf({ kind: typed.split(/[./]/)[0], namespace, name: typed.slice(typed.indexOf('/') + 1) });
  const kinds = (await find('crd', crd)) ? `${NAMESPACED},${crd}` : NAMESPACED;
  return [
    ...(await rows(kinds, ' -A')).map(([namespace, typed]) => key(namespace, typed)),
    ...(await rows(CLUSTER_WIDE)).map(([typed]) => key('', typed)),
  ]
    .filter(
      (each) => !/\/(default|kube-root-ca\.crt|olmscope-history.*)$/.test(each) || each.startsWith('operatorgroup'),
    )
    .sort();
}

const targetsOf = ({ steps }, action: string) =>
  steps.filter((step) => step.action === action).map(({ target }) => keyOf({ ...target, kind: target.type.kind }));
const deletedBy = (change) => [...targetsOf(change, 'delete'), ...(change.alsoDeletes ?? []).map(keyOf)];

/** Waits until all that was said to go has gone, and returns what is left. Nothing else may have gone. */
async function expectToGo(operator, before: string[], named: string[]) {
  const staying = before.filter((key) => !named.includes(key));
  let after;
  await eventually(
    'the garbage collector',
    async () => (after = await objectsOf(operator)).every((key) => !named.includes(key)),
    120_000,
  ).catch(() => undefined);
  expect(after).toEqual(staying);
  return after;
}

const read = (app, route: string, input) => app.get(`${route}?${new URLSearchParams(input)}`);

const refusalOf = async (app, name: string, input) => {
  const reply = await app.post(`changes/${name}`, { mode: 'preview', input });
  return reply.change ? reply.change.refusal : JSON.stringify(reply);
};

let admin;
beforeAll(async () => {
  await serveCatalog(
    CATALOG,
    [plain, whole, extended, twice, tenant].map(({ recipe }) => recipe),
    { v1: true },
  );
  admin = await openApp(['--pull']);
  await eventually(
    'the catalog to be read',
    async () => (await read(admin, 'install', plain.asOperator)).plans?.length,
  );
});
afterAll(() => admin?.stop());

async function install(app, operator, name = 'install', input = operator.asOperator) {
  const change = await app.apply(name, input);
  await app.follow(change);
  expect(await objectsOf(operator)).toEqual(expect.arrayContaining(targetsOf(change, 'create')));
  const { status } = await find('deployment', operator.pkg, operator.name);
  expect(status.readyReplicas).toBe(1);
}

async function uninstall(app, operator, also?: 'crds') {
  const before = await objectsOf(operator);
  const { goes, stays, unread } = await read(app, 'uninstall', { ...operator.operator, ...(also && { also }) });
  const change = await app.apply('uninstall', { ...operator.operator, crds: also === 'crds' });
  await app.follow(change);
  const keysOf = (groups) => groups.flatMap(({ objects }) => objects.map(keyOf));
  // The preview names the kinds that its user may not list, and none of their objects.
  const isUnread = (key) => unread.some((kind) => key.startsWith(`${kind.toLowerCase()} `));
  const named = [...keysOf(goes), ...deletedBy(change)];
  await eventually(
    'its roles to go',
    async () => !(await objectsOf(operator)).some((key) => /^clusterrolebinding/.test(key)),
  );
  const now = await objectsOf(operator);
  const left = await expectToGo(operator, before, [
    ...named,
    ...before.filter((key) => isUnread(key) && !now.includes(key)),
  ]);
  return left.filter((key) => !keysOf(stays).includes(key) && !isUnread(key));
}

async function uninstallExtension(operator, keepCrds: boolean) {
  const before = await objectsOf(operator);
  expect(before).toContainEqual(expect.stringMatching(/^secret olmv1-system\/sh\.helm\.release/));
  const change = await admin.apply('uninstall', { namespace: '-', name: operator.name, crds: !keepCrds });
  await admin.follow(change);
  return expectToGo(operator, before, deletedBy(change));
}

async function tryOperands(app, operator) {
  const { name, crd } = operator;
  const api = { ...operator.operator, api: `Kettle.${name}.example.com` };
  const instance = { ...api, instance: 'tea', instanceNamespace: name };
  // OLM gives a namespace's admins their rights on the new API a moment after the install.
  await eventually(
    'the API',
    async () =>
      (
        await app.post('changes/create-operand', {
          mode: 'preview',
          input: { ...api, yaml: JSON.stringify(operator.kettle('tea')) },
        })
      ).permission?.allowed,
  );
  for (const kettle of ['tea', 'kept'])
    await app.apply('create-operand', { ...api, yaml: JSON.stringify(operator.kettle(kettle)) });
  const { editable: shown } = await read(app, 'operands/object', instance);
  await app.apply('edit-operand', { ...instance, shown, yaml: shown.replace('replicas: 1', 'replicas: 3') });
  expect((await find(crd, 'tea', name)).spec).toEqual({ replicas: 3 });
  const before = await objectsOf(operator);
  const change = await app.apply('delete-operand', instance);
  await app.follow(change);
  await expectToGo(operator, before, deletedBy(change));
}

const leftover = async ({ crd }) => (await admin.get('leftover-crds')).crds.find(({ name }) => name === crd);
const kept = ({ name }) => `kettle ${name}/kept`;
const home = ({ name }) => `namespace /${name}`;

describe.concurrent('on a cluster with both OLMs', () => {
  it('installs under v0, edits resources, uninstalls, and deletes the leftover CRD', async () => {
    await install(admin, plain);
    await tryOperands(admin, plain);
    expect(await leftover(plain)).toBeUndefined();
    expect(await uninstall(admin, plain)).toEqual([kept(plain), home(plain)]);

    expect(await eventually('the leftover', () => leftover(plain))).toMatchObject({ resources: 1 });
    const before = await objectsOf(plain);
    const change = await admin.apply('delete-leftover-crd', { name: plain.crd });
    await admin.follow(change);
    await expectToGo(plain, before, deletedBy(change));
  });

  it('refuses an extension of what v0 runs, and uninstalls that with its CRDs', async () => {
    await install(admin, whole);
    await create(whole.kettle('here'), whole.kettle('elsewhere', 'default'));
    expect(await refusalOf(admin, 'install-extension', whole.asExtension)).toContain(
      `as ${whole.pkg} in ${whole.name} (OLM v0)`,
    );
    expect(await uninstall(admin, whole, 'crds')).toEqual([home(whole)]);
  });

  it('uninstalls an extension and leaves its CRD, installs it again, and deletes all', async () => {
    await install(admin, extended, 'install-extension', extended.asExtension);
    await tryOperands(admin, { ...extended, operator: { namespace: '-', name: extended.name } });
    const crd = `customresourcedefinition /${extended.crd}`;
    expect(await uninstallExtension(extended, true)).toEqual([crd, kept(extended), home(extended)]);
    expect(await eventually('the leftover', () => leftover(extended))).toMatchObject({
      leftBy: `ClusterExtension ${extended.name}`,
    });

    await install(admin, extended, 'install-extension', extended.asExtension);
    expect(await leftover(extended)).toBeUndefined();
    expect(await uninstallExtension(extended, false)).toEqual([home(extended)]);
  });

  it("keeps an extension's resources from all that v0 leaves or brings", async () => {
    const { name, pkg, csv, crd } = twice;
    await install(admin, twice);
    await create(twice.kettle('kept'));
    const { uid } = (await find(crd, 'kept', name)).metadata;
    await uninstall(admin, twice);
    await install(admin, twice, 'install-extension', twice.asExtension);
    expect(await leftover(twice)).toBeUndefined();
    expect(await refusalOf(admin, 'delete-leftover-crd', { name: crd })).toContain(`ClusterExtension ${name}`);

    const copy = { namespace: `${name}-copy`, name: pkg };
    expect(await refusalOf(admin, 'install', { ...twice.asOperator, namespace: copy.namespace })).toContain(
      `installed already, as ClusterExtension ${name}`,
    );
    await addNamespace(copy.namespace);
    await subscribe(copy.namespace, CATALOG, pkg);
    await waitingPlan(copy.namespace, csv);
    expect(JSON.stringify(await olmscope(['plans', '--namespace', copy.namespace]))).toContain(
      `belongs to ClusterExtension ${name}`,
    );
    await approveByHand(copy.namespace, csv);
    await running(copy.namespace, csv);

    expect(await refusalOf(admin, 'uninstall', { ...copy, crds: true })).toContain(
      `also belongs to ClusterExtension ${name}`,
    );
    expect(await refusalOf(admin, 'uninstall', { namespace: '-', name, crds: true })).toContain(
      `also belongs to ${pkg} in ${copy.namespace}`,
    );
    await admin.follow(await admin.apply('uninstall', copy));
    expect(await leftover(twice)).toBeUndefined();
    expect((await find(crd, 'kept', name)).metadata.uid).toBe(uid);
  });

  it('lets a namespace admin install, edit and uninstall, and touch no CRD whose owners they cannot read', async () => {
    const { name, crd } = tenant;
    await addNamespace(name);
    await kubectl(`create rolebinding tenant -n ${name} --clusterrole=admin --user=trainee`);
    const trainee = await openApp(['--namespace', name], 'trainee');
    try {
      await eventually('the package', async () => (await read(trainee, 'install', tenant.asOperator)).version);
      await install(trainee, tenant);
      await tryOperands(trainee, tenant);
      expect(await refusalOf(trainee, 'uninstall', { ...tenant.operator, crds: true })).toContain('cannot be read');
      expect(await uninstall(trainee, tenant)).toEqual([kept(tenant), home(tenant), `rolebinding ${name}/tenant`]);

      expect((await trainee.get('leftover-crds')).blocked).toBeDefined();
      expect(await refusalOf(trainee, 'delete-leftover-crd', { name: crd })).toContain('cannot be read');
      expect(await refusalOf(trainee, 'install', tenant.asOperator)).toContain('The ClusterExtensions cannot be read');
      await kubectl(`create clusterrole ${name} --verb=get --resource=crds --resource-name=${crd}`);
      await kubectl(`create clusterrolebinding ${name} --clusterrole=${name} --user=trainee`);
      expect(await refusalOf(trainee, 'install', tenant.asOperator)).toBeUndefined();
    } finally {
      await kubectl(`delete clusterrolebinding ${name} --ignore-not-found`);
      await trainee.stop();
    }
  });
});
