import { groupBy } from '@/lib/base/group-by';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, InstallPlan, Subscription } from '@/lib/base/kube/olm';
import type { CatalogFilter } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { meetsRequirement } from '@/lib/catalog/requirements';
import { onlyCatalog } from '@/lib/changes/v1/extension';
import { describeConflict, type Conflict } from '@/lib/preflight/v1/ownership';
import { isSameVersion, resolveExtension, type Choice } from '@/lib/resolver/v1/resolve';
import { unsupportedDependencies, unsupportedInCsv } from '@/lib/resolver/v1/unsupported';
import { rangeRefusal } from '@/lib/resolver/v1/version-range';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace } from '@/lib/state/collection';
import { ownersOf, type CrdOwnership } from '@/lib/state/crd-ownership';
import { copiedFrom, factsOfCsv } from '@/lib/state/csv';
import { availableCatalogs, catalogGap, extensionsIn } from '@/lib/state/extensions';
import { describeOperator, type OperatorId } from '@/lib/state/operator';
import { isWaiting, movesOf } from '@/lib/state/plan';
import type { MoveRecord } from '@/lib/state/unfinished-move';

/** A v0 operator, or what an unfinished move has left of it. */
export interface MovingOperator {
  namespace: string;
  record: MoveRecord;
  subscription?: Subscription;
  csv?: ClusterServiceVersion;
}

export type Destination = { filter: CatalogFilter; choice: Choice } | { obstacle: string } | { gap: string };

/** The ClusterCatalog of highest priority that has the very version which runs, in the same channel if it can. */
export function destinationOf(
  state: ClusterState,
  { package: packageName, version, channel }: MoveRecord,
): Destination {
  if (extensionsIn(state).status === 'not-served') return { obstacle: 'OLM v1 is not installed on this cluster.' };
  const gap = catalogGap(state, {});
  if (gap) return { gap };
  const catalogs = availableCatalogs(state).toSorted((a, b) => b.priority - a.priority);
  const filters = [...(channel ? [{ channels: [channel] }] : []), {}].flatMap((channels) =>
    catalogs.map(({ name }) => ({ packageName, version, ...channels, selector: onlyCatalog(name) })),
  );
  const results = filters.map((filter) => ({ filter, result: resolveExtension(filter, catalogs) }));
  for (const { filter, result } of rangeRefusal(version) ? [] : results) {
    const choice = result.outcome === 'unknown' ? undefined : result.choice;
    if (choice && isSameVersion(choice.bundle, { version })) return { filter, choice };
  }
  const [unread] = results.flatMap(({ result }) => (result.outcome === 'unknown' ? [result.reason] : []));
  return unread
    ? { gap: unread }
    : { obstacle: `No ClusterCatalog that is served offers ${packageName} at ${version}, the version that runs.` };
}

/** What the operator's own objects and its neighbours say against a move. */
export function obstaclesInV0(state: ClusterState, operator: MovingOperator): string[] {
  const { namespace, record, subscription, csv } = operator;
  const config = Object.entries(subscription?.spec?.config ?? {}).filter(
    ([, value]) => Object.keys(value ?? {}).length > 0,
  );
  const unsupported = csv ? [...unsupportedInCsv(csv.spec ?? {}), ...unsupportedDependencies(factsOfCsv(csv))] : [];
  const plans = inNamespace(state.installPlans, namespace).filter((plan) => {
    const moves = movesOf(state, plan);
    const isOpen = plan.status?.phase === 'Installing' || (isWaiting(plan) && moves.length > 1);
    return isOpen && subscription && moves.some((move) => move.subscription === record.operator);
  });
  return [
    ...unsupported.map(({ words }) => `The bundle ${words}.`),
    ...(config.length > 0
      ? [
          `Its Subscription's config sets ${listOf(config.map(([key]) => key))}, which a ClusterExtension cannot express without an experimental feature gate.`,
        ]
      : []),
    ...(subscription && csv && csv.status?.phase !== 'Succeeded'
      ? [`Its CSV is ${csv.status?.phase ?? 'new'}, not Succeeded. Let its install or upgrade finish first.`]
      : []),
    ...plans.map(
      ({ metadata }) =>
        `Plan ${metadata.name} would install it under OLM v0 again. Let that plan finish, or delete it.`,
    ),
    ...obstaclesAmongNeighbours(state, operator),
  ];
}

