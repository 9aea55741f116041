import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import type { NamespaceExam, Rule } from '../exam';
import { namesOf, type Observation } from '../finding';
import { channelSwitches, deleteSubscription } from '../repairs/subscription';
import {
  blamedByOlm,
  byBlame,
  currentClaims,
  currentConflicts,
  hasNoForecast,
  resolutionEvidence,
} from '../resolution';

export const dependencyConflict: Rule = (exam) => {
  if (!hasNoForecast(exam)) {
    return currentConflicts(exam, 'range', 'same-package', 'same-api').flatMap(({ subscriptions, message }) =>
      observe(exam, byBlame(exam, subscriptions), message),
    );
  }
  const [clash] = currentClaims(exam, 'conflict');
  if (!clash || currentClaims(exam, 'unreferenced-csv').length > 0) return [];
  const suspects = blamedByOlm(exam);
  const [requirement] = currentClaims(exam, 'requires');
  const because = requirement?.value
    ? `${requirement.name} requires an operator ${requirement.value}, and that clashes with another version or provider of ${clash.name}`
    : `more than one of their bundles would provide ${clash.name}`;
  return observe(exam, suspects, `OLM cannot install ${namesOf(suspects)} together: ${because}.`);
};

function observe(exam: NamespaceExam, suspects: Subscription[], summary: string): Observation[] {
  const [culprit, ...rivals] = suspects;
  if (!culprit) return [];
  const switches = channelSwitches(
    exam,
    [...rivals, culprit],
    ({ outcome, steps }) => outcome === 'settled' && steps.length > 0,
  );
  const others = rivals.length > 0 ? namesOf(rivals) : 'its rival';
  return [
    {
      cause: 'dependency-conflict',
      object: idOf(culprit),
      subjects: [culprit],
      summary,
      evidence: [
        ...resolutionEvidence(exam, culprit),
        ...suspects.map((each) => evidenceOn(each, `It subscribes to ${each.spec?.name ?? 'no package'}`)),
      ],
      advice: `${switches.length > 0 ? 'Switch to a channel whose versions agree, or delete' : 'Delete'} Subscription ${culprit.metadata.name}, or uninstall ${others}.`,
      repairs: [...switches, ...(exam.csvsOf(culprit).length === 0 ? [deleteSubscription(exam, culprit)] : [])],
    },
  ];
}
