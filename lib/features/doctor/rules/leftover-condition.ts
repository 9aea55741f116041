import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import { idOf, trueCondition } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { isRunning } from '../csv-status';
import type { NamespaceExam } from '../exam';
import type { Observation } from '../finding';
import { awaitsPlan } from '../progress';
import { nudge } from '../repairs/subscription';
import { isOutdated } from '../resolution';
import { PATIENCE_MINUTES } from '../clock';

/** For a namespace where nothing else is wrong: errors whose cause is gone. */
export function leftoverCondition(exam: NamespaceExam): Observation[] {
  const carriers = exam.subscriptions
    .map((subscription) => ({ subscription, evidence: leftoversOn(exam, subscription) }))
    .filter(({ evidence }) => evidence.length > 0);
  const stalled = carriers.find(({ subscription }) => isStalled(exam, subscription));
  const { subscription, evidence } = stalled ?? carriers[0] ?? {};
  if (!subscription || !evidence) return [];
  const { name } = subscription.metadata;
  const runs = isRunning(exam, subscription);
  const isOverdue = stalled && !exam.clock.isWithin(1, subscription.status?.lastUpdated);
  const isUnsure = carriers.some((carrier) => awaitsPlan(exam, carrier.subscription) === undefined);
  return [
    {
      cause: 'leftover-condition',
      severity: isOverdue ? 'warning' : undefined,
      object: idOf(subscription),
      subjects: carriers.map((carrier) => carrier.subscription),
      summary: `Subscription ${name} still shows ${evidence[0]!.note}, whose cause is gone${stalled ? `, and OLM has not started the ${runs ? 'upgrade' : 'install'} that is due` : ''}.`,
      evidence,
      advice: stalled
        ? 'Nudge OLM: any change to an annotation makes it resolve again.'
        : isUnsure
          ? 'The catalog cannot be read, so it is not known whether this holds an upgrade up. A nudge makes OLM resolve again, which clears it.'
          : 'Nothing needs doing. A nudge makes OLM resolve again, which clears it.',
      repairs: [nudge(exam, subscription)],
    },
  ];
}

function isStalled(exam: NamespaceExam, subscription: Subscription): boolean {
  const isBetweenInstalls = exam.csvsOf(subscription).every(({ status }) => status?.phase === 'Succeeded');
  return isBetweenInstalls && awaitsPlan(exam, subscription) === true;
}

function leftoversOn(exam: NamespaceExam, subscription: Subscription): Evidence[] {
  const { conditions, lastUpdated } = subscription.status ?? {};
  const error = exam.resolutionErrors.find(({ carriers }) => carriers.includes(subscription));
  // Progress conditions linger on most healthy Subscriptions, and matter only once something is overdue.
  const isOverdue = isStalled(exam, subscription) && exam.clock.isOlderThan(PATIENCE_MINUTES, lastUpdated);
  const types = [
    ...(error && isOutdated(exam, error.claims) ? ['ResolutionFailed'] : []),
    'BundleUnpackFailed',
    'InstallPlanFailed',
    ...(isOverdue ? ['BundleUnpacking', 'InstallPlanPending', 'InstallPlanMissing'] : []),
  ];
  return types.flatMap((type) => {
    const condition = trueCondition(conditions, type);
    return condition ? evidenceOn(subscription, type, condition.message) : [];
  });
}
