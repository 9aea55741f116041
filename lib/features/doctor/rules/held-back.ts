import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import { routeOf } from '@/lib/resolver/v0/route';
import type { Rule } from '../exam';
import { routeAtRest } from '../progress';
import { channelSwitches } from '../repairs/subscription';

/** OLM stays on the installed version, and sets no condition. */
export const heldBack: Rule = (exam) =>
  exam.subscriptions.flatMap((subscription) => {
    const hop = routeAtRest(exam, subscription)?.heldBack;
    if (!hop || hop.cause.kind === 'missing-dependency') return [];
    const { name } = subscription.metadata;
    const neighbours = exam.subscriptions.filter(({ metadata }) => hop.heldBy.includes(metadata.name));
    const [first] = hop.heldBy;
    return {
      cause: 'held-back',
      object: idOf(subscription),
      subjects: [subscription],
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
      repairs: channelSwitches(exam, neighbours, (after) => routeOf(after, name).hops.length > 0),
      destination: first ? { page: 'uninstall', namespace: exam.namespace, name: first } : undefined,
    };
  });
