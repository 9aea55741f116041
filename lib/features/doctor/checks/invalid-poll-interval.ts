import { evidenceOn } from '@/lib/base/check/finding';
import { idOf, keyOf } from '@/lib/base/kube/objects';
import { pollChange } from '@/lib/changes/catalog-source';
import { doctorCheck } from '../check';
import { isGoDuration } from '../clock';

export default doctorCheck({
  rule: 'invalid-poll-interval',
  title: 'Poll interval cannot be parsed',
  about: "A CatalogSource's poll interval is no duration to OLM, such as `1d`, so OLM polls every 15 minutes instead.",
  severity: 'warning',
  advice: 'Write it in hours or minutes, such as 24h or 30m.',
  order: 810,
  inCluster: ({ state }) =>
    state.catalogSources.items.flatMap((source) => {
      const poll = source.spec?.updateStrategy?.registryPoll;
      const interval = poll?.interval ?? '';
      const { reason, message } = source.status ?? {};
      // The reason outlives a correction, so the interval itself decides.
      if (!poll || isGoDuration(interval)) return [];
      const days = /^(\d{1,3})d$/.exec(interval)?.[1];
      return {
        subject: idOf(source),
        summary: `Catalog ${keyOf(source)} has ${interval ? `the poll interval ${interval}, which OLM cannot parse` : 'a registryPoll with no interval'}, so it is polled every 15 minutes instead.`,
        evidence: [
          evidenceOn(
            source,
            `spec.updateStrategy.registryPoll.interval is ${interval || 'empty'}`,
            reason === 'InvalidIntervalError' ? message : undefined,
          ),
        ],
        repairs: [
          {
            id: 'poll',
            kind: 'edit-catalog',
            change: pollChange(source, Number(days) ? `${Number(days) * 24}h` : '15m'),
          },
        ],
      };
    }),
});
