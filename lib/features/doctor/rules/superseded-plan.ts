import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { isWaiting } from '@/lib/state/plan';
import type { Rule } from '../exam';
import { deletePlan } from '../repairs/plan';
import { waitingPlans } from '../waiting-plans';

export const supersededPlan: Rule = (exam) =>
  waitingPlans(exam).flatMap(({ plan, standing, subjects }) => {
    if (standing.kind !== 'superseded') return [];
    const newer = exam.plans.find(({ metadata }) => metadata.name === standing.by)!;
    const referring = exam.subscriptions.filter(({ status }) => status?.installPlanRef?.name === plan.metadata.name);
    return {
      cause: 'superseded-plan',
      object: idOf(plan),
      subjects,
      summary: `InstallPlan ${plan.metadata.name} still waits for approval, but the newer ${standing.by} covers everything in it.`,
      evidence: [
        evidenceOn(newer, newer.status?.phase ?? 'No phase'),
        ...referring.map((subscription) => evidenceOn(subscription, 'Still refers to the older plan')),
      ],
      ...(isWaiting(newer)
        ? {
            advice: `Approve ${standing.by} instead. The older plan then waits for ever, and can be deleted.`,
            destination: { page: 'plan', namespace: exam.namespace, name: standing.by },
          }
        : deletePlan(
            exam,
            plan,
            'Do not approve it. It waits for ever unless it is deleted.',
            'No operator stops or changes.',
          )),
    };
  });
