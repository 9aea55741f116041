import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { doctorCheck, type DoctorFault } from '../check';
import { describeClaimed } from '../claims';
import type { OlmNamespaceFacts } from '../facts';
import { deleteSubscription } from '../repairs/subscription';
import {
  aboutNeighbour,
  blamedByOlm,
  byBlame,
  currentClaims,
  currentConflicts,
  hasNoForecast,
  neighbourClaims,
  resolutionEvidence,
  routeAtRest,
} from '../resolution';

export default doctorCheck({
  rule: 'missing-dependency',
  title: 'Missing dependency',
  about: 'No catalog in sight provides what a bundle requires. It is a warning where only the next version needs it.',
  severity: 'error',
  advice: 'Add a catalog that provides what is required, in this namespace or in the global catalog namespace.',
  order: 480,
  stopsResolution: true,
  inNamespace: (facts) => (hasNoForecast(facts) ? reported(facts) : [...blocking(facts), ...silent(facts)]),
});

function blocking(facts: OlmNamespaceFacts): DoctorFault[] {
  return currentConflicts(facts, 'missing-dependency').flatMap(({ subscriptions, message }) => {
    // A CSV with no Subscription can be the one that lacks it, and then every Subscription here is stopped.
    const [culprit = facts.subscriptions[0]] = byBlame(facts, subscriptions);
    return culprit ? faultOf(facts, culprit, message) : [];
  });
}

/** With a version installed OLM has a solution, which is to stay: it sets no error, and blocks nobody. */
function silent(facts: OlmNamespaceFacts): DoctorFault[] {
  return facts.subscriptions.flatMap((subscription) => {
    const hop = routeAtRest(facts, subscription)?.heldBack;
    if (hop?.cause.kind !== 'missing-dependency') return [];
    return { ...faultOf(facts, subscription, hop.message), severity: 'warning' };
  });
}

function reported(facts: OlmNamespaceFacts): DoctorFault[] {
  const claims = currentClaims(facts, 'requires');
  const [claim] = claims;
  // Beside a conflict, a requirement has providers, and they are the trouble.
  if (!claim || currentClaims(facts, 'conflict').length > 0) return [];
  const suspects = blamedByOlm(facts);
  const culprit =
    suspects.find(({ status }) => !status?.installedCSV) ??
    suspects.find(({ status }) => status?.installedCSV === claim.name) ??
    suspects[0];
  // The last of a chain of requirements need not come last, so the sentence names one only where it is alone.
  const summary =
    claims.length === 1
      ? `${claim.name} requires ${describeClaimed(claim.value)}, and OLM finds no bundle that provides it.`
      : `OLM cannot meet the requirements of ${culprit?.spec?.name ?? claim.name} and of what it depends on.`;
  if (culprit) return [faultOf(facts, culprit, summary)];
  return neighbourClaims(facts, 'subscription-exists')
    .slice(0, 1)
    .map(({ name }) => aboutNeighbour(facts, name, summary));
}

function faultOf(facts: OlmNamespaceFacts, subscription: Subscription, summary: string): DoctorFault {
  const isInstalled = facts.csvsOf(subscription).length > 0;
  return {
    subject: idOf(subscription),
    operators: [subscription],
    summary,
    evidence: [
      ...resolutionEvidence(facts, subscription),
      evidenceOn(subscription, `It subscribes to ${subscription.spec?.name ?? 'no package'}`),
    ],
    repairs: isInstalled ? [] : [deleteSubscription(facts, subscription)],
    destination: { page: 'catalog-sources' },
  };
}
