import { findingsOf, runChecks } from '@/lib/base/check/check';
import { known, unknown } from '@/lib/base/check/fact';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import { versionsOf } from '@/lib/base/kube/schema';
import { asPredecessor } from '@/lib/preflight/aftermath';
import { clusterWith, soleRollout } from '@/lib/preflight/bundle-upgrade';
import { checks } from '@/lib/preflight/checks';
import { storedVersionsOf } from '@/lib/preflight/crd-replacements';
import { reviewPermissions, type PermissionChange } from '@/lib/preflight/permissions';

/** The failures that a bundle's author can foresee with no cluster, and how to avoid each. */
export const FIXES = {
  'immutable-selector': 'Keep the old selector, or rename the Deployment so that OLM creates a new one.',
  'crd-stored-version':
    'Keep that version in the CRD, with served: false if you like, until an earlier release has migrated the resources and removed it from status.storedVersions.',
  'unsupported-kind': 'Take the object out of the bundle, and have the operator create it.',
  'invalid-webhook':
    "In spec.webhookdefinitions, give each webhook its own name and rules for the operator's own API groups. A conversion webhook needs AllNamespaces as the only install mode.",
  'step-rejected': 'Give the field the value that Kubernetes accepts. To change an immutable field, rename the object.',
};

export type AuthorCause = keyof typeof FIXES;

/** By CRD, the versions that a cluster has stored. */
export type StoredVersions = Map<string, Set<string>>;

export interface EdgeResult {
  failures: { cause: AuthorCause; message: string }[];
  gained: PermissionChange[];
}

const ANY_TARGETS = unknown('No cluster was read.');

const crdsIn = (objects: KubeObject[]): Crd[] =>
  objects.filter(({ kind }) => kind === 'CustomResourceDefinition') as Crd[];

/** What a cluster has stored once it runs this bundle, after any of `earlier`. A version that it drops was migrated. */
export function storedAfter(objects: KubeObject[], earlier: StoredVersions[]): StoredVersions {
  return new Map(
    crdsIn(objects).map((crd) => {
      const { name } = crd.metadata;
      const listed = versionsOf(crd).map((version) => version.name);
      const inherited = earlier
        .flatMap((stored) => [...(stored.get(name) ?? [])])
        .filter((each) => listed.includes(each));
      return [name, new Set([...inherited, ...storedVersionsOf({ ...crd, status: {} })])];
    }),
  );
}

/** With no `before`, a first install. */
export function preflightEdge(after: KubeObject[], before?: KubeObject[], stored?: StoredVersions): EdgeResult {
  const first = soleRollout(before ?? [], ANY_TARGETS);
  const second = soleRollout(after, ANY_TARGETS, before && asPredecessor(first.bundles[0]!));
  const evidence = clusterWith(first, [first, second]);
  for (const crd of crdsIn(before ?? [])) {
    const versions = stored?.get(crd.metadata.name);
    if (versions) evidence.crds.set(crd.metadata.name, known({ ...crd, status: { storedVersions: [...versions] } }));
  }
  const bundle = second.bundles[0]!;
  const chosen = checks.filter(({ rule }) => rule in FIXES);
  const findings = findingsOf(runChecks(chosen, { bundle, rollout: second, cluster: evidence }));
  return {
    failures: findings.map(({ rule, summary }) => ({ cause: rule as AuthorCause, message: summary })),
    gained: before ? reviewPermissions(bundle, evidence).gained : [],
  };
}