/** A waiting plan that a neighbour owns too outlives the Subscription, and would install a second copy under OLM v0. */
export function plansLeftWaiting(state: ClusterState, { namespace, record }: MovingOperator): InstallPlan[] {
  return inNamespace(state.installPlans, namespace).filter(
    (plan) =>
      isWaiting(plan) &&
      plan.metadata.ownerReferences?.some(({ name }) => name !== record.operator) &&
      movesOf(state, plan).some((move) => move.package === record.package),
  );
}

/** Under OLM v1 a CRD has one owner, and deleting that owner deletes it. */
export function obstaclesOverCrds({ namespace, record }: MovingOperator, crds: CrdOwnership[]): string[] {
  // Once its Subscription is gone, the operator goes by the name of its CSV.
  const isItself = (owner: OperatorId): boolean =>
    owner.generation === 'v0' && owner.namespace === namespace && [record.operator, record.bundle].includes(owner.name);
  const shared = crds.flatMap((crd) =>
    ownersOf(crd)
      .filter((owner) => !isItself(owner))
      .map((owner) => ({ owner: describeOperator(owner), crd })),
  );
  return [...groupBy(shared, ({ owner }) => owner)].map(
    ([owner, alike]) =>
      `${owner} owns ${listOf(alike.map(({ crd }) => crd.name))} too, and under OLM v1 a CRD has one owner.`,
  );
}

function obstaclesAmongNeighbours(state: ClusterState, { namespace, record, csv }: MovingOperator): string[] {
  return state.csvs.items
    .filter((other) => other !== csv && !copiedFrom(other))
    .flatMap((other) => {
      const { name, namespace: home } = other.metadata;
      const { requires, packageName } = factsOfCsv(other);
      if (packageName === record.package)
        return [`${name} in ${home} runs the same package, which OLM v1 installs once for the whole cluster.`];
      const provider = csv && { ...factsOfCsv(csv), version: record.version };
      const depends =
        home === namespace &&
        provider &&
        requires.some((need) => meetsRequirement(need, record.package, provider) === true);
      return depends ? [`${name} depends on it, so OLM v0 would install it again.`] : [];
    });
}

/** Whether Kubernetes deletes the object once the operator's CSV, Subscription and Deployments are gone. */
export function goesWithOperator({ namespace, record, csv }: MovingOperator, { metadata }: KubeObject): boolean {
  const owners = [
    `${RESOURCES.csvs.kind} ${record.bundle}`,
    `${RESOURCES.subscriptions.kind} ${record.operator}`,
    ...(csv?.spec?.install?.spec?.deployments ?? []).map(({ name }) => `${RESOURCES.deployments.kind} ${name}`),
  ].map((owner) => owner.toLowerCase());
  const references = (metadata.namespace ?? namespace) === namespace ? (metadata.ownerReferences ?? []) : [];
  return (
    references.length > 0 && references.every(({ kind, name }) => owners.includes(`${kind} ${name}`.toLowerCase()))
  );
}

/** Of the bundle's objects that exist, OLM v1 must adopt those that outlive the CSV. */
export function sortConflicts(
  operator: MovingOperator,
  conflicts: Conflict[],
): { adopted: Conflict[]; obstacles: string[] } {
  const adopted: Conflict[] = [];
  const obstacles: string[] = [];
  for (const conflict of conflicts) {
    const { object, owner, csvs } = conflict;
    if (goesWithOperator(operator, object)) continue;
    const isItsOwn =
      csvs.length > 0 && csvs.every((each) => each === operator.csv) && !object.metadata.ownerReferences?.length;
    if (!owner || isItsOwn) adopted.push(conflict);
    // A CRD that another CSV owns has been named already.
    else if (object.kind !== RESOURCES.crds.kind || csvs.length === 0) obstacles.push(describeConflict(conflict));
    else if (csvs.every((each) => each === operator.csv) || !operator.csv)
      obstacles.push(`CRD ${object.metadata.name} has another owner.`);
  }
  return { adopted, obstacles };
}
