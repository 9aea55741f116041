import { Failure } from '@/lib/base/errors';
import type { Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import type { CatalogPackage } from '@/lib/catalog/model';
import { findRoute, switchesBefore, type RouteQuery } from '@/lib/catalog/routes/route';
import { obstacleToReturn } from '@/lib/features/approvals/go-back';
import { reviewRoute, type RouteReview } from '@/lib/features/approvals/route-review';
import { extendsInstaller, wayTo } from '@/lib/features/extensions/upgrade';
import { judgeWithoutCluster } from '@/lib/preflight/bundle-upgrade';
import { withoutRules } from '@/lib/preflight/review';
import type { Rollout } from '@/lib/preflight/rollout';
import { INSTALLER_RULES } from '@/lib/preflight/v1/extension-review';
import type { ResolvedBundle } from '@/lib/resolver/v0/result';
import { certainPart, routeOf } from '@/lib/resolver/v0/route';
import { resolveExtension } from '@/lib/resolver/v1/resolve';
import { followExtension } from '@/lib/resolver/v1/route';
import { subscribedCatalog } from '@/lib/state/catalogs';
import { catalogIdOfKey, catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { requireExtension } from '@/lib/state/extensions';
import { forecastAfter, namespaceModel, operatorOf } from '@/lib/state/namespace-model';
import { isWaiting } from '@/lib/state/plan';
import { findBundleContents } from '@/server/preflight/bundle-contents';
import { judgeHops, readPlanRollout, readRollouts, type BundleRequest } from '@/server/preflight/preflight';
import { judgeExtension, requestFor } from '@/server/preflight/v1/review-extension';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import { requireKnown, requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';

export interface RouteRequest {
  namespace: string;
  /** The Subscription's or, with the namespace `-`, the extension's. */
  name: string;
  /** A version or a bundle's name. By default, where the forecast ends. */
  to?: string;
  /** Reviews the route as if the Subscription followed this channel, or this catalog. */
  channel?: string;
  catalog?: CatalogId;
}

/** The plans that OLM will write for an installed operator, each judged against what the one before leaves. */
export async function readRouteReview(session: Session, request: RouteRequest): Promise<RouteReview> {
  const { namespace, name, to } = request;
  if (namespace === EXTENSION_NAMESPACE) return readExtensionRoute(session, request);
  const state = await stateWithCatalogs(session, namespace);
  const subscribed = requireObject(state, 'subscriptions', namespace, name);
  requireKnown(state, ['csvs'], namespace);
  const { channel = subscribed.spec?.channel, catalog = subscribedCatalog(subscribed) } = request;
  const isEdited =
    channel !== subscribed.spec?.channel || catalogKey(catalog) !== catalogKey(subscribedCatalog(subscribed));
  const spec = { ...subscribed.spec, channel, source: catalog.name, sourceNamespace: catalog.namespace };
  const subscription = isEdited ? { ...subscribed, spec } : subscribed;
  const model = namespaceModel(state, namespace);
  const forecast = isEdited ? forecastAfter(state, namespace, { apply: [subscription] }) : model.forecast;
  const route = routeOf(forecast, name);
  const { csvs, activePlan } = operatorOf(state, subscribed);
  const running = csvs.at(-1);
  const waiting = activePlan && isWaiting(activePlan) ? activePlan : undefined;

  // Without its catalog, the plan that waits is all that is known of the route.
  const isPlanAlone = route.hops.length === 0 && route.end === 'unknown';
  const waitingMove = waiting && model.movesOf(waiting).find((move) => move.subscription === name);
  if (isPlanAlone && !waitingMove) throw new Failure('unknown', `The route of ${name} is unknown. ${route.message}`);
  const stops = isPlanAlone
    ? [{ bundle: waitingMove!.csv, version: waitingMove!.to ?? waitingMove!.csv, step: 0 }]
    : route.hops;
  const targets = stops.map(({ version }) => version);
  const target = to === undefined ? stops.at(-1) : stops.find((stop) => names(stop.bundle, stop.version, to));
  if (to !== undefined && !target && !(running && names(running.metadata.name, running.spec?.version, to))) {
    const way = targets.length > 0 ? `It goes through ${listOf(targets, 12)}.` : 'It has no hop.';
    throw new Failure('not-found', `OLM's route for ${name} does not pass ${to}. ${way} ${route.message}`);
  }

  const plans = [...forecast.steps, certainPart(forecast.alternatives)].slice(0, (target?.step ?? -1) + 1);
  const rollouts = isPlanAlone
    ? []
    : await readRollouts(
        session,
        { namespace },
        plans.map((plan) => plan.map(requestOf)),
      );
  if (target && waiting && (isPlanAlone || isSamePlan(waiting.spec?.clusterServiceVersionNames, plans[0]!))) {
    rollouts[0] = await readPlanRollout(session, state, waiting);
  }
  const back = running && target && (await readReturn(session, subscription, running.metadata.name, target.bundle));
  const judged = await judgeHops(session, namespace, back ? [...rollouts, back] : rollouts);
  const heading = {
    package: subscription.spec?.name ?? name,
    ...{ cluster: session.info.context, namespace, subscription: name, from: running?.spec?.version, targets },
    notes: notesOf(state, namespace, target === stops.at(-1) && route.end !== 'head' ? route.message : undefined),
  };
  const obstacle = running && obstacleToReturn(state, subscription, running.metadata.name);
  return reviewRoute(heading, judged.slice(0, rollouts.length), judged[rollouts.length], obstacle);
}

/** Without its `version`, OLM v1 would go on to the end of this route. */
async function readExtensionRoute(session: Session, { name, to, channel }: RouteRequest): Promise<RouteReview> {
  const found = requireExtension(await stateWithClusterCatalogs(session), name);
  const model = channel ? { ...found, filter: { ...found.filter, channels: [channel] } } : found;
  const { namespace, filter, catalogs, installed, resolution } = model;
  if (resolution.outcome === 'unknown')
    throw new Failure('unknown', `The route of ${name} is unknown. ${resolution.reason}`);
  const { hops: ahead, end } = followExtension({ ...filter, version: undefined }, catalogs, installed);
  // A bundle that OLM v1 would refuse is reviewed too, so that the review says why.
  const whole = end.outcome === 'failed' && end.choice ? [...ahead, end.choice] : ahead;
  const stop =
    to === undefined ? whole.length - 1 : whole.findIndex(({ bundle }) => names(bundle.name, bundle.version, to));
  const isThere = to === undefined || (installed && names(installed.name, installed.version, to));
  const hops = stop >= 0 || isThere ? whole.slice(0, stop + 1) : wayTo(model, to.replace(/^v(?=\d)/, '')).hops;
  const heading = {
    ...{ package: filter.packageName ?? name, cluster: session.info.context, namespace, extension: name },
    ...{ from: installed?.version, targets: whole.map(({ bundle }) => bundle.version) },
    notes:
      hops.length > 1 ? ["OLM v1 takes these hops at once, without waiting for the operator's Pod between them."] : [],
  };
  if (hops.length === 0) return reviewRoute(heading, []);
  const old = installed && resolveExtension({ ...filter, version: installed.version }, catalogs);
  const back = old?.outcome === 'resolved' ? [old.choice] : [];
  const { review, judged } = await judgeExtension(session, requestFor(model, [...hops, ...back]));
  const cleared = extendsInstaller(review) ? INSTALLER_RULES : [];
  const all = judged.map((hop) => ({ ...hop, review: withoutRules(hop.review, cleared) }));
  return reviewRoute(heading, all.slice(0, hops.length), all[hops.length]);
}

/** Whether the text names this bundle. */
export function names(bundle: string, version: string | undefined, text: string): boolean {
  return text === bundle || text.replace(/^v(?=\d)/, '') === version;
}

function requestOf({ bundle, package: name, catalog, replaces, version }: ResolvedBundle): BundleRequest {
  return { csv: bundle, package: name, catalog: catalogIdOfKey(catalog), replaces: replaces?.name, to: version };
}

function isSamePlan(csvs: string[] = [], plan: ResolvedBundle[]): boolean {
  return csvs.length === plan.length && plan.every(({ bundle }) => csvs.includes(bundle));
}

async function readReturn(session: Session, subscription: Subscription, csv: string, from: string): Promise<Rollout> {
  const bundle = { csv, package: subscription.spec?.name, catalog: subscribedCatalog(subscription) };
  const request = { namespace: subscription.metadata.namespace ?? '', deletesFirst: [from] };
  return (await readRollouts(session, request, [[bundle]]))[0]!;
}

function notesOf(state: ClusterState, namespace: string, ending: string | undefined): string[] {
  const { obstacle } = namespaceModel(state, namespace);
  return [obstacle && `OLM writes no plan here for now. ${obstacle.message}`, ending].flatMap((note) => note || []);
}

/** A route through a catalog, with no cluster and no dependencies. */
export async function readCatalogReview(
  session: Session,
  catalog: CatalogId,
  pkg: CatalogPackage,
  query: RouteQuery,
): Promise<RouteReview> {
  const route = findRoute(pkg, query);
  if (!route.reachable) throw new Failure('not-found', `There is no route to review. ${route.reason}`);
  const stops = [{ bundle: route.from.name, version: route.from.version }, ...route.hops];
  const bundles = [];
  for (const { bundle: csv, version } of stops) {
    const contents = await findBundleContents(session, { csv, package: pkg.name, catalog });
    bundles.push({ move: { csv, package: pkg.name, to: version }, contents });
  }
  const { hops, back } = judgeWithoutCluster(bundles);
  const switches = route.hops.flatMap(({ channel, version }, index) =>
    switchesBefore(route, index) ? `The Subscription must switch to channel ${channel} before ${version}.` : [],
  );
  const targets = route.hops.map(({ version }) => version);
  return reviewRoute(
    { package: pkg.name, from: route.from.version, targets, notes: [...switches, ...route.notes] },
    hops,
    back,
  );
}
