import { Failure } from '@/lib/base/errors';
import type { CatalogSource } from '@/lib/base/kube/olm';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { forecastOfRemoval } from '@/lib/changes/catalog-forecast';
import {
  addChange,
  catalogPodsQuery,
  pollChange,
  refreshChange,
  removeChange,
  subscriptionsUsing,
} from '@/lib/changes/catalog-source';
import type { CatalogEdit, NewCatalog } from '@/lib/changes/catalog-source-requests';
import type { Change } from '@/lib/changes/change';
import { warnWhereManaged } from '@/lib/changes/managed';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { findObject } from '@/lib/state/collection';
import { withUnblockedPlans } from '@/server/changes/unblocked-plans';
import type { Session } from '@/server/session/session';
import { catalogSourceImageChange, clusterCatalogImageChange } from './new-image';

export async function addCatalogChange(session: Session, request: NewCatalog): Promise<Change> {
  const state = await session.state({ withCatalogs: true });
  if (findObject(state.catalogSources, request.namespace, request.name)) {
    throw new Failure('conflict', `CatalogSource ${catalogKey(request)} already exists.`);
  }
  return withUnblockedPlans(session, state, addChange(state, request));
}

export async function editCatalogChange(session: Session, edit: CatalogEdit): Promise<Change> {
  const { action, namespace, name, image } = edit;
  if ((action === 'image') !== (image !== undefined))
    throw new Failure('invalid', 'The action "image" needs an image, and no other action takes one.');
  if (image && namespace === CLUSTER_CATALOG_NAMESPACE) return clusterCatalogImageChange(session, name, image);
  const state = await session.state({ withCatalogs: true });
  const source = findObject(state.catalogSources, namespace, name);
  if (!source || source.spec?.sourceType === 'files')
    throw new Failure('not-found', `The cluster has no CatalogSource ${catalogKey(edit)}.`);
  if (image) return catalogSourceImageChange(session, state, source, image);
  return withUnblockedPlans(session, state, await editOf(session, state, source, edit));
}

async function editOf(
  session: Session,
  state: ClusterState,
  source: CatalogSource,
  edit: CatalogEdit,
): Promise<Change> {
  if (edit.action === 'poll') return warnWhereManaged(state, pollChange(source, edit.interval));
  if (edit.action === 'remove') {
    const removal = removeChange(source, subscriptionsUsing(state, source), forecastOfRemoval(state, source));
    return warnWhereManaged(state, removal);
  }
  return refreshChange(source, (await session.cluster.list(RESOURCES.pods, catalogPodsQuery(source))).items);
}
