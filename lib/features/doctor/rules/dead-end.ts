import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import { firstInstall } from '@/lib/catalog/next-hop';
import { subscribedPackage } from '@/lib/state/catalogs';
import { waysForward } from '../catalog-entries';
import type { Rule } from '../exam';
import { routeAtRest } from '../progress';
import { switchChannel } from '../repairs/subscription';

export const deadEnd: Rule = (exam) =>
  exam.subscriptions
    .filter((subscription) => routeAtRest(exam, subscription)?.end === 'dead-end')
    .map((subscription) => {
      const { channel, name } = subscription.spec ?? {};
      const head = firstInstall(subscribedPackage(exam.state, subscription)!, channel)?.bundle ?? 'none';
      const ways = waysForward(exam.state, subscription);
      return {
        cause: 'dead-end',
        object: idOf(subscription),
        subjects: [subscription],
        summary: `${subscription.status?.installedCSV} will never upgrade: ${channel ? `channel ${channel}` : `package ${name}`} has no edge that OLM takes from it.`,
        evidence: [
          evidenceOn(subscription, `State ${subscription.status?.state ?? 'empty'}, though the head is ${head}`),
        ],
        advice:
          ways.length > 0
            ? `Switch to a channel that has an edge from it: ${listOf(ways.map((hop) => hop.channel))}.`
            : 'No channel has an edge from it. Ask its author for one, or uninstall and install a newer version, which skips whatever migration an upgrade would have run.',
        repairs: ways.slice(0, 4).map((hop) => switchChannel(exam, subscription, hop)),
      };
    });
