import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stakesOf, stakesOfLoss } from '@/lib/changes/backup';
import { lostSince } from '@/lib/changes/inventory';
import { ticketOf } from '@/lib/features/approvals/ticket';
import { describeLoss } from '@/lib/preflight/data-loss';
import { servedUnder } from '@/lib/preflight/pruning';
import { crdManifest } from '@/server/sources/sandbox/bundle-manifests';
import {
  addNamespace,
  create,
  eventually,
  find,
  installByHand,
  kubectl,
  olmscope,
  openApp,
  patch,
  running,
  serveCatalog,
  unique,
  waitingPlan,
} from './lab';

const [CATALOG, HOME, TEAM, REDIS, DROPS, RANGED, STUCK] = [
  'fields',
  'cache',
  'shop',
  'redis',
  'drops',
  'ranged',
  'stuck',
].map(unique);
const GROUP = 'redis.redis.opstreelabs.in';
const REDIS_CRDS = ['redis', 'redisclusters', 'redisreplications', 'redissentinels'].map((name) => `${name}.${GROUP}`);
const SPOON = { group: `${DROPS}.example.com`, kind: 'Spoon', plural: 'spoons', namespaced: false };
const SPOONS = `spoons.${SPOON.group}`;
const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

let app;
beforeAll(async () => {
  const operators = [
    {
      name: DROPS,
      versions: { '1.0.0': { ships: [crdManifest(SPOON, ['v1'], OPEN)] }, '1.1.0': {}, '1.2.0': { ships: [] } },
    },
    {
      name: RANGED,
      versions: { '1.0.0': { fields: ['lid', 'spout'] }, '1.1.0': { fields: ['spout'] }, '1.2.0': { fields: [] } },
    },
    { name: STUCK, versions: { '1.0.0': {}, '1.1.0': {}, '1.2.0': {}, '1.3.0': { selectorKey: 'name' } } },
  ];
  await serveCatalog(CATALOG, ['redis-operator', ...operators], { v1: true });
  app = await openApp(['--pull']);
});
afterAll(async () => {
  await app?.stop();
  await kubectl(`delete clusterextension ${REDIS} --ignore-not-found`);
  await kubectl(['delete', 'crd', '--ignore-not-found', ...REDIS_CRDS]);
});

const redis = (kind, namespace, name, spec) => ({
  apiVersion: `${GROUP}/v1beta1`,
  kind,
  metadata: { namespace, name },
  spec: { kubernetesConfig: { image: 'redis:7' }, ...(kind === 'RedisCluster' && { clusterSize: 3 }), ...spec },
});
const PLACEMENT = { nodeSelector: { disk: 'ssd' }, tolerations: [{ key: 'cache', operator: 'Exists' }] };
const now = () => new Date().toISOString();

/** What olmscope finds lost since a backup. */
async function lostFrom({ inventory }) {
  const after = await app.post('backup/inventory', { stakes: inventory.map(({ stake }) => stake) });
  return lostSince(inventory, after);
}

async function applyAndCompare(name, input) {
  const { change, fingerprint } = await app.preview(name, input);
  const send = (typed) => app.post(`changes/${name}`, { mode: 'apply', input, fingerprint, typed });
  expect((await send('')).error.message).toMatch(/^Type /);
  const result = await send(change.confirmByTyping);
  expect(result).toMatchObject({ ok: true });
  await app.follow(change);
  await eventually('the loss', async () => (await lostFrom(result.backup)).losses.length > 0);
  expect(await lostFrom(result.backup)).toEqual({ losses: change.dataLoss.losses, gaps: [] });
  return { change, backup: result.backup };
}

const extensionOf = (name) => find('clusterextension', name);
const enforcementOf = async (name) => (await extensionOf(name)).spec.install?.preflight?.crdUpgradeSafety?.enforcement;
const runsAt = (name, version) =>
  eventually(`${name} ${version}`, async () => (await extensionOf(name)).status?.install?.bundle?.version === version);
const setVersion = (name, version) =>
  patch('clusterextension', name, undefined, { spec: { source: { catalog: { version } } } });
const setEnforcement = (name, enforcement) =>
  patch('clusterextension', name, undefined, {
    spec: { install: { preflight: { crdUpgradeSafety: { enforcement } } } },
  });

