import { isFailure } from '@/lib/base/errors';
import type { Pod } from '@/lib/base/kube/builtin';
import { idOf, trueCondition } from '@/lib/base/kube/objects';
import type { CatalogSource } from '@/lib/base/kube/olm';
import { CLUSTER_CATALOG_NAMESPACE, CLUSTER_CATALOGS, type ClusterCatalog } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { catalogPodsQuery } from '@/lib/changes/catalog-source';
import type { ExpectationOf, SeenOutcome } from '@/lib/changes/expectation';
import { troubleOf } from '@/lib/features/doctor/workloads';
import { isCatalogReady } from '@/lib/state/catalogs';
import { conditionOf, isEnabled, isServing, progressFailure } from '@/lib/state/extensions';
import type { Cluster } from '@/server/sources/cluster';
import { findLive } from './find-live';

/** Met once the catalog is served and, where `image` is given, from that image. */
export async function observeCatalog(
  cluster: Cluster,
  { namespace, name, image }: ExpectationOf<'catalog-ready'>,
): Promise<SeenOutcome> {
  const absent: SeenOutcome = { status: 'failed', happened: 'The catalog does not exist.' };
  if (namespace === CLUSTER_CATALOG_NAMESPACE) {
    const catalog = await findLive(cluster, { type: CLUSTER_CATALOGS, name });
    return catalog ? { ...ofClusterCatalog(catalog, image), object: idOf(catalog) } : absent;
  }
  const source = await findLive(cluster, { type: RESOURCES.catalogSources, namespace, name });
  if (!source) return absent;
  const pods = await cluster.list(RESOURCES.pods, catalogPodsQuery(source)).catch((error) => {
    if (!isFailure(error, 'forbidden')) throw error;
  });
  return { ...ofCatalogSource(source, pods?.items, image), object: idOf(source) };
}

const changedAgain = (now: string | undefined): SeenOutcome => ({
  status: 'failed',
  happened: `Its image is ${now}.`,
});

function ofClusterCatalog(catalog: ClusterCatalog, image: string | undefined): SeenOutcome {
  const ref = catalog.spec?.source?.image?.ref;
  if (image && ref !== image) return changedAgain(ref);
  if (!isEnabled(catalog)) return { status: 'unknown', happened: 'It is set to Unavailable, so it is not unpacked.' };
  // It goes on serving the old image until the new one is unpacked, so Serving alone tells nothing.
  const isObserved = conditionOf(catalog, 'Progressing')?.observedGeneration === catalog.metadata.generation;
  const failure = isObserved && progressFailure(catalog);
  if (failure) return { status: 'failed', happened: `OLM cannot unpack the image: ${failure.message}` };
  return isObserved && isServing(catalog)
    ? { status: 'met', happened: 'It is served.' }
    : { status: 'pending', happened: 'OLM is unpacking the image.' };
}

/** `pods` is absent where they may not be listed. */
function ofCatalogSource(source: CatalogSource, pods: Pod[] | undefined, image: string | undefined): SeenOutcome {
  const { spec, status } = source;
  if (image && spec?.image !== image) return changedAgain(spec?.image);
  const current = pods?.filter(
    (pod) =>
      !pod.metadata.deletionTimestamp &&
      [...(pod.spec?.initContainers ?? []), ...(pod.spec?.containers ?? [])].some((each) => each.image === spec?.image),
  );
  const trouble = current && troubleOf(current);
  if (trouble) return { status: 'failed', happened: `Its Pod ${trouble.words}. ${trouble.advice}` };
  if (isCatalogReady(source)) {
    if (!image) return { status: 'met', happened: 'It is served.' };
    if (!current) return { status: 'unknown', happened: 'It is served. To tell from which image, you must list Pods.' };
    // The connection to the old Pod stays READY for a moment.
    const connectedAt = Date.parse(status?.connectionState?.lastConnect ?? '');
    const isNew = current.some(
      (pod) =>
        trueCondition(pod.status?.conditions, 'Ready') &&
        Date.parse(pod.metadata.creationTimestamp ?? '') <= connectedAt,
    );
    if (isNew) return { status: 'met', happened: 'It is served.' };
  } else if (status?.message) return { status: 'failed', happened: `OLM reports: ${status.message}` };
  // A Pod that is merely starting gives TRANSIENT_FAILURE too, but an address has no such excuse.
  if (!spec?.image && status?.connectionState?.lastObservedState === 'TRANSIENT_FAILURE')
    return { status: 'failed', happened: `Nothing answers at ${spec?.address}.` };
  return { status: 'pending', happened: 'OLM has not connected to it yet.' };
}
