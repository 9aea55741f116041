import { known, outOfReach, type Fact } from '@/lib/base/check/fact';
import type { KubeObject } from '@/lib/base/kube/objects';
import { chainRollouts, clusterAfter } from './aftermath';
import { noCluster, objectKey, type ClusterFacts } from './cluster-facts';
import { judge, type JudgedHop } from './judge';
import { rolloutOf, unreadManifests, type BundleContents, type BundleSetting, type Rollout } from './rollout';

const ANY_NAMESPACE = "the operator's namespace";
const NO_CLUSTER = 'No cluster was read.';

export type CatalogBundle = Pick<BundleSetting, 'move' | 'extension' | 'installedCrds'> & { contents: BundleContents };

/** A route through a catalog, from its first bundle to its last, and the return from there to the first. */
export function judgeWithoutCluster(bundles: CatalogBundle[]): {
  hops: JudgedHop[];
  back: JudgedHop;
} {
  const [start] = bundles as [CatalogBundle];
  const setting = (bundle: CatalogBundle, replaces?: string): Parameters<typeof rolloutOf>[0] => [
    {
      ...bundle,
      move: { ...bundle.move, replaces },
      namespace: ANY_NAMESPACE,
      targets: outOfReach(NO_CLUSTER),
      current: unread ?? known(undefined),
      shippedBefore: [],
    },
  ];
  const { objects } = start.contents;
  const unread = objects.known
    ? undefined
    : unreadManifests(`${start.move.csv}, where the route starts, cannot be read. ${objects.reason}`);
  const route = bundles.map((bundle, index) => rolloutOf(setting(bundle, bundles[index - 1]?.move.csv)));
  const [installed, ...rest] = chainRollouts(route) as [Rollout, ...Rollout[]];
  let cluster = unread ? noCluster(NO_CLUSTER) : clusterWith(installed, route);
  const judged = [...rest, rolloutOf(setting(start), [bundles.at(-1)!.move.csv])].map((rollout) => {
    const hop = { rollout, cluster, review: judge(rollout, cluster) };
    cluster = clusterAfter(cluster, rollout);
    return hop;
  });
  return { hops: judged.slice(0, -1), back: judged.at(-1)! };
}

/** The rollout of one bundle, given as its objects. */
export function soleRollout(
  objects: KubeObject[],
  targets: Fact<string[]>,
  predecessor?: Pick<BundleSetting, 'current' | 'shippedBefore'>,
): Rollout {
  const csv = objects.find(({ kind }) => kind === 'ClusterServiceVersion');
  const old = predecessor?.current.known ? predecessor.current.value : undefined;
  const move = { csv: csv?.metadata.name ?? 'the bundle', replaces: old?.metadata.name, from: old?.spec?.version };
  const setting = {
    namespace: ANY_NAMESPACE,
    move,
    targets,
    current: known(undefined),
    shippedBefore: [],
    ...predecessor,
  };
  return rolloutOf([{ ...setting, contents: { objects: known(objects) } }]);
}

/** A cluster that holds what one rollout installed, nothing else of `related`, and resources that are unknown. */
export function clusterWith(installed: Rollout, related: Rollout[]): ClusterFacts {
  const steps = related.flatMap((rollout) => rollout.steps);
  const empty: ClusterFacts = {
    ...noCluster(NO_CLUSTER),
    crds: new Map(
      steps.filter(({ kind }) => kind === 'CustomResourceDefinition').map(({ name }) => [name, known(undefined)]),
    ),
    objects: new Map(steps.map(({ kind, name }) => [objectKey(kind, name), known(undefined)])),
    deployments: known([]),
  };
  const after = clusterAfter(empty, installed);
  const resources = [...after.resources].map(
    ([name, lists]) => [name, new Map([...lists.keys()].map((version) => [version, outOfReach(NO_CLUSTER)]))] as const,
  );
  return { ...after, resources: new Map(resources) };
}
