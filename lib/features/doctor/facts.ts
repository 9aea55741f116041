import { unknown, type Fact, type Unknown } from '@/lib/base/check/fact';
import type { Evidence } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import { trueCondition, type ObjectId } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, InstallPlan, OperatorGroup, Subscription } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { compareText, listOf } from '@/lib/base/text/words';
import { csvsOfOperator } from '@/lib/state/belonging';
import type { CatalogId, ClusterState } from '@/lib/state/cluster-state';
import type { Freshness } from '@/lib/state/collection';
import type { NamespaceModel } from '@/lib/state/namespace-model';
import type { Reader } from '@/lib/state/reader';
import type { DoctorCheck, DraftFinding } from './check';
import { readClaims, type Claim } from './claims';
import type { Clock } from './clock';
import { isExcerpt } from './excerpt';
import { isSameObject } from './finding';
import type { OlmReport } from './olm/inspect';

export type OlmController = 'catalog-operator' | 'olm-operator' | 'operator-controller-controller-manager';

/** What the doctor has to go on. */
export interface DoctorInput {
  state: ClusterState;
  read: Reader;
  /** Lists with no watch, which would not notice that a list has begun to fail. */
  probe: Reader;
  /** The last lines of the log of one of OLM's Deployments. */
  log(controller: OlmController): Promise<Fact<{ pod: ObjectId; lines: string[] }>>;
  /** For a snapshot, it stands at the time when that was taken. */
  clock: Clock;
  /** What it lacks is then out of reach, and an absent part of OLM is unknown, not missing. */
  isSnapshot: boolean;
}

/** What every check gets, wherever it looks. */
export interface CommonFacts extends DoctorInput {
  /** In root order. */
  checks: readonly DoctorCheck[];
  /** By the checks that have run so far. */
  found: DraftFinding[];
  failedReads: Unknown[];
  /** Like `read`, for a look that no diagnosis depends on: what it may not read is not listed as unchecked. */
  search: Reader;
}

/** One namespace, which is what OLM resolves and so what a check judges. Its `state` holds that namespace alone. */
export interface OlmNamespaceFacts extends CommonFacts {
  scope: 'inNamespace';
  namespace: string;
  model: NamespaceModel;
  /** Without those that are being deleted, like `csvs`. */
  subscriptions: Subscription[];
  csvs: ClusterServiceVersion[];
  /** Newest first. */
  plans: InstallPlan[];
  groups: OperatorGroup[];
  /** OLM writes one error on every Subscription, so there is rarely more than one. */
  resolutionErrors: { message: string; claims: Claim[]; carriers: Subscription[] }[];
  /** A few objects that someone saved, such as one Subscription. They say nothing of their neighbours, nor of the time. */
  isExcerpt: boolean;
  /** For other namespaces' OperatorGroups and CatalogSources. Asking makes the diagnosis depend on them. */
  wholeCluster(): ClusterState;
  csvsOf(subscription: Subscription): ClusterServiceVersion[];
  subscribersOf(csv: ClusterServiceVersion): Subscription[];
}

/** OLM's report, in one namespace, that it cannot use a catalog. */
export interface CatalogComplaint {
  catalog: CatalogId;
  namespace: string;
  evidence: Evidence[];
}

/** For what no one namespace shows: OLM itself, the catalogs and the CRDs. */
export interface WholeClusterFacts extends CommonFacts {
  scope: 'inCluster';
  /** Set where the caller asks about this namespace alone. */
  onlyNamespace?: string;
  /** Of the namespaces that were diagnosed. */
  models: NamespaceModel[];
  olm: OlmReport;
  complaints: CatalogComplaint[];
}

export function commonFacts(input: DoctorInput, checks: readonly DoctorCheck[]): CommonFacts {
  const failedReads: Unknown[] = [];
  const read: Reader = async (type, query) => {
    const collection = await input.read(type, query);
    const reason = gapIn({ ...collection, namespaces: undefined });
    if (reason) failedReads.push(unread(`${type.kind}s`, reason));
    return collection;
  };
  return { ...input, checks, found: [], failedReads, read, search: input.read };
}

export function namespaceFacts(
  common: CommonFacts,
  model: NamespaceModel,
  wholeCluster: () => ClusterState,
): OlmNamespaceFacts {
  const { state } = model;
  const subscriptions = model.subscriptions
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .sort((a, b) => compareText(a.metadata.name, b.metadata.name));
  const csvsOf = memoize((subscription: Subscription) => csvsOfOperator(state, subscription));
  return {
    ...common,
    scope: 'inNamespace',
    state,
    wholeCluster,
    namespace: model.namespace,
    model,
    subscriptions,
    csvs: model.csvs.filter(({ metadata }) => !metadata.deletionTimestamp),
    plans: model.plans,
    groups: model.operatorGroups,
    resolutionErrors: [...groupBy(subscriptions, resolutionErrorOf)].flatMap(([message, carriers]) =>
      message === undefined ? [] : [{ message, claims: readClaims(message), carriers }],
    ),
    isExcerpt: isExcerpt(common.state),
    csvsOf,
    subscribersOf: (csv) => subscriptions.filter((subscription) => csvsOf(subscription).includes(csv)),
  };
}

function resolutionErrorOf({ status }: Subscription): string | undefined {
  const condition = trueCondition(status?.conditions, 'ResolutionFailed');
  return condition && (condition.message ?? condition.reason ?? '');
}

/** Whether an earlier finding is about this object, or quotes it. */
export function isAccountedFor({ found }: CommonFacts, id: ObjectId): boolean {
  return found.some(
    ({ subject, evidence }) => isSameObject(subject, id) || evidence.some(({ object }) => isSameObject(object, id)),
  );
}

/** Why a collection cannot be relied on, if it cannot. */
export function gapIn({ status, reason, since, namespaces }: Freshness): string | undefined {
  if (status === 'stale')
    return `The connection has been down${since ? ` since ${since}` : ''}, so this may be out of date.`;
  if (status === 'loading') return 'It is still being read.';
  if (status !== 'ready' && status !== 'not-served') return reason ?? `It is ${status}.`;
  return namespaces && `Only ${listOf(namespaces) || 'no namespace'} could be read.`;
}

export function unread(what: string, reason: string): Unknown {
  return { ...unknown(reason), what };
}

/** `flatMap`, for a look that reads from the cluster. */
export async function inEach<Item, Result>(items: Item[], look: (item: Item) => Promise<Result[]>): Promise<Result[]> {
  return (await Promise.all(items.map(look))).flat();
}
