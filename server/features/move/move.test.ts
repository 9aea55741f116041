import { describe, expect, test } from 'vitest';
import { runChecks } from '@/lib/base/check/check';
import { known, unknown } from '@/lib/base/check/fact';
import { Failure } from '@/lib/base/errors';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { checks } from '@/lib/preflight/checks';
import { maximumAgainst } from '@/lib/state/max-openshift';
import { CatalogdReader } from '@/server/catalogs/catalogd';
import { annotate, SHUT, stage } from '@/server/changes/testing/stage';
import { readRecords } from '@/server/changes/read-history';
import { crdManifest } from '@/server/sources/sandbox/bundle-manifests';
import { catalogImage } from '@/server/sources/sandbox/catalogs';
import { add } from '@/server/sources/sandbox/olm-install';
import { addGroup, approveWaiting, subscribe } from '@/server/sources/sandbox/scenes';
import { buildMove, moveView } from './move';

const operator = { namespace: 'training', name: 'semaphore-operator' };
const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const move = (session) => buildMove(session, operator);

/** Semaphore under OLM v0, with the plan for its next version waiting. Version 2.0.0 drops a field. */
async function semaphoreAt(version) {
  const scene = await stage('training', { withV1: true });
  const spec = { sourceType: 'grpc', image: catalogImage('extensions') };
  await scene.play(addGroup('default', {}), (cluster, namespace) =>
    add(cluster, RESOURCES.catalogSources, { name: 'own', namespace }, { spec }),
  );
  const source = { source: 'own', sourceNamespace: 'training', installPlanApproval: 'Manual' } as const;
  await scene.play(subscribe('semaphore', { ...source, startingCSV: `semaphore-operator.v${version}` }));
  await scene.play(approveWaiting);
  return scene;
}

describe('a move to OLM v1', () => {
  test('tells that OLM v1 will refuse the next upgrade', async () => {
    const { open } = await semaphoreAt('1.2.0');
    const session = await open();
    const view = await moveView(session, operator);
    expect(view).toMatchObject({ verdict: 'ready', nextUpgrade: { version: '2.0.0', outcome: 'refused' } });
    expect(view.warnings).toEqual([expect.stringMatching(/will refuse its next upgrade, to 2\.0\.0.*spec\.pager/)]);
    expect((await move(session)).consequences[0]).toBe(view.warnings[0]);
  });

  test('leaves cert-manager under OLM v0, since its own webhook needs it', async () => {
    const { open, cluster } = await semaphoreAt('1.0.0');
    const owned = [{ name: 'certificates.cert-manager.io', kind: 'Certificate', version: 'v1' }];
    const webhookdefinitions = [{ type: 'ValidatingAdmissionWebhook', generateName: 'check.example.com' }];
    await cluster.patch(
      { type: RESOURCES.csvs, namespace: 'training', name: 'semaphore-operator.v1.0.0' },
      { spec: { customresourcedefinitions: { owned }, webhookdefinitions } },
    );
    expect(await moveView(await open(), operator)).toMatchObject({
      verdict: 'blocked',
      reasons: expect.arrayContaining([expect.stringContaining('the move would stop cert-manager')]),
    });
  });

  test('takes the window, the hold and the record along, also when it breaks off, and leaves the roles', async () => {
    const { open, play, apply, preview, list, cluster, dyingAfter } = await semaphoreAt('1.0.0');
    const waiting = (await list('installPlans')).find(({ spec }) => !spec.approved).metadata.name;
    await play(
      annotate('subscriptions', operator.name, { 'olmscope/window': SHUT }),
      annotate('installPlans', waiting, { 'olmscope/hold': 'Audit' }),
    );
    const view = await moveView(await open(), operator);
    expect(view).toMatchObject({ warnings: [], nextUpgrade: { outcome: 'accepted' } });
    expect(view.differences.join()).toMatch(/admin, edit and view access to its resources stay/);
    await expect(apply(move)).rejects.toThrow(/is closed.*give a reason/);

    const reasons = { windowOverride: 'Drill', holdOverride: 'Drill' };
    const stopsAt = (await preview(move)).change.steps.findIndex(({ target }) => target.type === RESOURCES.csvs);
    expect((await apply(move, reasons, dyingAfter(stopsAt))).ok).toBe(false);
    expect(await list('subscriptions')).toEqual([]);
    expect((await preview(move)).objections.map(({ kind }) => kind)).toEqual(['window', 'hold']);
    expect((await apply(move, reasons)).ok).toBe(true);

    const { metadata, status } = await cluster.get({ type: CLUSTER_EXTENSIONS, name: operator.name });
    expect(metadata.annotations).toEqual({ 'olmscope/window': SHUT, 'olmscope/hold': 'Audit' });
    expect(status.install.bundle.version).toBe('1.0.0');
    expect((await readRecords(await open(), { package: operator.name })).records).toMatchObject([
      { action: 'approve', to: '1.0.0', via: 'approved-elsewhere' },
      { action: 'migrate', outcome: 'failed' },
      { action: 'migrate', outcome: 'done', windowOverride: 'Drill' },
    ]);
    const roles = (await cluster.list(RESOURCES.clusterRoles)).items.map((role) => role.metadata.name);
    expect(roles).toContain('signals.semaphore.example.com-v1-admin');
  });
});

