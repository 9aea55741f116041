import type { Tone } from '@/lib/base/text/tone';
import { countOf, listOf } from '@/lib/base/text/words';
import { findEntry } from '@/lib/catalog/model';
import { edgesBetween } from '@/lib/catalog/next-hop';
import type { GraphView } from './drawing';
import { journeyFrom, liveJourneys, type DrawnRoute } from './journey';
import { differencesIn, routeHopsOf } from './route-hops';
import { hopsToHead, oldestFirst } from './route-map';
import { channelsWithRoute, followsChannel, labelIn, versionNamed, type Scene } from './scene';

/** What the picture says, in a sentence or two. */
export interface Answer {
  text: string;
  more: string;
  tone: Tone;
}

/** About the selection, else the comparison, else the one place where the cluster stands, else the whole channel. */
export function answerOf(scene: Scene, view: GraphView = 'route'): Answer {
  const { selected, before, channel } = scene;
  if (selected) return aboutJourney(scene, journeyFrom(scene, selected));
  if (view === 'channels') return aboutChannels(scene);
  if (view === 'declared' && !scene.map.error) return aboutDeclarations(scene);
  if (scene.differences) return aboutDifferences(scene);
  if (before) return aboutComparison(scene);
  const [only, other] = liveJourneys(scene);
  if (only && !other) return aboutJourney(scene, only);
  if (channel.entries.length === 0) return { text: 'There are no versions.', more: '', tone: 'neutral' };
  return aboutChannel(scene);
}

const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');

function aboutJourney(scene: Scene, { path, ending, forecastFor }: DrawnRoute): Answer {
  const { channel, map } = scene;
  const [from, first, last] = [versionNamed(scene, path[0]!), path[1], path.at(-1)!];
  const [start, end] = [labelIn(scene, from.name), labelIn(scene, last)];
  const entry = findEntry(channel, first);
  const [via] = entry ? edgesBetween(from, entry) : [];
  const next = first !== undefined && path.length > 2 && `Next is ${labelIn(scene, first)}${via ? `, by ${via}` : ''}.`;
  const only = path.length === 2 && via && `It goes by ${via}.`;
  const outside = !findEntry(channel, from.name) && first !== undefined && `${start} itself is not in ${channel.name}.`;
  const basis = forecastFor
    ? `This is the forecast for ${forecastFor}.`
    : path.length > 1 && 'Dependencies are left aside.';
  const hops = countOf(path.length - 1, 'hop');
  if (ending !== undefined) {
    const isCertain = forecastFor === undefined;
    const forecast =
      first === undefined ? `The forecast has no hop from ${start}.` : `${start} gets to ${end} in ${hops}.`;
    const text = isCertain ? `${start} has no route to the head of ${channel.name}.` : forecast;
    return { text, more: sentences(ending, next), tone: isCertain ? 'bad' : 'warn' };
  }
  const head = last === map.head ? `the head of ${channel.name}` : undefined;
  if (first === undefined)
    return { text: head ? `${start} is ${head}.` : `${start} stays.`, more: 'OLM has no hop from it.', tone: 'ok' };
  return {
    text: `${start} reaches ${head ? `${end}, ${head},` : end} in ${hops}.`,
    more: sentences(
      next,
      only,
      outside,
      ...(forecastFor === undefined ? [] : liveState(scene, path, forecastFor)),
      basis,
    ),
    tone: 'accent',
  };
}

const STATES = {
  waiting: 'waits for approval',
  installing: 'is installing',
  failed: 'has failed',
  pinned: 'is the pin',
};

function liveState(scene: Scene, path: string[], who: string): string[] {
  const said = scene.markers.flatMap((marker) => {
    const { kind, bundle, label } = marker;
    const isOwn = label === who && followsChannel(marker, scene.channel);
    return kind !== 'installed' && isOwn && path.includes(bundle) ? `${labelIn(scene, bundle)} ${STATES[kind]}.` : [];
  });
  return [...new Set(said)];
}

function aboutChannels(scene: Scene): Answer {
  const { pkg, channels } = scene;
  const more = 'Select a cell to see that route.';
  const [only, other] = new Set(scene.markers.flatMap(({ kind, bundle }) => (kind === 'installed' ? bundle : [])));
  if (only === undefined || other !== undefined) {
    return {
      text: `${pkg.name} has ${countOf(pkg.bundles.length, 'version')} in ${countOf(pkg.channels.length, 'channel')}.`,
      more,
      tone: 'accent',
    };
  }
  const open = channelsWithRoute(scene, versionNamed(scene, only)).map(({ name }) => name);
  const where = open.length > 0 ? listOf(open) : `none of the ${countOf(channels.length, 'channel')}`;
  return {
    text: `The installed ${labelIn(scene, only)} has a route in ${where}.`,
    more,
    tone: open.length > 0 ? 'accent' : 'bad',
  };
}

