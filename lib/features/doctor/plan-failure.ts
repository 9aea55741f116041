import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import { idOf, trueCondition, type ObjectId } from '@/lib/base/kube/objects';
import type { InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { findObject, isKnown } from '@/lib/state/collection';
import { findCsv } from '@/lib/state/csv';
import { movesOf } from '@/lib/state/plan';
import type { NamespaceExam } from './exam';
import type { Observation } from './finding';

/** How etcd, its gRPC client and the API server each refuse an object for its size. */
export const TOO_LARGE = /request (is|entity) too large|message larger than max|object is too large/i;

export interface PlanFailure {
  id: ObjectId;
  /** Absent when it was deleted or cannot be read, and only a Subscription's condition tells of it. */
  plan?: InstallPlan;
  message: string;
  /** Absent where nothing recognises the failure. */
  cause?: PlanCause;
  evidence: Evidence;
  subscriptions: Subscription[];
  csvNames: string[];
}

/** The first that matches decides: one message often holds the words of several, the innermost error last. */
const WORDINGS = [
  ['no-operator-group', /no operator group found/],
  ['multiple-operator-groups', /more than one operator group/],
  ['bundle-unpack-failed', /bundle (unpacking|extract job) failed/i],
  ['conversion-webhook-down', /conversion webhook for .{0,300}(failed|returned)/s],
  ['crd-stored-version', /risk of data loss|status\.storedVersions.{0,80}must appear in spec\.versions/],
  ['crd-schema-conflict', /error validating existing CRs(?!.{0,400}error listing resources)/s],
  ['missing-api', /api-server resource not found|the server could not find the requested resource|no matches for kind/],
  ['plan-too-large', TOO_LARGE],
  ['unsupported-kind', /the InstallPlan contains invalid data/],
  [
    'step-rejected',
    / is invalid: |denied (the )?request|failed calling webhook|(exceeded|failed) quota|cannot be handled as|strict decoding error/,
  ],
  ['install-forbidden', /\bforbidden\b/],
] as const;

type PlanCause = (typeof WORDINGS)[number][0];

function causeOf(message: string, plan?: InstallPlan): PlanCause | undefined {
  const worded = WORDINGS.find(([, pattern]) => pattern.test(message))?.[0];
  const isUnsupported = plan?.status?.plan?.some(({ status }) => status === 'UnsupportedResource');
  return worded ?? (isUnsupported ? 'unsupported-kind' : undefined);
}

/** Plans that failed or keep retrying, and that an operator still waits on. */
export const planFailures = memoize((exam: NamespaceExam): PlanFailure[] => {
  const { state, namespace } = exam;
  const hasSucceeded = (name: string | undefined): boolean =>
    findCsv(state, namespace, name)?.status?.phase === 'Succeeded';
  const failures: PlanFailure[] = [];
  const coveredByNewer = new Set<string>();

  const hasFailed = exam.plans.some((plan) => errorOfPlan(plan) !== undefined);
  const isReported = exam.subscriptions.some(({ status }) => trueCondition(status?.conditions, 'InstallPlanFailed'));
  if (!hasFailed && !isReported) return failures;

  for (const plan of exam.plans.filter(({ status }) => status?.phase)) {
    const csvNames = movesOf(state, plan)
      .map(({ csv }) => csv)
      .filter((name) => !coveredByNewer.has(name));
    csvNames.forEach((name) => coveredByNewer.add(name));
    const message = errorOfPlan(plan);
    if (message === undefined) continue;
    const subscriptions = exam.subscriptions.filter(
      ({ status }) =>
        !hasSucceeded(status?.currentCSV) &&
        (csvNames.includes(status?.currentCSV ?? '') ||
          (status?.installPlanRef?.name === plan.metadata.name && !coveredByNewer.has(status.currentCSV ?? ''))),
    );
    const isAwaited =
      subscriptions.length > 0 ||
      plan.status?.phase === 'Installing' ||
      // With no Subscriptions to ask, as in a file that holds one plan, the newest plan speaks for the namespace.
      (plan === exam.plans[0] && !isKnown(state.subscriptions, namespace) && !csvNames.some(hasSucceeded)) ||
      csvNames.some((name) => findCsv(state, namespace, name)?.status?.phase === 'Pending');
    const evidence = evidenceOn(plan, plan.status?.phase ?? '', message);
    if (isAwaited)
      failures.push({
        id: idOf(plan),
        plan,
        message,
        cause: causeOf(message, plan),
        evidence,
        subscriptions,
        csvNames,
      });
  }

  for (const subscription of exam.subscriptions) {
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
      cause: causeOf(message),
      evidence,
      subscriptions: [subscription],
      csvNames: [currentCSV],
    });
  }
  return failures;
});

export function errorOfPlan({ status }: InstallPlan): string | undefined {
  const condition = status?.conditions?.find(({ type, status }) => type === 'Installed' && status === 'False');
  const message = condition?.message || status?.message;
  if (status?.phase === 'Failed') return message ?? '';
  return status?.phase === 'Installing' ? status.message || message || undefined : undefined;
}

export function failuresOf(exam: NamespaceExam, cause: PlanCause): PlanFailure[] {
  return planFailures(exam).filter((failure) => failure.cause === cause);
}

/** A plan creates its CSV first, so one that fails later leaves a CSV whose requirements are not met. */
export function aboutFailure(failure: PlanFailure): Pick<Observation, 'object' | 'subjects' | 'evidence' | 'explains'> {
  return {
    object: failure.id,
    subjects: failure.subscriptions,
    evidence: [failure.evidence],
    explains: ({ cause, object }) => cause === 'requirements-not-met' && failure.csvNames.includes(object.name),
  };
}
