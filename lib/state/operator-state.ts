import type { Deployment } from '@/lib/base/kube/builtin';
import { trueCondition } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, InstallPlan, Subscription } from '@/lib/base/kube/olm';
import type { Requirement } from '@/lib/catalog/properties';
import { meetsRequirement } from '@/lib/catalog/requirements';
import { routeOf } from '@/lib/resolver/v0/route';
import { channelPositionOf } from './channel-position';
import type { ClusterState } from './cluster-state';
import { inNamespace, isKnown, type Collection } from './collection';
import { copiedFrom, factsOfCsv } from './csv';
import { isRolledOut, isStillStarting, ownedBy } from './extension-objects';
import type { ExtensionModel } from './extensions';
import { type InstalledOperator, type NamespaceModel } from './namespace-model';
import { holdOnPlan, isWaiting } from './plan';
import { awaitedCsv } from './unfinished-reinstall';

/** In the order in which they need attention. */
export const OPERATOR_STATES = [
  'failed',
  'stuck',
  'dependency-failed',
  'waiting',
  'dead-end',
  'installing',
  'upgrading',
  'removing',
  'held',
  'behind',
  'unknown',
  'running',
  'unmanaged',
  'copy',
  'at-head',
] as const;

export interface OperatorState {
  kind: (typeof OPERATOR_STATES)[number];
  detail: string;
  /** A sentence for people, where `detail` quotes OLM. */
  summary?: string;
}

/** A new CSV is briefly Pending while its CRDs and roles arrive, and OLM takes a moment to start a plan. */
const GRACE_MS = 60_000;

const is = (kind: OperatorState['kind'], detail: string, summary?: string): OperatorState => ({
  kind,
  detail,
  summary,
});

const followedBy = (kind: OperatorState['kind'], lead: string, { detail }: { detail: string }): OperatorState =>
  is(kind, `${lead} ${detail}`, lead);

const HEALTHY: OperatorState['kind'][] = ['behind', 'running', 'unmanaged', 'at-head'];

export function operatorStateOf(model: NamespaceModel, operator: InstalledOperator, now: number): OperatorState {
  const own = ownStateOf(model, operator, now);
  if (own.kind !== 'failed' && operator.subscription && awaitedCsv(model.state, operator.subscription))
    return followedBy('failed', 'It was stopped for a reinstall, and does not run yet.', own);
  const broken = HEALTHY.includes(own.kind) ? brokenDependencyOf(model, operator, now) : undefined;
  return broken ? followedBy('dependency-failed', `It runs, but its dependency ${broken.csv} does not.`, broken) : own;
}

/** The next moment at which the time alone may change a state in the namespace. */
export function steadyUntil({ csvs, subscriptions }: NamespaceModel, now: number): number {
  const times = [
    ...csvs.map(({ metadata, status }) => status?.lastTransitionTime ?? metadata.creationTimestamp),
    ...subscriptions.map(({ metadata, status }) => status?.lastUpdated ?? metadata.creationTimestamp),
  ].map((timestamp) => Date.parse(timestamp ?? ''));
  return Math.min(...times.flatMap((time) => [time - GRACE_MS + 1, time + GRACE_MS]).filter((time) => time > now));
}

/** OLM calls a CSV Succeeded once the CRDs that it requires exist, whether or not the operator behind them runs. */
function brokenDependencyOf(
  model: NamespaceModel,
  operator: InstalledOperator,
  now: number,
): { csv: string; detail: string } | undefined {
  const meets = (requirement: Requirement, csv: ClusterServiceVersion): unknown =>
    meetsRequirement(requirement, factsOfCsv(csv).packageName ?? '', factsOfCsv(csv));
  const reached = new Set([operator]);
  for (const { csvs } of reached) {
    for (const requirement of csvs[0] ? factsOfCsv(csvs.at(-1)!).requires : []) {
      const providers = model.operators.filter((other) => other.csvs.some((csv) => meets(requirement, csv)));
      const states = providers.map((provider) => ownStateOf(model, provider, now));
      // After a failed upgrade the old CSV is still there, and still serves.
      const isDown = ({ kind }: OperatorState, index: number): boolean =>
        (kind === 'failed' || kind === 'stuck') &&
        providers[index]!.csvs.every(({ status }) => status?.phase !== 'Succeeded' && status?.phase !== 'Replacing');
      if (states[0] && states.every(isDown))
        return { csv: providers[0]!.csvs.at(-1)!.metadata.name, detail: states[0].detail };
      if (providers.length === 1) reached.add(providers[0]!);
    }
  }
  return undefined;
}

