import { groupBy } from '@/lib/base/group-by';
import type { ConfigMap, KubeEvent } from '@/lib/base/kube/builtin';
import { compareTimes } from '@/lib/base/text/age';
import { compareVersions, parseVersion } from '@/lib/base/versions/version';
import { ANNOTATIONS, approvalOf } from './annotations';
import type { ClusterState } from './cluster-state';
import { inNamespace } from './collection';
import { factsOfCsv } from './csv';
import { extensionModels } from './extensions';
import {
  recordsOfExtension,
  recordsOfHolds,
  recordsOfPlan,
  storedRecords,
  type HistoryRecord,
  type Records,
} from './history';
import { csvsOf, operatorsUnder, type Operator } from './operator';
import { movesOf } from './plan';

export interface HistorySources {
  state: ClusterState;
  configMaps: ConfigMap[];
  /** Those about InstallPlans. Earlier releases kept an approval only there and on its plan. */
  events: KubeEvent[];
}

/** Oldest first: what is stored, what the cluster's objects still tell, and each move that neither explains. */
export function historyIn({ state, configMaps, events }: HistorySources, namespace?: string): HistoryRecord[] {
  const isShown = (other: string | undefined): boolean => !namespace || other === namespace;
  const records = new Map<string, HistoryRecord>();
  const add = (found: Records): void => {
    for (const [key, record] of Object.entries(found)) {
      const id = `${record.namespace}/${key}`;
      const stored = records.get(id);
      // The note on an object can be edited, so what was stored first stands. Only its plan's failure is news.
      records.set(id, !stored ? record : record.outcome === 'failed' ? { ...stored, outcome: 'failed' } : stored);
    }
  };
  for (const configMap of configMaps.filter(({ metadata }) => isShown(metadata.namespace)))
    add(storedRecords(configMap));
  for (const plan of namespace ? inNamespace(state.installPlans, namespace) : state.installPlans.items)
    add(recordsOfPlan(plan, movesOf(state, plan)));
  for (const model of extensionModels(state, namespace)) add(recordsOfExtension(model));
  add(recordsOfHolds(state, namespace));

  const plans = new Set([...records.values()].map((record) => `${record.namespace}/${record.plan}`));
  const expiring = events
    .filter(({ metadata }) => isShown(metadata.namespace))
    .flatMap(recordsOfEvent)
    .filter((record) => !plans.has(`${record.namespace}/${record.plan}`));
  const known = [...records.values(), ...expiring].sort(byTime);
  const operators = [...operatorsUnder(state, 'v0'), ...operatorsUnder(state, 'v1')];
  const running = groupBy(operators, keyOf);
  return [...groupBy(known, keyOf)]
    .flatMap(([key, own]) => withUnexplainedMoves(withFailedCsv(own, running.get(key)), running.get(key)))
    .sort(byTime);
}

/** A plan is Complete once its objects exist, so an approval can still fail in its CSV. */
function withFailedCsv(records: HistoryRecord[], operators: Operator[] = []): HistoryRecord[] {
  const failed = operators
    .flatMap(csvsOf)
    .filter(
      ({ status }) => status?.phase === 'Failed' && !status.conditions?.some(({ phase }) => phase === 'Succeeded'),
    )
    .map((csv) => factsOfCsv(csv).version);
  const last = records.findLast(({ action }) => action === 'approve');
  return records.map((record) =>
    record === last && failed.includes(record.to ?? '') ? { ...record, outcome: 'failed' } : record,
  );
}

const byTime = (a: HistoryRecord, b: HistoryRecord): number => compareTimes(a.time, b.time);
const keyOf = (each: { namespace: string; package?: string }): string => `${each.namespace}/${each.package}`;

function recordsOfEvent(event: KubeEvent): HistoryRecord[] {
  const { at: time, ...note } = approvalOf(event) ?? {};
  const { namespace = '', annotations } = event.metadata;
  const plan = event.involvedObject?.name;
  return (annotations?.[ANNOTATIONS.moves] ?? '').split(', ').flatMap((move) => {
    const [, name, from, to] = /^(\S+) (?:(\S+) → )?(\S+)$/.exec(move) ?? [];
    return time && name
      ? { ...note, time, action: 'approve', namespace, package: name, from, to, outcome: 'done', plan }
      : [];
  });
}

/**
 * OLM v1 keeps no record of its upgrades, and OLM v0 prunes its own. So where an operator is found at a version that
 * its last entry cannot have left it at, something else has moved it, at some time before that.
 */
