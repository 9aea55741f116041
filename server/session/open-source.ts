import path from 'node:path';
import { Failure, isFailure } from '@/lib/base/errors';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { parseImageReference } from '@/lib/catalog/image-reference';
import type { Catalog } from '@/lib/catalog/model';
import { catalogKey, type CatalogId } from '@/lib/state/cluster-state';
import type { SourceInfo } from '@/lib/state/source-info';
import { BundleFinder } from '@/server/catalogs/bundle-finder';
import {
  imagePuller,
  pullCatalogImage,
  requireRegistryList,
  type Pull,
  type PullFlags,
} from '@/server/catalogs/image-puller';
import type { PrintLine } from '@/server/catalogs/images/image-tree';
import { catalogSourceAt, refuseSecondStandardInput } from '@/server/catalogs/locations';
import { loadKubeconfig } from '@/server/sources/kubeconfig/load';
import { podTarget, targetOfContext, type KubeContext } from '@/server/sources/kubeconfig/target';
import type { Sandbox } from '@/server/sources/sandbox/start-sandbox';
import { catalogFileOf, readSnapshot } from '@/server/sources/snapshot/read-snapshot';
import { SnapshotCluster } from '@/server/sources/snapshot/snapshot-cluster';
import type { Source } from './source';
import { parseCatalogFlags, parseClusterCatalogFlags, SuppliedCatalog } from './supplied-catalogs';

/** The `SOURCE` flags of the command line. */
export interface SourceOptions extends PullFlags {
  kubeconfig?: string;
  context?: string;
  namespace?: string;
  snapshot?: string;
  sandbox?: boolean;
  catalog?: string[];
  clusterCatalog?: string[];
  with?: string[];
  openshiftRelease?: string;
  readOnly?: boolean;
  /** The catalogs are all that is wanted, though `namespace` or `clusterCatalog` would imply the default cluster. */
  withoutCluster?: boolean;
  /** For the sandbox's second cluster. */
  sandboxAs?: { context: string; start: () => Promise<Sandbox> };
}

type BareSource = Omit<Source, 'supplied'>;

/**
 * Resolves with nothing only where no flag was given and there is neither a kubeconfig nor a Pod's settings.
 * `report` takes the progress of downloads, and what was passed over in `--with`.
 */
export async function openSource(options: SourceOptions, report?: PrintLine): Promise<Source | undefined> {
  const supplied = suppliedBy(options);
  const bare = await openBareSource(options, supplied);
  if (!bare) return undefined;
  const others: Catalog[] = [];
  const source = withOptions({ ...bare, supplied, others }, options, report);
  try {
    await loadCatalogs(source, others, options, report);
  } catch (error) {
    source.close?.();
    throw error;
  }
  return source;
}

export type GivenCatalogs = Pick<Source, 'supplied' | 'others'>;

/** What a shared server's administrator names. It is read once, with nobody's token, and shown to all who sign in. */
export async function readSharedCatalogs(options: SourceOptions, report?: PrintLine): Promise<GivenCatalogs> {
  requireRegistryList(options);
  const supplied = suppliedBy(options);
  const ofCluster = [...supplied.map(({ location }) => location), ...(options.with ?? [])].find(catalogSourceAt);
  if (ofCluster) {
    throw new Failure('invalid', `--shared has no rights of its own in the cluster, so it cannot read ${ofCluster}.`);
  }
  const others: Catalog[] = [];
  await loadCatalogs(withOptions({ ...catalogsAlone(), supplied, others }, options, report), others, options, report);
  return { supplied, others };
}

function suppliedBy(options: SourceOptions): SuppliedCatalog[] {
  const flags = [
    ...parseCatalogFlags(options.catalog ?? []),
    ...parseClusterCatalogFlags(options.clusterCatalog ?? []),
  ];
  refuseSecondStandardInput([...flags.map(({ location }) => location), ...(options.with ?? [])]);
  return flags.map((flag) => new SuppliedCatalog(flag));
}

