import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { RESOURCES, typeOfCrd } from '@/lib/base/kube/resources';
import { progressOf } from '@/lib/features/install/progress';
import { editableOf } from '@/lib/features/operands/instances';
import { isCopy } from '@/lib/state/csv';
import { observeOutcome } from '@/server/changes/observe-outcome';
import { previewChange } from '@/server/changes/preview-change';
import { submitChange } from '@/server/changes/submit-change';
import { installChangeFor, installView } from '@/server/engines/v0/install';
import { buildEdit } from '@/server/features/operands/changes';
import { uninstallChangeFor, uninstallView } from '@/server/features/uninstall/uninstall';
import { add } from '@/server/sources/sandbox/olm-install';
import {
  addGroup,
  addOperand,
  approveWaiting,
  remove,
  subscribe,
  subscribeManually,
} from '@/server/sources/sandbox/scenes';
import { openTestSession } from '@/server/testing/sessions';
import { lacksCluster, startCluster } from '../cluster';

const community = (name, namespace, fields = {}) => ({
  catalog: 'olm/community-operators',
  package: `${name}-operator`,
  namespace,
  mode: 'OwnNamespace',
  ...fields,
});

describe.skipIf(lacksCluster())("an operator's life, on a real API server", () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
    await cluster.playScenes('messaging', 'backups', 'registries');
  });
  afterAll(() => cluster?.stop());

  /** A new session, so that its cache holds all that has happened so far. */
  async function open() {
    const session = await openTestSession({ kubeconfig: cluster.kubeconfig() });
    await session.state({ withCatalogs: true });
    return session;
  }

  async function play(namespace, ...rounds) {
    await cluster.addNamespaces(namespace);
    for (const acts of rounds) {
      for (const act of acts) await act(cluster.admin, namespace);
      await cluster.settle();
    }
  }

  async function apply(session, change) {
    const { fingerprint } = await previewChange(session, change);
    const result = await submitChange(session, change, { mode: 'apply', fingerprint, typed: change.confirmByTyping });
    expect(result).toMatchObject({ ok: true });
  }

  const outcome = async (session, change) =>
    (await observeOutcome(session, change.expected, {})).map(({ status }) => status);
  const csvsIn = async (namespace) =>
    (await cluster.admin.list(RESOURCES.csvs, { namespace })).items
      .filter((csv) => !isCopy(csv))
      .map(({ metadata }) => metadata.name);

  test('a dependency that another namespace provides for the whole cluster stops the install', async () => {
    await play('operators', [subscribeManually('rigging', '1.0.0')], [approveWaiting]);
    const session = await open();
    const { findings } = await installView(session, community('mast', 'radio'));
    expect(findings[0]).toMatchObject({ severity: 'error', subject: { namespace: 'operators' } });
    await expect(installChangeFor(session, community('mast', 'radio'))).rejects.toThrow(
      /dependency rigging-operator\.v1\.0\.0 provides Link.*overwrite that operator's CRDs/,
    );
    const beside = await installView(session, community('mast', 'operators', { mode: 'AllNamespaces' }));
    expect(beside.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(beside.findings.map(({ summary }) => summary).join()).toContain('rigging-operator stays at 1.0.0');
  });

  test('an older version that would drop a field from a resource elsewhere says so, and needs its name typed', async () => {
    await play('data', [addGroup(), subscribe('tidepool', { channel: 'stable-2' })]);
    const type = typeOfCrd(await cluster.admin.get({ type: RESOURCES.crds, name: 'tidepools.tidepool.example.com' }));
    await add(cluster.admin, type, { namespace: 'data', name: 'orders' }, { spec: { backupSchedule: 'daily' } });
    // OLM's unpacked copy is all that a cluster has of the older bundle's manifests.
    await play('trial', [addGroup(), subscribeManually('tidepool', '2.1.0', 'stable-2')]);
    const older = community('tidepool', 'old-data', {
      catalog: 'olm/curated-operators',
      version: 'tidepool-operator.v2.1.0',
    });
    const { consequences, confirmByTyping } = await installChangeFor(await open(), older);
    expect(consequences.join()).toMatch(/It harms namespace data\..*backupSchedule/);
    expect(confirmByTyping).toBe('tidepool-operator');
  });

  test("the form has the API server's verdict on the operator's Pod, and asking writes nothing", async () => {
    await play('frugal', [addGroup()]);
    const spec = {
      limits: [
        { type: 'Container', min: { cpu: '64' }, defaultRequest: { cpu: '64' } },
        { type: 'Pod', max: { cpu: '1' } },
      ],
    };
    await add(cluster.admin, RESOURCES.limitRanges, { namespace: 'frugal', name: 'limits' }, { spec });
    const request = community('tidepool', 'frugal', {
      catalog: 'olm/curated-operators',
      version: 'tidepool-operator.v2.1.0',
    });
    const { findings } = await installView(await open(), request);
    expect(findings[0]).toMatchObject({
      severity: 'error',
      summary: expect.stringMatching(/would fail.*cpu usage per/),
    });
    expect(await cluster.field('pods,deployments,serviceaccounts', 'frugal', '.items[*].kind')).toBe('');
  });

  test("cluster monitoring labels a namespace that exists, and lets OpenShift's Prometheus read it", async () => {
    await play('openshift-compass');
    const session = await open();
    const request = community('compass', 'openshift-compass', { catalog: 'olm/curated-operators', monitoring: 'on' });
    await apply(session, await installChangeFor(session, request));
    const { metadata } = await cluster.admin.get({ type: RESOURCES.namespaces, name: 'openshift-compass' });
    expect(metadata.labels['openshift.io/cluster-monitoring']).toBe('true');
    const asPrometheus = '--as=system:serviceaccount:openshift-monitoring:prometheus-k8s';
    expect(await cluster.kubectl(['auth', 'can-i', 'list', 'endpoints', '-n', 'openshift-compass', asPrometheus])).toBe(
      'yes\n',
    );
    await play('openshift-compass', [remove('subscriptions', 'compass-operator')]);
  });

  test('an install is no success while its dependency has failed', async () => {
    const session = await open();
    const change = await installChangeFor(session, community('hull', 'mesh'));
    expect(change.expected.map(({ csv }) => csv)).toEqual(['hull-operator.v1.0.0', 'barnacle-operator.v0.2.0']);
    await apply(session, change);
    expect(await outcome(session, change)).toEqual(['pending', 'pending']);
    await cluster.settle();
    expect(await outcome(session, change)).toEqual(['met', 'failed']);
    const { isRunning, stages } = progressOf(await (await open()).state(), 'mesh', 'hull-operator');
    expect(isRunning).toBe(false);
    expect(stages.at(-1)).toMatchObject({ title: 'barnacle-operator.v0.2.0', status: 'failed' });
  });

  test('a waiting plan that a neighbour shares does not bring an uninstalled operator back', async () => {
    await play(
      'lights',
      [addGroup(), subscribeManually('lantern', '1.0.0'), subscribeManually('compass', '0.9.0')],
      [approveWaiting],
    );
    const session = await open();
    const change = await uninstallChangeFor(session, { namespace: 'lights', name: 'lantern-operator' });
    expect(change.steps.at(-1).target.type.kind).toBe('InstallPlan');
    await apply(session, change);
    await play('lights', [], [approveWaiting]);
    expect(await csvsIn('lights')).toEqual(['compass-operator.v1.0.0']);
    expect(await outcome(session, change)).toEqual(['met']);
  });

  const oldSextant = subscribe('sextant', { startingCSV: 'sextant-operator.v1.0.0' });

  test('the upgrades that the last Manual Subscription was holding are named, and need its name typed', async () => {
    await play('gate', [addGroup(), subscribeManually('lantern', '1.0.0'), oldSextant], [approveWaiting]);
    const session = await open();
    const change = await uninstallChangeFor(session, { namespace: 'gate', name: 'lantern-operator' });
    expect(change.consequences.join()).toMatch(/OLM then installs sextant-operator\.v1\.1\.0.*v1\.3\.0 without asking/);
    expect(change.confirmByTyping).toBe('lantern-operator');
    await apply(session, change);
    await cluster.settle();
    expect(await csvsIn('gate')).toEqual(['sextant-operator.v1.3.0']);
    expect(await outcome(session, change)).toEqual(['met', 'met']);
  });

  test("a neighbour's own plan goes on waiting when the last Manual Subscription goes", async () => {
    await play('ajar', [addGroup(), subscribeManually('bosun', '2.0.0'), oldSextant], [approveWaiting]);
    const session = await open();
    const change = await uninstallChangeFor(session, { namespace: 'ajar', name: 'bosun-operator' });
    expect(change.consequences.join()).toMatch(/goes on waiting\. Once it is approved.*v1\.3\.0 without asking again/);
    await apply(session, change);
    await cluster.settle();
    expect(await csvsIn('ajar')).toEqual(['sextant-operator.v1.0.0']);
    expect(await outcome(session, change)).toEqual(['met']);
    await play('ajar', [approveWaiting]);
    expect(await csvsIn('ajar')).toEqual(['sextant-operator.v1.3.0']);
  });

  test('a dependency is not called uninstalled, and returns with the next plan', async () => {
    const session = await open();
    const name = 'anchor-operator-stable-curated-operators-olm';
    const change = await uninstallChangeFor(session, { namespace: 'messaging', name });
    expect(change.consequences.join()).toMatch(/next plan.*installs anchor-operator\.v1\.1\.0 again, because ferry/);
    expect(change.expected.map(({ kind }) => kind)).toEqual(['gone', 'gone']);
    await apply(session, change);
    await cluster.settle();
    expect(await outcome(session, change)).toEqual(['met', 'met']);
    expect(await csvsIn('messaging')).not.toContain('anchor-operator.v1.1.0');
    await play('messaging', [subscribe('compass')]);
    expect(await csvsIn('messaging')).toContain('anchor-operator.v1.1.0');
  });

  test.each([
    ['backups', 'lifeboat-operator', 'lifeboat-operator.v1.3.0 keeps running', 'lifeboat-operator.v1.3.0'],
    ['registries', 'cargo-preview', 'cargo-operator.v1.1.0 keeps running', 'cargo-operator.v1.1.0'],
  ])('in %s, uninstalling %s says that the operator is still there afterwards', async (namespace, name, words, csv) => {
    const session = await open();
    const change = await uninstallChangeFor(session, { namespace, name });
    expect(change.consequences.join()).toContain(words);
    expect(change.expected.map(({ kind }) => kind)).not.toContain('operator-gone');
    await apply(session, change);
    await cluster.settle();
    expect(await csvsIn(namespace)).toContain(csv);
    expect(new Set(await outcome(session, change))).toEqual(new Set(['met']));
  });

  test('CRDs and their resources are listed as going, and another resource since the preview stops the write', async () => {
    await play('cache', [addGroup(), subscribe('locker')], [addOperand('caches.locker.example.com', 'first')]);
    const session = await open();
    const target = { namespace: 'cache', name: 'locker-operator' };
    const { goes, stays, removal } = await uninstallView(session, { ...target, also: 'crds' });
    const kinds = (groups) => groups.flatMap(({ objects }) => objects.map(({ kind }) => kind));
    expect(removal).toEqual({ operands: true, crds: true });
    expect(kinds(goes)).toContain('CustomResourceDefinition');
    expect(kinds(stays)).not.toContain('CustomResourceDefinition');

    const crd = 'caches.locker.example.com';
    await addOperand(crd, 'scratch')(cluster.admin, 'default');
    const build = () => uninstallChangeFor(session, { ...target, crds: true });
    const { fingerprint } = await previewChange(session, await build());
    const type = typeOfCrd(await cluster.admin.get({ type: RESOURCES.crds, name: crd }));
    await cluster.admin.delete({ type, namespace: 'default', name: 'scratch' });
    await addOperand(crd, 'precious')(cluster.admin, 'default');
    const submitted = submitChange(session, await build(), { mode: 'apply', fingerprint, typed: target.name });
    await expect(submitted).rejects.toThrow('Review it again');
    expect(await csvsIn('cache')).toHaveLength(1);
  });

  test('an operand is edited although its status changes at each stage', async () => {
    await play('finder', [addGroup(), subscribe('spyglass')]);
    const type = typeOfCrd(await cluster.admin.get({ type: RESOURCES.crds, name: 'finders.spyglass.example.com' }));
    const ref = { type, namespace: 'finder', name: 'busy' };
    const shown = editableOf(
      await add(cluster.admin, type, { namespace: 'finder', name: 'busy' }, { spec: { replicas: 1 } }),
    );
    const yaml = shown
      .replace('replicas: 1', 'replicas: 2')
      .replace('metadata:', 'metadata:\n  finalizers: [example.com/keep]');
    const session = await open();
    const request = {
      namespace: 'finder',
      name: 'spyglass-operator',
      api: 'Finder.spyglass.example.com',
      instance: 'busy',
      shown,
      yaml,
    };
    const touch = (tick) => cluster.admin.patch(ref, { status: { tick } }, { subresource: 'status' });

    const { fingerprint } = await previewChange(session, await buildEdit(session, request));
    await touch(1);
    const change = await buildEdit(session, request);
    await touch(2);
    expect(await submitChange(session, change, { mode: 'apply', fingerprint })).toMatchObject({ ok: true });
    expect(await cluster.admin.get(ref)).toMatchObject({
      metadata: { finalizers: ['example.com/keep'] },
      spec: { replicas: 2 },
      status: { tick: 2 },
    });
  });
});
