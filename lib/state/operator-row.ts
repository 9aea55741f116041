import type { Deployment } from '@/lib/base/kube/builtin';
import { trueCondition } from '@/lib/base/kube/objects';
import type { Approval, ClusterServiceVersion, Subscription } from '@/lib/base/kube/olm';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { findBundle, findChannel } from '@/lib/catalog/model';
import { routeOf } from '@/lib/resolver/v0/route';
import { followExtension } from '@/lib/resolver/v1/route';
import { isManual } from './approval-mode';
import { findManifest, subscribedCatalog, subscribedPackage } from './catalogs';
import { channelPositionOf, type ChannelPosition } from './channel-position';
import type { CatalogId, ClusterState } from './cluster-state';
import { inNamespace, type Collection } from './collection';
import { apisOf, copiedFrom, factsOfCsv } from './csv';
import { packageOfExtension } from './extension-graph';
import { conditionOf, installedBundle, type ExtensionModel } from './extensions';
import { ALL_NAMESPACES } from './install-modes';
import type { InstalledOperator, NamespaceModel } from './namespace-model';
import { extensionStateOf, operatorStateOf, type OperatorState } from './operator-state';
import { pinStateOf, type PinState } from './pin-state';
import { isWaiting } from './plan';

/** One operator of either OLM as a list shows it: its state and its place in the graph. */
export interface OperatorRow extends ChannelPosition {
  namespace: string;
  /** The name of its Subscription, its lone CSV or its ClusterExtension. */
  name: string;
  title: string;
  state: OperatorState;
  hasSubscription: boolean;
  package?: string;
  catalog?: CatalogId;
  channel?: string;
  approval?: Approval;
  /** Automatic, but a Manual neighbour makes every plan in the namespace wait. */
  isEffectivelyManual?: boolean;
  /** The version that is there now; during an upgrade, the old one. */
  version?: string;
  /** The version that a plan or a newer CSV is bringing. */
  incoming?: string;
  waitingPlan?: string;
  /** The namespaces that it watches, `['']` for all; absent before OLM has said. */
  watches?: string[];
  /** Set where only a copy can be seen. */
  copiedFrom?: string;
  /** The kinds that it owns. */
  apis: string[];
  /** Their full names, such as `certificates.cert-manager.io`. */
  crds: string[];
  /** The version that the forecast takes it to next. */
  next?: string;
  /** Why OLM leaves it short of the head, although an edge leads on. */
  heldBack?: string;
  /** When the version that is there now arrived, and what it replaced if a plan still says. */
  lastChange?: { at: string; from?: string; isFirstInstall?: boolean };
  /** Set for a ClusterExtension. */
  generation?: 'v1';
  deprecation?: string;
  pin?: PinState;
  updatedAt?: string;
}

export function operatorRowOf(model: NamespaceModel, operator: InstalledOperator, now: number): OperatorRow {
  const { state } = model;
  const { namespace, name, subscription, csvs, activePlan: plan } = operator;
  const [oldest, newest] = [csvs[0], csvs.at(-1)];
  const shown = newest?.status?.phase === 'Succeeded' ? newest : oldest;
  const isUnfinished = plan && plan.status?.phase !== 'Complete';
  const planned = isUnfinished ? model.movesOf(plan).find((move) => move.subscription === name) : undefined;
  const incoming = shown === newest ? planned?.to : newest?.spec?.version;
  const packageName = subscription?.spec?.name ?? (newest && factsOfCsv(newest).packageName);
  const owned = apisOf(newest?.spec, 'owned');
  const route = subscription && routeOf(model.forecast, name);
  return {
    namespace,
    name,
    title: newest?.spec?.displayName || (subscription && listedTitle(state, subscription)) || packageName || name,
    state: operatorStateOf(model, operator, now),
    hasSubscription: subscription !== undefined,
    package: packageName,
    version: shown?.spec?.version,
    incoming: incoming === shown?.spec?.version ? undefined : incoming,
    waitingPlan: plan && isWaiting(plan) ? plan.metadata.name : undefined,
    watches: shown?.metadata.annotations?.['olm.targetNamespaces']?.split(','),
    copiedFrom: newest && copiedFrom(newest),
    apis: [...new Set(owned.map(({ kind }) => kind))],
    crds: [...new Set(owned.flatMap((api) => (api.name?.includes('.') ? api.name : [])))],
    updatedAt: newest?.status?.lastUpdateTime ?? subscription?.status?.lastUpdated,
    lastChange: shown && lastChangeOf(model, operator, shown),
    ...(subscription && {
      ...subscriptionFacts(state, subscription),
      ...channelPositionOf(model, subscription, shown),
      next: route?.hops[0]?.version,
      heldBack: route?.heldBack?.message,
    }),
  };
}

