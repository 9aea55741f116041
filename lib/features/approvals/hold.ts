import { Failure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import type { Change, Step } from '@/lib/changes/change';
import { overwrittenBy, type Overwritten } from '@/lib/changes/merge-patch';
import { patchStep } from '@/lib/changes/steps';
import { approvalOf, holdOf, holdPatch, type Note } from '@/lib/state/annotations';
import { isWaiting } from '@/lib/state/plan';

const describeHold = ({ by, reason }: Note): string => `${by ? `by ${by} ` : ''}(${reason || 'no reason given'})`;

export function holdChange(plan: InstallPlan, note: Note): Change {
  const { name } = plan.metadata;
  const tooLate = `It is too late to hold plan ${name}: it has been approved`;
  if (plan.spec?.approved) {
    const by = approvalOf(plan)?.by;
    throw new Failure('conflict', `${tooLate}${by ? ` by ${by}` : ''}.`);
  }
  if (!isWaiting(plan)) throw new Failure('conflict', `Plan ${name} does not wait for approval, so it cannot be held.`);
  const earlier = holdOf(plan);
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
  return {
    title: earlier ? `Replace the hold on ${name}` : `Hold ${name}`,
    steps: [step],
    consequences: [
      ...(earlier ? [`The plan is already held ${describeHold(earlier)}. Your reason replaces that one.`] : []),
      'The plan stays unapproved, and nothing is uninstalled. OLM itself knows nothing of holds: kubectl can still approve the plan, and a newer plan starts with none.',
    ],
  };
}

/** `holders` are the Subscriptions whose hold stops the plan too. */
export function releaseChange(plan: InstallPlan, holders: Subscription[]): Change {
  const release = (type: ResourceType, object: KubeObject): Step[] => {
    const hold = holdOf(object);
    const words = hold && `Remove the hold ${describeHold(hold)} from ${type.kind} ${object.metadata.name}.`;
    return words ? [patchStep(type, object, holdPatch({}), `${words} The plan then waits for approval again.`)] : [];
  };
  return {
    title: `Release ${plan.metadata.name}`,
    steps: [
      ...release(RESOURCES.installPlans, plan),
      ...holders.flatMap((subscription) => release(RESOURCES.subscriptions, subscription)),
    ],
  };
}
