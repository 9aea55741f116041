import type { Check, Rule } from '@/lib/base/check/check';
import type { Fact, Unknown } from '@/lib/base/check/fact';
import { groupBy } from '@/lib/base/group-by';
import { keyOf, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, Subscription } from '@/lib/base/kube/olm';
import type { CatalogFilter } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/text/words';
import { extensionNameFor, onlyCatalog } from '@/lib/changes/v1/extension';
import { describeFailures, notCheckedIn, reasonsNotChecked, type Review } from '@/lib/preflight/review';
import type { ExtensionReview } from '@/lib/preflight/v1/extension-review';
import { describeConflict, type OwnershipConflict } from '@/lib/preflight/v1/ownership';
import type { V1Platform } from '@/lib/preflight/v1/platform';
import { isSameVersion, resolveExtension, type SelectedBundle } from '@/lib/resolver/v1/resolve';
import { rangeRefusal } from '@/lib/resolver/v1/version-range';
import type { ClusterState } from '@/lib/state/cluster-state';
import type { CrdOwnership } from '@/lib/state/crd-ownership';
import { copiedFrom, factsOfCsv } from '@/lib/state/csv';
import {
  availableCatalogs,
  catalogGap,
  extensionModels,
  extensionsIn,
  type ExtensionModel,
} from '@/lib/state/extensions';
import type { MoveRecord } from '@/lib/state/unfinished-move';

/** A v0 operator, or what an unfinished move has left of it. */
export interface MovingOperator {
  namespace: string;
  record: MoveRecord;
  subscription?: Subscription;
  csv?: ClusterServiceVersion;
}

/** What a move to OLM v1 is judged on. */
export interface MoveFacts {
  state: ClusterState;
  operator: MovingOperator;
  /** The package of another move in the namespace that has not finished. */
  otherMove: Fact<string | undefined>;
  platform: V1Platform;
  crds: CrdOwnership[];
  destination: Destination;
  /** The installer's name, where an account that olmscope did not make has it. */
  takenAccount?: string;
  /** Of installing the same version as an extension. Absent where it has nowhere to go. */
  review?: ExtensionReview;
  /** Its CRDs, and the resources of each. */
  stored: Fact<KubeObject[]>[];
  /** Of the upgrade that would come next under OLM v1. */
  next?: ExtensionReview;
  /** For what the cluster could not show. No snapshot is expected to hold it all, and none is ever moved from. */
  unread(reason: string): Unknown;
}

interface MoveCheck extends Rule {
  appliesTo?(facts: MoveFacts): boolean;
  /** A finding is its summary alone, since each is about the operator that moves. */
  run(facts: MoveFacts): Iterable<string | Unknown>;
}

export function moveCheck({ run, ...rule }: MoveCheck): Check<MoveFacts> {
  return {
    ...rule,
    run: (facts: MoveFacts) => {
      const subject = { namespace: facts.operator.namespace, package: facts.operator.record.package };
      return [...run(facts)].map((seen) => (typeof seen === 'string' ? { subject, summary: seen } : seen));
    },
  };
}

export type Destination = { filter: CatalogFilter; choice: SelectedBundle } | { obstacle: string } | { gap: string };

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

/** The extension that has the package already, or the name that a move would give it. */
export function namesakeOf(state: ClusterState, packageName: string): ExtensionModel | undefined {
  const name = extensionNameFor(packageName);
  return extensionModels(state).find((model) => model.name === name || model.filter.packageName === packageName);
}

const csvsByPackage = memoize((csvs: ClusterServiceVersion[]) =>
  groupBy(
    csvs.filter((csv) => !copiedFrom(csv)),
    (csv) => factsOfCsv(csv).packageName,
  ),
);

export function csvsOfPackage(state: ClusterState, packageName: string): ClusterServiceVersion[] {
  return csvsByPackage(state.csvs.items).get(packageName) ?? [];
}

const MAX_NAMED = 3;

/** Names a few and counts the rest, since a package may run in thousands of namespaces. */
export function nameOthers<T>(
  all: T[],
  isItself: (item: T) => boolean,
  nameOf: (item: T) => string,
): { names: string; count: number } {
  const others = all.filter((item) => !isItself(item));
  const rest = others.length - MAX_NAMED;
  const named = [...others.slice(0, MAX_NAMED).map(nameOf), ...(rest > 0 ? [`${rest.toLocaleString('en')} more`] : [])];
  return { names: listOf(named), count: others.length };
}

export interface NextUpgrade {
  version: string;
  outcome: 'accepted' | 'refused' | 'unknown';
  reasons: string[];
}

/** The checks by which OLM v1 itself, or the API server under it, refuses a bundle. */
const REFUSALS = ['crd-upgrade-unsafe', 'unsupported-bundle', 'unsupported-kind', 'missing-api', 'immutable-selector'];

/** An operator can move and then be stranded, since OLM v1 refuses much that OLM v0 would have installed next. */
export function nextUpgradeOf({ checks, upgrade }: Review): NextUpgrade {
  const { csv, to: version = csv } = upgrade.moves[0]!;
  const own = checks.filter(({ rule }) => REFUSALS.includes(rule));
  const [refusals, gaps] = [describeFailures(own), reasonsNotChecked(notCheckedIn(own))];
  if (refusals.length > 0) return { version, outcome: 'refused', reasons: refusals };
  return { version, outcome: gaps.length > 0 ? 'unknown' : 'accepted', reasons: gaps };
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
  conflicts: OwnershipConflict[],
): { adopted: OwnershipConflict[]; obstacles: string[] } {
  const isItsCsv = (csv: KubeObject): boolean => operator.csv !== undefined && keyOf(csv) === keyOf(operator.csv);
  const adopted: OwnershipConflict[] = [];
  const obstacles: string[] = [];
  for (const conflict of conflicts) {
    const { object, owner, csvs } = conflict;
    if (goesWithOperator(operator, object)) continue;
    const isItsOwn = csvs.length > 0 && csvs.every(isItsCsv) && !object.metadata.ownerReferences?.length;
    if (!owner || isItsOwn) adopted.push(conflict);
    // A CRD that another CSV owns has been named already.
    else if (object.kind !== RESOURCES.crds.kind || csvs.length === 0) obstacles.push(describeConflict(conflict));
    else if (csvs.every(isItsCsv) || !operator.csv) obstacles.push(`CRD ${object.metadata.name} has another owner.`);
  }
  return { adopted, obstacles };
}
