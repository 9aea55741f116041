import { Failure } from '@/lib/base/errors';
import type { Deployment } from '@/lib/base/kube/builtin';
import { CLUSTER_EXTENSIONS, clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { ClusterState } from '@/lib/state/cluster-state';
import type { Collection } from '@/lib/state/collection';
import { INSTALLED_BY_V1 } from '@/lib/state/extension-objects';
import {
  clusterCatalogsIn,
  extensionModel,
  extensionsIn,
  isEnabled,
  isServing,
  type ExtensionModel,
} from '@/lib/state/extensions';
import { getNamed } from '@/server/sources/cluster';
import type { Session } from './session';

const NONE: Collection<Deployment> = { status: 'ready', items: [] };

/** The state, once the ClusterCatalogs have been read or have failed. It does not wait for v0's catalogs. */
export async function stateWithClusterCatalogs(session: Session): Promise<ClusterState> {
  const served = clusterCatalogsIn(await session.state()).items.filter((each) => isEnabled(each) && isServing(each));
  await Promise.all(served.map(({ metadata }) => session.catalog(clusterCatalogId(metadata.name), { wait: true })));
  return session.state();
}

/** Past the cache, for a change. With `uid`, it must be the extension that was shown. */
export async function readExtension(
  session: Session,
  { name, uid }: { name: string; uid?: string },
): Promise<ExtensionModel> {
  const state = await stateWithClusterCatalogs(session);
  const extension = await getNamed(session.cluster, { type: CLUSTER_EXTENSIONS, name });
  if (uid && extension.metadata.uid !== uid) {
    throw new Failure('conflict', `Extension ${name} has been replaced by another of the same name.`);
  }
  return extensionModel(state, extension);
}

/** The Deployments of every extension. Nothing is watched on a cluster that has no extension. */
export async function extensionDeployments(session: Session, state: ClusterState): Promise<Collection<Deployment>> {
  if (extensionsIn(state).items.length === 0) return NONE;
  return session.watched(RESOURCES.deployments, { labels: INSTALLED_BY_V1 });
}
