import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import { routeOf } from '@/lib/resolver/v0/route';
import { doctorCheck } from '../check';
import { channelSwitches } from '../repairs/subscription';
import { routeAtRest } from '../resolution';

/** OLM stays on the installed version, and sets no condition. */
export default doctorCheck({
  rule: 'held-back',
  title: 'Upgrade held back',
  about: 'A neighbour requires the installed version, so OLM does not upgrade it.',
  severity: 'warning',
  advice: 'Upgrade or remove the neighbour, or switch its channel.',
  order: 850,
  inNamespace: (facts) =>
    facts.subscriptions.flatMap((subscription) => {
      const hop = routeAtRest(facts, subscription)?.heldBack;
      if (!hop || hop.cause.kind === 'missing-dependency') return [];
      const { name } = subscription.metadata;
      const neighbours = facts.subscriptions.filter(({ metadata }) => hop.heldBy.includes(metadata.name));
      const [first] = hop.heldBy;
      return {
        subject: idOf(subscription),
        operators: [subscription],
        summary: hop.message,
        evidence: [
          evidenceOn(
            subscription,
            `Channel ${hop.to.channel} offers ${hop.to.bundle}, and OLM has written no plan and no error`,
          ),
          ...neighbours.map((each) => evidenceOn(each, `It runs ${each.status?.installedCSV ?? 'nothing yet'}`)),
        ],
        advice: first
          ? `Upgrade ${listOf(hop.heldBy)} to a version that accepts ${hop.to.version}, or uninstall it.`
          : `OLM cannot install ${hop.to.version} as the catalog describes it. Wait for a later version, or tell its author.`,
        repairs: channelSwitches(facts, neighbours, (after) => routeOf(after, name).hops.length > 0),
        destination: first ? { page: 'uninstall', namespace: facts.namespace, name: first } : undefined,
      };
    }),
});
