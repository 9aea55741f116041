import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { isKnown } from '@/lib/state/collection';
import { factsOfCause } from '../causes';
import { isRunning } from '../csv-status';
import type { NamespaceExam } from '../exam';
import type { Observation } from '../finding';
import { awaitsPlan } from '../progress';
import { nudge } from '../repairs/subscription';
import { isOutdated, isSubscribed } from '../resolution';
import { ruledOutForResolution } from '../ruled-out';

/** A resolution error that stands, and that no rule has accounted for. */
export function unknownResolution(exam: NamespaceExam, known: Observation[]): Observation[] {
  const { subscriptions } = exam;
  if (exam.resolutionErrors.length === 0) return [];
  const quoted = known.filter(({ cause }) => factsOfCause(cause).stopsResolution).flatMap(({ evidence }) => evidence);
  return exam.resolutionErrors.flatMap(({ message, claims, carriers }): Observation[] => {
    if (isOutdated(exam, claims) || quoted.some(({ raw }) => raw === message)) return [];
    if (claims.some(({ kind }) => kind === 'catalog-error')) return [];
    if (claims.some((claim) => claim.kind === 'unreferenced-csv' && isOldHalfOfUpgrade(exam, claim.name))) return [];
    const named = carriers.filter(({ metadata }) => claims.some(({ name }) => name === metadata.name));
    const suspects = named.length > 0 ? named : carriers;
    const culprit =
      suspects.find((subscription) => message.includes(`package ${JSON.stringify(subscription.spec?.name)}`)) ??
      suspects.find(({ status }) => !status?.installedCSV) ??
      suspects[0]!;
    const isHarmless = subscriptions.every((each) => isRunning(exam, each) && awaitsPlan(exam, each) === false);
    return [
      {
        cause: 'unknown',
        severity: isHarmless ? 'info' : undefined,
        object: idOf(culprit),
        subjects: [culprit],
        bystanders: isHarmless ? [] : subscriptions.filter((subscription) => subscription !== culprit),
        summary: `OLM reports that it cannot resolve namespace ${exam.namespace}, for a reason that olmscope does not recognise${isHarmless ? '; every operator there runs, with nothing to upgrade to' : ''}.`,
        evidence: [evidenceOn(culprit, 'ResolutionFailed', message), ruledOutForResolution(exam, idOf(culprit))],
        advice: "Remove the cause that OLM's message names. A nudge shows whether the error still holds.",
        repairs: [nudge(exam, culprit)],
      },
    ];
  });
}

/** While both CSVs exist OLM counts the old one as unreferenced. */
function isOldHalfOfUpgrade(exam: NamespaceExam, name: string): boolean {
  // Without the CSVs this cannot be told from an orphan, or from a leftover, and is listed as unchecked.
  if (!isKnown(exam.state.csvs, exam.namespace)) return true;
  return isSubscribed(exam, name);
}
