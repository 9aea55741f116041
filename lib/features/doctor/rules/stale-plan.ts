import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Rule } from '../exam';
import { deletePlan } from '../repairs/plan';
import { whatFollows } from '../repairs/subscription';
import { waitingPlans } from '../waiting-plans';

export const stalePlan: Rule = (exam) =>
  waitingPlans(exam).flatMap(({ plan, standing, subjects }) => {
    if (standing.kind !== 'stale') return [];
    const installs = plan.spec?.clusterServiceVersionNames?.join(', ') ?? 'nothing';
    return {
      cause: 'stale-plan',
      object: idOf(plan),
      subjects,
      summary: standing.reason,
      evidence: [evidenceOn(plan, `Waits for approval to install ${installs}`)],
      ...deletePlan(
        exam,
        plan,
        'Delete the plan, and OLM writes the one that is due today.',
        whatFollows(exam, 'whatever is due today'),
      ),
    };
  });
