import { RESOURCES } from '@/lib/base/kube/resources';
import { namespaceAfter } from '@/lib/changes/aftermath';
import { withDataLoss } from '@/lib/changes/backup';
import type { Change } from '@/lib/changes/change';
import { operatorRuns, planWaits, type Expectation } from '@/lib/changes/expectation';
import { warnWhereManaged } from '@/lib/changes/managed';
import type { Repair, RootFinding } from '@/lib/features/doctor/finding';
import { judgeRepair, type FollowingPlan } from '@/lib/features/doctor/repairs/judge';
import { isManual } from '@/lib/state/approval-mode';
import { subscribedCatalog } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findCsv } from '@/lib/state/csv';
import { targetsOf } from '@/lib/state/install-modes';
import { namespaceModel, type NamespaceModel } from '@/lib/state/namespace-model';
import { withComeback } from '@/server/changes/comeback';
import { bundleRequestOf, withUnblockedPlans } from '@/server/changes/unblocked-plans';
import { preflight, type BundleRequest } from '@/server/preflight/preflight';
import type { Session } from '@/server/session/session';

/** A repair's change, with all that follows from it: the plan that OLM then writes, its checks, and what to expect. */
export async function checkRepair(
  session: Session,
  state: ClusterState,
  finding: RootFinding,
  repair: Repair,
  fresh?: boolean,
): Promise<Change> {
  const change = warnWhereManaged(state, repair.change);
  if (change.refusal) return change;
  const after = namespaceAfter(state, change.steps);
  const deleted = change.steps.flatMap(({ action, target }) =>
    action === 'delete' && target.type === RESOURCES.csvs ? target.name : [],
  );
  const bundles = after ? bundlesApplied(after, repair) : [];
  const expected = [...(change.expected ?? []), ...(repair.onlyClearsSign ? [] : [problemGone(finding)])];
  if (!after) {
    const followed = { ...change, expected: [...stillToRun(state, finding, deleted), ...expected] };
    return withUnblockedPlans(session, state, followed, repair.unblocks);
  }

  const { namespace, operatorGroups, subscriptions } = after;
  const targets = operatorGroups.length === 1 ? targetsOf(operatorGroups[0]!) : undefined;
  const plan: FollowingPlan = {
    needsApproval: subscriptions.some(isManual),
    bundles: bundles.map(({ csv }) => csv),
    preflight:
      bundles.length > 0 ? await preflight(session, { namespace, bundles, targets, deletesFirst: deleted }) : undefined,
  };
  const before = namespaceModel(state, namespace);
  // A repair that stops an operator is not over until it runs again. Any other is over once the plan waits.
  const recreated = change.steps.flatMap(({ action, target }) =>
    action === 'create' && target.type === RESOURCES.subscriptions ? target.name : [],
  );
  const returning =
    repair.reinstalls?.csv ??
    after.forecast.steps[0]?.find(
      ({ bundle, subscription }) => deleted.includes(bundle) || recreated.includes(subscription),
    )?.bundle;
  const { refusal, consequences, confirmByTyping } = judgeRepair(repair, before, after, plan);
  const arriving = plan.bundles.map((csv) =>
    plan.needsApproval && !returning
      ? planWaits(namespace, csv)
      : operatorRuns(namespace, csv, deleted.includes(csv) ? findCsv(state, namespace, csv)?.metadata.uid : undefined),
  );
  const isMidUpgrade = after.csvs.some(({ status }) => status?.phase !== 'Succeeded');
  const judged: Change = {
    ...change,
    refusal,
    consequences: [...(change.consequences ?? []), ...consequences],
    confirmByTyping: change.confirmByTyping ?? confirmByTyping,
    expected: [
      ...stillToRun(state, finding, deleted),
      ...(isMidUpgrade && !repair.reinstalls ? [] : arriving),
      ...expected,
    ],
  };
  // A plan that only waits has a review of its own.
  if (!plan.preflight || refusal || (plan.needsApproval && !returning)) return judged;
  const checked = withDataLoss(judged, [plan.preflight], namespace);
  if (!returning) return checked;
  const comeback = { before, after, csv: returning, bundles, preflight: plan.preflight, action: 'repair', fresh };
  return withComeback(session, checked, comeback);
}

/** The bundles of the first plan that OLM writes afterwards. With no forecast, a reinstall still knows its own. */
function bundlesApplied({ forecast }: NamespaceModel, { reinstalls }: Repair): BundleRequest[] {
  const [planned] = forecast.steps;
  if (planned) return planned.map(bundleRequestOf);
  if (!reinstalls || forecast.outcome === 'conflict') return [];
  const { csv, subscription } = reinstalls;
  return [{ csv, package: subscription.spec?.name, catalog: subscribedCatalog(subscription) }];
}

/** The newest CSV of each operator that has the problem, where it stays and has yet to succeed. */
function stillToRun(state: ClusterState, { operators, severity }: RootFinding, deleted: string[]): Expectation[] {
  if (severity !== 'error') return [];
  return operators.flatMap(({ namespace = '', name }) => {
    const csv = namespaceModel(state, namespace)
      .operators.find((operator) => operator.name === name)
      ?.csvs.at(-1);
    const isToRun = csv && csv.status?.phase !== 'Succeeded' && !deleted.includes(csv.metadata.name);
    return isToRun ? operatorRuns(namespace, csv.metadata.name) : [];
  });
}

function problemGone({ rule: cause, subject: object }: RootFinding): Expectation {
  return {
    kind: 'problem-gone',
    words: `The problem of ${object.kind} ${object.name} is gone.`,
    namespace: object.namespace,
    cause,
    object,
  };
}
