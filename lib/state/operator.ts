import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, CsvSummary, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import { memoizeAll } from '@/lib/base/memoize-all';
import { csvsOfOperator } from './belonging';
import type { ClusterState } from './cluster-state';
import { factsOfCsv, isCopy } from './csv';
import { extensionModels, installedBundle, type ExtensionModel } from './extensions';
import { watchedBy } from './find-operator';
import { ALL_NAMESPACES } from './install-modes';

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
    watches: watchedBy(state, { namespace, csvs }),
    objects: subscription ? [subscription, ...csvs] : csvs,
    crds: { owned: declared('owned'), required: declared('required') },
  };
}

const ofExtension = memoize((model: ExtensionModel): Operator => {
  const { name, namespace, filter, installed, incoming, extension } = model;
  const summary = installedBundle(model)?.csv;
  const owned = crdNamesOf(summary);
  // What it is about to install is not its own yet, but it is counting on it.
  const required = crdNamesOf(incoming?.bundle.csv).filter((crd) => !owned.includes(crd));
  return {
    generation: 'v1',
    namespace,
    name,
    package: filter.packageName,
    version: installed?.version,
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

const v1Operators = memoize((state: ClusterState): Operator[] => extensionModels(state).map(ofExtension));

/** The operators of one OLM that can be seen. */
export function operatorsUnder(state: ClusterState, generation: Generation): Operator[] {
  return generation === 'v0' ? v0Operators(state) : v1Operators(state);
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
