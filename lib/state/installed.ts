import { groupBy } from '@/lib/base/group-by';
import { difference, gathered, incremental, resorted } from '@/lib/base/incremental';
import type { OperatorGroup } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import type { ClusterState } from './cluster-state';
import { isKnown } from './collection';
import { copiedFrom, findCsv } from './csv';
import { ALL_NAMESPACES, targetsOf } from './install-modes';
import { loneOperator, namespaceModel, namespaceModels, type NamespaceModel } from './namespace-model';
import { operatorRowOf, type OperatorRow } from './operator-row';
import { OPERATOR_STATES, steadyUntil } from './operator-state';

/** Rows that hold from one moment until another. */
interface TimedRows {
  rows: OperatorRow[];
  from: number;
  until: number;
}

const holdsAt = ({ from, until }: TimedRows, now: number): boolean => from <= now && now < until;

export function compareRows(a: OperatorRow, b: OperatorRow): number {
  const rank = (row: OperatorRow): number => OPERATOR_STATES.indexOf(row.state.kind);
  return rank(a) - rank(b) || compareText(a.namespace, b.namespace) || compareText(a.name, b.name);
}

/** What needs attention first. With a namespace: the operators that are installed in it or watch it. It must never be mutated. */
export function listOperators(state: ClusterState, now: number, namespace?: string): OperatorRow[] {
  if (!namespace) {
    const models = namespaceModels(state);
    const copies = copyRows(state, modelsWithCopies(models), now);
    return copies.length > 0 ? [...sortedRows(models, now), ...copies].sort(compareRows) : sortedRows(models, now);
  }
  const isShown = (row: OperatorRow): unknown =>
    row.namespace === namespace || row.watches?.some((target) => [namespace, ALL_NAMESPACES].includes(target));
  return [
    ...modelsReaching(state, namespace).flatMap((model) => rowsOf(model, now).rows.filter(isShown)),
    ...copyRows(state, [namespaceModel(state, namespace)], now),
  ].sort(compareRows);
}

const rowsByModel = new WeakMap<NamespaceModel, TimedRows>();

function rowsOf(model: NamespaceModel, now: number): TimedRows {
  const known = rowsByModel.get(model);
  if (known && holdsAt(known, now)) return known;
  const rows = model.operators.map((operator) => operatorRowOf(model, operator, now));
  return rowsByModel.set(model, { rows, from: now, until: steadyUntil(model, now) }).get(model)!;
}

const fromLastSort = incremental<NamespaceModel, TimedRows>();

/** After an event, only the rows of its namespace are taken out and put back. */
function sortedRows(models: NamespaceModel[], now: number): OperatorRow[] {
  return fromLastSort(models, (last) => {
    const earlier = last && holdsAt(last.value, now) ? last : undefined;
    const { gone, came } = difference(earlier?.items ?? [], models);
    const renewed = came.map((model) => rowsOf(model, now));
    const until = renewed.reduce((soonest, each) => Math.min(soonest, each.until), earlier?.value.until ?? Infinity);
    const added = renewed.flatMap(({ rows }) => rows);
    const removed = gone.flatMap((model) => rowsOf(model, now).rows);
    return { rows: resorted(earlier?.value.rows ?? [], { gone: removed, came: added }, compareRows), from: now, until };
  }).rows;
}

const modelsWithCopies = gathered((model: NamespaceModel) =>
  model.csvs.length < model.state.csvs.items.length ? [model] : [],
);

const watchersByTarget = memoize((groups: OperatorGroup[]) =>
  groupBy(
    groups.flatMap((group) => (targetsOf(group) ?? [ALL_NAMESPACES]).map((target) => ({ target, group }))),
    ({ target }) => target,
  ),
);

/** The namespace and those whose OperatorGroups target it, so that its view does not walk the whole cluster. */
function modelsReaching(state: ClusterState, namespace: string): NamespaceModel[] {
  if (!isKnown(state.operatorGroups)) return namespaceModels(state);
  const watchers = [namespace, ALL_NAMESPACES].flatMap(
    (target) => watchersByTarget(state.operatorGroups.items).get(target) ?? [],
  );
  const namespaces = new Set([namespace, ...watchers.map(({ group }) => group.metadata.namespace ?? '')]);
  return [...namespaces].map((name) => namespaceModel(state, name));
}

/** A copy counts once, and only where its original is out of sight. */
function copyRows(state: ClusterState, models: NamespaceModel[], now: number): OperatorRow[] {
  const rows = new Map<string, OperatorRow>();
  for (const model of models) {
    for (const csv of model.state.csvs.items) {
      const origin = copiedFrom(csv);
      const key = `${origin}/${csv.metadata.name}`;
      if (origin === undefined || rows.has(key) || findCsv(state, origin, csv.metadata.name)) continue;
      rows.set(key, operatorRowOf(model, loneOperator(csv), now));
    }
  }
  return [...rows.values()];
}
