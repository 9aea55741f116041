import { findingsOf, runChecks, type Rule } from '@/lib/base/check/check';
import { known, unknown } from '@/lib/base/check/fact';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { versionsOf } from '@/lib/base/kube/schema';
import { memoize } from '@/lib/base/memoize';
import { asPredecessor } from '@/lib/preflight/aftermath';
import { clusterWith, soleRollout } from '@/lib/preflight/bundle-upgrade';
import type { BundleFacts, UpgradeCheck } from '@/lib/preflight/upgrade-check';
import type { ManifestFault, Shipped } from './manifest-check';

const ANY_TARGETS = unknown('No cluster was read.');

/** A CSV with only these fields. It has no name or version, so that it can equal another release's. */
export function csvWith(spec: ClusterServiceVersion['spec']): KubeObject {
  return {
    apiVersion: 'operators.coreos.com/v1alpha1',
    kind: 'ClusterServiceVersion',
    metadata: { name: '' },
    spec,
  } as KubeObject;
}

/** Labels and annotations often hold the release's version, and decide nothing here. */
export function withoutLabels<T extends KubeObject>(object: T): T {
  return { ...object, metadata: { name: object.metadata.name, namespace: object.metadata.namespace } };
}

export function withoutSchemas(crd: Crd): Crd {
  const { group, names, scope } = crd.spec ?? {};
  const versions = versionsOf(crd).map(({ name, served, storage }) => ({ name, served, storage }));
  return withoutLabels({ ...crd, spec: { group, names, scope, versions } } as Crd);
}

/** What the preflight would know on a cluster that holds `before` and nothing else. */
export function hopFacts(after: KubeObject[], before: KubeObject[] = []): BundleFacts {
  const named = (objects: KubeObject[], name: string): KubeObject[] =>
    objects.map((object) => (object.metadata.name ? object : { ...object, metadata: { name } }));
  const first = soleRollout(named(before, 'installed'), ANY_TARGETS);
  const rollout = soleRollout(
    named(after, 'next'),
    ANY_TARGETS,
    before.length > 0 ? asPredecessor(first.bundles[0]!) : undefined,
  );
  const cluster = clusterWith(first, [first, rollout]);
  for (const crd of before.filter(({ kind }) => kind === 'CustomResourceDefinition'))
    cluster.crds.set(crd.metadata.name, known(crd as Crd));
  return { bundle: rollout.bundles[0]!, rollout, cluster };
}

export const firstInstallFacts = memoize(({ objects, crds }: Shipped) =>
  hopFacts(objects.map((object) => (crds.includes(object as Crd) ? withoutSchemas(object as Crd) : object))),
);

export function faultsBy(check: UpgradeCheck, facts: BundleFacts): ManifestFault[] {
  return findingsOf(runChecks([check], facts)).map(({ summary, subject }) => ({ summary, object: subject }));
}

/** The preflight's rule, for the bundle's author. opm passes these faults, so they are warnings. */
export function forAuthors({ rule, title, about }: Rule, advice: string): Rule {
  return { rule, title, about, severity: 'warning', advice };
}
