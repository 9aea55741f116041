import { isFailure, messageOf } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { fullResourceName, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { lacksLabel } from '@/lib/base/kube/selectors';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown, type Collection } from '@/lib/state/collection';
import { ownershipOf, type CrdOwnership, type FoundCrd } from '@/lib/state/crd-ownership';
import { COPIED_FROM } from '@/lib/state/csv';
import { extensionsIn } from '@/lib/state/extensions';
import { stateWithClusterCatalogs } from './extensions';
import type { Session } from './session';

/** A change reads `fresh`. A page reads the watch cache, and so follows the cluster. */
interface Options {
  fresh?: boolean;
}

/** The API server refuses before it looks, so only discovery tells "forbidden" from "there is no such thing". */
async function isUnserved(session: Session, crd: string): Promise<boolean> {
  const discovery = await session.cluster.discover().catch(() => undefined);
  return (
    discovery !== undefined &&
    !discovery.types.some((type) => fullResourceName(type) === crd) &&
    !discovery.failedGroups.some((group) => crd.endsWith(`.${group}`))
  );
}

/** The state in which to look for owners: all operators of both OLMs, and the bundles of the extensions. */
export async function stateOfOwners(session: Session, { fresh }: Options = {}): Promise<ClusterState> {
  const cached = await session.state();
  const state = fresh && extensionsIn(cached).items.length > 0 ? await stateWithClusterCatalogs(session) : cached;
  const read = async <T extends KubeObject>(type: ResourceType<T>, seen: Collection<T>): Promise<Collection<T>> => {
    const query = type.kind === RESOURCES.csvs.kind ? { labels: lacksLabel(COPIED_FROM) } : {};
    const collection = fresh ? await session.read(type, query) : seen;
    const isAbsent = collection.status === 'forbidden' && (await isUnserved(session, fullResourceName(type)));
    return isAbsent ? { status: 'not-served', items: [] } : collection;
  };
  const [subscriptions, csvs, clusterExtensions] = await Promise.all([
    read(RESOURCES.subscriptions, state.subscriptions),
    read(RESOURCES.csvs, state.csvs),
    read(CLUSTER_EXTENSIONS, extensionsIn(state)),
  ]);
  const isAsCached =
    subscriptions === state.subscriptions && csvs === state.csvs && clusterExtensions === extensionsIn(state);
  return isAsCached ? state : { ...state, subscriptions, csvs, clusterExtensions };
}

export async function findCrds(session: Session, names: string[], { fresh }: Options = {}): Promise<FoundCrd[]> {
  if (names.length === 0) return [];
  const index = await session[fresh ? 'read' : 'watched'](RESOURCES.crds, { metadataOnly: true });
  const listed = new Map(index.items.map((object) => [object.metadata.name, object]));
  const find = async (name: string): Promise<FoundCrd> => {
    if (isKnown(index)) return { name, object: listed.get(name) };
    try {
      return { name, object: await session.cluster.get({ type: RESOURCES.crds, name }) };
    } catch (error) {
      const isAbsent = isFailure(error, 'not-found') || (await isUnserved(session, name));
      return isAbsent ? { name } : { name, unread: messageOf(error) };
    }
  };
  return Promise.all([...new Set(names)].map(find));
}

/** Who owns each of these CRDs. What cannot be read is a gap in the answer, and never throws. */
export async function readCrdOwnership(session: Session, names: string[], options?: Options): Promise<CrdOwnership[]> {
  if (names.length === 0) return [];
  const [state, crds] = await Promise.all([stateOfOwners(session, options), findCrds(session, names, options)]);
  return crds.map((crd) => ownershipOf(state, crd));
}
