import { memoize } from '@/lib/base/memoize';
import { orderChannel, skippedNamesOf } from '@/lib/catalog/channel-order';
import { findBundle, findEntry } from '@/lib/catalog/model';
import { edgesBetween, type EdgeKind, type Installed } from '@/lib/catalog/next-hop';
import { labelIn, nextFrom, versionNamed, type Scene } from './scene';

/** An edge that the channel declares, and what OLM does with it, dependencies aside. */
export interface ExplainedEdge {
  /** The bundle at the other end. */
  other: string;
  via: EdgeKind[];
  taken: boolean;
  reason: string;
}

/** Every edge that leaves a version. The one that OLM takes comes first. */
export function edgesOutOf(scene: Scene, from: Installed): ExplainedEdge[] {
  return scene.channel.entries
    .flatMap((entry) => {
      const via = entry.name === from.name ? [] : edgesBetween(from, entry);
      return via.length > 0 ? { other: entry.name, via, ...choiceOf(scene, from, entry.name) } : [];
    })
    .sort((a, b) => Number(b.taken) - Number(a.taken));
}

/** The edges that a version declares by name. */
export function edgesInto(scene: Scene, name: string): ExplainedEdge[] {
  const entry = findEntry(scene.channel, name);
  if (!entry) return [];
  return [...new Set([entry.replaces ?? '', ...(entry.skips ?? [])])].filter(Boolean).map((other) => {
    const from = versionNamed(scene, other);
    return { other, via: edgesBetween(from, entry), ...choiceOf(scene, from, name) };
  });
}

const chainNames = memoize((chain: { name: string }[]) => new Set(chain.map(({ name }) => name)));

function choiceOf(scene: Scene, from: Installed, to: string): Pick<ExplainedEdge, 'taken' | 'reason'> {
  const { pkg, channel } = scene;
  const next = nextFrom(scene, channel, from);
  const preferred = next && labelIn(scene, next);
  if (scene.generation === 'v1') {
    if (next === to)
      return { taken: true, reason: "OLM v1 takes this edge, if the extension's version range allows it." };
    return {
      taken: false,
      reason: `Not taken: OLM v1 prefers the highest version, so it ${next ? `goes to ${preferred}` : 'stays'}.`,
    };
  }
  if (next === to) {
    const unsure = !from.version && channel.entries.some(({ skipRange }) => skipRange);
    const doubt = ', unless a skipRange nearer the head holds this version, which the catalog does not give';
    return { taken: true, reason: `OLM takes this edge${unsure ? doubt : ''}.` };
  }
  const { chain } = orderChannel(pkg, channel);
  const bundle = findBundle(pkg, to);
  const target = labelIn(scene, to);
  const never = (why: string): Pick<ExplainedEdge, 'taken' | 'reason'> => ({
    taken: false,
    reason: `Never taken: ${why}.`,
  });
  if (!chain) return never('OLM cannot order the channel');
  if (skippedNamesOf(channel).has(to)) return never(`another entry skips ${target}`);
  if (!chainNames(chain).has(to)) return never(`${target} is not on the head's chain of replaces`);
  if (!bundle) return never(`the catalog has no bundle ${to}`);
  if (bundle.unselectable) return never(`${target} has the olm.deprecated property`);
  if (!next) return never('the version is in its own skipRange, so the operator stays');
  return { taken: false, reason: `Not taken: OLM prefers ${preferred}, which is nearer the head.` };
}