function withUnexplainedMoves(records: HistoryRecord[], operators: Operator[] = []): HistoryRecord[] {
  const all: HistoryRecord[] = [];
  let last: HistoryRecord | undefined;
  const found = (version: string | undefined, time: string): void => {
    if (!last || !version || mayLeaveAt(last, version)) return;
    const { namespace, package: name } = last;
    const from = last.outcome === 'failed' ? last.from : last.to;
    all.push({
      time,
      action: 'upgrade',
      namespace,
      package: name,
      from,
      to: version,
      outcome: 'done',
      via: 'unrecorded',
    });
  };
  for (const record of records) {
    found(record.from, record.time);
    all.push(record);
    if (record.action === 'uninstall') last = undefined;
    else if (record.to) last = record;
  }
  const [operator, other] = operators;
  if (operator && !other) {
    const times = [records.at(-1)!.time, arrivalOf(operator)];
    found(operator.version, times.sort(compareTimes).at(-1)!);
  }
  return all;
}

/** It may still be on its way, or have stopped on it. What is no plain version, such as a range, could be anything. */
function mayLeaveAt({ from, to }: HistoryRecord, text: string): boolean {
  const [start, end, version] = [from ?? to, to, text].map(parseVersion);
  return !start || !end || !version || compareVersions(start, version) * compareVersions(version, end) >= 0;
}

function arrivalOf(operator: Operator): string {
  const conditions = (operator.objects[0]?.status as { conditions?: { lastTransitionTime?: string }[] })?.conditions;
  const times = operator.generation === 'v1' ? (conditions ?? []).map((each) => each.lastTransitionTime) : [];
  return csvsOf(operator).at(-1)?.metadata.creationTimestamp ?? times.sort(compareTimes).at(-1) ?? '';
}

/** What happened, as a sentence with no name, time or note in it. */
export function describeRecord(record: HistoryRecord): string {
  const { action, via, from, to, title, package: name = 'the operator' } = record;
  const at = (version: string | undefined): string => (version ? `${name} ${version}` : name);
  const move = from && to && from !== to ? `${name} ${from} → ${to}` : at(to ?? from);
  if (via === 'unrecorded') return `${move} happened outside olmscope, by this time`;
  const approved = from || !to ? move : `the install of ${move}`;
  if (via === 'automatic') return `OLM approved ${approved} by itself, outside olmscope`;
  const sentences: Record<string, string> = {
    approve: `Approved ${approved}${via ? ' outside olmscope' : ''}`,
    hold: `Held ${name}`,
    release: `Released the hold on ${name}`,
    install: `Installed ${at(to)}`,
    uninstall: `Uninstalled ${at(from)}`,
    'go-back': `Went back, ${move}`,
    migrate: `Moved ${at(to)} to OLM v1`,
  };
  return Object.hasOwn(sentences, action) ? sentences[action]! : (title ?? `Changed ${name}`);
}

/** A finding's id begins with its rule. An override counts, also in an entry that names no finding. */
export function acknowledgedRules({ acknowledged = [], windowOverride, holdOverride }: HistoryRecord): string[] {
  const rules = acknowledged.map((id) => id.split(/[/#]/)[0]!);
  return [...new Set([...rules, ...(windowOverride ? ['window'] : []), ...(holdOverride ? ['held'] : [])])];
}

const CSV_COLUMNS = [
  ...['time', 'by', 'action', 'namespace', 'package', 'from', 'to', 'ticket', 'reason', 'outcome'],
  ...['via', 'title', 'acknowledged', 'windowOverride', 'holdOverride'],
] as (keyof HistoryRecord)[];

/** A spreadsheet would run a formula, and turn 1.10 or 0042 into a number. An apostrophe keeps such a cell text. */
const NOT_TEXT = /^\s*[=+\-@＝＋－＠]|^\t|^\s*\d+([.,]\d+)?(e[+-]?\d+)?\s*$/i;

/** RFC 4180, a row for each entry. A line break in a cell becomes a space. */
export function historyAsCsv(records: HistoryRecord[]): string[] {
  const cell = (value: string | string[] = ''): string => {
    const text = [value]
      .flat()
      .join(' ')
      .replace(/[\r\n]+/g, ' ');
    const kept = NOT_TEXT.test(text) ? `'${text}` : text;
    return /[",;\t]/.test(kept) ? `"${kept.replaceAll('"', '""')}"` : kept;
  };
  return [CSV_COLUMNS, ...records.map((record) => CSV_COLUMNS.map((column) => cell(record[column])))].map((row) =>
    row.join(','),
  );
}