/** A ClusterExtension among the installed operators. Its head is where OLM v1 would take it with no `version` set. */
export function extensionRowOf(model: ExtensionModel, deployments: Collection<Deployment>): OperatorRow {
  const { namespace, name, filter, catalogs, installed, incoming, available, extension } = model;
  const { hops, end, endless } = followExtension({ ...filter, version: undefined }, catalogs, installed);
  const arrives = end.outcome === 'resolved' && !endless && model.resolution.outcome !== 'unknown';
  const bundle = installedBundle(model);
  const catalog = packageOfExtension(model)?.catalog;
  const deprecated = trueCondition(extension.status?.conditions, 'Deprecated');
  const at = conditionOf(extension, 'Installed')?.lastTransitionTime;
  return {
    generation: 'v1',
    namespace,
    name,
    title: (bundle ?? incoming?.bundle)?.csv?.displayName || name,
    state: extensionStateOf(model, deployments),
    hasSubscription: false,
    package: filter.packageName,
    catalog: catalog ? clusterCatalogId(catalog) : undefined,
    channel: filter.channels?.join(', '),
    version: installed?.version,
    incoming: (incoming ?? (model.isWaiting ? available : undefined))?.bundle.version,
    head: arrives ? end.choice.bundle.version : undefined,
    hopsBehind: arrives && installed ? hops.length : undefined,
    watches: [model.watchNamespace ?? ALL_NAMESPACES],
    apis: [...new Set(bundle?.provides.map(({ kind }) => kind))],
    crds: [...new Set(apisOf(bundle?.csv, 'owned').flatMap((api) => api.name ?? []))],
    deprecation: deprecated && (deprecated.message ?? ''),
    updatedAt: at,
  };
}

function lastChangeOf(
  model: NamespaceModel,
  { plans }: InstalledOperator,
  { metadata }: ClusterServiceVersion,
): OperatorRow['lastChange'] {
  const moves = plans.filter(({ spec }) => spec?.approved).flatMap((plan) => model.movesOf(plan));
  const move = moves.find(({ csv }) => csv === metadata.name);
  const at = metadata.creationTimestamp;
  return at ? { at, from: move?.from ?? move?.replaces, isFirstInstall: move && !move.replaces } : undefined;
}

function subscriptionFacts(state: ClusterState, subscription: Subscription): Partial<OperatorRow> {
  const neighbours = inNamespace(state.subscriptions, subscription.metadata.namespace);
  return {
    catalog: subscribedCatalog(subscription),
    channel: subscription.spec?.channel,
    approval: isManual(subscription) ? 'Manual' : 'Automatic',
    isEffectivelyManual: !isManual(subscription) && neighbours.some(isManual),
    deprecation: deprecationOf(state, subscription),
    pin: pinStateOf(state, subscription),
  };
}

function listedTitle(state: ClusterState, subscription: Subscription): string | undefined {
  const manifest = findManifest(state, subscribedCatalog(subscription), subscription.spec?.name);
  return manifest?.status?.channels?.[0]?.currentCSVDesc?.displayName;
}

function deprecationOf(state: ClusterState, subscription: Subscription): string | undefined {
  const { spec, status } = subscription;
  const pkg = subscribedPackage(state, subscription);
  if (pkg)
    return (
      pkg.deprecation ??
      findChannel(pkg, spec?.channel)?.deprecation ??
      findBundle(pkg, status?.installedCSV)?.deprecation
    );
  const manifest = findManifest(state, subscribedCatalog(subscription), spec?.name);
  return manifest?.status?.deprecation?.message ?? trueCondition(status?.conditions, 'Deprecated')?.message;
}
