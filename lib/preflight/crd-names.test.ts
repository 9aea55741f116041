import { expect, test } from 'vitest';
import { runChecks } from '@/lib/base/check/check';
import { known } from '@/lib/base/check/fact';
import { soleRollout } from './bundle-upgrade';
import { noCluster } from './cluster-facts';
import requirementsNotMet from './checks/requirements-not-met';

const crd = (plural, names, group = 'example.com') => ({
  ...{ apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' },
  metadata: { name: `${plural}.${group}` },
  spec: { group, names: { plural, ...names }, versions: [{ name: 'v1', served: true, storage: true }] },
});

function requirements(existing) {
  const owned = [{ name: 'kettles.example.com', version: 'v1', kind: 'Kettle' }];
  const csv = {
    ...{ apiVersion: 'operators.coreos.com/v1alpha1', kind: 'ClusterServiceVersion' },
    ...{ metadata: { name: 'kettle.v2' }, spec: { customresourcedefinitions: { owned } } },
  };
  const rollout = soleRollout([csv, crd('kettles', { kind: 'Kettle', shortNames: ['kt'] })], known(['']));
  const cluster = { ...noCluster('unread'), crds: new Map([[existing.metadata.name, known(existing)]]) };
  return runChecks([requirementsNotMet], { bundle: rollout.bundles[0], cluster, rollout })[0];
}

test.each([
  ['its kind', crd('ks', { kind: 'Kettle', singular: 'k' }), 'Kettle'],
  ['its short name', crd('pots', { kind: 'Pot', shortNames: ['kt'] }), 'kt'],
  ['its plural, as a short name', crd('pots', { kind: 'Pot', shortNames: ['kettles'] }), 'kettles'],
  ['the kind of its list', crd('lists', { kind: 'KettleList' }), 'KettleList'],
])('a new CRD is never served where another of its group has %s', (_, existing, name) => {
  expect(requirements(existing)).toMatchObject({ findings: [{ brief: `another CRD has the name ${name}` }] });
});

test('the same names in another group, or on the CRD that it replaces, are no clash', () => {
  expect(requirements(crd('kettles', { kind: 'Kettle' }, 'other.example.com')).outcome).toBe('passes');
  expect(requirements(crd('kettles', { kind: 'Kettle' })).outcome).toBe('passes');
});