/** Objects are believed over conditions: `AtLatestKnown` says only that a CSV exists, and errors outlive their cause. */
function ownStateOf(model: NamespaceModel, operator: InstalledOperator, now: number): OperatorState {
  const { state } = model;
  const { subscription, csvs, namespace, activePlan: plan } = operator;
  const csv = csvs.at(-1);
  const origin = csv && copiedFrom(csv);
  if (origin !== undefined) return stateOfCopy(csv!, origin);
  if (csv?.metadata.deletionTimestamp) return is('removing', 'Its CSV is being deleted.');

  const planned = plan && model.movesOf(plan).find((move) => move.subscription === subscription?.metadata.name);
  const isPlanOver = csv?.status?.phase === 'Succeeded' && csv.metadata.name !== subscription?.status?.currentCSV;
  if (plan?.status?.phase === 'Failed' && (!csv || csv.status?.phase !== 'Succeeded' || isPlanOver)) {
    const message = plan.status.message ?? plan.status.conditions?.find(({ message }) => message)?.message;
    return is(
      'failed',
      `Plan ${plan.metadata.name} failed${message ? `: ${message}` : '.'}`,
      `The plan for ${planned?.to ?? 'it'} has failed.`,
    );
  }
  if (plan?.status?.phase === 'Installing' && plan.status.message)
    return is('stuck', plan.status.message, 'OLM cannot finish its plan, and keeps trying.');
  const progress = csv && stateOfUnfinishedCsv(csv, csvs.length > 1, plan?.status?.phase === 'Installing', now);
  if (progress) return progress;
  if (!subscription) {
    return isKnown(state.subscriptions, namespace)
      ? is('unmanaged', 'It runs, but with no Subscription OLM never upgrades it.')
      : is('running', 'It runs. Its Subscription cannot be read.');
  }

  const target = planned?.to ?? planned?.csv ?? 'the next version';
  if (plan && isWaiting(plan)) {
    const what = csv ? `The upgrade to ${target}` : `The install of ${target}`;
    return holdOnPlan(state, plan) ? is('held', `${what} is on hold.`) : is('waiting', `${what} waits for approval.`);
  }
  if (plan && ['RequiresApproval', 'Installing'].includes(plan.status?.phase ?? '')) {
    return is(
      csv ? 'upgrading' : 'installing',
      `Plan ${plan.metadata.name} is creating the objects of ${target}.`,
      `OLM is creating the objects of ${target}.`,
    );
  }
  return csv ? stateOfRunning(model, subscription, csv) : stateWithoutCsv(state, subscription, plan, now);
}

function stateOfCopy({ status }: ClusterServiceVersion, origin: string): OperatorState {
  const where = `It is installed in ${origin || 'another namespace'} and serves this one.`;
  if (status?.phase === 'Succeeded') return is('copy', where);
  return is(
    status?.phase === 'Failed' ? 'failed' : 'unknown',
    `${where} Its copy's phase is ${status?.phase ?? 'not set'}.`,
  );
}

function stateOfUnfinishedCsv(
  { metadata, spec, status = {} }: ClusterServiceVersion,
  isUpgrade: boolean,
  isPlanRunning: boolean,
  now: number,
): OperatorState | undefined {
  const { phase, reason, message = reason ?? 'OLM has not looked at it yet.' } = status;
  if (phase === 'Succeeded') return undefined;
  const version = spec?.version ?? metadata.name;
  const failed = `${isUpgrade ? 'The upgrade to' : 'Version'} ${version} has failed.`;
  if (phase === 'Failed') return is('failed', message, failed);
  if (phase === 'Replacing' || phase === 'Deleting') return is('upgrading', message, `OLM is replacing ${version}.`);
  // A CSV that keeps failing spends most of its time in Pending, where its message says little.
  const history = status.conditions ?? [];
  const sinceSuccess = history.slice(history.findLastIndex((change) => change.phase === 'Succeeded') + 1);
  const failures = sinceSuccess.filter((change) => change.reason === 'InstallComponentFailed');
  if (failures.length > 1 && phase !== 'Installing') return is('failed', failures.at(-1)!.message ?? message, failed);
  const isOverdue = !isPlanRunning && !isRecent(status.lastTransitionTime ?? metadata.creationTimestamp, now);
  if (reason === 'OperatorConditionNotUpgradeable')
    return is('stuck', message, `The operator itself refuses the upgrade to ${version} for now.`);
  if (phase === 'Pending' && isOverdue)
    return is('stuck', message, `Version ${version} cannot start, since it lacks something.`);
  return is(isUpgrade ? 'upgrading' : 'installing', message, `OLM is starting ${version}.`);
}

