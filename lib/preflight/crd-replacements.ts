import type { Fact, Unknown } from '@/lib/base/check/fact';
import type { Subject } from '@/lib/base/check/finding';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { versionsOf } from '@/lib/base/kube/schema';
import { memoize } from '@/lib/base/memoize';
import { crdNamesOf } from '@/lib/state/operator';
import { NOT_READ, type ClusterFacts, type ResourceList } from './cluster-facts';
import { stepsOfKind, summaryOf, unreadManifests, type PlannedBundle } from './rollout';

export interface CrdReplacement {
  existing: Crd;
  planned: Fact<Crd>;
  resourcesAt: (version: string) => ResourceList;
}

/** The CRDs that a bundle ships. Where its manifests are unread, those that its CSV owns stand for them. */
export const plannedCrds = memoize((bundle: PlannedBundle): Map<string, Fact<Crd>> => {
  const summary = summaryOf(bundle);
  const { unread } = bundle;
  const presumed = unread && summary.known ? crdNamesOf(summary.value) : [];
  return new Map([
    ...presumed.map((name): [string, Fact<Crd>] => [name, unreadManifests(unread!)]),
    ...stepsOfKind(bundle.steps, 'CustomResourceDefinition').map(({ name, manifest }): [string, Fact<Crd>] => [
      name,
      manifest as Fact<Crd>,
    ]),
  ]);
});

/** Each CRD of the cluster that a bundle overwrites. One that the cluster lacks is only created, and harms nothing. */
export function crdReplacements(bundle: PlannedBundle, { crds, resources }: ClusterFacts): Fact<CrdReplacement>[] {
  const unlisted = bundle.unread && !summaryOf(bundle).known ? [unreadManifests(bundle.unread)] : [];
  const listed = [...plannedCrds(bundle)].flatMap(([name, planned]): Fact<CrdReplacement>[] => {
    const existing = crds.get(name) ?? NOT_READ;
    if (!existing.known) return [existing];
    const resourcesAt = (version: string): ResourceList => resources.get(name)?.get(version) ?? NOT_READ;
    return existing.value ? [{ known: true, value: { existing: existing.value, planned, resourcesAt } }] : [];
  });
  return [...unlisted, ...listed];
}

/** What `judge` says of each CRD that a bundle replaces, and what could not be read. */
export function forEachUpdate<T>(
  bundle: PlannedBundle,
  cluster: ClusterFacts,
  judge: (existing: Crd, planned: Crd, resourcesAt: CrdReplacement['resourcesAt']) => T[],
): (T | Unknown)[] {
  return crdReplacements(bundle, cluster).flatMap((replacement): (T | Unknown)[] => {
    if (!replacement.known) return [replacement];
    const { existing, planned, resourcesAt } = replacement.value;
    return planned.known ? judge(existing, planned.value, resourcesAt) : [planned];
  });
}

export function crdSubject({ kind, metadata: { name } }: Crd): Subject {
  return { kind, name };
}

export function isConversionFailure(existing: Crd, list: ResourceList): boolean {
  return !list.known && !!list.failed && (hasConversionWebhook(existing) || /conversion webhook/.test(list.reason));
}

/** The CRDs that OLM v1 deletes with all their resources, as far as is known. OLM v0 deletes none. */
export function deletedCrds(bundle: PlannedBundle): string[] {
  const { installedCrds, unread } = bundle;
  return installedCrds?.known && !unread ? installedCrds.value.filter((name) => !plannedCrds(bundle).has(name)) : [];
}

export function storedVersionsOf(crd: Crd): string[] {
  return crd.status?.storedVersions ?? versionsOf(crd).flatMap(({ name, storage }) => (storage ? name : []));
}

export function hasConversionWebhook({ spec }: Crd): boolean {
  return spec?.conversion?.strategy === 'Webhook';
}
