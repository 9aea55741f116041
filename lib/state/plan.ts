import { gathered } from '@/lib/base/incremental';
import { isRecord, keyOf } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, InstallPlan, PlanStep, Subscription } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import { findBundle } from '@/lib/catalog/model';
import { readPropertiesText } from '@/lib/catalog/properties';
import { holdOf, isHeld, type Note } from './annotations';
import { subscribedPackage } from './catalogs';
import type { CatalogId, ClusterState } from './cluster-state';
import { inNamespace, partsOf } from './collection';
import { findCsv, installedCsv, PROPERTIES } from './csv';
import { GENERATED_BY } from './restorable';
import { awaitedCsv } from './unfinished-reinstall';

/** One CSV that a plan installs. A field is absent where neither the plan, the cluster nor the catalog says. */
export interface Move {
  csv: string;
  package?: string;
  to?: string;
  /** Absent on a first install. */
  replaces?: string;
  from?: string;
  catalog?: CatalogId;
  /** Absent for a dependency whose Subscription the plan has yet to create. */
  subscription?: string;
  /** Set where a reinstall has stopped the operator, and this waiting plan brings it back. */
  isStopped?: true;
}

/** Such as "grafana-operator 5.22.2 → 5.24.0". */
export function describeMove(move: Move): string {
  const from = move.from ?? move.replaces;
  return `${move.package ?? move.csv} ${from ? `${from} → ` : ''}${move.to ?? move.csv}`;
}

export function isWaiting({ spec, status }: InstallPlan): boolean {
  return status?.phase === 'RequiresApproval' && !spec?.approved;
}

/** Newest first. */
export function comparePlans(a: InstallPlan, b: InstallPlan): number {
  const created = ({ metadata }: InstallPlan): number => Date.parse(metadata.creationTimestamp ?? '') || 0;
  return (b.spec?.generation ?? 0) - (a.spec?.generation ?? 0) || created(b) - created(a);
}

