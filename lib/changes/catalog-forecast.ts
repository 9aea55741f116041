import { groupBy } from '@/lib/base/group-by';
import type { CatalogSource } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { countOf, listOf } from '@/lib/base/text/words';
import type { Forecast, ResolvedBundle } from '@/lib/resolver/v0/result';
import { routeOf } from '@/lib/resolver/v0/route';
import { isManual } from '@/lib/state/approval-mode';
import { catalogIdOf, catalogNamespacesFor, subscribedCatalog } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { findObject, isKnown } from '@/lib/state/collection';
import {
  forecastAfter,
  modelAfter,
  namespaceModel,
  namespaceModels,
  type NamespaceModel,
} from '@/lib/state/namespace-model';
import type { Change } from './change';
import { restartsIn, type Restart } from './restarts';

/**
 * What OLM does differently without the catalog, in the namespaces that see it and do not subscribe to it. They may
 * still draw dependencies from it. Namespaces that fare alike share a sentence.
 */
export function forecastOfRemoval(state: ClusterState, source: CatalogSource): string[] {
  const key = catalogKey(catalogIdOf(source));
  const effects = namespaceModels(state)
    .filter(({ subscriptions, catalogSources }) => subscriptions.length > 0 && catalogSources.includes(source))
    .filter(({ input }) => input.subscriptions.every(({ catalog }) => catalog !== key))
    .flatMap(({ namespace, forecast }) =>
      differences(forecast, forecastAfter(state, namespace, { remove: [source] })).map((text) => ({ namespace, text })),
    );
  return [...groupBy(effects, ({ text }) => text)].map(([text, alike]) => {
    const namespaces = alike.map(({ namespace }) => namespace);
    return `In ${listOf(namespaces, Infinity)}, ${text}`;
  });
}

function differences(before: Forecast, after: Forecast): string[] {
  if (after.outcome === 'unknown') return ["the effect is unknown, because OLM's next plans cannot be worked out."];
  if (after.outcome === 'conflict' && after.ending !== before.ending) {
    const when = after.steps.length > 0 ? ` after ${countOf(after.steps.length, 'more plan')}` : '';
    return [`OLM then resolves nothing${when}. ${after.ending}`];
  }
  const planned = new Set(before.steps.flat().map(({ bundle, catalog }) => `${bundle} ${catalog}`));
  const dependencies = after.steps
    .flat()
    .filter(({ bundle, catalog, isNewDependency }) => isNewDependency && !planned.has(`${bundle} ${catalog}`))
    .map(
      ({ package: name, version, catalog }) => `OLM then installs the dependency ${name} ${version} from ${catalog}.`,
    );
  const moved = after.subscriptions.flatMap(({ name, installed, end }) => {
    const was = before.subscriptions.find((each) => each.name === name);
    if (!was || was.installed?.name === installed?.name) return [];
    const why = end === 'head' ? '' : ` ${routeOf(after, name).message}`;
    return `${name} then ends at ${installed?.version ?? 'no version'}${before.outcome === 'unknown' || !was.installed ? '' : `, and not at ${was.installed.version}`}.${why}`;
  });
  return [...dependencies, ...moved];
}

/** What OLM goes on to do in one namespace, once a change to a catalog or to an unpack Job is out of its way. */
export interface Sequel {
  namespace: string;
  /** Whether its plans wait for approval. */
  waits: boolean;
  plans: ResolvedBundle[][];
  /** The Subscriptions that OLM may move without asking, to a version that cannot be known. */
  unforeseen: string[];
  restarts: Restart[];
}

/**
 * `unblocks` are namespaces that the change frees, apart from those that see a catalog which it touches. Where the
 * catalog's new contents were read, they are all those whose forecast differs.
 */
