import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Failure } from '@/lib/base/errors';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { refOf, RESOURCES, typeOfCrd } from '@/lib/base/kube/resources';
import { affectsOf } from '@/lib/features/approvals/report';
import { isWaiting } from '@/lib/state/plan';
import { applyChange } from '@/server/changes/apply-change';
import { installChangeFor } from '@/server/engines/v0/install';
import { buildExtensionInstall } from '@/server/engines/v1/install';
import { preflightPlan } from '@/server/preflight/preflight';
import { CachedSession } from '@/server/session/cached-session';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import { openSource } from '@/server/session/open-source';
import { add } from '@/server/sources/sandbox/olm-install';
import { crdManifest } from '@/server/sources/sandbox/bundle-manifests';
import { addOperand, approveWaiting, subscribe, subscribeManually } from '@/server/sources/sandbox/scenes';
import { startSandbox } from '@/server/sources/sandbox/start-sandbox';
import { readPlanReview } from './approvals/review';
import { diagnosisOf } from './doctor/diagnosis';
import { buildDelete } from './operands/changes';
import { deleteLeftoverChange, leftoversView } from './uninstall/leftovers';
import { uninstallChangeFor, uninstallView } from './uninstall/uninstall';

const CRD = 'signers.seal.example.com';
const asOperator = { catalog: 'olm/curated-operators', package: 'seal-operator', namespace: 'operators' };
const asExtension = { catalog: 'extensions', package: 'seal-operator', name: 'seal', into: 'pki', adopt: true };

let sandbox, source;
beforeAll(async () => {
  sandbox = await startSandbox({ stepMs: 60_000 });
  source = await openSource({ sandbox: true, sandboxAs: { context: 'both', start: async () => sandbox } });
});
afterAll(() => sandbox.stop());

/** A new session each time, so that no cache is behind the cluster. It may not list or get the `forbidden` kinds. */
async function open(forbidden = [], edits = {}) {
  const refuse = ({ kind }, read) =>
    forbidden.includes(kind) ? Promise.reject(new Failure('forbidden', `${kind} is forbidden.`)) : read();
  const cluster = {
    ...source.cluster,
    list: (type, query) => refuse(type, () => source.cluster.list(type, query)),
    get: (ref) => refuse(ref.type, () => source.cluster.get(ref)),
    ...edits,
  };
  const session = new CachedSession({ ...source, cluster, close: undefined });
  onTestFinished(() => session.close());
  await stateWithClusterCatalogs(session);
  return session;
}

async function apply(build, input) {
  const change = await build(await open(), input);
  expect(change.refusal).toBeUndefined();
  expect((await applyChange(sandbox.cluster, change)).ok).toBe(true);
  await sandbox.settle();
  return change;
}

const leftovers = async () => (await leftoversView(await open())).crds.filter(({ name }) => name === CRD);
const namesOf = async (type, query?) =>
  (await sandbox.cluster.list(type, query)).items.map(({ metadata }) => metadata.name);
const signers = async () => namesOf(typeOfCrd(await sandbox.cluster.get({ type: RESOURCES.crds, name: CRD })));
const copy = { namespace: 'operators', name: 'seal-operator' };

