import { evidenceOn } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import { idOf } from '@/lib/base/kube/objects';
import { doctorCheck } from '../check';
import { listNames } from '../finding';
import { deleteSubscription } from '../repairs/subscription';
import { byBlame, currentClaims, currentConflicts, resolutionEvidence } from '../resolution';

export default doctorCheck({
  rule: 'duplicate-subscription',
  title: 'Package subscribed to twice',
  about: 'Two Subscriptions name one package. It is a warning while both resolve.',
  severity: 'error',
  advice: 'Delete the later one.',
  order: 450,
  stopsResolution: true,
  inNamespace: (facts) =>
    [...groupBy(facts.subscriptions, ({ spec }) => spec?.name)].flatMap(([packageName, twins]) => {
      if (!packageName || twins.length < 2) return [];
      const extras = byBlame(
        facts,
        twins.map(({ metadata }) => metadata),
      );
      const first = extras.pop()!;
      // Two that agree on a version both resolve, and fail only when the next one appears.
      const isBlocking =
        currentConflicts(facts, 'duplicate-subscription').length + currentClaims(facts, 'conflict').length > 0;
      return extras.map((extra) => {
        const isStuck = isBlocking || facts.csvsOf(extra).length === 0;
        return {
          severity: isStuck ? undefined : 'warning',
          subject: idOf(extra),
          operators: [extra],
          summary: `Subscriptions ${listNames([first, extra])} both name package ${packageName}, and a namespace can hold only one version of it.`,
          evidence: [
            ...resolutionEvidence(facts, extra),
            ...[first, extra].map((each) =>
              evidenceOn(
                each,
                `It follows ${each.spec?.channel ? `channel ${each.spec.channel}` : 'no channel'} of ${packageName}`,
              ),
            ),
          ],
          advice: `Delete Subscription ${extra.metadata.name}. To follow another channel, change the channel of Subscription ${first.metadata.name}.`,
          repairs: [deleteSubscription(facts, extra)],
          explains: ({ rule, operators }) =>
            ['dependency-conflict', 'orphaned-csv', 'held-back'].includes(rule) &&
            twins.some((twin) => operators?.includes(twin)),
        };
      });
    }),
});
