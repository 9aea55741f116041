import { groupBy } from '@/lib/base/group-by';
import { memoize } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/text/words';
import { compareVersions } from '@/lib/base/versions/version';
import { versionIndex } from '@/lib/base/versions/version-index';
import { arrivalsOver, headOf } from '@/lib/catalog/arrivals';
import { memoizeForChannel } from '@/lib/catalog/channel-order';
import { skipRangeSpans } from '@/lib/catalog/first-edges';
import { labelOf } from '@/lib/catalog/labels';
import { findBundle, findEntry, type CatalogPackage } from '@/lib/catalog/model';
import { edgesBetween, nextBundles } from '@/lib/catalog/next-hop';
import { channelCheck } from '../package-check';

const parsedVersions = memoize(
  (pkg: CatalogPackage) => new Map(versionIndex(pkg.bundles).map(({ item, version }) => [item.name, version])),
);

const downgradesIn = memoizeForChannel((pkg, channel): [from: string, to: string][] => {
  const versions = parsedVersions(pkg);
  const downgrades: [string, string][] = [];
  nextBundles(pkg, channel).forEach((to, from) => {
    const [before, after] = [versions.get(from), versions.get(to)];
    if (before && after && compareVersions(after, before) < 0) downgrades.push([from, to]);
  });
  return downgrades;
});

export default [
  channelCheck({
    rule: 'downgrade',
    title: 'Hop to a lower version',
    about: 'The next hop from some bundle of the package is a lower version.',
    severity: 'warning',
    advice: 'Change the edge so that it leaves the higher version out.',
    *run(channel, pkg) {
      const endOf = arrivalsOver(nextBundles(pkg, channel), undefined);
      for (const [from, to] of downgradesIn(pkg, channel)) {
        const via = listOf(edgesBetween(findBundle(pkg, from)!, findEntry(channel, to)!));
        const who = findEntry(channel, from) ? 'OLM' : 'After a switch to this channel, OLM';
        const then = endOf(from).end === 'loop' ? ' It then goes round for ever.' : '';
        yield {
          bundle: from,
          summary: `${who} moves ${labelOf(pkg, from)} down to ${labelOf(pkg, to)}, by ${via}.${then}`,
          advice: `Change the ${via} of ${to} so that it leaves out ${from}.`,
        };
      }
    },
  }),
  channelCheck({
    rule: 'skip-range-overreach',
    title: 'Range holds later versions',
    about: "An entry's range holds a version above its own. It is a note unless OLM would take that edge.",
    severity: 'warning',
    advice: "End the range below the entry's own version.",
    *run(channel, pkg) {
      if (headOf(pkg, channel) === undefined) return;
      const index = versionIndex(pkg.bundles);
      const downgradesTo = groupBy(downgradesIn(pkg, channel), ([, to]) => to);
      for (const entry of channel.entries) {
        const own = entry.skipRange ? parsedVersions(pkg).get(entry.name) : undefined;
        if (!own) continue;
        const end = skipRangeSpans(pkg.bundles, entry).reduce((highest, span) => Math.max(highest, span[1]), 0);
        if (end === 0 || compareVersions(index[end - 1]!.version, own) <= 0) continue;
        const taken = (downgradesTo.get(entry.name) ?? [])
          .filter(([from]) => edgesBetween(findBundle(pkg, from)!, entry).includes('skipRange'))
          .map(([from]) => labelOf(pkg, from));
        const effect =
          taken.length > 0 ? `OLM would move ${listOf(taken)} down to it.` : 'OLM takes no such edge today.';
        const highest = labelOf(pkg, index[end - 1]!.item.name);
        yield {
          bundle: entry.name,
          severity: taken.length > 0 ? 'warning' : 'info',
          summary: `The skipRange of ${labelOf(pkg, entry.name)}, "${entry.skipRange}", holds later versions, up to ${highest}. ${effect}`,
          advice: `End the range with <${findBundle(pkg, entry.name)!.version}.`,
        };
      }
    },
  }),
  channelCheck({
    rule: 'leaves-head',
    title: 'OLM does not stay at the head',
    about: 'OLM moves on from the head, to a rebuild of the same version.',
    severity: 'warning',
    advice: "Narrow the rebuild's skipRange, so that it leaves the head out.",
    *run(channel, pkg) {
      const head = headOf(pkg, channel);
      const next = head === undefined ? undefined : nextBundles(pkg, channel).get(head);
      if (next === undefined || downgradesIn(pkg, channel).some(([from]) => from === head)) return;
      yield {
        bundle: head,
        summary: `OLM does not stay at the head, ${labelOf(pkg, head!)}: it moves on to ${labelOf(pkg, next)}.`,
        advice: `Narrow the skipRange of ${next}, so that it leaves the head out.`,
      };
    },
  }),
];
