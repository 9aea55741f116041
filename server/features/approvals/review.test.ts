import { gunzipSync, gzipSync } from 'node:zlib';
import yaml from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { concernsIn } from '@/lib/preflight/gate';
import { gapsOf, harmsIn } from '@/lib/preflight/review';
import { pointerOf } from '@/lib/preflight/steps';
import { readInbox } from '@/server/features/approvals/inbox';
import { readPlanReview } from '@/server/features/approvals/review';
import { readStepDetail } from '@/server/features/approvals/step-detail';
import { editRecording } from '@/server/testing/sessions';
import { lacksShared } from '@/server/testing/shared';

const pack = (bytes) => Buffer.from(gzipSync(bytes).toString('base64')).toString('base64');
const unpack = (text) => yaml.load(gunzipSync(Buffer.from(atob(text), 'base64')).toString());

/** The newest plan of a namespace, put back to waiting, with its bundle open to edits. */
async function waitingIn(namespace, file = 'troubled/cluster.json') {
  const recording = await editRecording(file);
  const plans = recording.items
    .filter(({ kind, metadata }) => kind === 'InstallPlan' && metadata.namespace === namespace)
    .sort((a, b) => b.spec.generation - a.spec.generation);
  const [plan] = plans;
  plan.spec.approved = false;
  plan.status.phase = 'RequiresApproval';
  const bundleOf = ({ status }) =>
    recording.find('ConfigMap', 'olm', ({ metadata }) => metadata.name === pointerOf(status.plan[0]).name);
  const bundle = bundleOf(plan);
  const fileOf = (kind) => Object.keys(bundle.binaryData).find((key) => unpack(bundle.binaryData[key]).kind === kind);
  return {
    ...recording,
    plan,
    bundle,
    fileOf,
    bundles: plans.map((each) => Object.values(bundleOf(each).binaryData).map(unpack)),
    editCsv(edit) {
      const csv = unpack(bundle.binaryData[fileOf('ClusterServiceVersion')]);
      edit(csv.spec);
      bundle.binaryData[fileOf('ClusterServiceVersion')] = pack(JSON.stringify(csv));
    },
    /** Adds a step with an inline manifest. */
    ship(object) {
      const [group, version] = object.apiVersion.includes('/') ? object.apiVersion.split('/') : ['', object.apiVersion];
      const resource = { group, version, kind: object.kind, name: object.metadata.name };
      const { resolving } = plan.status.plan[0];
      plan.status.plan.push({ resolving, resource: { ...resource, manifest: JSON.stringify(object) } });
    },
    async review(facts?) {
      const session = recording.open(undefined, facts);
      await session.state({ withCatalogs: true });
      const { review } = await readPlanReview(session, { namespace, name: plan.metadata.name });
      const [operator] = review.bundles;
      const having = (wanted) => operator.checks.filter(({ outcome }) => outcome === wanted).map(({ rule }) => rule);
      const step = (index) => readStepDetail(session, namespace, plan.metadata.name, index);
      return { ...review, ...operator, session, step, fails: having('fails'), notChecked: having('not-checked') };
    },
  };
}

const brief = (grants) => grants.map(({ scope, group, resource, verb }) => `${scope} ${group}/${resource} ${verb}`);