describe('OLM v1 on OpenShift', () => {
  test('a move honours the release and the runtime, before anything is deleted', async () => {
    const { open, cluster } = await semaphoreAt('1.0.0');
    const names = async () => JSON.stringify((await move(await open())).steps).match(/[0-9a-z]{40,}/g);
    const upstream = new Set(await names());
    await cluster.create(RESOURCES.crds, crdManifest(RESOURCES.clusterVersions, ['v1'], OPEN));
    await add(cluster, RESOURCES.clusterVersions, { name: 'version' });
    const runOn = (version) =>
      cluster.patch(
        { type: RESOURCES.clusterVersions, name: 'version' },
        { status: { desired: { version } } },
        { subresource: 'status' },
      );
    await runOn('4.18.9');
    expect([...new Set(await names())].filter((name) => !upstream.has(name))).toHaveLength(1);

    const csv = { type: RESOURCES.csvs, namespace: 'training', name: 'semaphore-operator.v1.0.0' };
    await cluster.patch(csv, {
      spec: { webhookdefinitions: [{ type: 'ValidatingAdmissionWebhook', generateName: 'check.example.com' }] },
    });
    const verdictOn = async (version) => (await runOn(version), moveView(await open(), operator));
    for (const version of ['4.18.9', '4.20.3'])
      expect(await verdictOn(version)).toMatchObject({
        verdict: 'blocked',
        reasons: [expect.stringContaining('webhooks before OpenShift 4.21')],
      });
    expect(await move(await open())).toMatchObject({ steps: [], refusal: expect.stringContaining('webhooks') });
    expect((await verdictOn('4.21.0')).verdict).toBe('ready');
    const get = (ref) =>
      ref.type === RESOURCES.clusterVersions ? Promise.reject(new Failure('forbidden', 'No.')) : cluster.get(ref);
    expect((await moveView(await open({ get }), operator)).verdict).toBe('unknown');

    await cluster.create(
      RESOURCES.crds,
      crdManifest({ ...CLUSTER_EXTENSIONS, kind: 'ClusterObjectSet', plural: 'clusterobjectsets' }, ['v1'], OPEN),
    );
    expect(await moveView(await open(), operator)).toMatchObject({
      verdict: 'blocked',
      reasons: expect.arrayContaining([expect.stringContaining('Boxcutter')]),
    });
  });

  const outcomeOn = (minor, rule, objects, crds = new Map()) => {
    const listed = { requires: [], csv: { installModes: [{ type: 'AllNamespaces', supported: true }] } };
    const extension = { listed, objects, platform: { openShift: known(minor && [4, minor]) } };
    const chosen = checks.filter((check) => check.rule === rule);
    return runChecks(chosen, { bundle: { move: {}, extension }, cluster: { crds } })[0].outcome;
  };

  test('an install or an upgrade is not said to pass where its webhooks may be refused', () => {
    const bundle = known([
      {
        kind: 'ClusterServiceVersion',
        spec: { installModes: [{ type: 'AllNamespaces', supported: true }], webhookdefinitions: [{}] },
      },
    ]);
    const outcomes = (objects) => [undefined, 20, 21].map((minor) => outcomeOn(minor, 'unsupported-bundle', objects));
    expect(outcomes(bundle)).toEqual(['passes', 'fails', 'passes']);
    expect(outcomes(unknown('Not pulled.'))).toEqual(['passes', 'not-checked', 'passes']);
  });

  test('4.18 alone refuses a changed description', () => {
    const crd = (description) =>
      crdManifest({ group: 'example.com', kind: 'Kettle', plural: 'kettles', namespaced: true }, ['v1'], {
        type: 'object',
        description,
      });
    const existing = new Map([['kettles.example.com', known(crd('Old'))]]);
    const outcomes = [undefined, 18, 19].map((minor) =>
      outcomeOn(minor, 'crd-upgrade-unsafe', known([crd('New')]), existing),
    );
    expect(outcomes).toEqual(['passes', 'fails', 'passes']);
  });

  test('catalogd is asked again where a replica that is not the leader answers', async () => {
    let asked = 0;
    const status = {
      conditions: [{ type: 'Serving', status: 'True' }],
      urls: { base: 'https://catalogd.olm.svc/catalogs/a' },
    };
    const body = [Buffer.from('{"schema":"olm.package","name":"anvil"}\n')];
    const reader = new CatalogdReader({
      get: async () => ({ metadata: { name: 'a' }, status }),
      proxyGet: async () =>
        ++asked < 3 ? Promise.reject(new Failure('not-found', '404')) : { notModified: false, body },
    });
    await reader.read('a');
    expect(asked).toBe(3);
  });

  test.each([[['4.21.0']], [['v4.21']], [['4.21', '4.21']]])(
    'the maximum %j of an extension blocks every upgrade',
    (maxima) => {
      expect(maximumAgainst(maxima, [4, 20], 'v1')).toMatch(/blocks every minor upgrade/);
      expect(maximumAgainst(maxima.slice(0, 1), [4, 20], 'v0')).toBeUndefined();
    },
  );
});
