import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import type { NamespaceExam, Rule } from '../exam';
import type { Observation } from '../finding';
import { routeAtRest } from '../progress';
import { deleteSubscription } from '../repairs/subscription';
import {
  blamedByOlm,
  byBlame,
  currentClaims,
  currentConflicts,
  hasNoForecast,
  resolutionEvidence,
} from '../resolution';

export const missingDependency: Rule = (exam) =>
  hasNoForecast(exam) ? reported(exam) : [...blocking(exam), ...silent(exam)];

function blocking(exam: NamespaceExam): Observation[] {
  return currentConflicts(exam, 'missing-dependency').flatMap(({ subscriptions, message }) => {
    // A CSV with no Subscription can be the one that lacks it, and then every Subscription here is stopped.
    const [culprit = exam.subscriptions[0]] = byBlame(exam, subscriptions);
    return culprit ? observe(exam, culprit, message) : [];
  });
}

/** With a version installed OLM has a solution, which is to stay: it sets no error, and blocks nobody. */
function silent(exam: NamespaceExam): Observation[] {
  return exam.subscriptions.flatMap((subscription) => {
    const hop = routeAtRest(exam, subscription)?.heldBack;
    if (hop?.cause.kind !== 'missing-dependency') return [];
    return { ...observe(exam, subscription, hop.message), severity: 'warning' };
  });
}

function reported(exam: NamespaceExam): Observation[] {
  const claims = currentClaims(exam, 'requires');
  const [claim] = claims;
  // Beside a conflict, a requirement has providers, and they are the trouble.
  if (!claim || currentClaims(exam, 'conflict').length > 0) return [];
  const suspects = blamedByOlm(exam);
  const culprit =
    suspects.find(({ status }) => !status?.installedCSV) ??
    suspects.find(({ status }) => status?.installedCSV === claim.name) ??
    suspects[0];
  if (!culprit) return [];
  // The last of a chain of requirements need not come last, so the sentence names one only where it is alone.
  const summary =
    claims.length === 1
      ? `${claim.name} requires an operator ${claim.value || 'of another package'}, and OLM finds none that it can install.`
      : `OLM cannot meet the requirements of ${culprit.spec?.name ?? culprit.metadata.name} and of what it depends on.`;
  return [observe(exam, culprit, summary)];
}

function observe(exam: NamespaceExam, subscription: Subscription, summary: string): Observation {
  const isInstalled = exam.csvsOf(subscription).length > 0;
  return {
    cause: 'missing-dependency',
    object: idOf(subscription),
    subjects: [subscription],
    summary,
    evidence: [
      ...resolutionEvidence(exam, subscription),
      evidenceOn(subscription, `It subscribes to ${subscription.spec?.name ?? 'no package'}`),
    ],
    advice: 'Add a catalog that provides what is required, in this namespace or in the global catalog namespace.',
    repairs: isInstalled ? [] : [deleteSubscription(exam, subscription)],
    destination: { page: 'catalog-sources' },
  };
}
