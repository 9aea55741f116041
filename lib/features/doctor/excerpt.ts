import { join } from 'shlex';
import { trueCondition } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { isCatalogReady } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { namespacesOf } from '@/lib/state/collection';
import { clusterCatalogsIn, extensionsIn, installedOf, isServing } from '@/lib/state/extensions';
import { describeTargets, targetsOf } from '@/lib/state/install-modes';
import { isWaiting } from '@/lib/state/plan';

// People paste one object into a ticket. It shows something, and much less than its namespace would.

export interface Excerpt {
  /** One sentence for each object. */
  shows: string[];
  /** The commands that save what is missing. */
  collect: string;
}

const MAX_OBJECTS = 10;
const V0_KINDS = ['subscriptions', 'installplans', 'clusterserviceversions', 'operatorgroups', 'operatorconditions'];
const WORKLOADS = ['deployments', 'replicasets', 'pods', 'jobs', 'events'];

/** Whoever saves a whole namespace saves its group, and has CSVs or catalogs too. */
export function isExcerpt({
  subscriptions,
  csvs,
  installPlans,
  operatorGroups,
  catalogSources,
}: ClusterState): boolean {
  const lacksContext =
    operatorGroups.status === 'unknown' || (csvs.status === 'unknown' && catalogSources.status === 'unknown');
  return (
    lacksContext &&
    subscriptions.items.length <= 1 &&
    [csvs, installPlans].every((kind) => namespacesOf(kind).length <= 1)
  );
}

export function excerptOf(state: ClusterState): Excerpt | undefined {
  const { subscriptions, installPlans, csvs, operatorGroups, catalogSources } = state;
  const [extensions, clusterCatalogs] = [extensionsIn(state), clusterCatalogsIn(state)];
  const v0 = !isExcerpt(state)
    ? []
    : [
        ...subscriptions.items.map(describeSubscription),
        ...installPlans.items.map(
          (plan) =>
            `The plan for ${listOf(plan.spec?.clusterServiceVersionNames ?? []) || 'nothing'} ${isWaiting(plan) ? 'waits for approval' : plan.status?.phase ? `is ${plan.status.phase}` : 'has no status'}.`,
        ),
        ...csvs.items.map(
          ({ metadata, status }) =>
            `${metadata.name} ${status?.phase ? `is in phase ${status.phase}` : 'has no status'}.`,
        ),
        ...operatorGroups.items.map(
          (group) => `OperatorGroup ${group.metadata.name} targets ${describeTargets(targetsOf(group))}.`,
        ),
        ...catalogSources.items.map(
          (source) => `Catalog ${source.metadata.name} is ${isCatalogReady(source) ? 'ready' : 'not ready'}.`,
        ),
      ];
  const v1 =
    extensions.status !== 'unknown' && clusterCatalogs.status !== 'unknown'
      ? []
      : [
          ...extensions.items.map(
            (each) => `Extension ${each.metadata.name} has installed ${installedOf(each)?.name ?? 'nothing yet'}.`,
          ),
          ...clusterCatalogs.items.map(
            (each) => `ClusterCatalog ${each.metadata.name} is ${isServing(each) ? 'served' : 'not served'}.`,
          ),
        ];
  const shows = [...v0, ...v1];
  if (shows.length === 0 || shows.length > MAX_OBJECTS) return undefined;
  const inV0 = v0.length > 0 ? [subscriptions, installPlans, csvs, operatorGroups, catalogSources] : [];
  const homes = new Set([...inV0.flatMap(namespacesOf), ...extensions.items.map(({ spec }) => spec?.namespace)]);
  // A catalog's Pod, and the Jobs that unpack its bundles, are in the catalog's namespace.
  const ofCatalogs = subscriptions.items.map(({ spec }) => spec?.sourceNamespace).filter((name) => !homes.has(name));
  const own = [...(v0.length > 0 ? V0_KINDS.map((kind) => `${kind}.operators.coreos.com`) : []), ...WORKLOADS];
  const lists = [
    ...(v0.length > 0 ? [['catalogsources.operators.coreos.com', '--all-namespaces']] : []),
    ...(v1.length > 0 ? [['clusterextensions,clustercatalogs']] : []),
    ...[...homes].flatMap((name) => (name ? [[own.join(), `--namespace=${name}`]] : [])),
    ...ofCatalogs.flatMap((name) => (name ? [['pods,jobs,events', `--namespace=${name}`]] : [])),
  ];
  const commands = lists.map(
    (args, index) => `${join(['kubectl', 'get', ...args, '-o', 'yaml'])} ${index > 0 ? '>>' : '>'} cluster.yaml`,
  );
  return { shows, collect: commands.join('\n') };
}

function describeSubscription({ metadata, spec, status }: Subscription): string {
  const { installedCSV, currentCSV, conditions } = status ?? {};
  const needsApproval = trueCondition(conditions, 'InstallPlanPending')?.reason === 'RequiresApproval';
  const next =
    currentCSV && currentCSV !== installedCSV
      ? `, and ${needsApproval ? 'waits for approval of' : 'is on its way to'} ${currentCSV}`
      : '';
  const caveat = installedCSV ? ' Only the CSV shows whether the operator runs.' : '';
  return `Subscription ${metadata.name} asks for ${spec?.name ?? 'no package'}${spec?.channel ? ` from channel ${spec.channel}` : ''}. It has installed ${installedCSV ?? 'nothing'}${next}.${caveat}`;
}
