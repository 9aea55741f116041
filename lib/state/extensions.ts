import { Failure } from '@/lib/base/errors';
import { trueCondition, type Condition } from '@/lib/base/kube/objects';
import {
  CLUSTER_CATALOG_NAMESPACE,
  clusterCatalogId,
  type CatalogFilter,
  type ClusterCatalog,
  type ClusterExtension,
} from '@/lib/base/kube/olm-v1';
import { memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import type { Bundle } from '@/lib/catalog/model';
import type { Installed } from '@/lib/catalog/next-hop';
import {
  isSameVersion,
  packagesFor,
  resolveExtension,
  type AvailableCatalog,
  type SelectedBundle,
  type ExtensionResolution,
} from '@/lib/resolver/v1/resolve';
import { ANNOTATIONS, holdOf, type Note } from './annotations';
import { catalogIdOfKey, catalogKey, type ClusterState } from './cluster-state';
import { isKnown, type Collection } from './collection';

/** catalogd gives every ClusterCatalog this label, so that a selector can name it. */
export const CATALOG_NAME_LABEL = 'olm.operatorframework.io/metadata.name';

/** One ClusterExtension, joined to its catalogs. Features read this, and never resolve it again. */
export interface ExtensionModel {
  extension: ClusterExtension;
  name: string;
  /** Where its operator runs. */
  namespace: string;
  filter: CatalogFilter;
  catalogs: AvailableCatalog[];
  /** Absent before the first install. */
  installed?: Installed;
  /** What OLM v1 picks for the spec as it stands. */
  resolution: ExtensionResolution;
  /** That pick, where it is not what is installed. */
  incoming?: SelectedBundle;
  /** What it would move to next with no `version` set, even if it would then refuse that bundle. */
  available?: SelectedBundle;
  /** `Progressing`, where OLM reports that it cannot reach the spec as it stands. */
  failure?: Condition;
  /** Whether the status is about the spec as it stands. */
  isObserved: boolean;
  /** Only its `version` keeps it from `available`, so raising that is an approval. */
  isWaiting: boolean;
  hold?: Note;
  watchNamespace?: string;
}

const ABSENT: Collection<never> = { status: 'unknown', reason: "OLM v1's objects were not read.", items: [] };

export function extensionsIn({ clusterExtensions }: ClusterState): Collection<ClusterExtension> {
  return clusterExtensions ?? ABSENT;
}

export function clusterCatalogsIn({ clusterCatalogs }: ClusterState): Collection<ClusterCatalog> {
  return clusterCatalogs ?? ABSENT;
}

/** `v0` also stands for a cluster whose OLM cannot be seen, whose screens say why. */
export type Generations = 'v0' | 'v1' | 'both';

export function generationsIn(state: ClusterState): Generations {
  if (![extensionsIn(state), clusterCatalogsIn(state)].some(({ status }) => ['ready', 'stale'].includes(status)))
    return 'v0';
  return state.subscriptions.status === 'not-served' ? 'v1' : 'both';
}

export function installedOf({ status }: ClusterExtension): Installed | undefined {
  const { name, version } = status?.install?.bundle ?? {};
  return name && version ? { name, version } : undefined;
}

/** Absent where no catalog that was read still has it. */
export function installedBundle({ filter, catalogs, installed }: ExtensionModel): Bundle | undefined {
  const bundles = packagesFor(filter, catalogs).flatMap(({ pkg }) => pkg.bundles);
  return installed && bundles.find((bundle) => isSameVersion(bundle, installed));
}

/** The version from which the last approved upgrade started, while the extension is where that upgrade took it. */
export function previousVersionOf({ extension, installed }: ExtensionModel): string | undefined {
  const { [ANNOTATIONS.approvedFrom]: from, [ANNOTATIONS.approvedVersion]: to } = extension.metadata.annotations ?? {};
  return installed && installed.version === to ? from : undefined;
}

export function isServing({ status }: ClusterCatalog): boolean {
  return trueCondition(status?.conditions, 'Serving') !== undefined;
}

export function isEnabled({ spec }: ClusterCatalog): boolean {
  return spec?.availabilityMode !== 'Unavailable';
}

export function conditionOf(object: ClusterExtension | ClusterCatalog, type: string): Condition | undefined {
  return object.status?.conditions?.find((condition) => condition.type === type);
}

/** `Progressing=True` is also the healthy steady state, so only its reason tells. */
export function progressFailure(object: ClusterExtension | ClusterCatalog): Condition | undefined {
  const progressing = conditionOf(object, 'Progressing');
  const isWell = ['Succeeded', 'RollingOut', undefined].includes(progressing?.reason);
  if (isWell) return undefined;
  // On OpenShift 4.18 to 4.20, Progressing may say only that it retries, and Installed has the cause.
  const { status, message } = conditionOf(object, 'Installed') ?? {};
  const isCause = status === 'Unknown' && message && !progressing?.message?.includes(message);
  return isCause ? { ...progressing, message: `${progressing?.message}: ${message}` } : progressing;
}

/** The catalogs that OLM v1 consults. Where ClusterCatalogs cannot be listed, those of `--cluster-catalog` stand in. */
export function availableCatalogs(state: ClusterState): AvailableCatalog[] {
  return catalogsOf(clusterCatalogsIn(state))(state.catalogs);
}

const catalogsOf = memoize((objects: Collection<ClusterCatalog>) =>
  memoize((contents: ClusterState['catalogs']): AvailableCatalog[] => {
    const describe = (name: string, object?: ClusterCatalog): AvailableCatalog => {
      const read = contents[catalogKey(clusterCatalogId(name))];
      const reason = read?.status === 'unavailable' ? read.reason : `ClusterCatalog ${name} is still being read.`;
      const ownContents = read?.status === 'ready' ? read : { status: 'unread' as const, reason };
      return {
        name,
        priority: object?.spec?.priority ?? 0,
        labels: { [CATALOG_NAME_LABEL]: name, ...object?.metadata.labels },
        contents: object && !isServing(object) ? { status: 'not-served' } : ownContents,
      };
    };
    if (objects.status !== 'not-served' && isKnown(objects)) {
      return objects.items.filter(isEnabled).map((object) => describe(object.metadata.name, object));
    }
    const supplied = Object.keys(contents).map(catalogIdOfKey);
    return supplied
      .filter(({ namespace }) => namespace === CLUSTER_CATALOG_NAMESPACE)
      .map(({ name }) => describe(name));
  }),
);

/** Why nothing can be said of what OLM v1 would pick, where ClusterCatalogs cannot be listed. */
export function catalogGap(state: ClusterState, filter: CatalogFilter): string | undefined {
  if (isKnown(clusterCatalogsIn(state)) || (availableCatalogs(state).length > 0 && !filter.selector)) return undefined;
  return clusterCatalogsIn(state).reason ?? 'The ClusterCatalogs are still being read.';
}

export function extensionModels(state: ClusterState, namespace?: string): ExtensionModel[] {
  return extensionsIn(state)
    .items.map((extension) => extensionModel(state, extension))
    .filter((model) => !namespace || model.namespace === namespace)
    .sort((a, b) => compareText(a.name, b.name));
}

export function countWaitingExtensions(state: ClusterState, namespace?: string): number {
  return extensionModels(state, namespace).filter(({ isWaiting, hold }) => isWaiting && !hold).length;
}

export function findExtension(state: ClusterState, name: string): ExtensionModel | undefined {
  const extension = extensionsIn(state).items.find(({ metadata }) => metadata.name === name);
  return extension && extensionModel(state, extension);
}

export function requireExtension(state: ClusterState, name: string): ExtensionModel {
  const model = findExtension(state, name);
  if (model) return model;
  const { status, reason } = extensionsIn(state);
  if (isKnown(extensionsIn(state))) throw new Failure('not-found', `There is no ClusterExtension ${name}.`);
  throw new Failure(
    status === 'forbidden' ? 'forbidden' : 'unknown',
    reason ?? 'ClusterExtensions are still being read.',
  );
}

const modelsOf = memoize<AvailableCatalog[], WeakMap<ClusterExtension, ExtensionModel>>(() => new WeakMap());

/** The same object until the extension or a ClusterCatalog changes. */
export function extensionModel(state: ClusterState, extension: ClusterExtension): ExtensionModel {
  const models = modelsOf(availableCatalogs(state));
  if (!models.has(extension)) models.set(extension, buildModel(state, extension));
  return models.get(extension)!;
}

function buildModel(state: ClusterState, extension: ClusterExtension): ExtensionModel {
  const { metadata, spec } = extension;
  const filter = spec?.source?.catalog ?? {};
  const catalogs = availableCatalogs(state);
  const installed = installedOf(extension);
  const gap = catalogGap(state, filter);
  const resolve = (asked: CatalogFilter): ExtensionResolution =>
    gap ? { outcome: 'unknown', reason: gap } : resolveExtension(asked, catalogs, installed);
  const moveIn = (result: ExtensionResolution): SelectedBundle | undefined => {
    const choice = result.outcome === 'unknown' ? undefined : result.choice;
    return choice && installed && isSameVersion(choice.bundle, installed) ? undefined : choice;
  };
  const resolution = resolve(filter);
  const incoming = resolution.outcome === 'resolved' ? moveIn(resolution) : undefined;
  const available = installed && moveIn(resolve({ ...filter, version: undefined }));
  const progressing = conditionOf(extension, 'Progressing');
  const isObserved =
    progressing !== undefined && (progressing.observedGeneration ?? Infinity) >= (metadata.generation ?? 0);
  const failure = isObserved ? progressFailure(extension) : undefined;
  const isSettled = resolution.outcome === 'resolved' && !incoming && !failure && !metadata.deletionTimestamp;
  const watchNamespace = spec?.config?.inline?.watchNamespace;
  return {
    extension,
    name: metadata.name,
    namespace: spec?.namespace ?? '',
    filter,
    catalogs,
    installed,
    resolution,
    incoming,
    available,
    failure,
    isObserved,
    isWaiting: isSettled && available !== undefined,
    hold: holdOf(extension),
    watchNamespace: typeof watchNamespace === 'string' ? watchNamespace : undefined,
  };
}
