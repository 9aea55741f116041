import { isFailure } from '@/lib/base/errors';
import { groupBy } from '@/lib/base/group-by';
import { countOf, listOf } from '@/lib/base/text/words';
import { grantsBeyond, type Grant } from '@/lib/preflight/grants';
import { rulesOfCsv, type HeldRules } from '@/lib/preflight/held-rules';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import { findOperator, watchedBy } from '@/lib/state/find-operator';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import type { OperatorRow } from '@/lib/state/operator-row';

export interface OperatorChange {
  namespace: string;
  name: string;
  package: string | null;
  kind:
    | 'appeared'
    | 'removed'
    | 'moved'
    | 'migrated'
    | 'switched'
    | 'broke'
    | 'recovered'
    | 'gained-rights'
    | 'not-compared';
  message: string;
  from?: string;
  to?: string;
  gained?: Grant[];
}

export interface RowsAtTime {
  state: ClusterState;
  rows: OperatorRow[];
}

type Difference = Omit<OperatorChange, 'namespace' | 'name' | 'package'>;

const isBroken = ({ state }: OperatorRow): boolean => ['failed', 'stuck', 'dependency-failed'].includes(state.kind);

const packageKey = ({ generation, namespace, name, package: packageName }: OperatorRow): string =>
  generation ? `v1 ${name}` : `${namespace}/${packageName ?? name}`;

/**
 * Each later row's earlier one. An operator is the same when its Subscription is deleted or made again under another
 * name, and when it has moved to the other OLM, where it may run in another namespace.
 */
function pair(before: OperatorRow[], after: OperatorRow[]): Map<OperatorRow, OperatorRow> {
  const pairs = new Map<OperatorRow, OperatorRow>();
  const taken = new Set<OperatorRow>();
  // The key of a later row and of an earlier one, from the surest match to the loosest.
  const keys: ((row: OperatorRow, isLater: boolean) => string)[] = [
    (row) => `${packageKey(row)} ${row.name}`,
    packageKey,
    (row, isLater) => `${Boolean(row.generation) === isLater} ${row.package ?? row.name} ${row.namespace}`,
    (row, isLater) => `${Boolean(row.generation) === isLater} ${row.package ?? row.name}`,
  ];
  for (const keyOf of keys) {
    const free = groupBy(
      before.filter((row) => !taken.has(row)),
      (row) => keyOf(row, false),
    );
    for (const row of after.filter((each) => !pairs.has(each))) {
      const old = free.get(keyOf(row, true))?.shift();
      if (!old) continue;
      pairs.set(row, old);
      taken.add(old);
    }
  }
  return pairs;
}

export function changesSince(before: RowsAtTime, after: RowsAtTime): OperatorChange[] {
  const earlier = pair(before.rows, after.rows);
  const kept = new Set(earlier.values());
  const running = new Set(after.rows.filter(({ version }) => version).map(packageKey));
  // A CSV that had no Subscription, and that one has since adopted or replaced, is not an operator lost.
  const isGone = (row: OperatorRow): boolean =>
    !kept.has(row) && (row.hasSubscription || !running.has(packageKey(row)));
  const about = (row: OperatorRow, differences: Difference[]): OperatorChange[] =>
    differences.map((each) => ({ namespace: row.namespace, name: row.name, package: row.package ?? null, ...each }));
  const unseen = (when: string): Difference => ({
    kind: 'not-compared',
    message: `Its namespace could not be read ${when}.`,
  });
  return [
    ...after.rows.flatMap((row) => {
      const old = earlier.get(row);
      if (old) return about(row, [...differencesBetween(old, row), ...rightsGained(before, old, after, row)]);
      if (!covers(before.state, row)) return about(row, [unseen('for the snapshot')]);
      const message = row.version ? `It is new, at ${row.version}.` : 'It is new, and not installed yet.';
      const fault: Difference[] = isBroken(row) ? [{ kind: 'broke', message: row.state.detail }] : [];
      return about(row, [{ kind: 'appeared', to: row.version, message }, ...fault]);
    }),
    ...before.rows.filter(isGone).flatMap((row) => {
      const message = `It is gone${row.version ? `, and was at ${row.version}` : ''}.`;
      return about(row, [covers(after.state, row) ? { kind: 'removed', from: row.version, message } : unseen('now')]);
    }),
  ];
}