/** A step's manifest is JSON: the object itself, or a pointer to the bundle's ConfigMap. */
export const parsedManifestOf = memoize((step: PlanStep): Record<string, unknown> | undefined => {
  try {
    const parsed: unknown = JSON.parse(step.resource?.manifest ?? '');
    return isRecord(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
});

/** What the plan itself says of each CSV. The steps are what OLM executes, so they count even if the spec omits them. */
const declaredMoves = memoize(({ spec, status }: InstallPlan): Move[] => {
  const csvSteps = (status?.plan ?? []).filter((step) => step.resource?.kind === 'ClusterServiceVersion');
  const names = [...(spec?.clusterServiceVersionNames ?? []), ...csvSteps.map((step) => step.resource?.name ?? '')];
  return [...new Set(names.filter(Boolean))].map((csv) => {
    const step = csvSteps.find(({ resource }) => resource?.name === csv);
    const lookup = status?.bundleLookups?.find(({ identifier }) => identifier === csv);
    const manifest = (step && parsedManifestOf(step)) ?? {};
    const inline = manifest as Partial<ClusterServiceVersion>;
    const facts = readPropertiesText(
      firstText(lookup?.properties, manifest.properties, inline.metadata?.annotations?.[PROPERTIES]),
    );
    const name = firstText(step?.resource?.sourceName, lookup?.catalogSourceRef?.name);
    const namespace = firstText(step?.resource?.sourceNamespace, lookup?.catalogSourceRef?.namespace);
    return {
      csv,
      package: firstText(facts?.packageName),
      to: firstText(facts?.version, inline.spec?.version),
      replaces: firstText(lookup?.replaces, manifest.replaces, inline.spec?.replaces),
      catalog: name && namespace ? { namespace, name } : undefined,
    };
  });
});

export function movesOf(state: ClusterState, plan: InstallPlan): Move[] {
  const { namespace } = plan.metadata;
  return declaredMoves(plan).map((move) => {
    const subscription = subscriptionMoved(state, inNamespace(state.subscriptions, namespace), move);
    const pkg = subscription && subscribedPackage(state, subscription);
    const running = subscription && installedCsv(state, subscription);
    // A first install keeps its bundle's `replaces`, which names nothing that runs here.
    const isFirstInstall =
      subscription !== undefined &&
      (isWaiting(plan) ? !subscription.status?.installedCSV : wasFirstInstall(state, plan, subscription, move));
    const runningOther = isWaiting(plan) && running?.metadata.name !== move.csv ? running?.metadata.name : undefined;
    const replaces = isFirstInstall ? undefined : (runningOther ?? move.replaces);
    const versionOf = (name: string | undefined): string | undefined =>
      findCsv(state, namespace, name)?.spec?.version ?? (pkg && findBundle(pkg, name)?.version);
    return {
      ...move,
      package: move.package ?? subscription?.spec?.name,
      to: move.to ?? versionOf(move.csv),
      replaces,
      from: versionOf(replaces),
      subscription: subscription?.metadata.name,
      ...(subscription && isWaiting(plan) && awaitedCsv(state, subscription) && { isStopped: true as const }),
    };
  });
}

/** The Subscriptions whose hold stops this plan. Such a hold is on upgrades, and keeps no operator from coming back. */
export function holdersOf(state: ClusterState, plan: InstallPlan): Subscription[] {
  const upgrades = ({ metadata }: Subscription): boolean =>
    movesOf(state, plan).some(({ subscription, replaces }) => replaces && subscription === metadata.name);
  return inNamespace(state.subscriptions, plan.metadata.namespace).filter((each) => isHeld(each) && upgrades(each));
}

/** The plan's own hold, or that of an operator which it upgrades. */
export function holdOnPlan(state: ClusterState, plan: InstallPlan): Note | undefined {
  return holdOf(plan) ?? holdersOf(state, plan).map(holdOf)[0];
}

/** Once a plan has run, only its place in the record tells a first install from an upgrade. */
function wasFirstInstall(
  state: ClusterState,
  plan: InstallPlan,
  { metadata, spec }: Subscription,
  move: Move,
): boolean {
  if (findCsv(state, metadata.namespace, move.replaces)) return false;
  if (spec?.startingCSV === move.csv || metadata.annotations?.[GENERATED_BY] === plan.metadata.name) return true;
  const older = inNamespace(state.installPlans, metadata.namespace).filter((other) => comparePlans(other, plan) > 0);
  const predates = (other: InstallPlan): boolean =>
    (other.metadata.creationTimestamp ?? '') < (metadata.creationTimestamp ?? '');
  // OLM keeps five plans, so the lack of an earlier one proves nothing unless the record reaches back far enough.
  const isRecordWhole = older.length >= (plan.spec?.generation ?? Infinity) - 1 || older.some(predates);
  const installedIt = ({ spec }: InstallPlan): unknown =>
    spec?.approved && spec.clusterServiceVersionNames?.includes(move.replaces ?? '');
  return isRecordWhole && !older.some(installedIt);
}

/** Owner references cannot tell: every Subscription in the namespace owns every plan. */
function subscriptionMoved(state: ClusterState, subscriptions: Subscription[], move: Move): Subscription | undefined {
  const offers = (subscription: Subscription): unknown => {
    const pkg = subscribedPackage(state, subscription);
    return pkg && findBundle(pkg, move.csv);
  };
  return (
    subscriptions.find(({ status }) => status?.currentCSV === move.csv) ??
    subscriptions.find(({ spec }) => move.package !== undefined && spec?.name === move.package) ??
    subscriptions.find(({ status }) => move.replaces !== undefined && status?.installedCSV === move.replaces) ??
    (move.package === undefined ? subscriptions.find(offers) : undefined)
  );
}

/** Whether the newer moves install, for each of the older ones, its CSV or another of its package. */
export function coversAll(newer: Move[], older: Move[]): boolean {
  const covers = (a: Move, b: Move): boolean => a.csv === b.csv || (a.package !== undefined && a.package === b.package);
  return older.length > 0 && older.every((move) => newer.some((other) => covers(other, move)));
}

function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === 'string' && value !== '');
}

const gatherWaiting = gathered((plans: InstallPlan[]) => plans.filter(isWaiting));

const oldestFirst = memoize((plans: InstallPlan[]): readonly InstallPlan[] => {
  const createdAt = ({ metadata }: InstallPlan): string => metadata.creationTimestamp ?? '';
  return plans.toSorted((a, b) => compareText(createdAt(a), createdAt(b)) || compareText(keyOf(a), keyOf(b)));
});

/** Oldest first. */
export function waitingPlans(state: ClusterState, namespace?: string): readonly InstallPlan[] {
  return oldestFirst(
    namespace
      ? inNamespace(state.installPlans, namespace).filter(isWaiting)
      : gatherWaiting(partsOf(state.installPlans.items)),
  );
}