async function installExtension(name, packageName, version) {
  const input = { catalog: CATALOG, package: packageName, name, into: name, version };
  await eventually(
    'the catalog',
    async () => (await app.get(`extensions/install?${new URLSearchParams(input)}`)).version,
  );
  await app.follow(await app.apply('install-extension', input));
}

const waiting = (name, to, on = app) =>
  eventually(`${name} to wait for ${to}`, async () => {
    const { generation } = (await extensionOf(name)).metadata;
    const { extensions } = await on.get(`plans?namespace=${name}`);
    const found = extensions.find((each) => each.to === to && each.fingerprint === String(generation));
    return found?.verdict && { ...found, namespace: '-' };
  });

const accept = (shown, { concerns }) =>
  app.post('plans/approve', { ...shown, acknowledged: concerns.map(({ id }) => id) });

/** Approves an extension in spite of a loss, which must then be the one that was asked about. */
async function approveAndCompare(shown) {
  const asked = await app.post('plans/approve', shown);
  expect(asked.outcome).toBe('needs-confirmation');
  const { outcome, backup } = await accept(shown, asked);
  expect(outcome).toBe('approved');
  await runsAt(shown.name, shown.to);
  await eventually('the loss', async () => (await lostFrom(backup)).losses.length > 0);
  expect(await lostFrom(backup)).toEqual({ losses: asked.dataLoss.losses, gaps: [] });
  return { losses: asked.dataLoss.losses, backup };
}

const problem = (name, cause) =>
  eventually(`${cause} of ${name}`, async () =>
    (await app.get(`problems?namespace=${name}`)).findings.find((each) => each.cause === cause),
  );

async function repairOf(name, cause, title) {
  const { id, repairs } = await problem(name, cause);
  return { finding: id, repair: repairs.find((each) => each.title.startsWith(title)).id };
}

/** The first run creates the CRD, whose kind kubectl does not know until then. */
async function restore({ yaml }, crd) {
  await kubectl('apply -f -', yaml).catch(() => undefined);
  await kubectl(`wait crd/${crd} --for=condition=Established`);
  await kubectl('apply -f -', yaml);
}

