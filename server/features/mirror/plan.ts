import { Failure } from '@/lib/base/errors';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import type { MirrorSetting } from '@/lib/features/mirror/check';
import type { SourceCatalog } from '@/lib/features/mirror/facts';
import { planMirror, type MirrorPlan } from '@/lib/features/mirror/plan';
import type { Followers } from '@/lib/features/mirror/routes';
import type { WantedPackage } from '@/lib/features/mirror/wanted';
import { namespaceInputs } from '@/lib/state/catalog-swap';
import { catalogIdOfKey, catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { findObject } from '@/lib/state/collection';
import { catalogGap, clusterCatalogsIn, extensionModels, extensionsIn } from '@/lib/state/extensions';
import { requireEveryOperator, stateWithEveryCatalog, whyNoExtensions } from '@/server/session/every-operator';
import type { Session } from '@/server/session/session';
import { FILES_NAMESPACE, type CatalogFlag } from '@/server/session/supplied-catalogs';

interface Question {
  namespace?: string;
  wanted?: WantedPackage[];
  /** The catalogs that the caller named. */
  named?: CatalogFlag[];
}

export async function readMirrorPlan(
  session: Session,
  { namespace, wanted, named = [] }: Question,
  lint: MirrorSetting['lint'],
): Promise<MirrorPlan> {
  const picked = wanted && named.length > 0 ? await readSources(session, named) : undefined;
  const state = await stateWithEveryCatalog(session);
  const sources =
    picked ??
    Object.entries(state.catalogs).flatMap(([key, read]): SourceCatalog | [] => {
      const id = catalogIdOfKey(key);
      const location = named.find((flag) => catalogKey(flag.id) === key)?.location;
      return read.status === 'ready' ? { key, contents: read.catalog, ...namesOf(state, id, location) } : [];
    });
  if (wanted && sources.length === 0) throw new Failure('unavailable', 'No catalog can be read.');
  const plan = await planMirror({
    ...(wanted ? { wanted } : followersIn(state, namespace)),
    sources,
    lint,
    async csvOf({ catalog, packageName, bundle }) {
      const manifests = await session.bundles.manifests({ packageName, ...bundle }, catalog);
      return manifests.known ? manifests.value.objects.find(({ kind }) => kind === 'ClusterServiceVersion') : undefined;
    },
  });
  const gap = wanted ? undefined : extensionGapIn(state);
  return gap ? { ...plan, notes: [...plan.notes, gap] } : plan;
}

export async function readSources(session: Session, named: CatalogFlag[]): Promise<SourceCatalog[]> {
  const state = await session.state();
  return Promise.all(
    named.map(async ({ id, location }) => {
      const read = await session.catalog(id, { wait: true });
      if (read.status !== 'ready') throw new Failure('unavailable', `${location} cannot be read.`);
      return { key: catalogKey(id), contents: read.catalog, ...namesOf(state, id, location) };
    }),
  );
}

/** A recording with no trace of OLM v1 needs no word about it. */
export function extensionGapIn(state: ClusterState): string | undefined {
  return extensionsIn(state).status === 'unknown' ? undefined : whyNoExtensions(state);
}

export function followersIn(state: ClusterState, namespace: string | undefined): Followers {
  requireEveryOperator(state, namespace);
  return {
    namespaces: namespaceInputs(state, namespace).namespaces ?? [],
    extensions: extensionModels(state, namespace).map((model) => ({ ...model, gap: catalogGap(state, model.filter) })),
  };
}

function namesOf(state: ClusterState, id: CatalogId, location = ''): Pick<SourceCatalog, 'label' | 'image'> {
  const isCluster = id.namespace === CLUSTER_CATALOG_NAMESPACE;
  const served = isCluster
    ? findObject(clusterCatalogsIn(state), undefined, id.name)?.spec?.source?.image?.ref
    : findObject(state.catalogSources, id.namespace, id.name)?.spec?.image;
  return {
    label: isCluster || id.namespace === FILES_NAMESPACE ? id.name : catalogKey(id),
    image: /^docker:\/\/(.+)/.exec(location)?.[1] ?? served,
  };
}
