import type { ClusterState } from '@/lib/state/cluster-state';
import { freshnessOf, isKnown, type Freshness } from '@/lib/state/collection';
import { extensionsIn } from '@/lib/state/extensions';
import type { OperatorName } from '@/lib/state/find-operator';
import { operatorsUnder } from '@/lib/state/operator';
import type { OperatorRow } from '@/lib/state/operator-row';
import { operatorSettingsOf, type ComparedSettings } from './settings';

export type FleetCell = Pick<
  OperatorRow,
  'namespace' | 'name' | 'title' | 'state' | 'channel' | 'version' | 'incoming' | 'waitingPlan' | 'generation'
> & {
  package: string;
  /** Absent where its Subscription may only be out of sight. */
  settings?: ComparedSettings;
};

/** One column of Fleet. */
export interface ClusterSummary {
  /** Of its Subscriptions and CSVs, whichever is less sure. An operator is absent only where this `isKnown`. */
  freshness: Freshness;
  /** Few people may list ClusterExtensions, and without that right OLM v0's operators can still be compared. */
  hidesExtensions: boolean;
  operators: FleetCell[];
}

export function summarizeCluster(state: ClusterState, rows: OperatorRow[], namespace?: string): ClusterSummary {
  const lists = [
    state.csvs,
    // A recording of a cluster with no Subscription does not name that kind, and its CSVs still say what runs.
    ...(state.subscriptions.status === 'unknown' ? [] : [state.subscriptions]),
    ...(['loading', 'failed'].includes(extensionsIn(state).status) ? [extensionsIn(state)] : []),
  ];
  const unsure = lists.find((list) => !isKnown(list, namespace)) ?? lists.find(({ status }) => status === 'stale');
  const keyOf = (generation: string, { namespace, name }: OperatorName): string => `${generation} ${namespace} ${name}`;
  const all = [...operatorsUnder(state, 'v0'), ...operatorsUnder(state, 'v1')];
  const byKey = new Map(all.map((operator) => [keyOf(operator.generation, operator), operator]));
  const operators = rows.flatMap((row): FleetCell[] => {
    const { name, title, state: health, channel, version, incoming, waitingPlan, generation } = row;
    if (!row.package || row.copiedFrom !== undefined || (namespace && row.namespace !== namespace)) return [];
    const cell = { name, title, state: health, channel, version, incoming, waitingPlan, generation };
    const operator = byKey.get(keyOf(generation ?? 'v0', row));
    const isSeen = operator && (generation || isKnown(state.subscriptions, row.namespace));
    return [
      {
        namespace: row.namespace,
        package: row.package,
        ...cell,
        settings: isSeen ? operatorSettingsOf(operator) : undefined,
      },
    ];
  });
  return {
    freshness: freshnessOf(unsure ?? state.csvs),
    hidesExtensions: extensionsIn(state).status === 'forbidden',
    operators,
  };
}
