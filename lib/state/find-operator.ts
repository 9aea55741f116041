import { Failure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { OperatorGroup } from '@/lib/base/kube/olm';
import type { ClusterState } from './cluster-state';
import { findObject, inNamespace, isKnown } from './collection';
import { copiedFrom } from './csv';
import { targetsOf } from './install-modes';
import { loneOperator, namespaceModel, type InstalledOperator } from './namespace-model';

/** An operator goes by its Subscription's name or, with none, by its CSV's. */
export function findOperator(state: ClusterState, namespace: string, name: string): InstalledOperator | undefined {
  const { operators } = namespaceModel(state, namespace);
  const csv = findObject(state.csvs, namespace, name);
  return (
    operators.find((operator) => operator.name === name) ??
    (csv && (operators.find(({ csvs }) => csvs.includes(csv)) ?? loneOperator(csv)))
  );
}

export interface OperatorName {
  namespace: string;
  name: string;
}

export function requireOperator(state: ClusterState, { namespace, name }: OperatorName): InstalledOperator {
  const operator = findOperator(state, namespace, name);
  if (operator) return operator;
  const unread = [state.subscriptions, state.csvs].find((collection) => !isKnown(collection, namespace));
  if (!unread) throw new Failure('not-found', `No operator named ${name} is installed in namespace ${namespace}.`);
  const isRefused = unread.status === 'forbidden' || unread.namespaces !== undefined;
  const reason = isRefused
    ? `You lack the right to list Subscriptions or CSVs in namespace ${namespace}.`
    : unread.reason;
  throw new Failure(isRefused ? 'forbidden' : 'unknown', reason ?? 'The operators are still loading.');
}

export function objectsOfOperator(
  state: ClusterState,
  { namespace, subscription, csvs, plans }: InstalledOperator,
): KubeObject[] {
  return [
    ...(subscription ? [subscription] : []),
    ...csvs.toReversed(),
    ...plans,
    ...groupsOf(state, { namespace, csvs }),
  ];
}

/** A copy runs under the OperatorGroup of its original's namespace, whatever group the namespace that shows it has. */
export function groupsOf(
  state: ClusterState,
  { namespace, csvs }: Pick<InstalledOperator, 'namespace' | 'csvs'>,
): OperatorGroup[] {
  return inNamespace(state.operatorGroups, (csvs[0] && copiedFrom(csvs[0])) ?? namespace);
}

export function watchedBy(
  state: ClusterState,
  operator: Pick<InstalledOperator, 'namespace' | 'csvs'>,
): string[] | undefined {
  const groups = groupsOf(state, operator);
  return (
    annotationOf(operator, 'olm.targetNamespaces')?.split(',') ??
    (groups.length === 1 ? targetsOf(groups[0]!) : undefined)
  );
}

export const annotationOf = ({ csvs }: Pick<InstalledOperator, 'csvs'>, key: string): string | undefined =>
  csvs.at(-1)?.metadata.annotations?.[key];
