import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { isManual } from '@/lib/state/approval-mode';
import { isKnown } from '@/lib/state/collection';
import { isWaiting } from '@/lib/state/plan';
import { doctorCheck } from '../check';
import { listNames } from '../finding';

export default doctorCheck({
  rule: 'held-by-manual-sibling',
  title: 'Held by a Manual neighbour',
  about: 'An Automatic Subscription waits for approval, because another in its namespace is Manual.',
  severity: 'warning',
  advice: 'One plan covers a whole namespace. Approve the plan, or give the operators separate namespaces.',
  order: 860,
  inNamespace({ state, namespace, subscriptions, plans }) {
    const manual = subscriptions.filter(isManual);
    if (manual.length === 0) return [];
    const planFor = ({ status }: Subscription) =>
      plans.find(({ spec }) => spec?.clusterServiceVersionNames?.includes(status?.currentCSV ?? ''));
    const held = subscriptions.filter((subscription) => {
      const { currentCSV, installedCSV, conditions = [] } = subscription.status ?? {};
      if (isManual(subscription) || currentCSV === installedCSV) return false;
      if (!isKnown(state.installPlans, namespace))
        return conditions.some(({ reason }) => reason === 'RequiresApproval');
      const plan = planFor(subscription);
      return plan && isWaiting(plan);
    });
    if (!manual[0] || !held[0]) return [];
    const plan = planFor(held[0]);
    return [
      {
        subject: idOf(manual[0]),
        operators: manual,
        bystanders: held,
        summary: `${listNames(held)} ${held.length > 1 ? 'are Automatic but wait' : 'is Automatic but waits'} for approval, because ${listNames(manual)} in the same namespace ${manual.length > 1 ? 'are' : 'is'} Manual.`,
        evidence: [
          ...manual.map((subscription) => evidenceOn(subscription, 'installPlanApproval is Manual')),
          ...(plan ? [evidenceOn(plan, 'RequiresApproval')] : []),
        ],
        destination: plan && { page: 'plan', namespace, name: plan.metadata.name },
      },
    ];
  },
});