/** `--with` comes first, since templates need it, unless it names a CatalogSource whose contents are supplied. */
async function loadCatalogs(
  source: Source,
  others: Catalog[],
  options: SourceOptions,
  report?: PrintLine,
): Promise<void> {
  const settings = { others, report, release: options.openshiftRelease, pull: source.bundles?.pullIfAllowed };
  const given = (location: string): SuppliedCatalog | undefined =>
    source.supplied.find(({ id }) => location === `cluster:${catalogKey(id)}`);
  const locations = options.with ?? [];
  for (const location of locations.filter((each) => !given(each))) {
    const id = catalogSourceAt(location);
    const { readOtherCatalog } = await import('@/server/catalogs/read-catalog');
    others.push(await (id ? source.readCatalog(id, {}) : readOtherCatalog(location, settings)));
  }
  for (const catalog of source.supplied) {
    const id = catalogSourceAt(catalog.location);
    if (id) catalog.set(await source.readCatalog(id, {}));
    else await catalog.load(settings);
  }
  others.push(...locations.flatMap((location) => given(location)?.catalog ?? []));
}

export function withOptions(source: Source, options: SourceOptions, report?: PrintLine): Source {
  const { namespace, readOnly } = options;
  const { defaultNamespace, readOnlyReason, kind, shared } = source.info;
  const info: SourceInfo = {
    ...source.info,
    defaultNamespace: namespace ?? defaultNamespace,
    readOnlyReason: readOnlyReason ?? (readOnly ? 'olmscope was started with --read-only.' : undefined),
  };
  // The sandbox's images are invented, and in no registry.
  const pull = kind === 'sandbox' ? undefined : imagePuller(options, { cluster: source.cluster, shared, report });
  // Whoever runs olmscope for themselves may name an image. That allows no other, not even a mirror of it.
  const pullOnly: Pull = (image) =>
    imagePuller({ pullFrom: [parseImageReference(image).name] }, { cluster: source.cluster, report })!(image);
  const bundles = new BundleFinder({
    others: source.others,
    supplied: () => source.supplied.map(({ catalog }) => catalog),
    objectsOf: source.bundleObjects,
    pull,
    pullNamed: source.catalogInImage ?? pull ?? (shared ? undefined : pullOnly),
  });
  const readCatalog: Source['readCatalog'] = async (id, readOptions) => {
    try {
      return await source.readCatalog(id, readOptions);
    } catch (error) {
      if (!isFailure(error) || error.kind === 'unauthorized' || readOptions.signal?.aborted) throw error;
      if (!pull) {
        throw kind === 'live' && !shared
          ? new Failure(error.kind, `${error.message} With --pull, its image is read.`)
          : error;
      }
      return pullCatalogImage(source.cluster, id, pull, error);
    }
  };
  return { ...source, info, bundles, readCatalog };
}

export async function openBareSource(
  options: SourceOptions,
  supplied: SuppliedCatalog[],
): Promise<BareSource | undefined> {
  const { kubeconfig, context, snapshot, sandbox } = options;
  const chosen = [
    snapshot && '--snapshot',
    sandbox && '--sandbox',
    (kubeconfig && '--kubeconfig') || (context && '--context'),
  ].filter(Boolean);
  if (chosen.length > 1)
    throw new Failure('invalid', `${chosen.join(' and ')} name different sources. Give one of them.`);
  if (snapshot) return openSnapshot(snapshot);
  if (sandbox) return openSandbox(options.sandboxAs);
  const locations = [...supplied.map(({ location }) => location), ...(options.with ?? [])];
  const impliesCluster = !options.withoutCluster && (options.namespace || options.clusterCatalog);
  const wantsCluster = chosen.length > 0 || impliesCluster || locations.some(catalogSourceAt);
  if (supplied.length > 0 && !wantsCluster) return catalogsAlone();

  const config = await loadKubeconfig(kubeconfig);
  if (config) return openLive(targetOfContext(config, context), 'port-forward');
  if (context) throw new Failure('invalid', `There is no kubeconfig in which to find context "${context}".`);
  const pod = podTarget();
  return pod && openLive(pod, 'service');
}

