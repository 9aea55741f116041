import { WeakTable, memoizeAll } from '@/lib/base/memoize';
import { forecast, unknownForecast } from '@/lib/resolver/v0/forecast';
import type { ResolverInput } from '@/lib/resolver/v0/input';
import type { Forecast } from '@/lib/resolver/v0/result';
import { catalogIdOf, isCatalogReady, visibleCatalogs } from './catalogs';
import { catalogKey, type ClusterState } from './cluster-state';
import { inNamespace, isKnown } from './collection';

/** Why OLM resolves nothing in a namespace for now. */
export interface Obstacle {
  kind: 'operator-group' | 'catalog-unreachable';
  message: string;
}

const forecastsFrom = memoizeAll(() => new WeakTable<string, Forecast>());

/** Namespaces that subscribe alike share one forecast, and so do two moments that differ only in a timestamp. */
function sharedForecast(input: ResolverInput): Forecast {
  const contents = input.catalogs.flatMap((catalog) => catalog.contents ?? []);
  const known = forecastsFrom(contents);
  const key = JSON.stringify({
    ...input,
    catalogs: input.catalogs.map((catalog) => ({ ...catalog, contents: catalog.contents !== undefined })),
  });
  return known.get(key) ?? known.share(key, forecast(input));
}

export function namespaceForecast(state: ClusterState, namespace: string, input: ResolverInput): Forecast {
  for (const [kind, collection] of [
    ['Subscriptions', state.subscriptions],
    ['CSVs', state.csvs],
  ] as const) {
    if (!isKnown(collection, namespace))
      return unknownForecast(input, `The ${kind} in namespace ${namespace} cannot be read.`);
  }
  // OLM does not resolve a namespace that has no Subscription, whatever its CSVs require.
  return sharedForecast(input.subscriptions.length > 0 ? input : { subscriptions: [], csvs: [], catalogs: [] });
}

export function obstacleIn(state: ClusterState, namespace: string): Obstacle | undefined {
  const groups = inNamespace(state.operatorGroups, namespace).length;
  if (groups !== 1 && isKnown(state.operatorGroups, namespace)) {
    const message = `OLM resolves nothing here until the namespace has exactly one OperatorGroup, and it has ${groups || 'none'}.`;
    return { kind: 'operator-group', message };
  }
  const down = visibleCatalogs(state, namespace).find(
    (source) => source.status?.connectionState && !isCatalogReady(source),
  );
  if (!down) return undefined;
  const message = `OLM resolves nothing here until it can reach catalog ${catalogKey(catalogIdOf(down))}.`;
  return { kind: 'catalog-unreachable', message };
}