export function sequelsOf(
  state: ClusterState,
  { steps, reloads }: Change,
  unblocks: string[],
): { sequels: Sequel[]; catalog?: CatalogId; hasGap: boolean } {
  const remove = steps.flatMap(({ action, target: { type, namespace, name } }) =>
    action === 'delete' && type === RESOURCES.catalogSources
      ? (findObject(state.catalogSources, namespace, name) ?? [])
      : [],
  );
  const catalog = reloads ?? (remove[0] && catalogIdOf(remove[0]));
  const source = reloads && findObject(state.catalogSources, reloads.namespace, reloads.name);
  const apply = source ? [{ ...source, status: { connectionState: { lastObservedState: 'READY' } } }] : [];
  const mayHoldAnything = reloads !== undefined && (!source || reloads.contents === 'unread');
  const isLocal = state.globalNamespace !== undefined && catalog?.namespace !== state.globalNamespace;
  const uses = (subscription: NamespaceModel['subscriptions'][number]): boolean =>
    catalog !== undefined && catalogKey(subscribedCatalog(subscription)) === catalogKey(catalog);
  const viewers = (!catalog ? [] : isLocal ? [namespaceModel(state, catalog.namespace)] : namespaceModels(state))
    .filter(
      (model) =>
        catalogNamespacesFor(state, model.namespace).includes(catalog!.namespace) || model.subscriptions.some(uses),
    )
    .map(({ namespace }) => namespace);
  const freed = new Set(unblocks);

  const sequels = [...new Set([...unblocks, ...viewers])].flatMap((namespace): Sequel[] => {
    const before = namespaceModel(state, namespace);
    const waits = before.subscriptions.some(isManual);
    // Behind the gate nothing moves, and a plan that was free to come is not this change's doing.
    if ((waits || reloads?.contents === 'read') && !before.obstacle && !freed.has(namespace)) return [];
    const { obstacle, subscriptions, forecast } = modelAfter(state, namespace, { apply, remove });
    if (obstacle) return [];
    const endOf = (name: string): string => forecast.subscriptions.find((each) => each.name === name)?.end ?? 'unknown';
    // A catalog may also bring the dependency that another catalog's operator waits for.
    const isOpen = (name: string): boolean => endOf(name) === 'held-back' || endOf(name) === 'conflict';
    const unforeseen = (waits ? [] : subscriptions)
      .filter(
        (each) =>
          /unknown|ambiguous/.test(endOf(each.metadata.name)) ||
          (mayHoldAnything && (uses(each) || isOpen(each.metadata.name))),
      )
      .map(({ metadata }) => metadata.name);
    const moved = [...unforeseen, ...(waits ? [] : forecast.steps.flat()).map(({ subscription }) => subscription)];
    const restarts = restartsIn(before, ({ name }) => moved.includes(name));
    return forecast.steps.length + unforeseen.length > 0
      ? [{ namespace, waits, plans: forecast.steps, unforeseen, restarts }]
      : [];
  });
  const hasGap = catalog !== undefined && !isKnown(state.subscriptions, isLocal ? catalog.namespace : undefined);
  return { sequels, catalog, hasGap };
}

/** Each upgrade and install, with the namespaces that fare alike in one sentence. */
export function describeSequels(sequels: Sequel[]): string[] {
  const moves = sequels.flatMap(({ namespace, waits, plans }) =>
    [...groupBy(waits ? (plans[0] ?? []) : plans.flat(), ({ subscription }) => subscription).values()].map((hops) => {
      const way = hops.map(({ bundle }) => bundle).join(', then ');
      return { namespace, waits, way, replaced: hops[0]!.replaces?.name };
    }),
  );
  return [...groupBy(moves, ({ waits, way, replaced }) => `${waits} ${way} ${replaced}`).values()].map((alike) => {
    const { waits, way, replaced } = alike[0]!;
    const what = `${way} in ${listOf(
      alike.map(({ namespace }) => namespace),
      Infinity,
    )}`;
    const instead = replaced ? `, in place of ${replaced}` : '';
    return waits
      ? `OLM then writes a plan for ${what}${instead}, which waits for approval.`
      : `Approval is Automatic, so OLM then installs ${what} without asking${instead}.`;
  });
}
