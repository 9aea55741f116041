import type { Unknown } from '@/lib/base/check/fact';
import { RESOURCES } from '@/lib/base/kube/resources';
import { subscribedCatalog } from '@/lib/state/catalogs';
import { catalogKey } from '@/lib/state/cluster-state';
import { isKnown, type Freshness } from '@/lib/state/collection';
import { clusterCatalogsIn, extensionsIn } from '@/lib/state/extensions';
import { isAtListedHead } from '../catalog-entries';
import { doctorCheck } from '../check';
import { gapIn, unread, type OlmNamespaceFacts, type WholeClusterFacts } from '../facts';
import { seesCatalog } from '../resolution';

// Most causes rest on the same few things. Each of those is named once, so that one flag accepts its absence.

const KINDS = ['subscriptions', 'installPlans', 'csvs', 'operatorGroups', 'operatorConditions'] as const;

export default [
  doctorCheck({
    rule: 'unread-objects',
    title: "OLM's objects",
    about: "It is not checked where one of OLM's kinds cannot be listed. It never fails.",
    severity: 'warning',
    advice: 'Get the right that the reason names.',
    order: 900,
    inCluster: unreadKinds,
  }),
  doctorCheck({
    rule: 'unread-catalog',
    title: 'Catalog contents',
    about:
      'It is not checked where a catalog in use cannot be read, which hides dead ends, stale plans and upgrades that are held back. It never fails.',
    severity: 'warning',
    advice: 'Get the right that the reason names, or supply the contents.',
    order: 901,
    inNamespace: unreadCatalogs,
    inExtension: ({ model: { resolution } }) =>
      resolution.outcome === 'unknown' ? [unread('What OLM v1 picks for its extensions', resolution.reason)] : [],
  }),
  doctorCheck({
    rule: 'unknown-forecast',
    title: 'Forecast',
    about: "It is not checked where a namespace's forecast is unknown for another reason. It never fails.",
    severity: 'warning',
    advice: 'Supply what the reason names.',
    order: 902,
    inNamespace(facts) {
      const { state, namespace, model, subscriptions } = facts;
      if (subscriptions.length === 0 || model.forecast.outcome !== 'unknown') return [];
      const isListed =
        unreadCatalogs(facts).length > 0 || !isKnown(state.subscriptions, namespace) || !isKnown(state.csvs, namespace);
      return isListed ? [] : [unread('The forecast', model.forecast.ending)];
    },
  }),
];

function unreadKinds({ state, onlyNamespace }: WholeClusterFacts): Unknown[] {
  const [extensions, clusterCatalogs] = [extensionsIn(state), clusterCatalogsIn(state)];
  const gap = (kind: string, freshness: Freshness, needed = [onlyNamespace]): Unknown[] => {
    const hasAll = needed.every((namespace) => isKnown(freshness, namespace));
    const reason = gapIn(hasAll ? { ...freshness, namespaces: undefined } : freshness);
    return reason ? [unread(`${kind}s`, reason)] : [];
  };
  // A source that says nothing of one OLM, such as an older snapshot, is no gap in a diagnosis of the other.
  const hasV1 = extensions.status !== 'unknown' || clusterCatalogs.items.length > 0;
  const hasV0 = !hasV1 || [...KINDS, 'catalogSources' as const].some((kind) => state[kind].status !== 'unknown');
  const needsManifests =
    Object.values(state.catalogs).some(({ status }) => status !== 'ready') || !isKnown(state.catalogSources);
  const v0 = [
    ...KINDS.flatMap((kind) => gap(RESOURCES[kind].kind, state[kind])),
    ...gap('CatalogSource', state.catalogSources, [onlyNamespace, state.globalNamespace]),
    ...(needsManifests ? gap('PackageManifest', state.packageManifests) : []),
  ];
  const v1 = [
    ...gap('ClusterExtension', extensions),
    ...(extensions.items.length > 0 ? gap('ClusterCatalog', clusterCatalogs) : []),
  ];
  return [...(hasV0 ? v0 : []), ...(hasV1 ? v1 : [])];
}

function unreadCatalogs(facts: OlmNamespaceFacts): Unknown[] {
  const { state } = facts;
  return facts.subscriptions.flatMap((subscription) => {
    const key = catalogKey(subscribedCatalog(subscription));
    const contents = state.catalogs[key];
    if (contents?.status === 'ready' || seesCatalog(facts, subscription) === false) return [];
    const reason =
      contents?.status === 'unavailable'
        ? contents.reason
        : facts.isSnapshot
          ? 'The snapshot does not hold it.'
          : 'It is still being read.';
    const isBehind = subscription.status?.state === 'AtLatestKnown' && isAtListedHead(state, subscription) === false;
    return [
      unread(`The contents of catalog ${key}`, reason),
      ...(isBehind ? [unread("Why operators stay behind their channel's head", reason)] : []),
    ];
  });
}
