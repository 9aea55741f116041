import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { findObject, isKnown } from '@/lib/state/collection';
import { findCsv } from '@/lib/state/csv';
import type { Rule } from '../exam';
import { reinstallAll } from '../repairs/reinstall';

export const csvDeleted: Rule = (exam) =>
  exam.subscriptions.flatMap((subscription) => {
    const { state, namespace } = exam;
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
      cause: 'csv-deleted',
      object: idOf(subscription),
      subjects: [subscription],
      summary: `ClusterServiceVersion ${name} is gone while its Subscription stays, and OLM does not bring it back.`,
      evidence: [
        evidenceOn(
          subscription,
          `State ${subscription.status?.state ?? 'empty'}; it names ${name}, which does not exist`,
        ),
        ...(plan ? [evidenceOn(plan, phase ?? 'No phase')] : []),
      ],
      advice: 'Delete the Subscription and create it again. Deleting the plan does nothing.',
      repairs: reinstallAll(exam, [subscription]),
    };
  });
