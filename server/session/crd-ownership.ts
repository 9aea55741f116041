import { isFailure, messageOf } from '@/lib/base/errors';
import type { Gvk, KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import type { CsvSummary } from '@/lib/base/kube/olm';
import { fullResourceName, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { lacksLabel } from '@/lib/base/kube/selectors';
import { memoize } from '@/lib/base/memoize';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown, type Collection } from '@/lib/state/collection';
import { ownershipOf, reasonsNotToInstall, type CrdOwnership, type FoundCrd } from '@/lib/state/crd-ownership';
import { COPIED_FROM } from '@/lib/state/csv';
import { extensionsIn } from '@/lib/state/extensions';
import { crdNamesOf, type OperatorId } from '@/lib/state/operator';
import type { Discovery } from '@/server/sources/cluster';
import { stateWithClusterCatalogs } from './extensions';
import { discoverRecently, forgetDiscovery } from './recent-reads';
import type { Session } from './session';

/** A change reads `fresh`. A page reads the watch cache, and so follows the cluster. */
interface Options {
  fresh?: boolean;
}

function discover(session: Session): Promise<Discovery | undefined> {
  return discoverRecently(session).catch(() => undefined);
}

/** The API server refuses before it looks, so only discovery tells "forbidden" from "there is no such thing". */
async function isUnserved(session: Session, crd: string): Promise<boolean> {
  const discovery = await discover(session);
  return (
    discovery !== undefined &&
    !discovery.types.some((type) => fullResourceName(type) === crd) &&
    !discovery.failedGroups.some((group) => crd.endsWith(`.${group}`))
  );
}

/** The state in which to look for owners: all operators of both OLMs, and the bundles of the extensions. */
export async function stateOfOwners(session: Session, { fresh }: Options = {}): Promise<ClusterState> {
  if (fresh) forgetDiscovery(session);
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

const byName = memoize((crds: KubeObject[]) => new Map(crds.map((crd) => [crd.metadata.name, crd])));

async function findCrds(session: Session, names: string[], { fresh }: Options = {}): Promise<FoundCrd[]> {
  if (names.length === 0) return [];
  const index = await session[fresh ? 'read' : 'watched'](RESOURCES.crds, { metadataOnly: true });
  const find = async (name: string): Promise<FoundCrd> => {
    if (isKnown(index)) return { name, object: byName(index.items).get(name) };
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

/** A bundle that is about to be installed, as far as its catalog describes it. */
export interface NewBundle {
  package: string;
  csv?: CsvSummary;
  /** A running catalog gives these for every bundle, and a `csv` only for a channel's head. */
  provides: Gvk[];
}

/** Why these bundles must not be installed, under either OLM. `shipped` names the CRDs among their manifests. */
export async function checkNewcomer(
  session: Session,
  newcomer: OperatorId,
  { bundles, shipped }: { bundles: NewBundle[]; shipped: string[] },
  options?: Options,
): Promise<{ obstacles: string[]; crds: CrdOwnership[] }> {
  const state = await stateOfOwners(session, options);
  const undescribed = bundles.flatMap(({ csv, provides }) => (csv ? [] : provides));
  const served = undescribed.length > 0 ? (await discover(session))?.types : [];
  const provided = served?.filter((type) =>
    undescribed.some((api) => api.group === type.group && api.kind === type.kind),
  );
  const names = [
    ...shipped,
    ...bundles.flatMap(({ csv }) => crdNamesOf(csv)),
    ...(provided ?? []).map(fullResourceName),
  ];
  const crds = (await findCrds(session, names, options)).map((crd) => ownershipOf(state, crd));
  const packages = bundles.map((bundle) => bundle.package);
  // A snapshot has no discovery, and installs nothing.
  const blind =
    served || session.info.readOnlyReason
      ? []
      : ['Which CRDs it would overwrite is unknown, because the served APIs cannot be listed.'];
  return { obstacles: [...reasonsNotToInstall(state, newcomer, { packages, crds }), ...blind], crds };
}
