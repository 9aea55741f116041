import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import { isWaiting } from '@/lib/state/plan';
import { doctorCheck } from '../check';
import { deletePlan, plansAwaitingApproval } from '../repairs/plan';

export default doctorCheck({
  rule: 'superseded-plan',
  title: 'Superseded plan',
  about: 'A newer plan covers everything in one that still waits.',
  severity: 'warning',
  advice: 'Approve the newer one, and delete the older.',
  order: 820,
  inNamespace: (facts) =>
    plansAwaitingApproval(facts).flatMap(({ plan, validity, operators }) => {
      if (validity.kind !== 'superseded') return [];
      const newer = facts.plans.find(({ metadata }) => metadata.name === validity.by)!;
      const referring = facts.subscriptions.filter(({ status }) => status?.installPlanRef?.name === plan.metadata.name);
      return {
        subject: idOf(plan),
        operators,
        summary: `The plan for ${listOf(plan.spec?.clusterServiceVersionNames ?? []) || 'nothing'} still waits for approval, but a newer plan covers everything in it.`,
        evidence: [
          evidenceOn(newer, newer.status?.phase ?? 'No phase'),
          ...referring.map((subscription) => evidenceOn(subscription, 'Still refers to the older plan')),
        ],
        ...(isWaiting(newer)
          ? {
              advice: `Approve ${validity.by} instead. The older plan then waits for ever, and can be deleted.`,
              destination: { page: 'plan', namespace: facts.namespace, name: validity.by },
            }
          : deletePlan(
              facts,
              plan,
              'Do not approve it. It waits for ever unless it is deleted.',
              'No operator stops or changes.',
            )),
      };
    }),
});
