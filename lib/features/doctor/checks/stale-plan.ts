import { evidenceOn, findingId } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { doctorCheck } from '../check';
import { deletePlan, plansAwaitingApproval } from '../repairs/plan';
import { whatFollows } from '../repairs/subscription';

export default doctorCheck({
  rule: 'stale-plan',
  title: 'Stale plan',
  about: 'OLM would not write this waiting plan today.',
  severity: 'warning',
  advice: 'Delete the plan, unless it is the way to a pin.',
  order: 830,
  inNamespace: (facts) =>
    plansAwaitingApproval(facts).flatMap(({ plan, validity, operators }) => {
      if (validity.kind !== 'stale') return [];
      const installs = plan.spec?.clusterServiceVersionNames?.join(', ') ?? 'nothing';
      // A plan is stale whenever its Subscription cannot resolve, and deleting it would bring no new one.
      const cause = facts.found.find(
        (finding) => finding.rule.startsWith('unknown-') && operators.some((each) => finding.operators?.includes(each)),
      );
      return {
        causedBy: cause && findingId(cause),
        subject: idOf(plan),
        operators,
        summary: validity.reason,
        evidence: [evidenceOn(plan, `Waits for approval to install ${installs}`)],
        ...deletePlan(
          facts,
          plan,
          'Delete the plan, and OLM writes the one that is due today.',
          whatFollows(facts, 'whatever is due today'),
        ),
      };
    }),
});
