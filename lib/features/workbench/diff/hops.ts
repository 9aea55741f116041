import { apiVersionOf } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import {
  findBundle,
  findChannel,
  findEntry,
  type Bundle,
  type CatalogPackage,
  type Channel,
} from '@/lib/catalog/model';
import { firstEdges } from '@/lib/catalog/first-edges';
import { edgesBetween, nextBundles, selectableChain, type EdgeKind } from '@/lib/catalog/next-hop';
import { describeRequirement } from '@/lib/catalog/requirements';

export interface ChangedHop {
  from: Bundle;
  to: Bundle;
  via: EdgeKind;
}

export interface ChannelHops {
  channel: string;
  /** Oldest first. */
  added: ChangedHop[];
  removed: ChangedHop[];
}

/** The hops that OLM takes in one catalog and not in the other, for each channel that has some. */
export function changedHops(old: CatalogPackage | undefined, pkg: CatalogPackage): ChannelHops[] {
  // Those who run a version that has left the catalog still hop from it.
  const gone = old?.bundles.filter(({ name }) => !findBundle(pkg, name)) ?? [];
  return pkg.channels.flatMap((channel) => {
    const oldChannel = old && findChannel(old, channel.name);
    const before = oldChannel ? nextBundles(old, oldChannel) : new Map<string, string>();
    const after = new Map(nextBundles(pkg, channel));
    const fromGone = firstEdges(gone, selectableChain(pkg, channel));
    for (const { name } of gone) if (fromGone.has(name)) after.set(name, fromGone.get(name)!.name);

    const onlyIn = (
      side: CatalogPackage,
      own: Channel,
      hops: Map<string, string>,
      other: Map<string, string>,
    ): ChangedHop[] =>
      [...hops]
        .filter(([from, to]) => other.get(from) !== to)
        .map(([name, to]) => {
          const from = findBundle(side, name) ?? findBundle(old!, name)!;
          return { from, to: findBundle(side, to)!, via: edgesBetween(from, findEntry(own, to)!)[0]! };
        })
        .sort((a, b) => compareVersionText(a.from.version, b.from.version));
    const added = onlyIn(pkg, channel, after, before);
    const removed = oldChannel ? onlyIn(old, oldChannel, before, after) : [];
    return added.length + removed.length > 0 ? { channel: channel.name, added, removed } : [];
  });
}

/** What a catalog tells of a hop by itself, a sentence each. */
export function describeCatalogHop({ from, to }: ChangedHop): string[] {
  const apis = ({ provides }: Bundle): string[] => provides.map((api) => `${api.kind} (${apiVersionOf(api)})`);
  const needs = ({ requires }: Bundle): string[] => requires.map(describeRequirement);
  const modes = ({ runsOn }: Bundle): string[] => (to.runsOn?.installModes && runsOn?.installModes) ?? [];
  const say = (verb: string, of: (bundle: Bundle) => string[], own: Bundle, other: Bundle): string[] => {
    const shared = new Set(of(other));
    const only = [...new Set(of(own))].filter((each) => !shared.has(each));
    return only.length > 0 ? [`${verb} ${listOf(only, 4)}.`] : [];
  };
  const minimum = to.runsOn?.minKubeVersion;
  return [
    ...say('Drops the install mode', modes, from, to),
    ...say('Removes the API', apis, from, to),
    ...say('Adds the API', apis, to, from),
    ...say('Now requires', needs, to, from),
    ...say('No longer requires', needs, from, to),
    ...(minimum && minimum !== from.runsOn?.minKubeVersion ? [`Needs Kubernetes ${minimum}.`] : []),
    ...(to.deprecation !== undefined ? ['Leads to a deprecated version.'] : []),
  ];
}