// Each test leaves the cluster as the next one needs it.
describe('one package under each OLM in turn', () => {
  test('what v0 runs is not installed as an extension', async () => {
    await expect(buildExtensionInstall(await open(), asExtension)).rejects.toThrow(
      'seal-operator is installed already, as seal-operator in operators (OLM v0)',
    );
  });

  test('nor where the operators of v0 cannot be read', async () => {
    await expect(
      buildExtensionInstall(await open(['ClusterServiceVersion', 'Subscription']), asExtension),
    ).rejects.toThrow(`${CRD}, which another operator may own. The CSVs of other namespaces cannot be read.`);
  });

  test('a CRD that v0 left is no leftover once an extension runs on it', async () => {
    await addOperand(CRD, 'kept')(sandbox.cluster, 'default');
    await apply(uninstallChangeFor, copy);
    expect(await leftovers()).toMatchObject([{ name: CRD, leftBy: 'seal-operator.operators' }]);
    await apply(buildExtensionInstall, asExtension);
    expect(await leftovers()).toEqual([]);
    await expect(deleteLeftoverChange(await open(), { name: CRD })).rejects.toThrow('belongs to ClusterExtension seal');
  });

  test("the doctor does not take a running extension's finalizer for abandoned", async () => {
    const type = typeOfCrd(await sandbox.cluster.get({ type: RESOURCES.crds, name: CRD }));
    const ref = { type, namespace: 'default', name: 'leaving' };
    await addOperand(CRD, ref.name)(sandbox.cluster, ref.namespace);
    await sandbox.cluster.patch(ref, { metadata: { finalizers: ['seal.example.com/revoke'] } });
    await sandbox.cluster.delete(ref);
    const { findings } = await diagnosisOf(await open());
    expect(findings.filter(({ subject }) => subject.name === ref.name)).toEqual([]);
    await sandbox.cluster.patch(ref, { metadata: { finalizers: null } });
  });

  test('where the extensions cannot be read, no CRD is a leftover, and none is deleted or overwritten', async () => {
    const session = await open(['ClusterExtension']);
    expect(await leftoversView(session)).toMatchObject({ blocked: { what: 'ClusterExtensions' } });
    const reason = 'The ClusterExtensions cannot be read';
    await expect(deleteLeftoverChange(session, { name: CRD })).rejects.toThrow(reason);
    await expect(installChangeFor(session, asOperator)).rejects.toThrow(reason);
  });

  test('a refusal to list a kind that the cluster does not serve hides no owner', async () => {
    const { types } = await sandbox.cluster.discover();
    const discover = async () => ({ types: types.filter(({ kind }) => kind !== 'ClusterExtension'), failedGroups: [] });
    const again = { catalog: asOperator.catalog, package: 'anchor-operator', namespace: 'new', mode: 'OwnNamespace' };
    const blind = ['ClusterExtension', 'CustomResourceDefinition'];
    await expect(installChangeFor(await open(blind), again)).rejects.toThrow('cannot be read');
    expect((await installChangeFor(await open(blind, { discover }), again)).steps).toHaveLength(3);
    // Nor does it where the CRD itself can be read, and bears no mark of OLM v1.
    expect((await installChangeFor(await open(['ClusterExtension']), again)).steps).toHaveLength(3);
  });

  test('what runs as an extension is not installed under v0, nor as a second extension', async () => {
    const reason = 'seal-operator is installed already, as ClusterExtension seal';
    await expect(installChangeFor(await open(), asOperator)).rejects.toThrow(reason);
    await expect(buildExtensionInstall(await open(), { ...asExtension, name: 'twin' })).rejects.toThrow(reason);
  });

  test("neither of two copies takes the other's CRDs or resources with it", async () => {
    await subscribeManually('seal', '1.15.1')(sandbox.cluster, 'operators');
    await sandbox.settle();
    const session = await open();
    const state = await session.state();
    const plan = state.installPlans.items.find((each) => each.metadata.namespace === 'operators' && isWaiting(each));
    expect(affectsOf((await preflightPlan(session, state, plan)).checks).affects).toEqual([
      { namespace: 'pki', reason: `It overwrites ${CRD}, which belongs to ClusterExtension seal.` },
    ]);
    await approveWaiting(sandbox.cluster, 'operators');
    await sandbox.settle();
    await expect(uninstallChangeFor(await open(), { ...copy, crds: true })).rejects.toThrow(
      `CRD ${CRD} also belongs to ClusterExtension seal.`,
    );
    await expect(uninstallChangeFor(await open(), { ...copy, operands: true })).rejects.toThrow(
      'The same resources are managed by ClusterExtension seal.',
    );
    const reason = `CRD ${CRD} also belongs to seal-operator in operators (OLM v0).`;
    expect((await uninstallChangeFor(await open(), { namespace: '-', name: 'seal', crds: true })).refusal).toBe(reason);
    expect((await uninstallView(await open(), { namespace: '-', name: 'seal' })).obstacles.crds).toBe(reason);

    const { consequences } = await apply(uninstallChangeFor, copy);
    expect(consequences[0]).toContain('ClusterExtension seal goes on managing');
    expect(await signers()).toContain('kept');
  });

  test('an extension that keeps its CRDs leaves them as leftovers, and no Helm release', async () => {
    const releases = () => namesOf(RESOURCES.secrets, { labels: { matchLabels: { name: 'seal' } } });
    expect(await releases()).toHaveLength(1);
    await apply(uninstallChangeFor, { namespace: '-', name: 'seal', crds: false });
    expect(await releases()).toEqual([]);
    expect(await leftovers()).toMatchObject([{ name: CRD, leftBy: 'ClusterExtension seal' }]);
    // OLM v0 wipes the marks of v1.
    await subscribe('seal')(sandbox.cluster, 'operators');
    await sandbox.settle();
    await apply(uninstallChangeFor, copy);
    expect(await leftovers()).toMatchObject([{ leftBy: 'seal-operator.operators' }]);
    const { alsoDeletes } = await apply(deleteLeftoverChange, { name: CRD });
    expect(alsoDeletes).toContainEqual({ kind: 'Signer', namespace: 'default', name: 'kept' });
    expect(alsoDeletes).toContainEqual({ kind: 'ClusterRole', name: `${CRD}-v1-admin` });
  });
});

