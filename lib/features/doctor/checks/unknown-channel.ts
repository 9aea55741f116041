import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { firstInstall, isAtHead } from '@/lib/catalog/next-hop';
import { channelNames } from '@/lib/resolver/v1/explain';
import { subscribedPackage } from '@/lib/state/catalogs';
import { channelsOffered, waysForward } from '../catalog-entries';
import { doctorCheck } from '../check';
import { unresolvedFault } from '../extension';
import type { OlmNamespaceFacts } from '../facts';
import type { Repair } from '../finding';
import { editFilter } from '../repairs/extension';
import { editSubscription, switchChannel } from '../repairs/subscription';
import { aboutNeighbour, isAtFault, neighbourClaims, resolutionEvidence, seesCatalog } from '../resolution';

export default doctorCheck({
  rule: 'unknown-channel',
  title: 'Unknown channel',
  about: 'The package has no such channel.',
  severity: 'error',
  advice: 'Switch to a channel that exists.',
  order: 420,
  stopsResolution: true,
  inNamespace: (facts) => [
    ...neighbourClaims(facts, 'no-channel').map(({ name, value }) =>
      aboutNeighbour(facts, name, `Subscription ${name} follows channel ${value}, which its package does not have.`),
    ),
    ...facts.subscriptions
      .filter((subscription) => seesCatalog(facts, subscription) !== false)
      .filter((subscription) => isAtFault(facts, 'unknown-channel', subscription))
      .map((subscription) => {
        const { name, channel } = subscription.spec ?? {};
        const installed = subscription.status?.installedCSV;
        const channels = listOf(channelsOffered(facts.state, subscription), 8);
        return {
          subject: idOf(subscription),
          operators: [subscription],
          summary: `Subscription ${subscription.metadata.name} follows channel ${channel}, which package ${name} does not have.`,
          evidence: [
            ...resolutionEvidence(facts, subscription),
            evidenceOn(subscription, `spec.channel is ${channel}`),
          ],
          advice:
            (installed
              ? `Switch to a channel that has an edge from ${installed}.`
              : 'Switch to a channel that exists.') + (channels && ` The package has ${channels}.`),
          repairs: (installed ? switchesFrom(facts, subscription, installed) : firstChoices(facts, subscription)).slice(
            0,
            4,
          ),
        };
      }),
  ],
  inFailedExtension: (facts) =>
    unresolvedFault(facts, () =>
      channelNames(facts.model.filter, facts.model.catalogs)
        .flatMap((name) => editFilter(facts.model, 'set-channel', `Follow channel ${name}`, { channels: [name] }))
        .slice(0, 3),
    ),
});

function switchesFrom(facts: OlmNamespaceFacts, subscription: Subscription, installed: string): Repair[] {
  const pkg = subscribedPackage(facts.state, subscription);
  const endingHere = pkg?.channels.filter(({ name }) => isAtHead(pkg, name, installed)) ?? [];
  return [
    ...waysForward(facts.state, subscription).map((hop) => switchChannel(facts, subscription, hop)),
    ...endingHere.map(({ name: channel }) =>
      editSubscription(facts, subscription, `Switch to channel ${channel}`, { channel }, 'any later version'),
    ),
  ];
}

function firstChoices(facts: OlmNamespaceFacts, subscription: Subscription): Repair[] {
  const pkg = subscribedPackage(facts.state, subscription);
  return channelsOffered(facts.state, subscription)
    .sort((a, b) => Number(b === pkg?.defaultChannel) - Number(a === pkg?.defaultChannel))
    .flatMap((channel) => {
      const hop = pkg && firstInstall(pkg, channel, subscription.spec?.startingCSV);
      if (pkg) return hop ? switchChannel(facts, subscription, hop) : [];
      return editSubscription(facts, subscription, `Switch to channel ${channel}`, { channel });
    });
}