export async function openLive(
  target: KubeContext,
  catalogsBy: 'port-forward' | 'service',
  shared = false,
): Promise<BareSource> {
  const { LiveCluster } = await import('@/server/sources/live/live-cluster');
  const { CatalogdReader } = await import('@/server/catalogs/catalogd');
  const cluster = new LiveCluster(target);
  const catalogd = new CatalogdReader(cluster);
  return {
    info: {
      kind: 'live',
      context: target.context,
      defaultNamespace: target.namespace ?? (shared ? undefined : 'default'),
      shared,
    },
    cluster,
    close: () => cluster.close(),
    readCatalog: async (id, options) => {
      const { readByPortForward, readByService } = await import('@/server/catalogs/grpc/catalog-source');
      const readByGrpc = catalogsBy === 'service' ? readByService : readByPortForward;
      const reading =
        id.namespace === CLUSTER_CATALOG_NAMESPACE ? catalogd.read(id.name, options) : readByGrpc(cluster, id, options);
      return reading.catch((error) => {
        throw isFailure(error) && !shared
          ? new Failure(error.kind, `${error.message.replace(/\.?\s*$/, '.')} ${flagHint(id)}`)
          : error;
      });
    },
  };
}

async function openSnapshot(location: string): Promise<BareSource> {
  const { objects, index, facts } = await readSnapshot(location);
  const readOnlyReason = 'A snapshot is a recording, and cannot be changed.';
  const namespaces = Object.values(index?.kinds ?? {}).flatMap((kind) => kind.namespaces ?? []);
  return {
    info: {
      kind: 'snapshot',
      context: path.basename(path.resolve(location)) + (index?.simulated ? ' (simulated)' : ''),
      readOnlyReason,
      defaultNamespace: namespaces[0],
      // One that was made from kubectl's output has no discovery, and its time is only that of the copying.
      takenAt: index?.discovery && index.takenAt,
      shared: false,
    },
    cluster: new SnapshotCluster(objects, facts),
    readCatalog: async (id) => {
      if (!index?.catalogs.some((held) => catalogKey(held) === catalogKey(id))) {
        throw new Failure(
          'unknown',
          `The snapshot does not hold the contents of catalog ${catalogKey(id)}. ${flagHint(id)}`,
        );
      }
      const { readCatalogFiles } = await import('@/server/catalogs/read-catalog');
      // Without what only its files can tell, snapshots that hold the same catalog share one copy of it.
      return { packages: (await readCatalogFiles(catalogFileOf(location, id))).catalog.packages };
    },
  };
}

async function openSandbox(as: SourceOptions['sandboxAs']): Promise<BareSource> {
  const { startSandbox } = await import('@/server/sources/sandbox/start-sandbox');
  const sandbox = await (as?.start ?? startSandbox)();
  const { sandboxRegistry } = await import('@/server/sources/sandbox/catalogs');
  const registry = sandboxRegistry();
  return {
    info: { kind: 'sandbox', context: as?.context ?? 'sandbox', shared: false },
    cluster: sandbox.cluster,
    bundleObjects: (image) => registry.manifests(image),
    catalogInImage: async (image) =>
      registry.catalog({ apiVersion: '', kind: '', metadata: { name: '' }, spec: { image } }) ??
      Promise.reject(new Failure('not-found', `The sandbox's registry has no image ${image}.`)),
    reset: (lab) => sandbox.reset(lab),
    close: () => sandbox.stop(),
    readCatalog: async (id) =>
      sandbox.readCatalog(id) ??
      Promise.reject(new Failure('unavailable', `Catalog ${catalogKey(id)} does not answer.`)),
  };
}

function catalogsAlone(): BareSource {
  const readOnlyReason = 'Only catalogs were given, so there is no cluster to change.';
  return {
    info: { kind: 'catalogs', context: 'catalogs', readOnlyReason, shared: false },
    cluster: new SnapshotCluster([], {}, 'A catalog'),
    readCatalog: (id) =>
      Promise.reject(new Failure('unknown', `Catalog ${catalogKey(id)} was not given. ${flagHint(id)}`)),
  };
}

function flagHint(id: CatalogId): string {
  const flag =
    id.namespace === CLUSTER_CATALOG_NAMESPACE ? `--cluster-catalog ${id.name}` : `--catalog ${catalogKey(id)}`;
  return `To supply its contents, pass ${flag}=PATH.`;
}
