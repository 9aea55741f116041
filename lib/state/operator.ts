import { Failure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, CsvSummary, InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { memoizeAll, memoize } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/text/words';
import { routeOf } from '@/lib/resolver/v0/route';
import { followExtension } from '@/lib/resolver/v1/route';
import { csvsOfOperator } from './belonging';
import { subscribedCatalog } from './catalogs';
import { catalogIdOfKey, type CatalogId, type ClusterState } from './cluster-state';
import { isKnown, type Collection } from './collection';
import { factsOfCsv, isCopy } from './csv';
import { packageOfExtension } from './extension-graph';
import { EXTENSION_NAMESPACE } from './extension-objects';
import { extensionModels, extensionsIn, installedBundle, requireExtension, type ExtensionModel } from './extensions';
import { findOperator, requireOperator, watchedBy, type OperatorName } from './find-operator';
import { ALL_NAMESPACES } from './install-modes';
import { namespaceModel } from './namespace-model';
import { isWaiting } from './plan';

export type Generation = 'v0' | 'v1';

export interface OperatorId {
  generation: Generation;
  /** Where it runs. */
  namespace: string;
  /** The name of its Subscription, its lone CSV or its ClusterExtension. */
  name: string;
}

/** Something installed, or asked for, under either OLM. */
export interface Operator extends OperatorId {
  package?: string;
  /** Absent before the first install. */
  version?: string;
  /** Where its upgrades come from. An extension names none, so this is the one that OLM v1 picks from. */
  catalog?: CatalogId;
  channel?: string;
  /** Absent where that cannot be told. */
  watches?: string[];
  /** Its Subscription or its ClusterExtension, and its CSVs. */
  objects: KubeObject[];
  /** What its bundle declares, by name. Absent where no catalog that was read has an extension's installed bundle. */
  crds?: { owned: string[]; required: string[] };
}

export function crdNamesOf(summary: CsvSummary | undefined, side: 'owned' | 'required' = 'owned'): string[] {
  return [...new Set((summary?.customresourcedefinitions?.[side] ?? []).flatMap(({ name }) => name ?? []))];
}

function ofCsvs(state: ClusterState, csvs: ClusterServiceVersion[], subscription?: Subscription): Operator {
  const newest = csvs.at(-1);
  const { name, namespace = '' } = (subscription ?? newest!).metadata;
  const declared = (side: 'owned' | 'required'): string[] => [
    ...new Set(csvs.flatMap(({ spec }) => crdNamesOf(spec, side))),
  ];
  return {
    generation: 'v0',
    namespace,
    name,
    package: subscription?.spec?.name ?? (newest && factsOfCsv(newest).packageName),
    version: newest?.spec?.version,
    catalog: subscription && subscribedCatalog(subscription),
    channel: subscription?.spec?.channel,
    watches: watchedBy(state, { namespace, csvs }),
    objects: subscription ? [subscription, ...csvs] : csvs,
    crds: { owned: declared('owned'), required: declared('required') },
  };
}

export const operatorOfExtension = memoize((model: ExtensionModel): Operator => {
  const { name, namespace, filter, installed, incoming, extension } = model;
  const summary = installedBundle(model)?.csv;
  const owned = crdNamesOf(summary);
  // What it is about to install is not its own yet, but it is counting on it.
  const required = crdNamesOf(incoming?.bundle.csv).filter((crd) => !owned.includes(crd));
  const catalog = packageOfExtension(model)?.catalog;
  return {
    generation: 'v1',
    namespace,
    name,
    package: filter.packageName,
    version: installed?.version,
    catalog: catalog ? clusterCatalogId(catalog) : undefined,
    channel: filter.channels?.join(', '),
    watches: [model.watchNamespace ?? ALL_NAMESPACES],
    objects: [extension],
    crds: installed && !summary ? undefined : { owned, required },
  };
});

function joinV0(state: ClusterState): Operator[] {
  const subscribed = state.subscriptions.items.map((each) => ofCsvs(state, csvsOfOperator(state, each), each));
  const claimed = new Set(subscribed.flatMap(({ objects }) => objects));
  const lone = state.csvs.items.filter((csv) => !claimed.has(csv) && !isCopy(csv));
  return [...subscribed, ...lone.map((csv) => ofCsvs(state, [csv]))];
}

/** Most events concern plans, Pods or catalogs, and leave the operators as they were. */
const joinedFrom = memoizeAll((): { operators?: Operator[] } => ({}));

function v0Operators(state: ClusterState): Operator[] {
  const { subscriptions, csvs, operatorGroups } = state;
  return (joinedFrom([subscriptions.items, csvs.items, operatorGroups.items]).operators ??= joinV0(state));
}

const v1Operators = memoize((state: ClusterState): Operator[] => extensionModels(state).map(operatorOfExtension));

/** The operators of one OLM that can be seen. */
export function operatorsUnder(state: ClusterState, generation: Generation): Operator[] {
  return generation === 'v0' ? v0Operators(state) : v1Operators(state);
}

export interface PackageChoice {
  package: string;
  namespace?: string;
}

/** Those of either OLM that can be seen. A Subscription stands for any stray CSV of its package beside it. */
export function operatorsOfPackage(state: ClusterState, { package: name, namespace }: PackageChoice): Operator[] {
  const found = [...v0Operators(state), ...v1Operators(state)].filter(
    (operator) => operator.package === name && (!namespace || operator.namespace === namespace),
  );
  const subscribed = new Set(found.filter(subscriptionOfOperator).map((operator) => operator.namespace));
  return found.filter(
    (each) => each.generation === 'v1' || subscriptionOfOperator(each) || !subscribed.has(each.namespace),
  );
}

/** The one operator that a command's `--package` means. */
export function operatorOfPackage(state: ClusterState, choice: PackageChoice): Operator {
  const { package: name, namespace } = choice;
  const found = operatorsOfPackage(state, choice);
  if (found.length === 1) return found[0]!;
  if (found.length > 1) {
    const isApart = new Set(found.map((each) => each.namespace)).size > 1;
    const advice = isApart ? 'Choose one with --namespace.' : 'Uninstall all but one, on their pages.';
    throw new Failure(
      'invalid',
      `${name} is installed more than once: ${listOf(found.map(describeOperator))}. ${advice}`,
    );
  }
  const where = namespace ? ` in namespace ${namespace}` : '';
  const kinds: [string, Collection][] = [
    ['Subscriptions', state.subscriptions],
    ['CSVs', state.csvs],
    ['ClusterExtensions', extensionsIn(state)],
  ];
  // A snapshot leaves no trace of a kind that has no objects.
  const [what, unread] = kinds.find(([, kind]) => kind.status !== 'unknown' && !isKnown(kind, namespace)) ?? [];
  if (unread) {
    const isRefused = unread.status === 'forbidden' || unread.namespaces !== undefined;
    const hint = isRefused && !namespace ? 'Name its namespace with --namespace.' : undefined;
    const lead = `Whether ${name} is installed${where} is unknown, since the ${what} cannot be read.`;
    throw new Failure(isRefused ? 'forbidden' : 'unknown', [lead, unread.reason, hint].filter(Boolean).join(' '));
  }
  const elsewhere = operatorsOfPackage(state, { package: name }).map(describeOperator);
  const hint = elsewhere.length > 0 ? ` There is ${listOf(elsewhere)}.` : '';
  throw new Failure('not-found', `No operator of the package ${name} is installed${where}.${hint}`);
}

/** How a page's URL and a route name an operator. */
export function addressOf({ generation, namespace, name }: Partial<OperatorId> & OperatorName): OperatorName {
  return { namespace: generation === 'v1' ? EXTENSION_NAMESPACE : namespace, name };
}

/** The operator at an address. Under OLM v0, the name of any of its CSVs will do too. */
export function operatorNamed(state: ClusterState, address: OperatorName): Operator {
  const { namespace, name } = address;
  if (namespace === EXTENSION_NAMESPACE) return operatorOfExtension(requireExtension(state, name));
  const { subscription, csvs } = requireOperator(state, address);
  return ofCsvs(state, subscription ? csvsOfOperator(state, subscription) : csvs, subscription);
}

export function subscriptionOfOperator({ objects }: Operator): Subscription | undefined {
  return objects.find(({ kind }) => kind === RESOURCES.subscriptions.kind) as Subscription | undefined;
}

/** The plan that moves an operator of OLM v0, while it waits for approval. */
export function waitingPlanOf(
  state: ClusterState,
  { generation, namespace, name }: OperatorId,
): InstallPlan | undefined {
  const plan = generation === 'v0' ? findOperator(state, namespace, name)?.activePlan : undefined;
  return plan && isWaiting(plan) ? plan : undefined;
}

export interface OperatorHop {
  csv: string;
  version: string;
  catalog?: CatalogId;
}

/** Where it goes if every upgrade is approved. `gap` says why the route may go further than that. */
export function routeOfOperator(state: ClusterState, operator: Operator): { hops: OperatorHop[]; gap?: string } {
  const { generation, namespace, name } = operator;
  if (generation === 'v1') {
    const { filter, catalogs, installed, resolution } = requireExtension(state, name);
    if (resolution.outcome === 'unknown') return { hops: [], gap: resolution.reason };
    const { hops, end } = followExtension({ ...filter, version: undefined }, catalogs, installed);
    return {
      hops: hops.map(({ bundle, catalog }) => ({
        csv: bundle.name,
        version: bundle.version,
        catalog: clusterCatalogId(catalog),
      })),
      gap: end.outcome === 'unknown' ? end.reason : undefined,
    };
  }
  if (!subscriptionOfOperator(operator)) return { hops: [] };
  const { hops, end, message } = routeOf(namespaceModel(state, namespace).forecast, name);
  return {
    hops: hops.map(({ bundle, version, catalog }) => ({ csv: bundle, version, catalog: catalogIdOfKey(catalog) })),
    gap: end === 'unknown' || end === 'ambiguous' ? message : undefined,
  };
}

export function csvsOf({ objects }: Operator): ClusterServiceVersion[] {
  return objects.filter(({ kind }) => kind === RESOURCES.csvs.kind) as ClusterServiceVersion[];
}

/** An extension's name is unique in the cluster, whichever namespace it runs in. */
export function isSameOperator(a: OperatorId, b: OperatorId): boolean {
  return a.generation === b.generation && a.name === b.name && (a.generation === 'v1' || a.namespace === b.namespace);
}

export function describeOperator({ generation, namespace, name }: OperatorId): string {
  return generation === 'v1' ? `ClusterExtension ${name}` : `${name} in ${namespace} (OLM v0)`;
}