describe.concurrent('lost fields on real OLM', () => {
  test('the API server prunes as predicted', async () => {
    const only = { type: 'object', properties: { a: { type: 'string' } } };
    const both = { a: '1', b: { c: '2' } };
    const cases = {
      nested: [only, both],
      list: [{ type: 'array', items: only }, [both]],
      openList: [{ ...OPEN, type: 'array', items: only }, [both]],
      map: [{ type: 'object', additionalProperties: only }, { key: both }],
      anyMap: [{ type: 'object', additionalProperties: true }, both],
      named: [{ ...OPEN, properties: { b: only } }, both],
      embedded: [
        { ...only, 'x-kubernetes-embedded-resource': true },
        { apiVersion: 'v1', kind: 'Pot', metadata: { name: 'in' }, ...both },
      ],
      retyped: [{ type: 'string' }, both],
    };
    const part = (index) => Object.fromEntries(Object.entries(cases).map(([name, pair]) => [name, pair[index]]));
    const type = { group: `${unique('pruning')}.example.com`, kind: 'Pot', plural: 'pots', namespaced: false };
    const crd = crdManifest(type, ['v1'], OPEN);
    const schema = { type: 'object', properties: { spec: { type: 'object', properties: part(0) } } };
    const pot = { apiVersion: `${type.group}/v1`, kind: 'Pot', metadata: { name: 'one' }, spec: part(1) };
    await create(crd);
    await kubectl(`wait crd/${crd.metadata.name} --for=condition=Established`);
    await create(pot);
    await patch('crd', crd.metadata.name, undefined, { spec: crdManifest(type, ['v1'], schema).spec });
    const { spec } = await eventually('the new schema', async () => {
      const served = await find(crd.metadata.name, 'one');
      return !served.spec.nested.b && served;
    });
    expect(servedUnder(schema, pot).resource.spec).toEqual(spec);
  });

  test('redis-operator loses what its review says, under v0 and then under v1', { timeout: 1_500_000 }, async () => {
    await addNamespace(HOME);
    await addNamespace(TEAM, 'none');
    await installByHand(HOME, CATALOG, 'redis-operator', 'redis-operator.v0.13.0', { channel: 'stable' });
    await create(
      redis('RedisCluster', HOME, 'main', PLACEMENT),
      redis('Redis', TEAM, 'carts', { securityContext: { fsGroup: 1000, runAsUser: 1000 } }),
    );
    const { metadata } = await waitingPlan(HOME, 'redis-operator.v0.14.0');
    await kubectl(`annotate subscription redis-operator -n ${HOME} olmscope/pin=0.14.0`);
    const unattended = await olmscope(['pins', 'approve', '-n', HOME, '--allow-unchecked', 'data-loss']);
    expect(unattended).toMatchObject({ code: 1, decisions: [{ action: 'refuse', cause: 'data-loss' }] });
    expect(unattended.decisions[0].reason).toContain(
      `RedisCluster ${HOME}/main loses spec.nodeSelector and spec.tolerations.`,
    );

    const ticket = ticketOf(await app.get(`plans/route-review?namespace=${HOME}&name=redis-operator`));
    expect(ticket).toContain('carts loses spec.securityContext.fsGroup');
    expect(ticket).not.toMatch(/\b0 of \d+ existing/);

    const { plan } = await app.get(`plans/review?namespace=${HOME}&name=${metadata.name}`);
    expect(plan.verdict).toMatchObject({ tone: 'error', text: `loses data in RedisCluster ${HOME}/main` });
    await create(redis('RedisCluster', HOME, 'spare', { nodeSelector: { disk: 'hdd' } }));
    const asked = await accept(plan, plan);
    expect(asked.outcome).toBe('needs-confirmation');
    const { dataLoss } = asked;
    const saved = await app.post('backup', { stakes: stakesOfLoss(dataLoss) });
    const approved = await accept(plan, asked);
    expect(approved).toMatchObject({ outcome: 'approved', backup: { yaml: saved.yaml, resources: 2 } });
    await running(HOME, 'redis-operator.v0.14.0');
    expect(await lostFrom(approved.backup)).toEqual({ losses: dataLoss.losses, gaps: [] });
    expect((await find('rediscluster', 'main', HOME)).spec).not.toHaveProperty('nodeSelector');

    await app.follow(await app.apply('uninstall', { namespace: HOME, name: 'redis-operator', crds: true }));
    // The CSV does not list two of its bundle's CRDs, so they can outlast it.
    await kubectl(['delete', 'crd', '--ignore-not-found', ...REDIS_CRDS]);
    await installExtension(REDIS, 'redis-operator', '0.13.0');
    await kubectl('apply -f -', saved.yaml);
    expect((await find('rediscluster', 'main', HOME)).spec).toMatchObject(PLACEMENT);

    const first = await waiting(REDIS, '0.14.0');
    expect(first.verdict.text).toBe('will fail: a CRD fails the safety check; loses data in 2 resources');
    await setVersion(REDIS, '0.14.0');
    const granted = await app.apply('repair', await repairOf(REDIS, 'install-forbidden', 'Grant'));
    expect(granted.consequences.join(' ')).toMatch(/0\.14\.0 is predicted to fail.*nodeSelector/);
    const repaired = await applyAndCompare('repair', await repairOf(REDIS, 'crd-upgrade-unsafe', 'Turn the CRD'));
    expect(repaired.change.dataLoss.losses).toEqual(dataLoss.losses);
    expect(await enforcementOf(REDIS)).toBe('Strict');

    await create(
      redis('Redis', TEAM, 'carts', { securityContext: { fsGroup: 1000, runAsUser: 1000 } }),
      redis('RedisCluster', TEAM, 'orders', { securityContext: { runAsUser: 1000 } }),
    );
    await setEnforcement(REDIS, 'None');
    const second = await waiting(REDIS, '0.15.0');
    expect(second.verdict).toMatchObject({ text: 'loses data in 2 resources', notChecked: ['crd-upgrade-unsafe'] });
    expect((await approveAndCompare(second)).losses.map(describeLoss)).toEqual([
      `Redis ${TEAM}/carts loses spec.securityContext.fsGroup.`,
      `RedisCluster ${TEAM}/orders loses spec.securityContext.`,
    ]);
    expect((await find('redis', 'carts', TEAM)).spec.securityContext).toEqual({ runAsUser: 1000 });
    await app.follow(await app.apply('repair', await repairOf(REDIS, 'crd-safety-off', 'Turn the CRD')));
    expect(await enforcementOf(REDIS)).toBe('Strict');

    const removal = { namespace: '-', name: REDIS, crds: true };
    const backup = await app.post('backup', {
      stakes: stakesOf((await app.preview('uninstall', removal)).change),
    });
    const { spec } = await find('redis', 'carts', TEAM);
    await app.follow(await app.apply('uninstall', removal));
    expect((await lostFrom(backup)).losses.map(({ deleted }) => deleted)).toEqual([true, true, true, true]);
    await restore(backup, `redisclusters.${GROUP}`);
    expect(await lostFrom(backup)).toEqual({ losses: [], gaps: [] });
    expect((await find('redis', 'carts', TEAM)).spec).toEqual(spec);
  });

  test('an extension is held, released and approved, and asks before OLM v1 deletes a CRD', async () => {
    await installExtension(DROPS, `${DROPS}-operator`, '1.0.0');
    await create({ apiVersion: `${SPOON.group}/v1`, kind: 'Spoon', metadata: { name: 'tea' }, size: 5 });
    const harmless = await waiting(DROPS, '1.1.0');
    await app.apply('hold-extension', { ...harmless, reason: 'Freeze', at: now() });
    expect(await app.post('plans/approve', harmless)).toMatchObject({ outcome: 'held' });
    await app.apply('release-extension', harmless);
    expect(await app.post('plans/approve', harmless)).toMatchObject({ outcome: 'approved' });
    await runsAt(DROPS, '1.1.0');

    const blind = await openApp();
    try {
      const unread = await waiting(DROPS, '1.2.0', blind);
      const asked = await blind.post('plans/approve', unread);
      expect(asked.outcome).toBe('needs-confirmation');
      expect(asked.dataLoss.gaps.join(' ')).toContain(`At stake: 1 resource of ${SPOONS}.`);
    } finally {
      await blind.stop();
    }

    const { losses, backup } = await approveAndCompare(await waiting(DROPS, '1.2.0'));
    expect(losses).toMatchObject([{ kind: 'Spoon', name: 'tea', deleted: true }]);
    await restore(backup, SPOONS);
    expect(await find(SPOONS, 'tea')).toMatchObject({ size: 5 });
  });

  test('the safety check is off for one upgrade, even within a range', async () => {
    await installExtension(RANGED, `${RANGED}-operator`, '1.0.0');
    const metadata = { name: 'big', namespace: RANGED };
    await create({
      apiVersion: `${RANGED}.example.com/v1`,
      kind: 'Kettle',
      metadata,
      spec: { lid: 'on', spout: 'long' },
    });
    await setVersion(RANGED, '1.x');
    const change = await app.apply('repair', await repairOf(RANGED, 'crd-upgrade-unsafe', 'Turn the CRD'));
    expect(change.consequences.join(' ')).toContain('1.2.0 is predicted to fail');
    await eventually('the next hop to be refused', async () =>
      (await extensionOf(RANGED)).status.conditions.some(({ message }) => /1\.2\.0.*validating upgrade/s.test(message)),
    );
    expect((await extensionOf(RANGED)).spec.source.catalog.version).toBe('1.x');
    expect((await find(`kettles.${RANGED}.example.com`, 'big', RANGED)).spec).toEqual({ spout: 'long' });
    await eventually('the repair', async () => (await problem(RANGED, 'crd-upgrade-unsafe')).summary.includes('1.2.0'));
    await app.follow(await app.apply('repair', await repairOf(RANGED, 'crd-upgrade-unsafe', 'Go back to 1.1.0')));
  });

  test("an extension's other repairs end as their previews say", async () => {
    await installExtension(STUCK, `${STUCK}-operator`, '1.0.0');
    await setVersion(STUCK, '1.2.0');
    await app.follow(await app.apply('repair', await repairOf(STUCK, 'no-upgrade-edge', 'Widen')));
    await runsAt(STUCK, '1.2.0');
    await setVersion(STUCK, '1.3.0');
    await app.follow(await app.apply('repair', await repairOf(STUCK, 'immutable-selector', 'Delete the Deployment')));
    await runsAt(STUCK, '1.3.0');
  });
});