/** Whether the state would show the operator if it were there. One that has a version shows by its CSV. */
function covers(state: ClusterState, { generation, namespace, version }: OperatorRow): boolean {
  if (generation) return state.clusterExtensions !== undefined && isKnown(state.clusterExtensions);
  return (version !== undefined || isKnown(state.subscriptions, namespace)) && isKnown(state.csvs, namespace);
}

function* differencesBetween(old: OperatorRow, row: OperatorRow): Generator<Difference> {
  const hasMigrated = old.generation !== row.generation;
  if (hasMigrated) {
    const [from, to] = [old.generation ?? 'v0', row.generation ?? 'v0'];
    const place = old.namespace === row.namespace ? '' : `, and from namespace ${old.namespace}`;
    yield { kind: 'migrated', from, to, message: `It moved from OLM ${from} to ${to}${place}.` };
  }
  if (old.version !== row.version && old.state.kind !== 'unknown' && row.state.kind !== 'unknown') {
    const message = !old.version
      ? `It was installed, at ${row.version}.`
      : `It went from ${old.version} to ${row.version ?? 'having no CSV'}.`;
    yield { kind: 'moved', from: old.version, to: row.version, message };
  }
  const [from, to] = [old, row].map(followedBy);
  if (from && to && from !== to && !hasMigrated)
    yield { kind: 'switched', from, to, message: `It followed ${from}, and now follows ${to}.` };
  if (isBroken(row) && !isBroken(old)) yield { kind: 'broke', message: row.state.detail };
  if (isBroken(old) && !isBroken(row) && row.state.kind !== 'unknown')
    yield { kind: 'recovered', message: row.state.detail };
}

/** Absent where the Subscription may only be out of sight. */
function followedBy({ generation, hasSubscription, channel, catalog, state }: OperatorRow): string | undefined {
  if (!generation && !hasSubscription) return state.kind === 'unmanaged' ? 'no channel' : undefined;
  return `${channel || 'every channel'}${catalog && !generation ? ` of ${catalogKey(catalog)}` : ''}`;
}

/** By the CSVs' own permissions. Watching more namespaces spreads them, and so counts as a gain. */
function rightsGained(before: RowsAtTime, old: OperatorRow, after: RowsAtTime, row: OperatorRow): Difference[] {
  if (
    row.generation &&
    !old.generation &&
    old.watches &&
    !old.watches.includes(ALL_NAMESPACES) &&
    row.watches?.includes(ALL_NAMESPACES)
  ) {
    const message = `It watched ${listOf(old.watches)}, and now has its permissions in every namespace.`;
    return [{ kind: 'gained-rights', gained: [], message }];
  }
  if (row.generation || old.generation) {
    const message = 'Its permissions were not compared, because an extension does not list them.';
    return old.version && old.version !== row.version ? [{ kind: 'not-compared', message }] : [];
  }
  const holdingsOf = ({ state }: RowsAtTime, { namespace, name }: OperatorRow): HeldRules[] | undefined => {
    const operator = findOperator(state, namespace, name);
    const csv = operator?.csvs.at(-1);
    return csv && rulesOfCsv(csv, namespace, watchedBy(state, operator!) ?? []);
  };
  const [had, has] = [holdingsOf(before, old), holdingsOf(after, row)];
  if (!had || !has) return [];
  try {
    const gained = grantsBeyond(has, had);
    const examples = listOf(
      gained.map(({ verb, resource, group }) => `${verb} ${resource}${group ? `.${group}` : ''}`),
    );
    const message = `It gained ${countOf(gained.length, 'permission')}: ${examples}.`;
    return gained.length > 0 ? [{ kind: 'gained-rights', gained, message }] : [];
  } catch (error) {
    if (!isFailure(error, 'too-large')) throw error;
    return [{ kind: 'not-compared', message: error.message }];
  }
}
