import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { toYaml } from '@/lib/base/documents/yaml';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOperators } from '@/lib/state/installed';
import { diagnosisOf } from '@/server/features/doctor/diagnosis';
import { writeSnapshot } from '@/server/features/snapshot/write-snapshot';
import { scratch } from '@/server/testing/scratch';
import { openTestSession } from '@/server/testing/sessions';
import { readSnapshot } from './read-snapshot';

const subscription = (resourceVersion = '1') => ({
  apiVersion: 'operators.coreos.com/v1alpha1',
  kind: 'Subscription',
  metadata: { name: 'kettle', namespace: 'kitchen', resourceVersion },
  spec: { name: 'kettle', channel: '1.10' },
});
const listOf = (...items) => ({ apiVersion: 'v1', kind: 'List', items });

describe("kubectl's output", () => {
  it("does not take another API group's kind for OLM's", async () => {
    const knative = { ...subscription(), apiVersion: 'messaging.knative.dev/v1', spec: {} };
    const read = async (...items) => {
      const snapshot = scratch({ 'all.json': JSON.stringify(listOf(...items)) });
      return (await openTestSession({ snapshot })).read(RESOURCES.subscriptions);
    };
    expect(await read(knative, subscription())).toEqual({ status: 'ready', items: [subscription()] });
    expect(await read(knative)).toMatchObject({ status: 'unknown', items: [] });
  });

  it.each([
    ['JSON', JSON.stringify(listOf(subscription()))],
    ['YAML', toYaml(listOf(subscription()))],
    ['one object', toYaml(subscription())],
    ['two outputs appended', JSON.stringify(listOf()) + JSON.stringify(listOf(subscription()))],
    ['PowerShell’s UTF-16', Buffer.from(`\ufeff${toYaml(listOf(subscription())).replaceAll('\n', '\r\n')}`, 'utf16le')],
  ])('opens as %s', async (_, content) => {
    expect((await readSnapshot(path.join(scratch({ file: content }), 'file'))).objects).toEqual([subscription()]);
  });

  it('leaves a kind that it lacks unknown', async () => {
    const session = await openTestSession({ snapshot: scratch({ 'a.json': JSON.stringify(listOf(subscription())) }) });
    const state = await session.state();
    expect([state.subscriptions.status, state.csvs.status]).toEqual(['ready', 'unknown']);
    expect(listOperators(state, 0)[0].state.kind).toBe('unknown');
    await expect(session.cluster.delete({ type: RESOURCES.subscriptions, name: 'kettle' })).rejects.toMatchObject({
      kind: 'read-only',
    });
  });

  it("drops a Secret's values, wherever they are", async () => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2' };
    const secret = {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 's', annotations },
      data: { a: 'hunter2' },
      stringData: { b: 'hunter2' },
    };
    const step = { resource: { kind: 'BundleSecret', manifest: JSON.stringify(secret) } };
    const plan = { ...subscription(), kind: 'InstallPlan', status: { plan: [step] } };
    const { objects } = await readSnapshot(scratch({ 'a.json': JSON.stringify(listOf(secret, plan)) }));
    expect(JSON.stringify(objects)).not.toContain('hunter2');
    expect(objects[0].redactedKeys).toEqual(['a', 'b']);
  });

  it.each([
    [{ 'a.yaml': 'NAME  PHASE\nkettle  Succeeded\n' }, /a\.yaml: item 1 lacks apiVersion/],
    [{ 'a.json': JSON.stringify(listOf()) }, /holds no Kubernetes objects/],
    [{ 'a.yaml': toYaml(subscription('1')), 'b.yaml': toYaml(subscription('2')) }, /more than one snapshot/],
    [{ 'olmscope-snapshot.json': '{"format":2}' }, /a newer olmscope wrote/],
  ])('names the cause when it cannot open: %#', async (files, message) => {
    await expect(readSnapshot(scratch(files))).rejects.toThrow(message);
  });
});

describe('olmscope snapshot', () => {
  it('writes a folder that shows the same operators and catalogs', async () => {
    const [sandbox, folder] = [await openTestSession({ sandbox: true }), scratch()];
    expect((await writeSnapshot(sandbox, folder)).gaps).toEqual([expect.stringContaining('edge/edge-operators')]);
    const recorded = await openTestSession({ snapshot: folder });
    const states = await Promise.all([sandbox, recorded].map((session) => session.state({ withCatalogs: true })));
    const [before, after] = states.map((state) => ({
      operators: listOperators(state, 0),
      packages: state.catalogs['olm/curated-operators'].catalog.packages
        .toSorted((a, b) => a.name.localeCompare(b.name))
        .map(({ channels, bundles }) => ({
          channels: Object.fromEntries(
            channels.map(({ name, entries, deprecation }) => [name, { entries, deprecation }]),
          ),
          bundles: Object.fromEntries(
            bundles.map(({ name, version, requires, provides }) => [name, { version, requires, provides }]),
          ),
        })),
    }));
    expect(after).toEqual(before);
    // Every cause that the sandbox shows, of either OLM, needs no more than the snapshot holds.
    const [found, foundAgain] = await Promise.all(
      [sandbox, recorded].map(async (session) => (await diagnosisOf(session, {}, true)).findings.map(({ id }) => id)),
    );
    expect(foundAgain).toEqual(found);
    expect(states[1].clusterExtensions.items.length).toBeGreaterThan(0);
    expect(JSON.parse(readFileSync(path.join(folder, 'olmscope-snapshot.json'), 'utf8')).format).toBe(1);
    expect(readFileSync(path.join(folder, 'objects.json'), 'utf8')).not.toContain('{"apiVersion":"v1","kind":"Secret"');
    await expect(writeSnapshot(sandbox, folder)).rejects.toThrow('is not empty');
  });

  it('still opens format 1 as it was released', async () => {
    const session = await openTestSession({ snapshot: path.join(import.meta.dirname, 'testing/format-1') });
    const state = await session.state({ withCatalogs: true });
    expect(listOperators(state, 0)).toMatchObject([{ name: 'kettle', version: '1.0.0', state: { kind: 'behind' } }]);
    expect(state.installPlans).toMatchObject({ status: 'ready', items: [] });
    expect((await session.read(RESOURCES.pods, { namespace: 'elsewhere' })).status).toBe('unknown');
    expect(await session.cluster.kubernetesVersion()).toBe('v1.34.3');
  });
});
