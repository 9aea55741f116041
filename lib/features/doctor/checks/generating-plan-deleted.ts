import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { patchStep } from '@/lib/changes/steps';
import { findObject, isKnown } from '@/lib/state/collection';
import { GENERATED_BY } from '@/lib/state/restorable';
import { doctorCheck } from '../check';
import { whatFollows } from '../repairs/subscription';

/** OLM looks the plan up before it resolves, and gives up without a word when it is gone. */
export default doctorCheck({
  rule: 'generating-plan-deleted',
  title: 'Generating plan deleted',
  about: "A dependency's Subscription names a plan that is gone, which stops its namespace in silence.",
  severity: 'error',
  advice: 'Remove the annotation olm.generated-by.',
  order: 500,
  stopsResolution: true,
  inNamespace: (facts) =>
    facts.subscriptions.flatMap((subscription) => {
      const { state, namespace } = facts;
      const { name, annotations } = subscription.metadata;
      const plan = annotations?.[GENERATED_BY];
      if (!plan || subscription.status?.installPlanRef || !isKnown(state.installPlans, namespace)) return [];
      if (findObject(state.installPlans, namespace, plan)) return [];
      const patch = { metadata: { annotations: { [GENERATED_BY]: null } } };
      const words = `Remove the annotation ${GENERATED_BY} from Subscription ${name}.`;
      const change = {
        title: 'Remove the annotation',
        steps: [patchStep(RESOURCES.subscriptions, subscription, patch, words)],
        consequences: [whatFollows(facts, 'whatever is due')],
      };
      return {
        subject: idOf(subscription),
        operators: [subscription],
        summary: `Subscription ${name} points to the plan that generated it, which is gone, and that stops OLM in this namespace.`,
        evidence: [evidenceOn(subscription, `${GENERATED_BY} is ${plan}, and it has no installPlanRef`)],

        repairs: [{ id: 'remove-annotation', kind: 'edit-subscription', change }],
      };
    }),
});
