import { evidenceOn, isError, type Evidence } from '@/lib/base/check/finding';
import { idOf, trueCondition } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { doctorCheck } from '../check';
import { PATIENCE_MINUTES } from '../clock';
import { isRunning } from '../csv-status';
import type { OlmNamespaceFacts } from '../facts';
import { nudge } from '../repairs/subscription';
import { awaitsPlan, isOutdated } from '../resolution';

/** For a namespace where nothing else is wrong: errors whose cause is gone. */
export default doctorCheck({
  rule: 'leftover-condition',
  title: 'Leftover condition',
  about: 'A condition has outlived its cause. It is a warning where an install or upgrade has stalled on it.',
  severity: 'info',
  advice: 'Nudge OLM: any change to an annotation makes it resolve again.',
  order: 870,
  inNamespace(facts) {
    if (facts.found.some(isError)) return [];
    const carriers = facts.subscriptions
      .map((subscription) => ({ subscription, evidence: leftoversOn(facts, subscription) }))
      .filter(({ evidence }) => evidence.length > 0);
    const stalled = carriers.find(({ subscription }) => isStalled(facts, subscription));
    const { subscription, evidence } = stalled ?? carriers[0] ?? {};
    if (!subscription || !evidence) return [];
    const { name } = subscription.metadata;
    const runs = isRunning(facts, subscription);
    const isOverdue = stalled && !facts.clock.isWithin(1, subscription.status?.lastUpdated);
    const isUnsure = carriers.some((carrier) => awaitsPlan(facts, carrier.subscription) === undefined);
    return [
      {
        severity: isOverdue ? 'warning' : undefined,
        unlessCatalogDown: true,
        subject: idOf(subscription),
        operators: carriers.map((carrier) => carrier.subscription),
        summary: `Subscription ${name} still shows an old ${/Failed$/.test(evidence[0]!.note) ? 'error, whose cause is gone' : 'condition'}${stalled ? `, and OLM has not started the ${runs ? 'upgrade' : 'install'} that is due` : ''}.`,
        evidence,
        advice: stalled
          ? 'Nudge OLM: any change to an annotation makes it resolve again.'
          : isUnsure
            ? 'The catalog cannot be read, so it is not known whether this holds an upgrade up. A nudge makes OLM resolve again, which clears it.'
            : 'Nothing needs doing. A nudge makes OLM resolve again, which clears it.',
        repairs: [nudge(facts, subscription)],
      },
    ];
  },
});

function isStalled(facts: OlmNamespaceFacts, subscription: Subscription): boolean {
  const isBetweenInstalls = facts.csvsOf(subscription).every(({ status }) => status?.phase === 'Succeeded');
  return isBetweenInstalls && awaitsPlan(facts, subscription) === true;
}

export function leftoversOn(facts: OlmNamespaceFacts, subscription: Subscription): Evidence[] {
  const { conditions, lastUpdated } = subscription.status ?? {};
  const error = facts.resolutionErrors.find(({ carriers }) => carriers.includes(subscription));
  // Progress conditions linger on most healthy Subscriptions, and matter only once something is overdue.
  const isOverdue = isStalled(facts, subscription) && facts.clock.isOlderThan(PATIENCE_MINUTES, lastUpdated);
  const types = [
    ...(error && isOutdated(facts, error.claims) ? ['ResolutionFailed'] : []),
    'BundleUnpackFailed',
    'InstallPlanFailed',
    ...(isOverdue ? ['BundleUnpacking', 'InstallPlanPending', 'InstallPlanMissing'] : []),
  ];
  return types.flatMap((type) => {
    const condition = trueCondition(conditions, type);
    return condition ? evidenceOn(subscription, type, condition.message) : [];
  });
}
