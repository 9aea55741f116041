import { listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import { headsOf, memoizeForChannel, orderChannel, skippedNamesOf } from '@/lib/catalog/channel-order';
import { findBundle, findEntry, type CatalogPackage, type ChannelEntry } from '@/lib/catalog/model';
import { channelCheck } from '../package-check';
import { misnamedReplaces } from './entries';

// Together these mirror `validateReplacesChain`, which reports one kind of fault for a channel.

function byNewest(pkg: CatalogPackage, entries: ChannelEntry[]): ChannelEntry[] {
  return entries.toSorted((a, b) =>
    compareVersionText(findBundle(pkg, b.name)?.version, findBundle(pkg, a.name)?.version),
  );
}

/** From the only head down. Unlike the resolver's, this walk stops before a skipped entry. */
const walkOf = memoizeForChannel(
  (_pkg, channel): { chain: Set<ChannelEntry>; last: ChannelEntry; again?: ChannelEntry } | null => {
    const [head, other] = headsOf(channel);
    if (!head || other) return null;
    const skipped = skippedNamesOf(channel);
    const chain = new Set([head]);
    let last = head;
    for (let next; !skipped.has(last.replaces ?? '') && (next = findEntry(channel, last.replaces)); last = next) {
      if (chain.has(next)) return { chain, last, again: next };
      chain.add(next);
    }
    return { chain, last };
  },
);

export default [
  channelCheck({
    rule: 'no-head',
    title: 'Channel has no head',
    about: 'Every entry of a channel is replaced or skipped by one.',
    severity: 'error',
    advice: 'Remove the newest entry from every replaces and skips.',
    *run(channel, pkg) {
      if (channel.entries.length === 0 || headsOf(channel).length > 0) return;
      const { name } = byNewest(pkg, channel.entries)[0]!;
      yield {
        bundle: name,
        summary: 'The channel has no head: every entry is replaced or skipped by one.',
        advice: `Remove ${name} from every replaces and skips, to make it the head.`,
      };
    },
  }),
  channelCheck({
    rule: 'multiple-heads',
    title: 'Channel has several heads',
    about: 'More than one entry of a channel is neither replaced nor skipped.',
    severity: 'error',
    advice: 'Name all but the newest in the replaces or skips of a later entry.',
    *run(channel, pkg) {
      const [head, ...rest] = byNewest(pkg, headsOf(channel));
      if (rest.length === 0) return;
      const others = listOf(rest.map(({ name }) => name));
      yield {
        bundle: rest[0]!.name,
        summary: `The channel has ${rest.length + 1} heads: no entry replaces or skips ${head!.name}, nor ${others}.`,
        advice:
          channel.entries.map((entry) => misnamedReplaces(pkg, entry)).find(Boolean) ??
          `Name ${others} in the replaces or skips of a later entry. A skipRange does not count for this.`,
      };
    },
  }),
  channelCheck({
    rule: 'cycle',
    title: 'Entries replace each other',
    about: 'The chain of `replaces` from the head runs in a circle.',
    severity: 'error',
    advice: 'Have the oldest entry of the circle replace an older one, or nothing.',
    *run(channel, pkg) {
      const walk = walkOf(pkg, channel);
      if (!walk?.again) return;
      const { chain, last, again } = walk;
      const loop = [...[...chain].slice([...chain].indexOf(again)), again].map(({ name }) => name);
      yield {
        bundle: last.name,
        summary: `The chain of replaces runs in a circle: ${loop.join(' → ')}.`,
        advice: `Have ${last.name} replace an older entry, or nothing.`,
      };
    },
  }),
  channelCheck({
    rule: 'stranded-bundle',
    title: 'Entry cut off from the head',
    about: "An entry is neither on the head's chain of `replaces` nor skipped.",
    severity: 'error',
    advice: 'Name it in the replaces of an entry on that chain, or in the skips of one.',
    *run(channel, pkg) {
      const walk = walkOf(pkg, channel);
      if (!walk || walk.again) return;
      const { chain, last } = walk;
      const skipped = skippedNamesOf(channel);
      const advice = skipped.has(last.replaces ?? '')
        ? `The chain ends at ${last.name}, because ${last.replaces}, which it replaces, is also skipped. Have it replace an entry that is not.`
        : undefined;
      for (const { name } of channel.entries.filter((entry) => !chain.has(entry) && !skipped.has(entry.name))) {
        yield { bundle: name, summary: `${name} is neither on the head's chain of replaces nor skipped.`, advice };
      }
    },
  }),
  channelCheck({
    rule: 'hidden-cycle',
    title: 'Circle behind a skipped entry',
    about: 'A circle of `replaces` lies behind a skipped entry. opm passes it, and OLM cannot order the channel.',
    severity: 'warning',
    advice: 'Have each skipped entry replace an older one, or nothing.',
    *run(channel, pkg) {
      const walk = walkOf(pkg, channel);
      const error = walk && !walk.again && orderChannel(pkg, channel).error;
      if (!error) return;
      const summary = `opm validate does not look past a skipped entry, but OLM does, and fails: ${error}.`;
      yield { bundle: walk.last.replaces, summary };
    },
  }),
];