function aboutDeclarations({ channel: { name, entries } }: Scene): Answer {
  const counts = [
    countOf(entries.filter(({ replaces }) => replaces).length, 'replaces', 'replaces'),
    countOf(entries.flatMap(({ skips = [] }) => skips).length, 'skip'),
    countOf(entries.filter(({ skipRange }) => skipRange).length, 'skipRange'),
  ];
  return {
    text: `${name} declares ${listOf(counts)}.`,
    more: 'OLM takes the blue ones, and never the grey. Select a version to read why.',
    tone: 'accent',
  };
}

function aboutDifferences(scene: Scene): Answer {
  const names = [...differencesIn(scene).keys()].map((name) => labelIn(scene, name));
  const where = `In ${scene.channel.name}, OLM v0 and OLM v1`;
  if (names.length === 0) return { text: `${where} take the same hops.`, more: '', tone: 'ok' };
  return {
    text: `${where} part ways at ${countOf(names.length, 'version')}.`,
    more: `${listOf(names)}. The amber arrows are the other OLM's.`,
    tone: 'warn',
  };
}

function aboutComparison(scene: Scene): Answer {
  const { noted, stranded } = routeHopsOf(scene);
  const hops = [...noted.values()].flat();
  const [added = 0, removed = 0] = ['added', 'removed'].map(
    (word) => hops.filter(({ label }) => label?.startsWith(word)).length,
  );
  const where = `In ${scene.channel.name},`;
  const who = listOf([...stranded].map((name) => labelIn(scene, name)));
  // A loop or an old dead end strands nobody anew, and is no reason to reassure.
  const channel = scene.channel.entries.length > 0 ? aboutChannel(scene) : undefined;
  const fault = channel?.tone === 'bad' ? channel.text : undefined;
  return {
    text:
      added + removed === 0
        ? `${where} the hops are the same.`
        : `${where} ${countOf(added, 'hop')} added and ${removed} removed.`,
    more: stranded.size > 0 ? `Stranded: ${who}.` : (fault ?? 'No version is stranded in this channel.'),
    tone: stranded.size > 0 ? 'bad' : fault ? 'warn' : 'accent',
  };
}

function aboutChannel(scene: Scene): Answer {
  const { channel, map } = scene;
  if (map.head === undefined) {
    const why = map.error
      ? `It installs nothing from it, and reports: ${map.error}`
      : 'It holds nothing that OLM can install.';
    return {
      text: map.error ? `OLM cannot order ${channel.name}.` : `${channel.name} has no head.`,
      more: why,
      tone: 'bad',
    };
  }
  const head = labelIn(scene, map.head);
  const names = [...new Set(channel.entries.map(({ name }) => name))];
  const stuck = oldestFirst(scene.pkg, names)
    .filter((name) => map.arrivalOf(name).end !== 'head')
    .map((name) => labelIn(scene, name));
  if (stuck.length > 0) {
    const text = `${stuck.length} of ${countOf(names.length, 'version')} in ${channel.name} cannot reach its head, ${head}.`;
    return { text, more: `Stuck: ${listOf(stuck)}.`, tone: 'bad' };
  }
  if (map.next.has(map.head)) {
    const text = `OLM does not stay at ${head}, the head of ${channel.name}.`;
    return { text, more: `An edge leads on from it, to ${labelIn(scene, map.next.get(map.head)!)}.`, tone: 'bad' };
  }
  if (names.length === 1)
    return { text: `${head} is the only version in ${channel.name}.`, more: 'A new install gets it.', tone: 'ok' };
  const switching = hopsToHead(map).size - names.length;
  const most = names.reduce((high, name) => {
    const arrival = map.arrivalOf(name);
    return arrival.end === 'head' ? Math.max(high, arrival.hops) : high;
  }, 0);
  return {
    text: `Every version in ${channel.name} reaches ${head}, in ${most > 1 ? 'at most ' : ''}${countOf(most, 'hop')}.`,
    more: `It holds ${countOf(names.length, 'version')}${switching > 0 ? `, and ${switching} more can switch to it` : ''}. Select one to light its route.`,
    tone: 'ok',
  };
}