function stateWithoutCsv(
  state: ClusterState,
  subscription: Subscription,
  plan: InstallPlan | undefined,
  now: number,
): OperatorState {
  const { metadata, status } = subscription;
  const { namespace } = metadata;
  if (!isKnown(state.csvs, namespace)) return is('unknown', 'Its CSV cannot be read.');
  const groups = inNamespace(state.operatorGroups, namespace).length;
  if (isKnown(state.operatorGroups, namespace) && groups !== 1) {
    return is('stuck', `The namespace needs exactly one OperatorGroup, and has ${groups || 'none'}.`);
  }
  const fault =
    trueCondition(status?.conditions, 'BundleUnpackFailed') ?? trueCondition(status?.conditions, 'ResolutionFailed');
  if (fault)
    return is(
      'stuck',
      fault.message ?? 'OLM cannot resolve it.',
      fault.type === 'BundleUnpackFailed' ? 'OLM cannot unpack its bundle.' : 'OLM cannot work out what to install.',
    );
  if (plan?.status?.phase === 'Complete' && status?.installedCSV)
    return is('stuck', `Its CSV, ${status.installedCSV}, has been deleted.`);
  if (status?.installPlanRef && !isKnown(state.installPlans, namespace))
    return is('unknown', 'Its InstallPlan cannot be read.');
  if (trueCondition(status?.conditions, 'BundleUnpacking')) return is('installing', 'OLM is unpacking its bundle.');
  return isRecent(status?.lastUpdated ?? metadata.creationTimestamp, now)
    ? is('installing', 'OLM is resolving it.')
    : is('stuck', 'OLM has installed nothing for it, and gives no reason.');
}

function stateOfRunning(model: NamespaceModel, subscription: Subscription, csv: ClusterServiceVersion): OperatorState {
  const { name } = subscription.metadata;
  const channel = subscription.spec?.channel ?? 'its channel';
  const { hops, end, message } = routeOf(model.forecast, name);
  if (hops[0]) {
    const unplanned = isKnown(model.state.installPlans, model.namespace)
      ? 'No plan for it has started.'
      : 'Plans cannot be read.';
    return is('behind', `It runs, and ${hops[0].version} is next. ${model.obstacle?.message ?? unplanned}`);
  }
  if (end === 'head' || (end === 'unknown' && channelPositionOf(model, subscription, csv).hopsBehind === 0)) {
    return is('at-head', `It runs the head of ${channel}.`);
  }
  if (end === 'dead-end') return is('dead-end', `It runs, but no edge in ${channel} leads on from this version.`);
  if (end === 'unknown') return is('running', `It runs. Whether it can upgrade is unknown: ${message}`);
  if (end === 'conflict') return is('dead-end', `It runs, but cannot be upgraded. ${message}`);
  return is('behind', end === 'held-back' ? `It runs, but ${message}` : `It runs. ${message}`);
}

function isRecent(timestamp: string | undefined, now: number): boolean {
  return Math.abs(now - Date.parse(timestamp ?? '')) < GRACE_MS;
}

/** `Installed=True` only says that the manifests were applied, so health comes from the extension's Deployments. */
export function extensionStateOf(model: ExtensionModel, deployments: Collection<Deployment>): OperatorState {
  const { extension, installed, incoming, available, failure, resolution, hold } = model;
  if (extension.metadata.deletionTimestamp)
    return { kind: 'removing', detail: 'The ClusterExtension is being deleted.' };
  if (failure) {
    const detail = failure.message ?? `OLM v1 reports ${failure.reason}.`;
    return installed
      ? is('stuck', detail, `OLM v1 cannot take it from ${installed.version} to what it asks for.`)
      : is('failed', detail, 'OLM v1 cannot install it.');
  }
  if (!installed) return { kind: 'installing', detail: 'OLM v1 has not installed it yet.' };
  if (incoming) return { kind: 'upgrading', detail: `OLM v1 is moving it to ${incoming.bundle.version}.` };
  if (!model.isObserved) return { kind: 'upgrading', detail: 'OLM v1 has not yet acted on the latest edit.' };
  if (!isKnown(deployments, model.namespace)) {
    return {
      kind: 'unknown',
      detail: `It is installed, but its Deployments cannot be read. ${deployments.reason ?? ''}`.trim(),
    };
  }
  const unready = ownedBy(model.name, deployments.items).find((deployment) => !isRolledOut(deployment));
  if (unready) {
    const detail = `It is installed, but Deployment ${unready.metadata.name} is not ready.`;
    if (!isStillStarting(unready)) return { kind: 'failed', detail };
    return { kind: (unready.metadata.generation ?? 1) > 1 ? 'upgrading' : 'installing', detail };
  }
  if (model.isWaiting && hold)
    return { kind: 'held', detail: `The move to ${available!.bundle.version} is held: ${hold.reason}` };
  if (model.isWaiting)
    return { kind: 'waiting', detail: `${available!.bundle.version} is available, and outside its range.` };
  if (resolution.outcome !== 'resolved')
    return { kind: 'running', detail: 'It runs. What OLM v1 picks next is unknown.' };
  return { kind: 'at-head', detail: 'It runs, and no edge leads to a newer version.' };
}
