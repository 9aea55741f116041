import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import { firstInstall } from '@/lib/catalog/next-hop';
import { subscribedPackage } from '@/lib/state/catalogs';
import { waysForward } from '../catalog-entries';
import { doctorCheck } from '../check';
import { switchChannel } from '../repairs/subscription';
import { routeAtRest } from '../resolution';

export default doctorCheck({
  rule: 'dead-end',
  title: 'No way forward',
  about: 'No edge leads on from the installed version.',
  severity: 'warning',
  advice: 'Switch to a channel that has an edge from it.',
  order: 855,
  inNamespace: (facts) =>
    facts.subscriptions
      .filter((subscription) => routeAtRest(facts, subscription)?.end === 'dead-end')
      .map((subscription) => {
        const { channel, name } = subscription.spec ?? {};
        const head = firstInstall(subscribedPackage(facts.state, subscription)!, channel)?.bundle ?? 'none';
        const ways = waysForward(facts.state, subscription);
        return {
          subject: idOf(subscription),
          operators: [subscription],
          summary: `${subscription.status?.installedCSV} will never upgrade: ${channel ? `channel ${channel}` : `package ${name}`} has no edge that OLM takes from it.`,
          evidence: [
            evidenceOn(subscription, `State ${subscription.status?.state ?? 'empty'}, though the head is ${head}`),
          ],
          advice:
            ways.length > 0
              ? `Switch to a channel that has an edge from it: ${listOf(ways.map((hop) => hop.channel))}.`
              : 'No channel has an edge from it. Ask its author for one, or uninstall and install a newer version, which skips whatever migration an upgrade would have run.',
          repairs: ways.slice(0, 4).map((hop) => switchChannel(facts, subscription, hop)),
        };
      }),
});
