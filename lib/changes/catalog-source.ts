import { Failure } from '@/lib/base/errors';
import { groupBy } from '@/lib/base/group-by';
import type { Pod } from '@/lib/base/kube/builtin';
import { keyOf, type KubeObject, type LabelSelector } from '@/lib/base/kube/objects';
import type { CatalogSource, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/text/words';
import { catalogIdOf, subscribedCatalog } from '@/lib/state/catalogs';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import { restorable } from '@/lib/state/restorable';
import type { NewCatalog } from './catalog-source-requests';
import type { Change } from './change';
import { createStep, deleteStep, manifestOf, patchStep } from './steps';

export interface Users {
  subscriptions: Subscription[];
  /** False where Subscriptions that cannot be read may use it too. */
  isComplete: boolean;
}

const byCatalog = memoize((items: Subscription[]) => groupBy(items, (item) => catalogKey(subscribedCatalog(item))));

export function subscriptionsUsing(state: ClusterState, source: CatalogSource): Users {
  const id = catalogIdOf(source);
  const isLocal = state.globalNamespace !== undefined && id.namespace !== state.globalNamespace;
  return {
    subscriptions: byCatalog(state.subscriptions.items).get(catalogKey(id)) ?? [],
    isComplete: isKnown(state.subscriptions, isLocal ? id.namespace : undefined),
  };
}

export function catalogPodsQuery({ metadata }: CatalogSource): { namespace?: string; labels: LabelSelector } {
  return { namespace: metadata.namespace, labels: { matchLabels: { 'olm.catalogSource': metadata.name } } };
}

export function isPinnedByDigest(image: string | undefined): boolean {
  return image?.includes('@') ?? false;
}

export function reloadOf(source: CatalogSource): Change['reloads'] {
  return { ...catalogIdOf(source), contents: isPinnedByDigest(source.spec?.image) ? 'same' : 'unread' };
}

const NEVER_CHANGES =
  'The image is pinned by digest, so its contents cannot change. To get new versions, change its image.';

export function managerWarning({ kind, metadata }: KubeObject): string[] {
  const manager = metadata.annotations?.['operatorframework.io/managed-by'];
  return manager ? [`${manager} manages this ${kind}, and will undo the change.`] : [];
}

export function addChange(state: ClusterState, request: NewCatalog): Change {
  const { name, namespace, displayName, publisher, pollInterval, from, location } = request;
  const spec = {
    sourceType: 'grpc',
    [from]: location,
    ...(displayName && { displayName }),
    ...(publisher && { publisher }),
    ...(from === 'image' && pollInterval && { updateStrategy: { registryPoll: { interval: pollInterval } } }),
  };
  const source = manifestOf(RESOURCES.catalogSources, { name, namespace }, spec);
  const waiting = listOf((byCatalog(state.subscriptions.items).get(catalogKey(request)) ?? []).map(keyOf), Infinity);
  const where = namespace === state.globalNamespace ? 'every namespace' : `namespace ${namespace}`;
  return {
    title: `Add catalog ${name}`,
    steps: [
      createStep(
        RESOURCES.catalogSources,
        source,
        `Create CatalogSource ${name}, which serves ${location} to ${where}.`,
      ),
    ],
    consequences: [
      `Until it is served, OLM installs and upgrades nothing in ${where}.`,
      'OLM may take dependencies from it, so add only a catalog that you trust.',
      ...(waiting ? [`These Subscriptions already name it, and OLM will act on them: ${waiting}.`] : []),
      'What OLM will install from it cannot be forecast until it is served.',
      ...(pollInterval && isPinnedByDigest(location) ? [NEVER_CHANGES] : []),
    ],
    reloads: reloadOf(source),
    expected: [{ kind: 'catalog-ready', words: `Catalog ${name} is served.`, namespace, name }],
  };
}

/** With no interval, polling stops. */
export function pollChange(source: CatalogSource, interval: string | undefined): Change {
  const { name } = source.metadata;
  if (!source.spec?.image) throw new Failure('invalid', `Catalog ${name} has no image, and OLM polls only images.`);
  const patch = { spec: { updateStrategy: interval ? { registryPoll: { interval } } : null } };
  const words = interval
    ? `Make OLM check the image of ${name} every ${interval}.`
    : `Stop OLM checking the image of ${name}.`;
  return {
    title: interval ? `Poll ${name} every ${interval}` : `Stop polling ${name}`,
    steps: [patchStep(RESOURCES.catalogSources, source, patch, words)],
    reloads: interval ? reloadOf(source) : undefined,
    consequences: [
      interval
        ? 'Automatic Subscriptions upgrade as soon as a poll finds a new version.'
        : 'New versions arrive only when its Pod restarts.',
      ...(isPinnedByDigest(source.spec.image) ? [NEVER_CHANGES] : []),
      ...managerWarning(source),
    ],
  };
}

export function refreshChange(source: CatalogSource, pods: Pod[]): Change {
  const { name } = source.metadata;
  if (pods.length === 0) throw new Failure('not-found', `Catalog ${name} has no Pod to restart.`);
  return {
    title: `Refresh catalog ${name}`,
    steps: pods.map((pod) => deleteStep(RESOURCES.pods, pod, `Delete Pod ${pod.metadata.name}. OLM starts a new one.`)),
    reloads: reloadOf(source),
    consequences: [
      isPinnedByDigest(source.spec?.image) ? NEVER_CHANGES : 'The new Pod reads the catalog afresh.',
      'Until the new Pod is ready, OLM resolves no Subscription that can see this catalog.',
    ],
  };
}

export function removeChange(
  source: CatalogSource,
  { subscriptions, isComplete }: Users,
  forecast: string[] = [],
): Change {
  const { name } = source.metadata;
  const users = listOf(subscriptions.map(keyOf), Infinity);
  return {
    title: `Remove catalog ${name}`,
    steps: [deleteStep(RESOURCES.catalogSources, source, `Delete CatalogSource ${keyOf(source)}.`)],
    consequences: [
      ...(users
        ? [
            `These Subscriptions use it: ${users}.`,
            'Their operators keep running, but OLM installs and upgrades nothing in their namespaces until they name another catalog.',
          ]
        : isComplete
          ? ['No Subscription uses it.']
          : []),
      ...forecast,
      ...(isComplete ? [] : ['Subscriptions that you may not read could use it.']),
      ...managerWarning(source),
    ],
    confirmByTyping: users ? name : undefined,
    attachments: [{ title: `CatalogSource ${name}, as it was`, object: restorable(source) }],
  };
}
