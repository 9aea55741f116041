import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import { entryNames } from '../catalog-entries';
import { doctorCheck } from '../check';
import { editSubscription } from '../repairs/subscription';
import { aboutNeighbour, isAtFault, neighbourClaims, resolutionEvidence, seesCatalog } from '../resolution';

export default doctorCheck({
  rule: 'unknown-starting-csv',
  title: 'Unknown starting CSV',
  about: "The channel has no entry of the name in the Subscription's `startingCSV`.",
  severity: 'error',
  advice: "Name one of the channel's entries, or remove startingCSV to get its head.",
  order: 430,
  stopsResolution: true,
  inNamespace: (facts) => [
    ...neighbourClaims(facts, 'no-starting-csv').map(({ name, value }) =>
      aboutNeighbour(facts, name, `Subscription ${name} starts at ${value}, which is not in its channel.`),
    ),
    ...facts.subscriptions.flatMap((subscription) => {
      const { spec, status, metadata } = subscription;
      // OLM ignores startingCSV once it has chosen a bundle.
      if (!spec?.startingCSV || status?.installedCSV || seesCatalog(facts, subscription) === false) return [];
      if (status?.currentCSV || !isAtFault(facts, 'unknown-starting-csv', subscription)) return [];
      const entries = entryNames(facts.state, subscription) ?? [];
      const channel = spec.channel ? `channel ${spec.channel}` : `package ${spec.name}`;
      // People often give the bare version, where OLM wants the bundle's name.
      const likely = entries.filter((name) => name.endsWith(spec.startingCSV!));
      return {
        subject: idOf(subscription),
        operators: [subscription],
        summary: `Subscription ${metadata.name} starts at ${spec.startingCSV}, which is not in ${channel}.`,
        evidence: [
          ...resolutionEvidence(facts, subscription),
          evidenceOn(subscription, `spec.startingCSV is ${spec.startingCSV}`),
        ],
        advice:
          "Name one of the channel's entries, or remove startingCSV to get its head." +
          (entries.length > 0 ? ` It has ${listOf(entries, 8)}.` : ''),
        repairs: [
          ...[...new Set([...likely, ...entries])]
            .slice(0, 3)
            .map((startingCSV) =>
              editSubscription(facts, subscription, `Start at ${startingCSV}`, { startingCSV }, startingCSV),
            ),
          editSubscription(facts, subscription, 'Start at the head', { startingCSV: null }, "the channel's head"),
        ],
      };
    }),
  ],
});
