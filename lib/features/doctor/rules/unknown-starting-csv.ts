import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import { entryNames } from '../catalog-entries';
import type { Rule } from '../exam';
import { editSubscription } from '../repairs/subscription';
import { isAtFault, resolutionEvidence, seesCatalog } from '../resolution';

export const unknownStartingCsv: Rule = (exam) =>
  exam.subscriptions.flatMap((subscription) => {
    const { spec, status, metadata } = subscription;
    // OLM ignores startingCSV once it has chosen a bundle.
    if (!spec?.startingCSV || status?.installedCSV || seesCatalog(exam, subscription) === false) return [];
    if (status?.currentCSV || !isAtFault(exam, 'unknown-starting-csv', subscription)) return [];
    const entries = entryNames(exam.state, subscription) ?? [];
    const channel = spec.channel ? `channel ${spec.channel}` : `package ${spec.name}`;
    // People often give the bare version, where OLM wants the bundle's name.
    const likely = entries.filter((name) => name.endsWith(spec.startingCSV!));
    return {
      cause: 'unknown-starting-csv',
      object: idOf(subscription),
      subjects: [subscription],
      summary: `Subscription ${metadata.name} starts at ${spec.startingCSV}, which is not in ${channel}.`,
      evidence: [
        ...resolutionEvidence(exam, subscription),
        evidenceOn(subscription, `spec.startingCSV is ${spec.startingCSV}`),
      ],
      advice:
        "Name one of the channel's entries, or remove startingCSV to get its head." +
        (entries.length > 0 ? ` It has ${listOf(entries, 8)}.` : ''),
      repairs: [
        ...[...new Set([...likely, ...entries])]
          .slice(0, 3)
          .map((startingCSV) =>
            editSubscription(exam, subscription, `Start at ${startingCSV}`, { startingCSV }, startingCSV),
          ),
        editSubscription(exam, subscription, 'Start at the head', { startingCSV: null }, "the channel's head"),
      ],
    };
  });
