import { known, unknown } from '@/lib/base/check/fact';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import { servedVersionsOf } from '@/lib/base/kube/schema';
import { deletedCrds, hasConversionWebhook, storedVersionsOf } from './crd-replacements';
import { gvkKey, NOT_READ, objectKey, type ClusterFacts, type ResourceList } from './cluster-facts';
import { deploymentsOf, survivingDeployments } from './operator-pods';
import { shippedRbacSteps } from './permissions';
import { pruningSchemaOf, servedUnder } from './pruning';
import type { PlannedBundle, Rollout } from './rollout';

/** The cluster as a rollout leaves it, if it succeeds. What an unread manifest would change stays as it was. */
export function clusterAfter(cluster: ClusterFacts, rollout: Rollout): ClusterFacts {
  const after = {
    ...cluster,
    ...{ crds: new Map(cluster.crds), resources: new Map(cluster.resources) },
    ...{ objects: new Map(cluster.objects), served: new Map(cluster.served) },
  };
  for (const { kind, name, manifest } of rollout.steps) {
    if (!manifest.known) continue;
    if (kind === 'CustomResourceDefinition') replaceCrd(after, manifest.value as Crd);
    else after.objects.set(objectKey(kind, name), manifest);
  }
  for (const name of rollout.bundles.flatMap(deletedCrds)) after.crds.set(name, known(undefined));
  if (!cluster.deployments.known) return after;
  const written = rollout.bundles.flatMap(({ next, namespace, config }) =>
    next.known ? deploymentsOf(next.value, namespace, config) : [],
  );
  const replaced = rollout.bundles.flatMap(({ next, current }) =>
    next.known && current.known && current.value ? current.value.metadata.name : [],
  );
  const kept = survivingDeployments(cluster.deployments.value, {
    ...rollout,
    deletesFirst: [...(rollout.deletesFirst ?? []), ...replaced],
  }).filter(({ metadata }) => !written.some((each) => each.metadata.name === metadata.name));
  return { ...after, deployments: known([...kept, ...written]) };
}

function replaceCrd({ crds, resources, served }: ClusterFacts, planned: Crd): void {
  const { name } = planned.metadata;
  const existing = crds.get(name) ?? NOT_READ;
  // With its stored versions unknown, what follows could pass a check that the cluster would fail.
  if (!existing.known) return;
  const old = existing.value;
  const storedVersions = [...(old ? storedVersionsOf(old) : []), ...storedVersionsOf({ ...planned, status: {} })];
  crds.set(name, known({ ...planned, status: { storedVersions: [...new Set(storedVersions)] } }));

  const lists = (old && resources.get(name)) || new Map<string, ResourceList>();
  const sample: ResourceList = old
    ? ([...lists.values()].find((list) => list.known) ?? [...lists.values()][0] ?? NOT_READ)
    : known([]);
  const isConverted = hasConversionWebhook(planned) && sample.known && sample.value.length > 0;
  const converted: ResourceList = isConverted
    ? unknown(`Only its webhook can convert the resources of ${name}.`)
    : sample;
  const entries = servedVersionsOf(planned).map((version): [string, ResourceList] => {
    const list = lists.get(version.name) ?? converted;
    const serve = (resource: KubeObject): KubeObject =>
      servedUnder(pruningSchemaOf(planned, version), resource).resource;
    return [
      version.name,
      list.known ? known(list.value.map(serve)) : { ...unknown(list.reason), seen: list.seen?.map(serve) },
    ];
  });
  resources.set(name, new Map(entries));

  const markServed = (crd: Crd, isServed: boolean): void => {
    const [group, kind] = [crd.spec?.group ?? '', crd.spec?.names?.kind ?? ''];
    for (const { name: version } of servedVersionsOf(crd))
      served.set(gvkKey({ group, version, kind }), known(isServed));
  };
  if (old) markServed(old, false);
  markServed(planned, true);
}

/** How a bundle that has been applied looks to the one that replaces it. An unread one leaves its own predecessor. */
export function asPredecessor(bundle: PlannedBundle): Pick<PlannedBundle, 'current' | 'shippedBefore'> {
  const { next, current, steps, move, shippedBefore } = bundle;
  if (!next.known) return { current, shippedBefore };
  return {
    current: known({ ...next.value, status: current.known ? current.value?.status : undefined }),
    shippedBefore: shippedRbacSteps(steps, move.csv).map(({ kind, name }) => objectKey(kind, name)),
  };
}

/** Makes each bundle's predecessor the bundle of an earlier hop that it replaces. */
export function chainRollouts(rollouts: Rollout[]): Rollout[] {
  const applied = new Map<string | undefined, PlannedBundle>();
  return rollouts.map((rollout) => {
    const bundles = rollout.bundles.map((bundle) => {
      const earlier = applied.get(bundle.move.replaces);
      return earlier
        ? { ...bundle, ...asPredecessor(earlier), move: { ...bundle.move, from: earlier.move.to } }
        : bundle;
    });
    for (const bundle of bundles) applied.set(bundle.move.csv, bundle);
    return { ...rollout, bundles };
  });
}