test("an install is refused for a dependency's CRD too", async () => {
  const crd = { type: RESOURCES.crds, name: 'probes.buoy.example.com' };
  const mark = (name) =>
    sandbox.cluster.patch(crd, { metadata: { labels: { 'olm.operatorframework.io/owner-name': name } } });
  await mark('ballast');
  onTestFinished(() => mark(null));
  const ferry = { catalog: asOperator.catalog, package: 'ferry-operator', namespace: 'new', mode: 'OwnNamespace' };
  await expect(installChangeFor(await open(), ferry)).rejects.toThrow(`CRD ${crd.name} of ClusterExtension ballast`);
});

test('resources that cannot be counted are not deleted with their extension', async () => {
  const { refusal } = await uninstallChangeFor(await open(['Signal']), {
    namespace: '-',
    name: 'semaphore',
    crds: true,
  });
  expect(refusal).toContain('signals.semaphore.example.com cannot be counted');
});

test('a Helm release that cannot be listed is named as staying', async () => {
  const { consequences } = await uninstallChangeFor(await open(['Secret']), {
    namespace: '-',
    name: 'semaphore',
    crds: false,
  });
  expect(consequences.join()).toMatch(/Helm release Secret of the extension may stay/);
});

test('a generated installer account stays while another extension uses it', async () => {
  const windlass = { catalog: 'extensions', package: 'windlass-operator', name: 'windlass', into: 'images' };
  await apply(buildExtensionInstall, windlass);
  const deletesAccount = async () =>
    (await uninstallChangeFor(await open(), { namespace: '-', name: 'windlass', crds: false })).steps.some(
      ({ target }) => /installer/.test(target.name),
    );
  expect(await deletesAccount()).toBe(true);
  const { apiVersion, kind, spec } = await sandbox.cluster.get({ type: CLUSTER_EXTENSIONS, name: 'windlass' });
  const other = { ...spec, source: { catalog: { packageName: 'seal-operator' } } };
  await sandbox.cluster.create(CLUSTER_EXTENSIONS, { apiVersion, kind, metadata: { name: 'other' }, spec: other });
  expect(await deletesAccount()).toBe(false);
});

test("an extension's upgrade is no single click where it overwrites a CRD of v0", async () => {
  const crd = { type: RESOURCES.crds, name: 'signals.semaphore.example.com' };
  const annotations = { 'operatorframework.io/installed-alongside-1': 'messaging/ferry-operator.v3.1.0' };
  await sandbox.cluster.patch(crd, { metadata: { annotations } });
  const session = await open();
  const { plan } = await readPlanReview(session, { namespace: '-', name: 'semaphore' });
  expect(plan.verdict).toMatchObject({ tone: 'error', text: 'harms messaging' });
  expect(plan.concerns[0].summary).toContain('belongs to ferry-operator in messaging (OLM v0)');
});

