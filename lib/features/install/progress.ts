import * as z from 'zod';
import { Failure } from '@/lib/base/errors';
import { idOf, type ObjectId } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, InstallPlan } from '@/lib/base/kube/olm';
import { observeOperatorRuns } from '@/lib/changes/observe';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject, isKnown } from '@/lib/state/collection';
import { namespaceModel, operatorOf } from '@/lib/state/namespace-model';
import { isWaiting } from '@/lib/state/plan';

export interface InstallStage {
  title: string;
  status: 'done' | 'under-way' | 'failed' | 'to-come';
  detail: string;
  object?: ObjectId;
}

export interface InstallStatus {
  stages: InstallStage[];
  waitingPlan?: string;
  /** The operator runs, and so does all that its plan brought with it. */
  isRunning: boolean;
  /** The kind of custom resource that the operator's author asks for next, and a link to further setup. */
  initialKind?: string;
  setupLink?: string;
}

type Milestone = [Omit<InstallStage, 'status'>, isDone: boolean, hasFailed?: boolean];

/** Follows the first install alone: a plan that waits for the next upgrade is not part of it. */
export function progressOf(state: ClusterState, namespace: string, name: string): InstallStatus {
  const subscription = findObject(state.subscriptions, namespace, name);
  if (!subscription) {
    const reason = isKnown(state.subscriptions, namespace) ? undefined : state.subscriptions.reason;
    throw new Failure('not-found', reason ?? `Namespace ${namespace} has no Subscription ${name}.`);
  }
  const {
    csvs: [csv],
    plans,
  } = operatorOf(state, subscription);
  const target = csv?.metadata.name ?? subscription.status?.currentCSV;
  const planFor = (bundle: string | undefined): InstallPlan | undefined =>
    plans.find(({ spec }) => bundle && spec?.clusterServiceVersionNames?.includes(bundle));
  const plan = planFor(target);
  const first = planFor(subscription.spec?.startingCSV) ?? plan;
  const model = namespaceModel(state, namespace);
  const companions = (first ? model.movesOf(first) : [])
    .filter((move) => move.subscription !== name)
    .map((move) => ({ csv: move.csv, ...observeOperatorRuns(model, { csv: move.csv }) }));
  const waits = plan !== undefined && !csv && isWaiting(plan);
  const planPhase = plan?.status?.phase;
  const own = observeOperatorRuns(model, { csv: target ?? subscription.spec?.startingCSV ?? '' });
  const failure = own.status === 'failed' ? own.happened : undefined;
  const isUnplanned = !planPhase && !csv;
  const { phase, message } = csv?.status ?? {};
  const hasStarted = phase === 'Succeeded' || phase === 'Replacing';
  const isRunning = hasStarted && companions.every(({ status }) => status === 'met');
  const steps = plan?.status?.plan ?? [];
  const created = steps.filter(({ status }) => status === 'Created' || status === 'Present').length;

  const milestones: Milestone[] = [
    [{ title: 'Subscription', object: idOf(subscription), detail: `It asks for ${subscription.spec?.name}.` }, true],
    [
      {
        title: 'InstallPlan',
        object: plan && idOf(plan),
        detail: (isUnplanned && failure) || 'OLM picks the bundles, unpacks them and lists what to create.',
      },
      !isUnplanned,
      failure !== undefined,
    ],
    [
      {
        title: 'Approval',
        detail:
          plan?.spec?.approval === 'Automatic'
            ? 'Automatic.'
            : waits
              ? 'Nothing is installed until you approve the plan.'
              : 'The plan must be approved before it runs.',
      },
      Boolean(plan?.spec?.approved || csv),
    ],
    [
      {
        title: 'Objects',
        detail:
          (planPhase === 'Failed' && failure) ||
          (steps.length > 0
            ? `${created} of the plan's ${steps.length} objects exist.`
            : 'OLM creates the CSV, its CRDs and its roles.'),
      },
      planPhase === 'Complete' || hasStarted,
      planPhase === 'Failed',
    ],
    [
      {
        title: 'ClusterServiceVersion',
        object: csv && idOf(csv),
        detail: phase
          ? `${phase}: ${message ?? 'no message'}`
          : 'OLM checks its requirements and starts its Deployment.',
      },
      hasStarted,
      phase === 'Failed',
    ],
    ...companions.map(({ csv: title, status, happened, object }): Milestone => [
      { title, object, detail: `It is in the same plan, and is expected to run. ${happened}` },
      status === 'met',
      status === 'failed',
    ]),
  ];
  const current = milestones.findIndex(([, isDone]) => !isDone);
  const stages = milestones.map(([stage, isDone, hasFailed], index): InstallStage => ({
    ...stage,
    status: isDone ? 'done' : hasFailed ? 'failed' : index === current ? 'under-way' : 'to-come',
  }));
  return { stages, isRunning, waitingPlan: waits ? plan.metadata.name : undefined, ...setupOf(csv) };
}

function setupOf(csv: ClusterServiceVersion | undefined): Pick<InstallStatus, 'initialKind' | 'setupLink'> {
  const annotations = csv?.metadata.annotations ?? {};
  const setupLink = z
    .url({ protocol: /^https?$/ })
    .safeParse(annotations['operatorframework.io/initialization-link']).data;
  try {
    const resource = JSON.parse(annotations['operatorframework.io/initialization-resource'] ?? '');
    return { setupLink, initialKind: z.string().parse(resource.kind) };
  } catch {
    return { setupLink };
  }
}
