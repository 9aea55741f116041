import { valueAt } from '@/lib/base/documents/paths';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { CLUSTER_CATALOG_NAMESPACE, CLUSTER_CATALOGS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { mirrorRulesOf, placesToPull, type MirrorRule } from '@/lib/catalog/image-mirrors';
import {
  formatImageReference,
  isDigest,
  isWithinScope,
  parseImageReference,
  splitImageReference,
  type ImageReference,
} from '@/lib/catalog/image-reference';
import type { Catalog } from '@/lib/catalog/model';
import type { CatalogId } from '@/lib/state/cluster-state';
import type { Cluster } from '@/server/sources/cluster';
import type { PrintLine } from './images/image-tree';

export interface PullFlags {
  pull?: boolean;
  pullFrom?: string[];
}

/** Reads an image that olmscope's user did not name. `digest` is what its tag stands for on the cluster. */
export type Pull = (image: string, digest?: string) => Promise<Catalog>;

interface PullContext {
  /** Its mirror rules are honoured. */
  cluster?: Cluster;
  shared?: boolean;
  report?: PrintLine;
}

const mirrorType = (group: string, version: string, kind: string, plural: string): ResourceType => {
  return { group, version, kind, plural, namespaced: false };
};

export const MIRROR_TYPES = [
  mirrorType('config.openshift.io', 'v1', 'ImageDigestMirrorSet', 'imagedigestmirrorsets'),
  mirrorType('config.openshift.io', 'v1', 'ImageTagMirrorSet', 'imagetagmirrorsets'),
  mirrorType('operator.openshift.io', 'v1alpha1', 'ImageContentSourcePolicy', 'imagecontentsourcepolicies'),
];

const RULES_KEPT_MS = 30_000;

/** Checks the flags of a shared server, on which anyone who may write a CatalogSource chooses the images. */
export function requireRegistryList({ pull, pullFrom }: PullFlags): void {
  if (pull && !pullFrom)
    throw new Failure('invalid', 'With --shared, --pull needs each registry listed with --pull-from.');
}

/** Nothing where the flags allow no pull. */
export function imagePuller({ pull, pullFrom }: PullFlags, { cluster, shared, report }: PullContext): Pull | undefined {
  if (!pullFrom && (!pull || shared)) return undefined;
  const scopes = pullFrom?.map((scope) => scope.replace(/^\w+:\/\/|\/+$/g, ''));
  let rules: { readAt: number; value: Promise<MirrorRule[]> } | undefined;

  const pullOne = async (place: ImageReference): Promise<Catalog> => {
    const reference = formatImageReference(place);
    if (scopes && !scopes.some((scope) => isWithinScope(place, scope))) {
      throw new Failure('forbidden', `${reference} is not in a registry that --pull-from lists.`);
    }
    // A mirror rule is anyone's text, so the name that it makes is checked like any other.
    return (await import('./read-catalog')).readPulledImage(parseImageReference(reference), report);
  };

  return async (image, digest) => {
    const reference = parseImageReference(image);
    if (cluster && (!rules || Date.now() - rules.readAt > RULES_KEPT_MS))
      rules = { readAt: Date.now(), value: mirrorRulesIn(cluster) };
    const faults: string[] = [];
    for (const place of placesToPull(reference, (await rules?.value) ?? [])) {
      try {
        return await pullOne({ ...place, digest: place.digest ?? digest });
      } catch (error) {
        if (!isFailure(error)) throw error;
        faults.push(error.message);
      }
    }
    throw new Failure(
      'unavailable',
      faults.join(' ') || `The cluster's mirror rules leave no place from which to pull ${image}.`,
    );
  };
}

/** Rules that exist but cannot be read stop the pull, since a mirror may hold another catalog under the same tag. */
async function mirrorRulesIn(cluster: Cluster): Promise<MirrorRule[]> {
  const lists = MIRROR_TYPES.map(async (type) => {
    try {
      return (await cluster.list(type)).items.flatMap(mirrorRulesOf);
    } catch (error) {
      if (isFailure(error, 'not-found', 'unknown')) return [];
      if (!isFailure(error, 'forbidden')) throw error;
      // Access is checked before the kind is looked up, so a cluster with no such kind refuses it too.
      const { types } = await cluster.discover();
      if (!types.some(({ group, kind }) => group === type.group && kind === type.kind)) return [];
      throw new Failure(
        'forbidden',
        `To honour the cluster's mirror rules, --pull needs the right to list ${type.plural}.${type.group}.`,
      );
    }
  });
  return (await Promise.all(lists)).flat();
}

interface CatalogImage {
  image?: string;
  /** What the cluster serves, which a tag may have moved on from. */
  digest?: string;
}

/** Reads a catalog of the cluster from its image, after the usual way has failed with `cause`. */
export async function pullCatalogImage(cluster: Cluster, id: CatalogId, pull: Pull, cause: Failure): Promise<Catalog> {
  const find = id.namespace === CLUSTER_CATALOG_NAMESPACE ? imageOfClusterCatalog : imageOfCatalogSource;
  try {
    const { image, digest } = await find(cluster, id);
    if (image) return await pull(image, digest);
  } catch (error) {
    if (!isFailure(error)) throw error;
    throw new Failure(cause.kind, `${cause.message} Reading its image failed too. ${messageOf(error)}`);
  }
  throw new Failure(cause.kind, `${cause.message} It names no image that --pull could read.`);
}

function digestIn(reference: unknown): string | undefined {
  const { digest } = splitImageReference(String(reference));
  return isDigest(digest) ? digest : undefined;
}

async function imageOfClusterCatalog(cluster: Cluster, { name }: CatalogId): Promise<CatalogImage> {
  const catalog = await cluster.get({ type: CLUSTER_CATALOGS, name });
  return {
    image: catalog.spec?.source?.image?.ref,
    digest: digestIn(valueAt(catalog, ['status', 'resolvedSource', 'image', 'ref'])),
  };
}

async function imageOfCatalogSource(cluster: Cluster, id: CatalogId): Promise<CatalogImage> {
  const image = (await cluster.get({ type: RESOURCES.catalogSources, ...id })).spec?.image;
  const query = { namespace: id.namespace, labels: { matchLabels: { 'olm.catalogSource': id.name } } };
  const { items: pods } = await cluster.list(RESOURCES.pods, query).catch((error) => {
    if (!isFailure(error)) throw error;
    return { items: [] };
  });
  const digests = pods.flatMap(({ spec, status }) => {
    // With `extractContent`, the catalog's image is an init container's.
    const { name } =
      [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])].find((each) => each.image === image) ?? {};
    const running = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
    return (
      digestIn(
        valueAt(
          running.find((each) => each.name === name),
          ['imageID'],
        ),
      ) ?? []
    );
  });
  return { image, digest: digests[0] };
}
