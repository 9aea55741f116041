import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import type { NamespaceExam, Rule } from '../exam';
import type { Observation } from '../finding';
import { aboutFailure, failuresOf, TOO_LARGE } from '../plan-failure';
import { awaitsPlan } from '../progress';
import { goBack } from '../repairs/reinstall';
import { byBlame } from '../resolution';

const ADVICE =
  "The cluster stores no object over about 1.5 MiB, and a plan holds every manifest that its catalog serves inline. Use a catalog whose bundles are images, or spread the operators over several namespaces so that each plan is smaller. The bundle's image is not at fault.";

export const planTooLarge: Rule = (exam) => {
  const failed = failuresOf(exam, 'plan-too-large').map((failure): Observation => ({
    cause: 'plan-too-large',
    ...aboutFailure(failure),
    summary: `InstallPlan ${failure.id.name}, or an object in it, is too large for the cluster to store.`,
    advice: ADVICE,
    repairs: goBack(exam, failure.subscriptions),
  }));
  return failed.length > 0 ? failed : neverStored(exam);
};

/** OLM creates the plan empty, and the write of its steps is refused. Only the Subscriptions say so. */
function neverStored(exam: NamespaceExam): Observation[] {
  const conditionOf = ({ status }: Subscription) =>
    status?.conditions?.find(({ status, message }) => status === 'True' && TOO_LARGE.test(message ?? ''));
  const empty = exam.plans.slice(0, 1).filter(({ status }) => !status?.phase);
  const waiting = exam.subscriptions.filter(
    (subscription) => conditionOf(subscription) && (empty.length > 0 || awaitsPlan(exam, subscription) !== false),
  );
  const [culprit] = byBlame(
    exam,
    waiting.map(({ metadata }) => metadata),
  );
  if (!culprit) return [];
  const { type = '', message } = conditionOf(culprit)!;
  return [
    {
      cause: 'plan-too-large',
      object: idOf(culprit),
      subjects: waiting,
      summary: `The InstallPlan for ${culprit.spec?.name ?? culprit.metadata.name} is too large for the cluster to store, so it never runs.`,
      evidence: [
        evidenceOn(culprit, type, message),
        ...empty.map((plan) => evidenceOn(plan, 'It has no status and no steps')),
      ],
      advice: ADVICE,
      explains: ({ cause }) => cause === 'ignored-plan',
    },
  ];
}
