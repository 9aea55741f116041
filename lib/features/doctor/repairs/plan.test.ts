import { expect, it } from 'vitest';
import { namespaceModel } from '@/lib/state/namespace-model';
import { commonFacts, namespaceFacts } from '../facts';
import { condition, inputOf, object, subscription } from '../testing/invented';
import { reasonToKeep } from './plan';

it.each([
  ['CatalogSourcesUnhealthy', expect.stringContaining('InstallPlanPending')],
  ['InstallPlanPending', undefined],
])('a waiting plan is deleted only once its Subscription has noticed it (%s)', (type, reason) => {
  const plan = object('InstallPlan', 'install-1', {
    spec: { clusterServiceVersionNames: ['anvil.v1.0.0'], approval: 'Manual', approved: false },
    status: { phase: 'RequiresApproval' },
  });
  const status = { state: 'UpgradePending', installPlanRef: { name: 'install-1' }, ...condition(type, '') };
  const input = inputOf([subscription('anvil', { status }), plan]);
  const facts = namespaceFacts(commonFacts(input, []), namespaceModel(input.state, 'team'), () => input.state);
  expect(reasonToKeep(facts, plan)).toEqual(reason);
});

it.each([
  [1, 10, expect.stringContaining('InstallPlanPending')],
  [1, 600, undefined],
  [2, 10, undefined],
])('a second plan, with the generation at %i and an age of %i s', (installPlanGeneration, age, reason) => {
  const plan = object('InstallPlan', 'install-2', {
    spec: { clusterServiceVersionNames: ['anvil.v1.1.0'], approval: 'Manual', approved: false, generation: 2 },
    status: { phase: 'RequiresApproval' },
  });
  const input = inputOf([subscription('anvil', { status: { state: 'AtLatestKnown', installPlanGeneration } }), plan]);
  plan.metadata.creationTimestamp = new Date(input.clock.now - age * 1000).toISOString();
  const facts = namespaceFacts(commonFacts(input, []), namespaceModel(input.state, 'team'), () => input.state);
  expect(reasonToKeep(facts, plan)).toEqual(reason);
});