describe.skipIf(lacksShared())('the review of a plan', () => {
  test('says of the Grafana upgrade what its two bundles say', async () => {
    const upgrade = await waitingIn('operators', 'walkthrough/2-upgrade-waiting.json');
    const { permissions, crds, workloads, steps, fails, move } = await upgrade.review();
    const [next, current] = upgrade.bundles;
    const install = (bundle) => bundle.find(({ kind }) => kind === 'ClusterServiceVersion').spec.install.spec;
    const fields = (schema, path) =>
      Object.entries(schema?.properties ?? schema?.items?.properties ?? {}).flatMap(([name, child]) => [
        `${path}.${name}`,
        ...fields(child, `${path}.${name}`),
      ]);
    const fieldsOf = (bundle) =>
      bundle
        .filter(({ kind }) => kind === 'CustomResourceDefinition')
        .flatMap(({ spec }) => fields(spec.versions[0].schema.openAPIV3Schema, spec.names.kind));
    const before = new Set(fieldsOf(current));
    const added = fieldsOf(next).filter((path) => !before.has(path) && before.has(path.replace(/\.[^.]*$/, '')));

    expect(move).toMatchObject({ from: '5.22.2', to: '5.24.0' });
    expect(fails).toEqual([]);
    expect(install(next).clusterPermissions).toEqual(install(current).clusterPermissions);
    expect(install(next).permissions).toEqual(install(current).permissions);
    expect(permissions).toEqual({ gained: [], lost: [], notChecked: [] });
    expect(added.sort()).toEqual(['GrafanaDashboard.spec.oci', 'GrafanaLibraryPanel.spec.oci']);
    expect(crds).toHaveLength(13);
    expect(crds.filter((crd) => JSON.stringify(crd).includes('spec.oci')).map(({ kind }) => kind)).toEqual([
      'GrafanaDashboard',
      'GrafanaLibraryPanel',
    ]);
    expect(JSON.stringify(workloads)).toContain(install(next).deployments[0].spec.template.spec.containers[0].image);
    expect(steps.filter(({ error }) => error)).toEqual([]);
  });

  test.each([
    ['team-22', 'missing-api'],
    ['team-24', 'requirements-not-met'],
    ['team-07', 'unsupported-install-mode'],
  ])('would have predicted the failure that OLM met in %s', async (namespace, cause) => {
    const upgrade = await waitingIn(namespace);
    expect((await upgrade.review({ kubernetesVersion: 'v1.34.0' })).fails).toEqual([cause]);
  });

  test('predicts not-upgradeable, unless an override allows the upgrade', async () => {
    const upgrade = await waitingIn('team-03');
    delete upgrade.find('ElmSet', 'team-03').spec.tier;
    const condition = upgrade.find('OperatorCondition', 'team-03');
    condition.status = { conditions: [{ type: 'Upgradeable', status: 'False', message: 'Migrating.' }] };
    expect((await upgrade.review()).fails).toEqual(['not-upgradeable']);
    condition.spec.overrides = [{ type: 'Upgradeable', status: 'True' }];
    expect((await upgrade.review()).fails).toEqual([]);
  });

  test("fails where a resource in the operator's own namespace uses a field that goes", async () => {
    const { fails, verdict, checks } = await (await waitingIn('team-03')).review();
    expect([fails, verdict.text, harmsIn(checks)]).toEqual([['data-loss'], 'loses data in ElmSet team-03/main', []]);
  });

  test('gives two failures of one cause different ids to acknowledge', async () => {
    const upgrade = await waitingIn('team-03');
    const idFor = async (message) => {
      upgrade.find('OperatorCondition', 'team-03').status = {
        conditions: [{ type: 'Upgradeable', status: 'False', message }],
      };
      return concernsIn((await upgrade.review()).checks).find(({ rule }) => rule === 'not-upgradeable').id;
    };
    const ids = [await idFor('Migrating.'), await idFor('Migrating.'), await idFor('The disk is full.')];
    expect([ids[0] === ids[1], ids[0] === ids[2]]).toEqual([true, false]);
  });

  test('has one gap for unread manifests, and none for what a snapshot cannot show', async () => {
    const upgrade = await waitingIn('team-19');
    const rules = async () => gapsOf((await upgrade.review()).checks).map(({ rule }) => rule);
    upgrade.drop(({ apiVersion }) => apiVersion.startsWith('willow.'));
    expect(await rules()).toEqual([]);
    upgrade.drop((item) => item === upgrade.bundle);
    expect(await rules()).toEqual(['manifests']);
  });

  test('counts no check as passed that could not run', async () => {
    const upgrade = await waitingIn('team-17');
    upgrade.drop((item) => item === upgrade.bundle);
    const { fails, notChecked, permissions, verdict } = await upgrade.review();
    expect(fails).toEqual([]);
    expect(notChecked).toEqual(expect.arrayContaining(['crd-stored-version', 'immutable-selector']));
    expect(permissions.notChecked.join()).toContain('is gone');
    expect(verdict.text).not.toContain('no change');
  });

  test('does not check a schema against resources that a snapshot lacks', async () => {
    const upgrade = await waitingIn('team-19');
    upgrade.drop(({ apiVersion }) => apiVersion.startsWith('willow.'));
    expect(await upgrade.review()).toMatchObject({ fails: [], notChecked: ['crd-schema-conflict'] });
  });

  test.each([
    ['a decompression bomb', () => pack(Buffer.alloc(100 * 2 ** 20)), /more than the limit of 16 MiB/],
    ['broken gzip', () => btoa(btoa('not gzip')), /not valid gzip/],
    ['broken YAML', () => pack('a: [1\nb: }'), /line \d/],
  ])('gives %s an error on its own step alone', async (_, contents, message) => {
    const upgrade = await waitingIn('team-03');
    upgrade.bundle.binaryData[upgrade.fileOf('CustomResourceDefinition')] = contents();
    const { steps, permissions, notChecked } = await upgrade.review();
    expect(steps.filter(({ error }) => error)).toMatchObject([
      { kind: 'CustomResourceDefinition', error: expect.stringMatching(message) },
    ]);
    expect(permissions.gained).toHaveLength(3);
    expect(notChecked).toContain('crd-stored-version');
  });

  test('gives a CSV of the wrong shape an error, and spoils no other plan', async () => {
    const upgrade = await waitingIn('team-03');
    upgrade.editCsv((spec) => (spec.install.spec.clusterPermissions = 'all'));
    const { steps, session } = await upgrade.review();
    expect(steps[0].error).toContain('clusterPermissions');
    expect((await readInbox(session, { namespace: 'team-17' })).plans).toHaveLength(1);
  });

  test('pairs the image of a renamed Deployment with the one that it replaces', async () => {
    const upgrade = await waitingIn('team-03');
    upgrade.editCsv((spec) => (spec.install.spec.deployments[0].name = 'renamed'));
    const images = (await upgrade.review()).workloads.value.filter(({ topic }) => topic === 'Image');
    expect(images).toMatchObject([
      { name: expect.stringContaining('renamed/'), before: expect.any(String), after: expect.any(String) },
    ]);
  });

  test('reads inline manifests as it reads a bundle', async () => {
    const upgrade = await waitingIn('team-03');
    const fromBundle = await upgrade.review();
    for (const [index, { resource }] of upgrade.plan.status.plan.entries()) {
      resource.manifest = JSON.stringify(yaml.load((await fromBundle.step(index)).yaml));
    }
    upgrade.drop((item) => item === upgrade.bundle);
    const inline = await upgrade.review();
    expect(inline.steps.map(({ origin }) => origin)).not.toContain('bundle');
    expect(brief(inline.permissions.gained)).toEqual(brief(fromBundle.permissions.gained));
    expect(inline.crds).toEqual(fromBundle.crds);
  });

  test('turns namespace permissions into cluster ones for an install in all namespaces', async () => {
    const upgrade = await waitingIn('team-03');
    const rule = { apiGroups: [''], resources: ['pods'], verbs: ['get'] };
    upgrade.editCsv((spec) => spec.install.spec.permissions[0].rules.push(rule));
    expect(brief((await upgrade.review()).permissions.gained)).toContain('namespace /pods get');
    upgrade.find('OperatorGroup', 'team-03').spec = {};
    expect(brief((await upgrade.review()).permissions.gained)).toContain('cluster /pods get');
  });

  test('covers the roles that a bundle ships, and never shows a Secret’s values', async () => {
    const upgrade = await waitingIn('team-03');
    const rules = [{ apiGroups: [''], resources: ['pods/exec'], verbs: ['create'] }];
    upgrade.ship({
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: { name: 'extra' },
      rules,
    });
    upgrade.ship({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'key' }, stringData: { password: 'hunter2' } });
    const { permissions, steps, step } = await upgrade.review();
    expect(permissions.gained).toContainEqual(expect.objectContaining({ resource: 'pods/exec', dangers: ['exec'] }));
    const shown = JSON.stringify(await step(steps.at(-1).index));
    expect(shown).toContain('password');
    expect(shown).not.toContain('hunter2');
  });

  test('shows the whole of a kind that is only named Secret', async () => {
    const upgrade = await waitingIn('team-03');
    upgrade.ship({
      apiVersion: 'vault.example.com/v1',
      kind: 'Secret',
      metadata: { name: 'key' },
      data: { path: 'kv/a' },
    });
    const { steps, step } = await upgrade.review();
    const detail = await step(steps.at(-1).index);
    expect(detail.yaml).toContain('kv/a');
    expect(JSON.stringify(detail.comparison)).not.toContain('never shown');
  });

  test('lets a conversion webhook excuse resources that do not fit, but only since OLM 0.28', async () => {
    const upgrade = await waitingIn('team-19');
    const file = upgrade.fileOf('CustomResourceDefinition');
    const crd = unpack(upgrade.bundle.binaryData[file]);
    crd.spec.conversion = { strategy: 'Webhook' };
    upgrade.bundle.binaryData[file] = pack(JSON.stringify(crd));
    const { metadata } = upgrade.find('ClusterServiceVersion', 'olm', (csv) => csv.metadata.name === 'packageserver');
    metadata.labels['olm.version'] = 'v0.28.0';
    expect((await upgrade.review()).fails).toEqual([]);
    metadata.labels['olm.version'] = 'v0.27.0';
    expect((await upgrade.review()).fails).toEqual(['crd-schema-conflict']);
  });
});
