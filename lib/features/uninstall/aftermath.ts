import { keyOf, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import type { Requirement } from '@/lib/catalog/properties';
import { meetsRequirement } from '@/lib/catalog/requirements';
import type { Forecast, ResolvedBundle } from '@/lib/resolver/v0/result';
import { isHeld } from '@/lib/state/annotations';
import { csvsOfOperator, isOfPackage } from '@/lib/state/belonging';
import type { ClusterState } from '@/lib/state/cluster-state';
import { csvsOfSubscription, factsOfCsv, isCopy, originalCsvs } from '@/lib/state/csv';
import { forecastAfter, namespaceModel, type InstalledOperator } from '@/lib/state/namespace-model';
import { isManual } from '@/lib/state/approval-mode';
import { isWaiting } from '@/lib/state/plan';
import type { Member } from '@/lib/state/operator-objects/member';
import type { Removal } from './views';

/** What an uninstall deletes of OLM's own objects, and what OLM does next. */
export interface Aftermath {
  /** The operator, with only the CSVs that go. */
  operator: InstalledOperator;
  packageName?: string;
  /** CSVs of the same package that keep running, with the other Subscription that names each, if one does. */
  survivors: { csv: ClusterServiceVersion; keeper?: Subscription }[];
  /** Unfinished plans that would install it again. A neighbour owns them too, so they would outlive its Subscription. */
  sharedPlans: InstallPlan[];
  dependents: ClusterServiceVersion[];
  /** The other Subscriptions of the namespace. */
  neighbours: Subscription[];
  without: Forecast;
  forecast: Forecast;
  /** The bundle with which OLM brings it back. */
  returns?: ResolvedBundle;
  /** The neighbours' upgrades that only its Manual approval was holding. */
  released: ResolvedBundle[];
  /** Whether OLM acts on the forecast at once. If not, `returns` and `released` wait for a later plan. */
  writesPlan: boolean;
  /** A neighbour's plan that goes on waiting: its approval was decided when it was written. */
  stillWaiting?: InstallPlan;
}

export function aftermathOf(state: ClusterState, found: InstalledOperator): Aftermath {
  const { namespace, subscription } = found;
  const model = namespaceModel(state, namespace);
  const neighbours = model.subscriptions.filter(({ metadata }) => metadata.name !== subscription?.metadata.name);
  const keeperOf = (csv: ClusterServiceVersion): Subscription | undefined =>
    neighbours.find((other) => csvsOfSubscription(state, other).includes(csv));
  const csvs = subscription ? csvsOfOperator(state, subscription).filter((csv) => !keeperOf(csv)) : found.csvs;
  const packageName = subscription?.spec?.name ?? (csvs[0] && factsOfCsv(csvs[0]).packageName);
  const isSamePackage = (csv: ClusterServiceVersion): boolean =>
    subscription
      ? isOfPackage(state, csv, subscription)
      : Boolean(packageName) && factsOfCsv(csv).packageName === packageName;
  const survivors = model.csvs
    .filter((csv) => !csvs.includes(csv) && (isSamePackage(csv) || found.csvs.includes(csv)))
    .map((csv) => ({ csv, keeper: keeperOf(csv) }));
  const isTwinned = neighbours.some(({ spec }) => spec?.name === packageName);
  const isUnfinished = ({ status }: InstallPlan): boolean => status?.phase !== 'Complete' && status?.phase !== 'Failed';
  const isShared = ({ metadata }: InstallPlan): boolean =>
    metadata.ownerReferences?.some(({ name }) => neighbours.some((other) => other.metadata.name === name)) ?? false;

  const removed: KubeObject[] = [...(subscription ? [subscription] : []), ...csvs];
  const forecast = forecastAfter(state, namespace, { remove: removed });
  const planned = forecast.steps.flat();
  const opensGate = subscription !== undefined && isManual(subscription) && !neighbours.some(isManual);
  // With a second Subscription to the package, the plan is as much that one's.
  const sharedPlans = isTwinned ? [] : found.plans.filter((plan) => isUnfinished(plan) && isShared(plan));
  const isOn = ({ status }: Subscription, plan: InstallPlan): boolean =>
    status?.installPlanRef?.name === plan.metadata.name;
  // Mirrors `syncResolvingNamespace`: there is a new plan only when an existing Subscription gets another currentCSV.
  const writesPlan = (forecast.steps[0] ?? []).some(({ subscription: name, bundle }) => {
    const moved = neighbours.find(({ metadata }) => metadata.name === name);
    return moved && (moved.status?.currentCSV !== bundle || sharedPlans.some((plan) => isOn(moved, plan)));
  });
  return {
    operator: { ...found, csvs },
    packageName,
    survivors,
    sharedPlans,
    writesPlan,
    stillWaiting: writesPlan
      ? undefined
      : model.plans.find((plan) => isWaiting(plan) && neighbours.some((other) => isOn(other, plan))),
    dependents: dependentsOf(state, csvs, packageName),
    neighbours,
    without: model.forecast,
    forecast,
    returns: planned.find((bundle) => bundle.package === packageName && !bundle.replaces),
    released: opensGate ? planned.filter((bundle) => bundle.package !== packageName) : [],
  };
}

/** Whether some version of the operator runs in the namespace afterwards, or will again. */
export function goesOnRunning({ survivors, returns }: Aftermath): boolean {
  return survivors.length > 0 || returns !== undefined;
}

/** Why this is less than an uninstall, where it is. */
export function describeSurvival({ survivors, returns, neighbours, writesPlan }: Aftermath): string[] {
  const needers = listOf([...new Set(returns?.requiredBy.map(({ bundle }) => bundle))]);
  const because = returns?.isNewDependency
    ? `${needers} requires it`
    : `Subscription ${returns?.subscription} asks for it too`;
  const when = !writesPlan
    ? 'The next plan that runs in this namespace installs'
    : neighbours.some(isManual)
      ? 'OLM writes a plan that installs'
      : 'OLM then installs';
  return [
    ...survivors.map(({ csv: { metadata }, keeper }) =>
      keeper
        ? `${metadata.name} keeps running, because Subscription ${keeper.metadata.name} names it too.`
        : `${metadata.name} keeps running, because it does not belong to this Subscription. To stop it, uninstall it from its own page.`,
    ),
    ...(returns ? [`It does not stay away. ${when} ${returns.bundle} again, because ${because}.`] : []),
  ];
}

export function describeEffectsOnOthers(aftermath: Aftermath): string[] {
  const { operator, dependents, neighbours, sharedPlans, without, forecast, returns, released, stillWaiting } =
    aftermath;
  const { namespace, subscription, csvs } = operator;
  const names = (objects: KubeObject[]): string => listOf(objects.map(({ metadata }) => metadata.name));
  const opensGate = subscription && isManual(subscription) && neighbours.length > 0 && !neighbours.some(isManual);
  const known = new Set(without.conflicts.map(({ message }) => message));
  const dueAnyway = new Set(without.steps.flat().map(({ bundle }) => bundle));
  const freed = forecast.steps
    .flat()
    .filter((each) => each !== returns && !dueAnyway.has(each.bundle) && !released.includes(each));
  const upgrades = (some: ResolvedBundle[]): string =>
    listOf(
      some.map(({ bundle }) => bundle),
      Infinity,
    );
  const converted = csvs
    .flatMap(({ spec }) => spec?.webhookdefinitions ?? [])
    .flatMap(({ conversionCRDs }) => conversionCRDs ?? []);
  const isUnsure = neighbours.length > 0 && !returns && ['unknown', 'ambiguous'].includes(forecast.outcome);
  return [
    dependents.length > 0 &&
      `${listOf(dependents.map(keyOf), Infinity)} ${dependents.length > 1 ? 'depend' : 'depends'} on it, and may stop working.`,
    ...forecast.conflicts
      .filter(({ message }) => !known.has(message))
      .map(({ message }) => `Afterwards OLM installs and upgrades nothing in ${namespace}. ${message}`),
    isUnsure &&
      `What OLM does next in ${namespace} cannot be told, and it may install the operator again. ${forecast.ending}`,
    ...sharedPlans.map(
      (plan) =>
        `Plan ${plan.metadata.name} would bring the operator back, so it is deleted too${isHeld(plan) ? ', with the hold on it' : ''}. OLM writes a new plan for whatever else it holds.`,
    ),
    opensGate &&
      `It is the only Manual Subscription here, so ${names(neighbours)} will upgrade without approval from now on.`,
    released.length > 0 &&
      (stillWaiting
        ? `Plan ${stillWaiting.metadata.name} goes on waiting. Once it is approved or deleted, OLM installs ${upgrades(released)} without asking again.`
        : `OLM then installs ${upgrades(released)} without asking.`),
    freed.length > 0 && `With it gone, OLM goes on to ${upgrades(freed)}.`,
    converted.length > 0 &&
      `OLM turns off the conversion webhook of ${listOf([...new Set(converted)])}, so resources that are stored at one version are no longer converted to another.`,
  ].filter((effect) => typeof effect === 'string');
}

/** The forecast of the namespace afterwards, in words. */
export function describeWhatFollows({ operator, neighbours, forecast, writesPlan, stillWaiting }: Aftermath): string {
  if (neighbours.length === 0)
    return `No Subscription is left in ${operator.namespace}, so OLM installs nothing more there.`;
  const when =
    writesPlan || forecast.steps.length === 0
      ? undefined
      : stillWaiting
        ? `That begins when plan ${stillWaiting.metadata.name} is approved.`
        : 'That begins only when a Subscription here is added or has an upgrade.';
  const approval = forecast.steps.length > 0 && neighbours.some(isManual) && 'Each plan waits for approval.';
  return [forecast.explanation, when, approval].filter(Boolean).join(' ');
}

/** The operators that need one of these CSVs: neighbours by any requirement, and others by its CRDs. */
function dependentsOf(
  state: ClusterState,
  csvs: ClusterServiceVersion[],
  packageName: string | undefined,
): ClusterServiceVersion[] {
  const needs = (other: ClusterServiceVersion, csv: ClusterServiceVersion): boolean => {
    const isNeighbour = other.metadata.namespace === csv.metadata.namespace;
    const facts = factsOfCsv(csv);
    return factsOfCsv(other).requires.some(
      (requirement) =>
        (isNeighbour || (requirement.type === 'gvk' && !hasOwnProvider(state, other, requirement))) &&
        meetsRequirement(requirement, facts.packageName ?? packageName ?? '', facts),
    );
  };
  return state.csvs.items.filter(
    (other) => !isCopy(other) && !csvs.includes(other) && csvs.some((csv) => needs(other, csv)),
  );
}

function hasOwnProvider(state: ClusterState, csv: ClusterServiceVersion, requirement: Requirement): boolean {
  return originalCsvs(state, csv.metadata.namespace).some((neighbour) =>
    meetsRequirement(requirement, '', factsOfCsv(neighbour)),
  );
}

/** Whether an uninstall takes one of the operator's objects with it. */
export function isUninstalled({ operator, sharedPlans }: Aftermath, member: Member, { crds }: Removal): boolean {
  const { part, goesWithCsv, object } = member;
  // Every Subscription in the namespace owns a plan, and garbage collection waits for the last.
  const isItsPlan = (): boolean =>
    sharedPlans.some((plan) => plan.metadata.name === object.metadata.name) ||
    (object.metadata.ownerReferences?.every(({ name }) => name === operator.subscription?.metadata.name) ?? false);
  // A CRD owns the ClusterRoles that OLM makes for its API.
  const isOfApi = part === 'apis' || part === 'api-roles';
  return goesWithCsv || part === 'subscription' || (part === 'plan' && isItsPlan()) || (crds && isOfApi);
}
