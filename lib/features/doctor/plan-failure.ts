import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import { idOf, trueCondition, type ObjectId } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, InstallPlan, RequirementStatus, Subscription } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/text/words';
import { findObject, isKnown } from '@/lib/state/collection';
import { findCsv } from '@/lib/state/csv';
import { movesOf } from '@/lib/state/plan';
import type { DoctorFault } from './check';
import type { OlmNamespaceFacts } from './facts';

/** How etcd, its gRPC client and the API server each refuse an object for its size. */
export const TOO_LARGE = /request (is|entity) too large|message larger than max|object is too large/i;

export interface PlanFailure {
  id: ObjectId;
  /** Absent when it was deleted or cannot be read, and only a Subscription's condition tells of it. */
  plan?: InstallPlan;
  message: string;
  /** Absent where nothing recognises the failure. */
  rule?: string;
  evidence: Evidence;
  subscriptions: Subscription[];
  csvNames: string[];
}

function ruleOf({ checks }: OlmNamespaceFacts, message: string, plan?: InstallPlan): string | undefined {
  const worded = checks.find(({ planMessage }) => planMessage?.test(message))?.rule;
  const isUnsupported = plan?.status?.plan?.some(({ status }) => status === 'UnsupportedResource');
  return worded ?? (isUnsupported ? 'unsupported-kind' : undefined);
}

/** Plans that failed or keep retrying, and that an operator still waits on. */
export const planFailures = memoize((facts: OlmNamespaceFacts): PlanFailure[] => {
  const { state, namespace } = facts;
  const hasSucceeded = (name: string | undefined): boolean =>
    findCsv(state, namespace, name)?.status?.phase === 'Succeeded';
  const failures: PlanFailure[] = [];
  const coveredByNewer = new Set<string>();

  const hasFailed = facts.plans.some((plan) => errorOfPlan(plan) !== undefined);
  const isReported = facts.subscriptions.some(({ status }) => trueCondition(status?.conditions, 'InstallPlanFailed'));
  if (!hasFailed && !isReported) return failures;

  for (const plan of facts.plans.filter(({ status }) => status?.phase)) {
    const csvNames = movesOf(state, plan)
      .map(({ csv }) => csv)
      .filter((name) => !coveredByNewer.has(name));
    csvNames.forEach((name) => coveredByNewer.add(name));
    const message = errorOfPlan(plan);
    if (message === undefined) continue;
    const subscriptions = facts.subscriptions.filter(
      ({ status }) =>
        !hasSucceeded(status?.currentCSV) &&
        (csvNames.includes(status?.currentCSV ?? '') ||
          (status?.installPlanRef?.name === plan.metadata.name && !coveredByNewer.has(status.currentCSV ?? ''))),
    );
    const isAwaited =
      subscriptions.length > 0 ||
      plan.status?.phase === 'Installing' ||
      // With no Subscriptions to ask, as in a file that holds one plan, the newest plan speaks for the namespace.
      (plan === facts.plans[0] && !isKnown(state.subscriptions, namespace) && !csvNames.some(hasSucceeded)) ||
      csvNames.some((name) => findCsv(state, namespace, name)?.status?.phase === 'Pending');
    const evidence = evidenceOn(plan, plan.status?.phase ?? '', message);
    if (isAwaited)
      failures.push({
        id: idOf(plan),
        plan,
        message,
        rule: ruleOf(facts, message, plan),
        evidence,
        subscriptions,
        csvNames,
      });
  }

  for (const subscription of facts.subscriptions) {
    const { installPlanRef, conditions, currentCSV = '' } = subscription.status ?? {};
    const condition = trueCondition(conditions, 'InstallPlanFailed');
    const name = installPlanRef?.name;
    if (!condition || !name || findObject(state.installPlans, namespace, name)) continue;
    if (hasSucceeded(currentCSV) || coveredByNewer.has(currentCSV)) continue;
    const message = condition.message ?? '';
    const evidence = evidenceOn(subscription, 'InstallPlanFailed', message);
    const id = { kind: 'InstallPlan', namespace, name };
    failures.push({
      id,
      message,
      rule: ruleOf(facts, message),
      evidence,
      subscriptions: [subscription],
      csvNames: [currentCSV],
    });
  }
  return failures;
});

function errorOfPlan({ status }: InstallPlan): string | undefined {
  const condition = status?.conditions?.find(({ type, status }) => type === 'Installed' && status === 'False');
  const message = condition?.message || status?.message;
  if (status?.phase === 'Failed') return message ?? '';
  return status?.phase === 'Installing' ? status.message || message || undefined : undefined;
}

export function failuresOf(facts: OlmNamespaceFacts, rule: string): PlanFailure[] {
  return planFailures(facts).filter((failure) => failure.rule === rule);
}

/** A plan creates its CSV first, so one that fails later leaves a CSV whose requirements are not met. */
export function aboutFailure(
  failure: PlanFailure,
): Required<Pick<DoctorFault, 'subject' | 'operators' | 'evidence' | 'explains'>> {
  return {
    subject: failure.id,
    operators: failure.subscriptions,
    evidence: [failure.evidence],
    explains: ({ rule, subject }) =>
      ['requirements-not-met', 'no-progress'].includes(rule) && failure.csvNames.includes(subject.name),
  };
}

/** A plan's own name is generated, and tells a reader nothing. */
export function describeInstall({ csvNames }: PlanFailure): string {
  return `The install${csvNames[0] ? ` of ${listOf(csvNames)}` : ''}`;
}

/** Every install passes through this state, because a plan creates the CSV before its CRDs and roles. */
export function isStillArriving(
  facts: OlmNamespaceFacts,
  csv: ClusterServiceVersion,
  unmet: RequirementStatus[],
): boolean {
  const { name, creationTimestamp } = csv.metadata;
  if (unmet.some(({ kind }) => kind === 'ClusterServiceVersion')) return false;
  const plan = facts.plans.find(
    ({ spec, status }) => status?.phase && spec?.clusterServiceVersionNames?.includes(name),
  );
  if (plan && errorOfPlan(plan) !== undefined) return false;
  // An upgrade can succeed on its predecessor's roles, and lose those before its plan has made its own.
  if (plan?.status?.phase === 'Installing') return true;
  if (csv.status?.conditions?.some(({ phase }) => phase === 'Succeeded')) return false;
  const isPlanned = (row: RequirementStatus): boolean =>
    isShipped(csv, row) || (plan?.status?.plan ?? []).some(({ resource }) => resource?.name === row.name);
  return facts.clock.isWithin(1, creationTimestamp) && unmet.every(isPlanned);
}

/** Whether the bundle itself brings what the row asks for. */
export function isShipped({ spec }: ClusterServiceVersion, { kind, name }: RequirementStatus): boolean {
  return kind === 'ServiceAccount' || (spec?.customresourcedefinitions?.owned ?? []).some((crd) => crd.name === name);
}
