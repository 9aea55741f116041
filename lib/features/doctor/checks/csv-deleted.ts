import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { findObject, isKnown } from '@/lib/state/collection';
import { findCsv } from '@/lib/state/csv';
import { doctorCheck } from '../check';
import { reinstallAll } from '../repairs/reinstall';

export default doctorCheck({
  rule: 'csv-deleted',
  title: 'CSV deleted',
  about: 'The CSV is gone while its Subscription stays, and OLM does not bring it back.',
  severity: 'error',
  advice: 'Delete the Subscription and create it again. Deleting the plan does nothing.',
  order: 490,
  inNamespace: (facts) =>
    facts.subscriptions.flatMap((subscription) => {
      const { state, namespace } = facts;
      const { currentCSV, installedCSV, installPlanRef } = subscription.status ?? {};
      if (!isKnown(state.csvs, namespace) || findCsv(state, namespace, currentCSV)) return [];
      const plan = findObject(state.installPlans, namespace, installPlanRef?.name);
      const phase = plan?.status?.phase;
      const wasInstalled = installedCSV !== undefined && !findCsv(state, namespace, installedCSV);
      const isGone =
        phase === 'Complete'
          ? wasInstalled || plan?.spec?.clusterServiceVersionNames?.includes(currentCSV ?? '')
          : wasInstalled && phase !== 'Installing' && phase !== 'Failed';
      if (!isGone) return [];
      const name = (phase === 'Complete' && currentCSV) || installedCSV;
      return {
        subject: idOf(subscription),
        operators: [subscription],
        summary: `ClusterServiceVersion ${name} is gone while its Subscription stays, and OLM does not bring it back.`,
        evidence: [
          evidenceOn(
            subscription,
            `State ${subscription.status?.state ?? 'empty'}; it names ${name}, which does not exist`,
          ),
          ...(plan ? [evidenceOn(plan, phase ?? 'No phase')] : []),
        ],
        repairs: reinstallAll(facts, [subscription]),
      };
    }),
});
