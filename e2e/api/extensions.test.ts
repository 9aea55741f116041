import { Failure } from '@/lib/base/errors';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { CLUSTER_EXTENSIONS, clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { RESOURCES, typeOfCrd } from '@/lib/base/kube/resources';
import { CatalogdReader } from '@/server/catalogs/catalogd';
import { applyChange } from '@/server/changes/apply-change';
import { previewChange } from '@/server/changes/preview-change';
import { submitChange } from '@/server/changes/submit-change';
import { readOperator } from '@/server/engines/engines';
import { v1 } from '@/server/engines/v1/engine';
import { buildExtensionInstall } from '@/server/engines/v1/install';
import { readPlanReview } from '@/server/features/approvals/review';
import { diagnosisOf } from '@/server/features/doctor/diagnosis';
import { buildMove, moveView } from '@/server/features/move/move';
import { uninstallChangeFor } from '@/server/features/uninstall/uninstall';
import { approve } from '@/server/gate/approve';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import { renderBundle } from '@/server/sources/olm-model/extension-rendering';
import { addExtension } from '@/server/sources/sandbox/extension-scenes';
import { addOperand, subscribe } from '@/server/sources/sandbox/scenes';
import { openTestSession } from '@/server/testing/sessions';
import { lacksCluster, until } from '../cluster';
import { startClusterWithV1 } from '../cluster/olm-v1';

const AT = '2030-01-01T00:00:00.000Z';

function failingAfterOneWrite(cluster) {
  let writes = 0;
  const guarded =
    (verb) =>
    (...args) =>
      !args.at(-1).dryRun && ++writes > 1 ? Promise.reject(new Failure('unavailable', 'down')) : cluster[verb](...args);
  return Object.assign(Object.create(cluster), {
    create: guarded('create'),
    patch: guarded('patch'),
    delete: guarded('delete'),
  });
}

describe.skipIf(lacksCluster())('OLM v1, on a real API server', () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startClusterWithV1();
    await cluster.playScenes('operators');
    await cluster.stopModel();
    await cluster.settle();
  });
  afterAll(() => cluster?.stop());

  /** A new session each time, so that no cache is behind the cluster. */
  const open = (options = {}) => openTestSession({ kubeconfig: cluster.kubeconfig(), ...options });
  const find = (type, name, namespace?) => cluster.admin.get({ type, name, namespace }).catch(() => undefined);
  const installed = async (name) => (await find(CLUSTER_EXTENSIONS, name))?.status?.install?.bundle.version;

  async function apply(build, input) {
    const session = await open();
    const { change, fingerprint } = await previewChange(session, await build(session, input));
    let result;
    const submission = { mode: 'apply', fingerprint, typed: change.confirmByTyping } as const;
    const applying = submitChange(session, await build(session, input), submission).then((each) => (result = each));
    // The garbage collector is part of the model, and an orphaned extension goes only once that has run.
    if (change.steps.some((step) => step.orphan)) {
      await Promise.race([
        applying,
        until('the change', () =>
          cluster.settle().then(
            () => result,
            () => result,
          ),
        ),
      ]);
    }
    await applying;
    expect(result.steps.filter(({ outcome }) => outcome !== 'done')).toEqual([]);
    await cluster.settle();
    return change;
  }

  async function waiting(name, to?) {
    const session = await open();
    await stateWithClusterCatalogs(session);
    return (await readPlanReview(session, { namespace: '-', name, to })).plan;
  }

  describe('catalogd', () => {
    it('is read through the service proxy, and again only once it has changed', async () => {
      const reader = new CatalogdReader(cluster.admin);
      const first = await reader.read('extensions');
      expect(first.packages.map(({ name }) => name)).toContain('semaphore-operator');
      expect(await reader.read('extensions')).toBe(first);
      cluster.catalogd.lastModified = new Date(1000).toUTCString();
      expect(await reader.read('extensions')).not.toBe(first);
      expect(cluster.catalogd.replies.slice(-3)).toEqual([200, 304, 200]);
    });

    it('gives no half of a catalog, and takes no other text for one', async () => {
      onTestFinished(() => void (cluster.catalogd.body = undefined));
      cluster.catalogd.body = async function* () {
        yield '{"schema":"olm.package","name":"half"}\n';
        await new Promise((resolve) => setTimeout(resolve, 200));
        throw new Error('cut');
      };
      await expect(new CatalogdReader(cluster.admin).read('extensions')).rejects.toThrow(/ClusterCatalog extensions/);
      cluster.catalogd.body = () => ['<html>Sign in</html>'];
      await expect(new CatalogdReader(cluster.admin).read('extensions')).rejects.toThrow(/holds no package/);
    });

    it('names the missing right, and the flag that does without it', async () => {
      await cluster.grant('alice', [
        { apiGroups: [CLUSTER_EXTENSIONS.group], resources: ['clustercatalogs'], verbs: ['get', 'list', 'watch'] },
      ]);
      const session = await open({ kubeconfig: cluster.kubeconfig({ user: 'alice' }) });
      const { reason } = await session.catalog(clusterCatalogId('extensions'), { wait: true });
      expect(reason).toMatch(/get services\/proxy in namespace olmv1-system.*--cluster-catalog extensions=/);
    });
  });

  it('approves in one click, unless the extension is held or has been edited', async () => {
    await addExtension(cluster.admin, 'semaphore', 'alerts', '1.0.0');
    await cluster.settle();
    const request = await waiting('semaphore');
    expect([request.verdict.text, request.concerns, request.to]).toEqual(['2 new cluster permissions', [], '1.1.0']);

    const operator = await readOperator(await open(), { package: 'semaphore-operator' });
    await apply((session, note) => v1.hold(session, operator, note), { reason: 'Freeze', at: AT });
    expect((await approve(await open(), request)).message).toMatch(/held by admin \(Freeze\)/);
    await apply(v1.release, operator);
    const edited = { ...request, fingerprint: '0' };
    expect((await approve(await open(), edited)).message).toMatch(/edited since it was shown/);
    expect((await approve(await open({ readOnly: true }), request)).outcome).toBe('refused');
    expect(await installed('semaphore')).toBe('1.0.0');

    const outcomes = await Promise.all([await open(), await open()].map((session) => approve(session, request)));
    expect(outcomes.filter(({ outcome }) => outcome === 'approved')).toHaveLength(1);
    await cluster.settle();
    expect(await installed('semaphore')).toBe('1.1.0');
    const { annotations } = (await find(CLUSTER_EXTENSIONS, 'semaphore')).metadata;
    expect(annotations).toMatchObject({ 'olmscope/approved-by': 'admin', 'olmscope/approved-version': '1.1.0' });
  });

  it('predicts the hop that fails the CRD safety check, and says that GitOps would revert it', async () => {
    const labels = { 'argocd.argoproj.io/instance': 'alerts' };
    await cluster.admin.patch({ type: CLUSTER_EXTENSIONS, name: 'semaphore' }, { metadata: { labels } });
    expect((await approve(await open(), await waiting('semaphore'))).message).toMatch(/Argo CD manages/);
    const { outcome, message } = await approve(await open(), await waiting('semaphore', '2.0.0'));
    expect([outcome, message]).toEqual([
      'needs-confirmation',
      expect.stringContaining('spec.pager: the field is removed'),
    ]);
  });

  it('uninstalls and leaves the resources, adopts them again, and then deletes them', async () => {
    const crdName = 'signals.semaphore.example.com';
    await addOperand(crdName, 'on-call')(cluster.admin, 'alerts');
    const type = typeOfCrd(await find(RESOURCES.crds, crdName));
    const { uid } = (await find(type, 'on-call', 'alerts')).metadata;

    await apply(uninstallChangeFor, { namespace: '-', name: 'semaphore', crds: false });
    expect(await find(CLUSTER_EXTENSIONS, 'semaphore')).toBeUndefined();
    expect(await find(RESOURCES.deployments, 'semaphore-operator', 'alerts')).toBeUndefined();
    expect((await find(type, 'on-call', 'alerts')).metadata.uid).toBe(uid);

    const again = {
      catalog: 'extensions',
      package: 'semaphore-operator',
      name: 'signals',
      into: 'paging',
      version: '1.1.0',
    };
    expect((await buildExtensionInstall(await open(), { ...again, adopt: false })).refusal).toMatch(
      /exists already, and nothing owns it/,
    );
    await apply(buildExtensionInstall, { ...again, adopt: true });
    expect(await installed('signals')).toBe('1.1.0');

    const { consequences, confirmByTyping } = await apply(uninstallChangeFor, {
      namespace: '-',
      name: 'signals',
      crds: true,
    });
    expect([consequences[0], confirmByTyping]).toEqual([
      expect.stringContaining(`${crdName} and its 1 resource, in alerts`),
      'signals',
    ]);
    await until('the CRD to go', async () => !(await find(RESOURCES.crds, crdName)));
    expect(await find(RESOURCES.clusterRoles, 'olmscope-installer-signals')).toBeUndefined();
  });

  it("generates an installer that the API server lets write the bundle, and nobody else's objects", async () => {
    const request = {
      catalog: 'extensions',
      package: 'windlass-operator',
      name: 'windlass',
      into: 'images',
      version: '0.1.0',
    };
    const change = await buildExtensionInstall(await open(), { ...request, adopt: false });
    expect((await applyChange(cluster.admin, change)).ok).toBe(true);
    const asInstaller = (...args) => ['--as', 'system:serviceaccount:images:windlass-installer', ...args];
    const bundle = cluster.registry.manifests('registry.example/extensions/windlass-bundle:0.1.0');
    const items = renderBundle(await find(CLUSTER_EXTENSIONS, 'windlass'), bundle).map(({ object }) => object);
    await cluster.kubectl(asInstaller('apply', '--server-side', '-f', '-'), {
      input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    });
    for (const args of [
      ['delete', 'clusterrole', 'view'],
      ['delete', 'crd', 'subscriptions.operators.coreos.com'],
      ['create', 'clusterrolebinding', 'all', '--clusterrole=cluster-admin', '--user=mallory'],
    ]) {
      await expect(async () => cluster.kubectl(asInstaller(...args, '--dry-run=server'))).rejects.toThrow(/forbidden/);
    }
    await cluster.settle();
    expect(await installed('windlass')).toBe('0.1.0');
  });

  it("repairs an upgrade that lacks the installer's rights, and stops exactly at a target", async () => {
    await cluster.admin.patch(
      { type: CLUSTER_EXTENSIONS, name: 'windlass' },
      { spec: { source: { catalog: { version: '<=0.3.0' } } } },
    );
    await cluster.settle();
    const { findings } = await diagnosisOf(await open(), { namespace: 'images' }, true);
    expect(findings.map(({ rule }) => rule)).toEqual(['install-forbidden']);
    expect((await applyChange(cluster.admin, findings[0].repairs[0].change)).ok).toBe(true);
    await cluster.settle();
    expect(await installed('windlass')).toBe('0.3.0');

    await apply(buildExtensionInstall, {
      catalog: 'extensions',
      package: 'semaphore-operator',
      name: 'alerts',
      into: 'alerts',
      version: '1.0.0',
      adopt: false,
    });
    const upgrade = await waiting('alerts', '1.2.0');
    expect(upgrade.concerns).toMatchObject([{ rule: 'grants-installer' }]);
    await approve(await open(), { ...upgrade, acknowledged: [upgrade.concerns[0].id] });
    await cluster.settle();
    expect(await installed('alerts')).toBe('1.2.0');
  });

  it('finishes a move that is interrupted after each step, and keeps every resource', async () => {
    const operator = { namespace: 'operators', name: 'seal-operator' };
    const crd = (await cluster.admin.list(RESOURCES.crds)).items.find(({ spec }) => spec.group === 'seal.example.com');
    await addOperand(crd.metadata.name, 'kept')(cluster.admin, 'default');
    const uids = async () => [
      (await find(RESOURCES.crds, crd.metadata.name)).metadata.uid,
      (await find(typeOfCrd(crd), 'kept', 'default')).metadata.uid,
    ];
    const before = await uids();

    const whole = (await buildMove(await open(), operator)).steps.map(({ words }) => words);
    expect(whole).toHaveLength(11);
    for (let done = 0; done < whole.length; done++) {
      const session = await open();
      const change = await buildMove(session, operator);
      expect(change.steps.map(({ words }) => words)).toEqual(whole.slice(done));
      // A CSV has a finalizer, which the model of OLM must be running to clear.
      let isOver = false;
      const applying = applyChange(failingAfterOneWrite(session.cluster), change).finally(() => (isOver = true));
      while (!isOver) await cluster.settle();
      const { steps } = await applying;
      expect(steps[0], JSON.stringify(steps)).toEqual({ outcome: 'done' });
      session.close();
      await cluster.settle();
      expect(await uids()).toEqual(before);
      if (done !== 7) continue;
      const { findings } = await diagnosisOf(await open(), { namespace: 'operators' }, true);
      expect(findings.map(({ rule }) => rule)).toContain('unfinished-move');
    }
    expect(await installed('seal-operator')).toMatch(/^\d+\.\d+\.\d+$/);
    expect((await find(RESOURCES.namespaces, 'operators')).metadata.annotations).toBeUndefined();
    expect((await diagnosisOf(await open(), { namespace: 'operators' }, true)).findings).toEqual([]);
  });

  it('refuses to move an operator that has a dependency', async () => {
    await subscribe('ferry')(cluster.admin, 'operators');
    await cluster.settle();
    const { verdict, reasons } = await moveView(await open(), { namespace: 'operators', name: 'ferry-operator' });
    expect([verdict, reasons.join()]).toEqual(['blocked', expect.stringContaining('OLM v1 accepts no dependencies')]);
    expect(await buildMove(await open(), { namespace: 'operators', name: 'ferry-operator' })).toMatchObject({
      steps: [],
    });
  });
});
