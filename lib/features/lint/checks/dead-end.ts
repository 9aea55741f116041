import { arrivalsIn, headOf } from '@/lib/catalog/arrivals';
import { skippedNamesOf } from '@/lib/catalog/channel-order';
import { firstEdges } from '@/lib/catalog/first-edges';
import { labelOf } from '@/lib/catalog/labels';
import { findBundle } from '@/lib/catalog/model';
import { channelCheck } from '../package-check';

export default channelCheck({
  rule: 'dead-end',
  title: 'No way forward',
  about: 'OLM never reaches the head from an entry.',
  severity: 'warning',
  advice: "Add the version where it stops to the head's skips, or cover it with the head's skipRange.",
  *run(channel, pkg) {
    const head = headOf(pkg, channel);
    if (head === undefined) return;
    const arrivalOf = arrivalsIn(pkg, channel);
    const stuck = channel.entries.filter(({ name }) => arrivalOf(name).end !== 'head' && findBundle(pkg, name));
    if (stuck.length === 0) return;
    const skipped = skippedNamesOf(channel);
    const droppedEdges = firstEdges(
      pkg.bundles,
      channel.entries.filter(({ name }) => skipped.has(name)),
    );
    const isAbsence = channel.entries.some(({ name }) => (findBundle(pkg, name)?.version ?? '') === '');
    const goal = `the head, ${labelOf(pkg, head)}`;
    for (const { name } of stuck) {
      const arrival = arrivalOf(name);
      if (arrival.end === 'head') continue;
      const [from, stop] = [labelOf(pkg, name), labelOf(pkg, arrival.at)];
      const dropped = droppedEdges.get(arrival.at);
      const why = dropped ? ` It does not go to ${labelOf(pkg, dropped.name)}, because that entry is skipped.` : '';
      const how = arrival.at === name ? `OLM takes no edge from ${from}` : `From ${from}, OLM gets as far as ${stop}`;
      yield {
        bundle: name,
        summary:
          arrival.end === 'loop'
            ? `From ${from}, OLM goes round through ${stop} for ever, and never reaches ${goal}.`
            : `${how}, and never reaches ${goal}.${why}`,
        advice: `Add ${arrival.at} to the skips of ${head}, or cover it with that entry's skipRange.`,
        isAbsence,
      };
    }
  },
});
