import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { firstInstall, isAtHead } from '@/lib/catalog/next-hop';
import { subscribedPackage } from '@/lib/state/catalogs';
import { channelNames, waysForward } from '../catalog-entries';
import type { NamespaceExam, Rule } from '../exam';
import type { Repair } from '../finding';
import { editSubscription, switchChannel } from '../repairs/subscription';
import { isAtFault, resolutionEvidence, seesCatalog } from '../resolution';

export const unknownChannel: Rule = (exam) =>
  exam.subscriptions
    .filter((subscription) => seesCatalog(exam, subscription) !== false)
    .filter((subscription) => isAtFault(exam, 'unknown-channel', subscription))
    .map((subscription) => {
      const { name, channel } = subscription.spec ?? {};
      const installed = subscription.status?.installedCSV;
      const channels = listOf(channelNames(exam.state, subscription), 8);
      return {
        cause: 'unknown-channel',
        object: idOf(subscription),
        subjects: [subscription],
        summary: `Subscription ${subscription.metadata.name} follows channel ${channel}, which package ${name} does not have.`,
        evidence: [...resolutionEvidence(exam, subscription), evidenceOn(subscription, `spec.channel is ${channel}`)],
        advice:
          (installed ? `Switch to a channel that has an edge from ${installed}.` : 'Switch to a channel that exists.') +
          (channels && ` The package has ${channels}.`),
        repairs: (installed ? switchesFrom(exam, subscription, installed) : firstChoices(exam, subscription)).slice(
          0,
          4,
        ),
      };
    });

function switchesFrom(exam: NamespaceExam, subscription: Subscription, installed: string): Repair[] {
  const pkg = subscribedPackage(exam.state, subscription);
  const endingHere = pkg?.channels.filter(({ name }) => isAtHead(pkg, name, installed)) ?? [];
  return [
    ...waysForward(exam.state, subscription).map((hop) => switchChannel(exam, subscription, hop)),
    ...endingHere.map(({ name: channel }) =>
      editSubscription(exam, subscription, `Switch to channel ${channel}`, { channel }, 'any later version'),
    ),
  ];
}

function firstChoices(exam: NamespaceExam, subscription: Subscription): Repair[] {
  const pkg = subscribedPackage(exam.state, subscription);
  return channelNames(exam.state, subscription)
    .sort((a, b) => Number(b === pkg?.defaultChannel) - Number(a === pkg?.defaultChannel))
    .flatMap((channel) => {
      const hop = pkg && firstInstall(pkg, channel, subscription.spec?.startingCSV);
      if (pkg) return hop ? switchChannel(exam, subscription, hop) : [];
      return editSubscription(exam, subscription, `Switch to channel ${channel}`, { channel });
    });
}
