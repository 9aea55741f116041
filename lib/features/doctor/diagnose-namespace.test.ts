import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { inNamespace as objectsIn, joinNamespaces } from '@/lib/state/collection';
import { Clock } from './clock';
import { diagnose } from './diagnose';
import { DiagnosisCache } from './diagnose-namespace';
import { briefly, catalogSource, condition, csv, inputOf, group, NOW, object, subscription } from './testing/invented';

const inNamespace = (namespace, ...items) =>
  items.map((item) => ({ ...item, metadata: { ...item.metadata, namespace } }));
const twins = (namespace) =>
  inNamespace(namespace, group(), subscription('anvil'), subscription('again', { spec: { name: 'anvil' } }));

describe('a diagnosis that is made again', () => {
  it('recomputes only the namespace in which something changed', async () => {
    const cache = new DiagnosisCache();
    const input = inputOf([twins('one'), twins('two')]);
    const before = (await diagnose(input, cache)).findings;
    const { subscriptions } = input.state;
    const [one, two] = ['one', 'two'].map((namespace) => objectsIn(subscriptions, namespace));
    const items = joinNamespaces([one, two.map((item) => ({ ...item }))]);
    const state = { ...input.state, subscriptions: { ...subscriptions, items } };
    const after = (await diagnose({ ...input, state }, cache)).findings;
    expect(after.map(({ subject }) => subject.namespace)).toEqual(['one', 'two']);
    expect(after[0]).toBe(before[0]);
    expect(after[1]).not.toBe(before[1]);
  });

  it('is what a first diagnosis would be, as namespaces come, change and go, and a catalog fails', async () => {
    const running = [group({}), csv('anvil', '1.0.0')];
    const leftover = { installed: '1.0.0', status: condition('InstallPlanFailed', 'long ago') };
    const installing = { status: { phase: 'Installing', reason: 'InstallWaiting' } };
    const scenes = [
      [],
      [...running, subscription('anvil', { installed: '1.0.0' })],
      [...running, subscription('anvil', leftover)],
      [group({}), subscription('anvil', { installed: '1.0.0' }), csv('anvil', '1.0.0', installing)],
      twins(''),
    ];
    const choices = ['one', 'two', 'three'].map((name) => scenes.map((scene) => inNamespace(name, ...scene)));
    const sources = [catalogSource(), catalogSource({}, { connectionState: { lastObservedState: 'IDLE' } })];
    const moment = fc.tuple(fc.constantFrom(...sources), ...choices.map((each) => fc.constantFrom(...each)));
    const ofKind = new Map();
    const sharedOf = (scene, kind) => {
      if (!ofKind.has(scene)) ofKind.set(scene, {});
      return (ofKind.get(scene)[kind] ??= [scene].flat().filter((item) => item.kind === kind));
    };
    const kinds = { subscriptions: 'Subscription', csvs: 'ClusterServiceVersion', operatorGroups: 'OperatorGroup' };
    const { state: base } = inputOf([]);
    const causes = new Set();
    await fc.assert(
      fc.asyncProperty(fc.array(moment, { minLength: 6 }), async (moments) => {
        const cache = new DiagnosisCache();
        for (const [index, [source, ...chosen]] of moments.entries()) {
          const fresh = inputOf([source, ...chosen], { minutesLater: 5 * index });
          const state = { ...base, catalogSources: { status: 'ready', items: sharedOf(source, source.kind) } };
          for (const [key, kind] of Object.entries(kinds)) {
            state[key] = { status: 'ready', items: joinNamespaces(chosen.map((scene) => sharedOf(scene, kind))) };
          }
          const again = await diagnose({ ...fresh, state }, cache);
          expect(again).toEqual(await diagnose(fresh));
          for (const { rule } of again.findings) causes.add(rule);
        }
      }),
      { seed: 1, numRuns: 30 },
    );
    expect([...causes].sort()).toEqual([
      'catalog-unreachable',
      'duplicate-subscription',
      'leftover-condition',
      'no-progress',
    ]);
  });

  it('notices a change in what a rule read, and the passing of time', async () => {
    const cache = new DiagnosisCache();
    const waiting = csv('anvil', '1.0.0', { status: { phase: 'Installing', reason: 'InstallWaiting' } });
    const input = inputOf([subscription('anvil', { installed: '1.0.0' }), waiting]);
    const causes = async (minutes) =>
      briefly((await diagnose({ ...input, clock: new Clock(NOW + minutes * 60_000) }, cache)).findings);
    expect(await causes(0)).toEqual([]);
    expect(await causes(20)).toEqual(['error no-progress ClusterServiceVersion/anvil.v1.0.0']);
    input.items.push(object('Deployment', 'anvil', { status: condition('ReplicaFailure', 'no') }));
    expect(await causes(20)).toEqual(['error operator-not-ready ClusterServiceVersion/anvil.v1.0.0']);
  });

  it('reads no more for forty healthy namespaces than for one', async () => {
    const readsFor = async (count) => {
      const healthy = Array.from({ length: count }, (_, index) =>
        inNamespace(`ns-${index}`, group({}), subscription('anvil', { installed: '1.0.0' }), csv('anvil', '1.0.0')),
      );
      const input = inputOf(healthy);
      await diagnose(input);
      return input.reads.length;
    };
    expect(await readsFor(40)).toBe(await readsFor(1));
  });
});