test('a resource does not take with it a CRD that it owns and another operator runs on', async () => {
  const { cluster } = sandbox;
  const fleet = { group: 'ballast.example.com', version: 'v1', kind: 'Fleet', plural: 'fleets', namespaced: false };
  const crd = crdManifest(fleet, ['v1'], { type: 'object' });
  const { labels } = (await cluster.get({ type: RESOURCES.crds, name: 'reserves.ballast.example.com' })).metadata;
  await cluster.create(RESOURCES.crds, { ...crd, metadata: { ...crd.metadata, labels } });
  const { apiVersion, kind, metadata } = await cluster.create(fleet, {
    apiVersion: 'ballast.example.com/v1',
    kind: 'Fleet',
    metadata: { name: 'all' },
  });
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
  await cluster.patch({ type: RESOURCES.crds, name: 'brokers.ferry.example.com' }, { metadata: { ownerReferences } });
  const request = { namespace: '-', name: 'ballast', api: 'Fleet.ballast.example.com', instance: 'all' };
  expect((await buildDelete(await open(), request)).refusal).toContain(
    'brokers.ferry.example.com belongs to ferry-operator',
  );
});

test('a CRD that a bundle shipped without listing it goes or stays with the others, by name', async () => {
  const lid = crdManifest({ group: 'tidepool.example.com', kind: 'Lid', plural: 'lids', namespaced: true }, ['v1'], {
    type: 'object',
  });
  const { name } = lid.metadata;
  const annotations = { 'operatorframework.io/installed-alongside-1': 'databases/tidepool-operator.v2.1.0' };
  await sandbox.cluster.create(RESOURCES.crds, { ...lid, metadata: { name, annotations } });
  const [session, tidepool] = [await open(), { namespace: 'databases', name: 'tidepool-operator' }];
  expect(JSON.stringify((await leftoversView(session)).crds)).not.toContain(name);
  expect(JSON.stringify((await uninstallView(session, tidepool)).stays)).toContain(name);
  expect((await uninstallChangeFor(session, { ...tidepool, crds: true })).steps.at(-1).target.name).toBe(name);
});

test('whoever may not list OperatorConditions still learns that the Role of one goes', async () => {
  const { goes, unread } = await uninstallView(await open(['OperatorCondition']), {
    namespace: 'databases',
    name: 'tidepool-operator',
  });
  expect(goes.find(({ part }) => part === 'condition-rbac').objects).toHaveLength(2);
  expect(unread).toEqual(['OperatorCondition']);
});

test("an installer's rights do not go to somebody else's account of the same name", async () => {
  await sandbox.cluster.delete({ type: CLUSTER_EXTENSIONS, name: 'other' });
  await add(sandbox.cluster, RESOURCES.serviceAccounts, { name: 'seal-installer', namespace: 'default' });
  await expect(buildExtensionInstall(await open(), { ...asExtension, into: 'default' })).rejects.toThrow(
    'Service account seal-installer exists in default',
  );
});

test("no repair of v0 deletes an extension's Deployment, or edits its CRD", async () => {
  const { cluster } = sandbox;
  const metadata = { labels: { 'olm.operatorframework.io/owner-name': 'gone' } };
  const deployment = (await cluster.list(RESOURCES.deployments)).items.find(
    (each) => each.metadata.name === 'wake-operator',
  );
  await cluster.patch(refOf(RESOURCES.deployments, deployment), { metadata });
  const crd = await cluster.get({ type: RESOURCES.crds, name: 'volumes.anchor.example.com' });
  const versions = crd.spec.versions.map((version) => ({ ...version, served: false }));
  const annotations = { 'meta.helm.sh/release-name': 'ballast' };
  await cluster.patch(refOf(RESOURCES.crds, crd), { metadata: { annotations }, spec: { versions } });
  const status = { phase: 'Pending', reason: 'RequirementsNotMet', requirementStatus: null };
  const anchor = { type: RESOURCES.csvs, namespace: 'messaging', name: 'anchor-operator.v1.1.0' };
  await cluster.patch(anchor, { status }, { subresource: 'status' });

  const repairs = (await diagnosisOf(await open())).findings.flatMap((finding) => finding.repairs);
  const refusalOf = (kind) => repairs.find((repair) => repair.kind === kind).change.refusal;
  expect(refusalOf('delete-deployment')).toContain('That Deployment runs ClusterExtension gone');
  expect(refusalOf('serve-version')).toContain('also belongs to ClusterExtension ballast');
});
