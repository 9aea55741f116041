import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { patchStep } from '@/lib/changes/steps';
import { findObject, isKnown } from '@/lib/state/collection';
import { GENERATED_BY } from '@/lib/state/restorable';
import type { Rule } from '../exam';
import { whatFollows } from '../repairs/subscription';

/** OLM looks the plan up before it resolves, and gives up without a word when it is gone. */
export const generatingPlanDeleted: Rule = (exam) =>
  exam.subscriptions.flatMap((subscription) => {
    const { state, namespace } = exam;
    const { name, annotations } = subscription.metadata;
    const plan = annotations?.[GENERATED_BY];
    if (!plan || subscription.status?.installPlanRef || !isKnown(state.installPlans, namespace)) return [];
    if (findObject(state.installPlans, namespace, plan)) return [];
    const patch = { metadata: { annotations: { [GENERATED_BY]: null } } };
    const words = `Remove the annotation ${GENERATED_BY} from Subscription ${name}.`;
    const change = {
      title: 'Remove the annotation',
      steps: [patchStep(RESOURCES.subscriptions, subscription, patch, words)],
      consequences: [whatFollows(exam, 'whatever is due')],
    };
    return {
      cause: 'generating-plan-deleted',
      object: idOf(subscription),
      subjects: [subscription],
      summary: `Subscription ${name} points to InstallPlan ${plan}, which is gone, and that stops OLM in this namespace.`,
      evidence: [evidenceOn(subscription, `${GENERATED_BY} is ${plan}, and it has no installPlanRef`)],
      advice: `Remove the annotation ${GENERATED_BY}.`,
      repairs: [{ id: 'remove-annotation', kind: 'edit-subscription', change }],
    };
  });
