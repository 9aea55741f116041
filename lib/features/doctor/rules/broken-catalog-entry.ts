import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Rule } from '../exam';
import { channelSwitches, deleteSubscription } from '../repairs/subscription';
import { byBlame, currentConflicts, resolutionEvidence } from '../resolution';

/** A channel that OLM cannot order, a requirement that it cannot parse, or a bundle that it may never choose. */
export const brokenCatalogEntry: Rule = (exam) =>
  currentConflicts(exam, 'broken-channel', 'invalid-requirement', 'deprecated').flatMap((conflict) => {
    const [culprit = exam.subscriptions[0]] = byBlame(exam, conflict.subscriptions);
    if (!culprit) return [];
    return {
      cause: 'broken-catalog-entry',
      object: idOf(culprit),
      subjects: [culprit],
      summary: conflict.message,
      evidence: [
        ...resolutionEvidence(exam, culprit),
        evidenceOn(culprit, `It subscribes to ${culprit.spec?.name ?? 'no package'}`, conflict.brokenChannel?.error),
      ],
      advice:
        'The fault is in the catalog, so tell its publisher. Meanwhile, follow a channel or a catalog that does not have it.',
      repairs: [
        ...channelSwitches(exam, [culprit], ({ outcome, steps }) => outcome === 'settled' && steps.length > 0),
        ...(exam.csvsOf(culprit).length === 0 ? [deleteSubscription(exam, culprit)] : []),
      ],
    };
  });
