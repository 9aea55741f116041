import { Failure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { approvalOf, holdOf, holdPatch, type Note } from '@/lib/state/annotations';
import { isWaiting } from '@/lib/state/plan';
import type { Change, Step } from './change';
import { overwrittenBy, type Overwritten } from './merge-patch';
import { patchStep } from './steps';

const describeHold = ({ by, reason }: Note): string => `${by ? `by ${by} ` : ''}(${reason || 'no reason given'})`;

function typeOf(held: KubeObject): ResourceType {
  return [RESOURCES.installPlans, RESOURCES.subscriptions].find(({ kind }) => kind === held.kind) ?? CLUSTER_EXTENSIONS;
}

export function holdPlanChange(plan: InstallPlan, note: Note): Change {
  const { name } = plan.metadata;
  const earlier = holdOf(plan);
  return {
    title: earlier ? `Replace the hold on ${name}` : `Hold ${name}`,
    steps: [holdPlanStep(plan, note)],
    consequences: [
      ...(earlier ? [`The plan is already held ${describeHold(earlier)}. Your reason replaces that one.`] : []),
      'The plan stays unapproved, and nothing is uninstalled. OLM itself knows nothing of holds: kubectl can still approve the plan, and a newer plan starts with none.',
    ],
  };
}

function holdPlanStep(plan: InstallPlan, note: Note): Step {
  const { name } = plan.metadata;
  const tooLate = `It is too late to hold plan ${name}: it has been approved`;
  if (plan.spec?.approved) {
    const by = approvalOf(plan)?.by;
    throw new Failure('conflict', `${tooLate}${by ? ` by ${by}` : ''}.`);
  }
  if (!isWaiting(plan)) throw new Failure('conflict', `Plan ${name} does not wait for approval, so it cannot be held.`);
  const patch = holdPatch(note);
  const guard = (fields: object, conflict: string): Overwritten[] =>
    overwrittenBy(fields, plan).map((field) => ({ ...field, conflict }));
  const step = {
    ...patchStep(RESOURCES.installPlans, plan, patch, `Note on InstallPlan ${name} that it is held: ${note.reason}`),
    // A hold that lands after an approval would claim to stop a plan that is already running.
    overwrites: [
      ...guard({ spec: { approved: false } }, `${tooLate}.`),
      ...guard(patch, `Someone has just placed or changed a hold on plan ${name}, so yours was not written.`),
    ],
  };
  return step;
}

/** On a Subscription or a ClusterExtension, a hold outlasts the version that waits now. */
export function holdOperatorChange(operator: KubeObject, note: Note, plan?: InstallPlan): Change {
  const { name } = operator.metadata;
  const earlier = holdOf(operator);
  const words = `Note on ${operator.kind} ${name} that its upgrades are held: ${note.reason}`;
  const limit =
    typeOf(operator) === CLUSTER_EXTENSIONS
      ? 'OLM v1 knows nothing of holds: it still follows an edit by kubectl, and any new version within the range.'
      : 'OLM knows nothing of holds: kubectl can still approve a plan.';
  return {
    title: earlier ? `Replace the hold on ${name}` : `Hold ${name}`,
    steps: [...(plan ? [holdPlanStep(plan, note)] : []), patchStep(typeOf(operator), operator, holdPatch(note), words)],
    consequences: [
      ...(earlier ? [`It is already held ${describeHold(earlier)}. Your reason replaces that one.`] : []),
      `olmscope approves no version of it until the hold is released. ${limit}`,
    ],
  };
}

/** Removes the hold from each of the plans, Subscriptions and ClusterExtensions that has one. */
export function releaseChange(name: string, objects: KubeObject[]): Change {
  const steps = objects.flatMap((object) => {
    const hold = holdOf(object);
    const words = hold && `Remove the hold ${describeHold(hold)} from ${object.kind} ${object.metadata.name}.`;
    const waits = typeOf(object) === RESOURCES.installPlans ? ' The plan then waits for approval again.' : '';
    return words ? patchStep(typeOf(object), object, holdPatch({}), words + waits) : [];
  });
  return { title: `Release ${name}`, steps };
}
