import { evidenceOn } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import { idOf } from '@/lib/base/kube/objects';
import type { Rule } from '../exam';
import { namesOf } from '../finding';
import { deleteSubscription } from '../repairs/subscription';
import { byBlame, currentClaims, currentConflicts, resolutionEvidence } from '../resolution';

export const duplicateSubscription: Rule = (exam) =>
  [...groupBy(exam.subscriptions, ({ spec }) => spec?.name)].flatMap(([packageName, twins]) => {
    if (!packageName || twins.length < 2) return [];
    const extras = byBlame(
      exam,
      twins.map(({ metadata }) => metadata),
    );
    const first = extras.pop()!;
    // Two that agree on a version both resolve, and fail only when the next one appears.
    const isBlocking =
      currentConflicts(exam, 'duplicate-subscription').length + currentClaims(exam, 'conflict').length > 0;
    return extras.map((extra) => {
      const isStuck = isBlocking || exam.csvsOf(extra).length === 0;
      return {
        cause: 'duplicate-subscription',
        severity: isStuck ? undefined : 'warning',
        object: idOf(extra),
        subjects: [extra],
        summary: `Subscriptions ${namesOf([first, extra])} both name package ${packageName}, and a namespace can hold only one version of it.`,
        evidence: [
          ...resolutionEvidence(exam, extra),
          ...[first, extra].map((each) =>
            evidenceOn(
              each,
              `It follows ${each.spec?.channel ? `channel ${each.spec.channel}` : 'no channel'} of ${packageName}`,
            ),
          ),
        ],
        advice: `Delete Subscription ${extra.metadata.name}. To follow another channel, change the channel of Subscription ${first.metadata.name}.`,
        repairs: [deleteSubscription(exam, extra)],
        explains: ({ cause, subjects }) =>
          ['dependency-conflict', 'orphaned-csv', 'held-back'].includes(cause) &&
          twins.some((twin) => subjects?.includes(twin)),
      };
    });
  });
