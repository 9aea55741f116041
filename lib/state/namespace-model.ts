import { groupBy } from '@/lib/base/group-by';
import { incremental, insertionPoint } from '@/lib/base/incremental';
import type { KubeObject } from '@/lib/base/kube/objects';
import type {
  CatalogSource,
  ClusterServiceVersion,
  InstallPlan,
  OperatorGroup,
  Subscription,
} from '@/lib/base/kube/olm';
import { memoizeAll, memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import type { ResolverInput } from '@/lib/resolver/v0/input';
import type { Forecast } from '@/lib/resolver/v0/result';
import { visibleCatalogs } from './catalogs';
import type { ClusterState } from './cluster-state';
import { inNamespace, namespacesOf, partsOf, type Collection } from './collection';
import { csvsOfSubscription, originalCsvs } from './csv';
import { namespaceForecast, obstacleIn, type Obstacle } from './namespace-forecast';
import { changedSlices, sliceIdentity, sliceOf } from './namespace-slice';
import { comparePlans, coversAll, isWaiting, movesOf, type Move } from './plan';
import { resolverInput } from './resolver-input';

/** A Subscription with its CSVs and plans, or a CSV that no Subscription accounts for. */
export interface InstalledOperator {
  namespace: string;
  /** The Subscription's name or, with none, the CSV's. */
  name: string;
  subscription?: Subscription;
  /** Oldest first; an unfinished upgrade has two. */
  csvs: ClusterServiceVersion[];
  /** The plans that move it, newest first. */
  plans: InstallPlan[];
  /** The newest of them, less any that waits although a newer plan has superseded it. */
  activePlan?: InstallPlan;
}

const modelsBySlice = memoizeAll(() => new Map<string, NamespaceModel>());
const modelsOfState = memoize<ClusterState, Map<string, NamespaceModel>>(() => new Map());

/**
 * One namespace as OLM sees it. It stays the same object until that namespace or its catalogs change, so whatever is
 * worked out from it alone can be memoized on it.
 */
export class NamespaceModel {
  readonly subscriptions: Subscription[];
  /** Originals. */
  readonly csvs: ClusterServiceVersion[];
  /** Newest first. */
  readonly plans: InstallPlan[];
  readonly operatorGroups: OperatorGroup[];
  /** Those that it can see. */
  readonly catalogSources: CatalogSource[];
  /** The forecast is what follows once this is out of the way. */
  readonly obstacle?: Obstacle;
  private readonly moves = memoize((plan: InstallPlan) => movesOf(this.state, plan));
  private lazy: { operators?: InstalledOperator[]; input?: ResolverInput; forecast?: Forecast } = {};

  constructor(
    /** A slice: only this namespace's objects, and the catalogs that concern it. */
    readonly state: ClusterState,
    readonly namespace: string,
  ) {
    modelsOfState(state).set(namespace, this);
    this.subscriptions = state.subscriptions.items;
    this.csvs = originalCsvs(state, namespace);
    this.plans = state.installPlans.items.toSorted(comparePlans);
    this.operatorGroups = state.operatorGroups.items;
    this.catalogSources = visibleCatalogs(state, namespace);
    this.obstacle = obstacleIn(state, namespace);
  }

  get operators(): InstalledOperator[] {
    return (this.lazy.operators ??= this.join());
  }

  get input(): ResolverInput {
    return (this.lazy.input ??= resolverInput(this.state, this.namespace));
  }

  get forecast(): Forecast {
    return (this.lazy.forecast ??= namespaceForecast(this.state, this.namespace, this.input));
  }

  movesOf(plan: InstallPlan): Move[] {
    return this.moves(plan);
  }

  /** The newest plan that covers all of this one. OLM never withdraws the older plan. */
  supersederOf(plan: InstallPlan): InstallPlan | undefined {
    return this.plans.find(
      (other) => other.status?.phase && comparePlans(other, plan) < 0 && coversAll(this.moves(other), this.moves(plan)),
    );
  }

  private join(): InstalledOperator[] {
    const { namespace } = this;
    const moved = groupBy(
      this.plans.flatMap((plan) => this.moves(plan).map(({ subscription }) => ({ plan, subscription }))),
      ({ subscription }) => subscription,
    );
    const subscribed = this.subscriptions.map((subscription): InstalledOperator => {
      const { name } = subscription.metadata;
      const plans = [...new Set(moved.get(name)?.map(({ plan }) => plan))];
      const activePlan = plans.find((plan) => plan.status?.phase && !(isWaiting(plan) && this.supersederOf(plan)));
      return { namespace, name, subscription, csvs: csvsOfSubscription(this.state, subscription), plans, activePlan };
    });
    const claimed = new Set(subscribed.flatMap(({ csvs }) => csvs));
    return [...subscribed, ...this.csvs.filter((csv) => !claimed.has(csv)).map(loneOperator)];
  }
}

export function loneOperator(csv: ClusterServiceVersion): InstalledOperator {
  return { namespace: csv.metadata.namespace ?? '', name: csv.metadata.name, csvs: [csv], plans: [] };
}

const operatorKinds = (state: ClusterState): Collection[] => [state.subscriptions, state.csvs, state.installPlans];

function hasOperators(state: ClusterState, namespace: string): boolean {
  return operatorKinds(state).some((kind) => inNamespace(kind, namespace).length > 0);
}

/** The namespace need not exist. */
export function namespaceModel(state: ClusterState, namespace: string): NamespaceModel {
  // Anyone can ask for any name, so an empty namespace is not remembered.
  const ofState = modelsOfState(state);
  if (!ofState.has(namespace)) {
    const slice = sliceOf(state, namespace);
    if (!hasOperators(slice, namespace)) return new NamespaceModel(slice, namespace);
    const { objects, text } = sliceIdentity(state, slice);
    const known = modelsBySlice(objects);
    if (!known.has(text)) known.set(text, new NamespaceModel(slice, namespace));
    ofState.set(namespace, known.get(text)!);
  }
  return ofState.get(namespace)!;
}

const fromLastListing = incremental<Subscription[], { state: ClusterState; models: NamespaceModel[] }>();

/** Each namespace that has a Subscription, a CSV or an InstallPlan, by name. After an event it visits only those that changed. */
export const namespaceModels = memoize(
  (state: ClusterState): NamespaceModel[] =>
    fromLastListing(partsOf(state.subscriptions.items), (earlier) => ({
      state,
      models: listModels(state, earlier?.value),
    })).models,
);

function listModels(state: ClusterState, last?: { state: ClusterState; models: NamespaceModel[] }): NamespaceModel[] {
  const changed = last && changedSlices(last.state, state);
  const models = changed ? [...last.models] : [];
  for (const namespace of changed ?? new Set(operatorKinds(state).flatMap(namespacesOf).sort(compareText))) {
    const index = insertionPoint(models, (model) => compareText(model.namespace, namespace) < 0);
    const renewed = hasOperators(state, namespace) ? [namespaceModel(state, namespace)] : [];
    models.splice(index, Number(models[index]?.namespace === namespace), ...renewed);
  }
  return models;
}

/** A Subscription that the state lacks has no plans yet. */
export function operatorOf(state: ClusterState, subscription: Subscription): InstalledOperator {
  const { name, namespace = '' } = subscription.metadata;
  const known = namespaceModel(state, namespace).operators.find(
    (operator) => operator.subscription && operator.name === name,
  );
  return known ?? { namespace, name, subscription, csvs: csvsOfSubscription(state, subscription), plans: [] };
}

/** Objects are matched by `kind`, namespace and name. A changed Subscription must keep its `status`. */
export interface NamespaceEdit {
  apply?: KubeObject[];
  remove?: KubeObject[];
}

/** What OLM would do in the namespace once the edit is made. */
export function forecastAfter(state: ClusterState, namespace: string, edit: NamespaceEdit): Forecast {
  return modelAfter(state, namespace, edit).forecast;
}

export function modelAfter(
  state: ClusterState,
  namespace: string,
  { apply = [], remove = [] }: NamespaceEdit,
): NamespaceModel {
  const edited = <T extends KubeObject>(collection: Collection<T>, kind: string, items: T[]): Collection<T> => {
    const idOf = ({ metadata }: KubeObject): string => `${metadata.namespace ?? namespace}/${metadata.name}`;
    const ofKind = (objects: KubeObject[]): T[] => objects.filter((object) => object.kind === kind) as T[];
    const replaced = new Set(ofKind([...apply, ...remove]).map(idOf));
    if (replaced.size === 0) return collection;
    const added = ofKind(apply).map((object) => ({ ...object, metadata: { namespace, ...object.metadata } }));
    return { ...collection, items: [...items.filter((item) => !replaced.has(idOf(item))), ...added] };
  };
  const own = <T extends KubeObject>(collection: Collection<T>, kind: string): Collection<T> =>
    edited(collection, kind, inNamespace(collection, namespace));
  const after = {
    ...state,
    subscriptions: own(state.subscriptions, 'Subscription'),
    csvs: own(state.csvs, 'ClusterServiceVersion'),
    installPlans: own(state.installPlans, 'InstallPlan'),
    operatorGroups: own(state.operatorGroups, 'OperatorGroup'),
    catalogSources: edited(state.catalogSources, 'CatalogSource', state.catalogSources.items),
  };
  return new NamespaceModel(sliceOf(after, namespace), namespace);
}
