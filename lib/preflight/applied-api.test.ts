import { expect, test } from 'vitest';
import { runChecks } from '@/lib/base/check/check';
import { known } from '@/lib/base/check/fact';
import { toYaml } from '@/lib/base/documents/yaml';
import { parseManifests } from '@/lib/catalog/manifests';
import { appliedApi } from './applied-api';
import { soleRollout } from './bundle-upgrade';
import { gvkKey, noCluster } from './cluster-facts';
import missingApi from './checks/missing-api';
import { resolveSteps } from './steps';

const SERVED = [
  { group: 'operators.coreos.com', version: 'v1alpha1', kind: 'ClusterServiceVersion' },
  { group: 'rbac.authorization.k8s.io', version: 'v1', kind: 'ClusterRole' },
];
const read = (...objects) => parseManifests(objects.map((each) => ({ name: 'a.yaml', text: toYaml(each) }))).objects;

function outcomeOf(object, extension?) {
  const csv = { apiVersion: 'v1alpha1', kind: 'ClusterServiceVersion', metadata: { name: 'kettle.v1' } };
  const rollout = soleRollout(read(csv, { ...object, metadata: { name: 'extra' } }), known(['']));
  const served = new Map([
    ...rollout.steps.flatMap((step) => [step, appliedApi(step)]).map((api) => [gvkKey(api), known(false)]),
    ...SERVED.map((api) => [gvkKey(api), known(true)]),
  ]);
  const bundle = { ...rollout.bundles[0], extension };
  return runChecks([missingApi], { bundle, cluster: { ...noCluster('unread'), served }, rollout })[0].outcome;
}

test.each([
  [{ kind: 'ClusterRole', apiVersion: 'rbac.authorization.k8s.io/v1' }, 'passes', 'passes'],
  [{ kind: 'ClusterRole' }, 'passes', 'fails'],
  [{ kind: 'ClusterRole', apiVersion: 'rbac.authorization.k8s.io/v1beta1' }, 'passes', 'fails'],
  [{ kind: 'PodDisruptionBudget', apiVersion: 'policy/v1beta1' }, 'fails', 'fails'],
  [{ kind: 'CustomResourceDefinition', apiVersion: 'apiextensions.k8s.io/v1beta1' }, 'fails', 'fails'],
])('a bundle that ships %j %s under OLM v0, and %s under v1', (object, v0, v1) => {
  expect(outcomeOf(object)).toBe(v0);
  expect(outcomeOf(object, {})).toBe(v1);
});

test('the step of a CSV finds its file, though that spells `ApiVersion`', () => {
  const csv = {
    ApiVersion: 'operators.coreos.com/v1alpha1',
    kind: 'ClusterServiceVersion',
    metadata: { name: 'a.v1' },
  };
  const pointer = { kind: 'ConfigMap', name: 'a', namespace: 'b', catalogSourceName: 'c', catalogSourceNamespace: 'd' };
  const resource = { ...SERVED[0], name: 'a.v1', manifest: JSON.stringify(pointer) };
  const plan = { metadata: {}, status: { plan: [{ resource }] } };
  expect(resolveSteps(plan, () => known({ objects: read(csv), problems: [] }))[0].manifest.known).toBe(true);
});

test('a Secret loses its values, whatever its apiVersion', () => {
  const secrets = [undefined, 'v1', 'example.com/v1'].map((apiVersion) => ({
    ...(apiVersion && { apiVersion }),
    ...{ kind: 'Secret', metadata: { name: 'keys' }, stringData: { password: 'hunter2' } },
  }));
  expect(read(...secrets)).toHaveLength(3);
  expect(JSON.stringify(read(...secrets))).not.toContain('hunter2');
});
