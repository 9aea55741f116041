import { idOf, isRecord, trueCondition, type Condition, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { factsOfCsv, isCopy } from '@/lib/state/csv';
import { comparePlans, isWaiting } from '@/lib/state/plan';
import type { ExpectationOf, SeenOutcome } from './expectation';

/** OLM's objects in one namespace, read after the change. */
export interface NamespaceObjects {
  subscriptions: Subscription[];
  csvs: ClusterServiceVersion[];
  plans: InstallPlan[];
}

const seen = (status: SeenOutcome['status'], happened: string, object?: KubeObject): SeenOutcome => ({
  status,
  happened,
  object: object && idOf(object),
});

const originals = ({ csvs }: NamespaceObjects): ClusterServiceVersion[] => csvs.filter((csv) => !isCopy(csv));

function newestPlanFor({ plans }: NamespaceObjects, csv: string): InstallPlan | undefined {
  return plans.filter(({ spec }) => spec?.clusterServiceVersionNames?.includes(csv)).sort(comparePlans)[0];
}

function failureOfPlan(plan: InstallPlan): SeenOutcome {
  const { message, conditions } = plan.status ?? {};
  const why = conditions?.find(({ type }) => type === 'Installed')?.message ?? message ?? 'It gives no reason.';
  return seen('failed', `Plan ${plan.metadata.name} failed: ${why}`, plan);
}

/** Why no plan has come, as far as a Subscription says. */
function observeResolution({ subscriptions }: NamespaceObjects): SeenOutcome {
  for (const subscription of subscriptions) {
    const { conditions } = subscription.status ?? {};
    const error = trueCondition(conditions, 'BundleUnpackFailed') ?? trueCondition(conditions, 'ResolutionFailed');
    if (error) return seen('failed', `OLM reports ${error.type}: ${error.message ?? error.reason}`, subscription);
  }
  return seen('pending', 'OLM has not written a plan for it yet.');
}

export function observeOperatorRuns(
  objects: NamespaceObjects,
  { csv: name, notUid }: Pick<ExpectationOf<'operator-runs'>, 'csv' | 'notUid'>,
): SeenOutcome {
  const csvs = originals(objects).filter(({ metadata }) => !metadata.deletionTimestamp);
  const csv = csvs.find(({ metadata }) => metadata.name === name && (!notUid || metadata.uid !== notUid));
  const plan = newestPlanFor(objects, name);
  // A CSV stays Replacing while its successor starts, so the successor speaks for the operator.
  const successor = csvs.find(({ spec }) => spec?.replaces === name);
  const current = successor ?? csv;
  if (current) {
    const { phase, reason, message } = current.status ?? {};
    const subject = successor ? `OLM went on to ${successor.metadata.name}, which` : 'Its CSV';
    // The CSV is a plan's first step, so it can succeed although a later step fails.
    if (!successor && plan?.status?.phase === 'Failed') return failureOfPlan(plan);
    if (phase === 'Succeeded' && !successor && plan?.status?.phase === 'Installing') {
      return seen('pending', `Its CSV has Succeeded, but plan ${plan.metadata.name} has not finished.`, plan);
    }
    if (phase === 'Succeeded') return seen('met', `${subject} has Succeeded.`, current);
    if (phase === 'Failed') return seen('failed', `${subject} has Failed: ${message ?? reason}`, current);
    return seen('pending', `${subject} is ${phase ?? 'new'}${message ? `: ${message}` : '.'}`, current);
  }
  if (!plan || plan.status?.phase === 'Complete')
    return (plan && observeLaterVersion(objects, name)) ?? observeResolution(objects);
  if (plan.status?.phase === 'Failed') return failureOfPlan(plan);
  return isWaiting(plan)
    ? seen('needs-approval', `Plan ${plan.metadata.name} waits for approval.`, plan)
    : seen('pending', `Plan ${plan.metadata.name} is ${plan.status?.phase ?? 'new'}.`, plan);
}

/** Under Automatic approval OLM can be several hops further on before anyone looks. */
function observeLaterVersion(objects: NamespaceObjects, csv: string): SeenOutcome | undefined {
  const replaced = new Set([csv]);
  const lookups = objects.plans
    .toSorted((a, b) => comparePlans(b, a))
    .flatMap(({ status }) => (status?.phase === 'Complete' ? (status.bundleLookups ?? []) : []));
  const later = lookups.filter(
    ({ replaces = '', identifier = '' }) => replaced.has(replaces) && replaced.add(identifier),
  );
  const last = originals(objects).find(({ metadata }) => later.some(({ identifier }) => identifier === metadata.name));
  return last?.status?.phase === 'Succeeded'
    ? seen('met', `OLM went on to ${last.metadata.name}, which has Succeeded.`, last)
    : undefined;
}

export function observePlanWaits(objects: NamespaceObjects, { csv }: ExpectationOf<'plan-waits'>): SeenOutcome {
  const plan = newestPlanFor(objects, csv);
  if (!plan) return observeResolution(objects);
  const { name } = plan.metadata;
  if (isWaiting(plan)) return seen('met', `Plan ${name} waits for approval.`, plan);
  if (plan.status?.phase === 'Failed') return failureOfPlan(plan);
  if (plan.spec?.approval === 'Automatic') return seen('failed', `Plan ${name} ran without approval.`, plan);
  return plan.spec?.approved
    ? seen('met', `Plan ${name} waited, and has been approved.`, plan)
    : seen('pending', `Plan ${name} is ${plan.status?.phase ?? 'new'}.`, plan);
}

export function observeOperatorGone(objects: NamespaceObjects, expected: ExpectationOf<'operator-gone'>): SeenOutcome {
  const isItsPackage = (name: string | undefined): boolean => name !== undefined && name === expected.package;
  const subscription = objects.subscriptions.find(({ spec }) => isItsPackage(spec?.name));
  if (subscription && !subscription.metadata.deletionTimestamp) {
    return seen('failed', `Subscription ${subscription.metadata.name} asks for it, so OLM installs it.`, subscription);
  }
  const left = originals(objects).filter(
    (csv) => expected.csvs.includes(csv.metadata.name) || isItsPackage(factsOfCsv(csv).packageName),
  );
  const staying = left.find(({ metadata }) => !metadata.deletionTimestamp);
  if (staying) return seen('failed', `${staying.metadata.name} is still installed.`, staying);
  const plan = objects.plans.find(
    (each) => isWaiting(each) && each.spec?.clusterServiceVersionNames?.some((csv) => expected.csvs.includes(csv)),
  );
  // A plan whose owners are all gone is about to be collected.
  const isOwned = plan?.metadata.ownerReferences?.some(({ uid }) =>
    objects.subscriptions.some(({ metadata }) => metadata.uid === uid),
  );
  if (plan && isOwned) return seen('failed', `Approving plan ${plan.metadata.name} would bring it back.`, plan);
  const leaving = left[0] ?? subscription;
  return leaving ? observeGone(leaving) : seen('met', 'It has no Subscription and no CSV there.');
}

export function observeGone(object: KubeObject | undefined, uid?: string): SeenOutcome {
  if (!object) return seen('met', 'It is gone.');
  if (uid && object.metadata.uid !== uid) return seen('met', 'It is gone, and a new one has its name.', object);
  const { name, deletionTimestamp, finalizers = [] } = object.metadata;
  if (!deletionTimestamp) return seen('failed', `${name} is still there.`, object);
  const held = finalizers.length > 0 ? `, and waits for ${listOf(finalizers)}` : '';
  return seen('pending', `${name} is being deleted${held}.`, object);
}

export function observeCondition(object: KubeObject | undefined, type: string): SeenOutcome {
  if (!object) return seen('pending', 'It does not exist yet.');
  const status = isRecord(object.status) ? object.status : {};
  const conditions: Condition[] = Array.isArray(status.conditions) ? status.conditions.filter(isRecord) : [];
  const condition = conditions.find((each) => each.type === type);
  const judged = condition?.observedGeneration ?? status.observedGeneration;
  const isBehind = typeof judged === 'number' && judged < (object.metadata.generation ?? 0);
  if (!condition || isBehind) return seen('pending', `It has not reported ${type} yet.`, object);
  return condition.status === 'True'
    ? seen('met', `It is ${type}.`, object)
    : seen('pending', `It is not ${type}: ${condition.message ?? condition.reason ?? 'it gives no reason.'}`, object);
}
