import * as z from 'zod';
import { compareTimes } from '@/lib/base/text/age';
import type { ConfigMap } from '@/lib/base/kube/builtin';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { hasLabel } from '@/lib/base/kube/selectors';
import { ANNOTATIONS, approvalOf, holdOf, jsonIn, type Note } from './annotations';
import type { ClusterState } from './cluster-state';
import { inNamespace } from './collection';
import { extensionModels, type ExtensionModel } from './extensions';
import { movesOf, waitingPlans, type Move } from './plan';

export const HISTORY_LABEL = 'olmscope/history';
export const HISTORY = hasLabel(HISTORY_LABEL);

const NAME = /^olmscope-history-(\d{1,9})$/;
/** Half of what a ConfigMap may hold, so that writers who race still fit. */
const FULL_AT_BYTES = 512 * 1024;
const MAX_TEXT = 1000;

const text = z.string().optional();

const RECORD = z.object({
  time: z.string(),
  by: text,
  /** `approve`, `hold`, `release`, `install`, `go-back`, `repair`, `migrate`, `uninstall`, `change`, or `upgrade` with `via`. */
  action: z.string(),
  namespace: z.string(),
  /** Absent for a change to something else, such as a catalog. */
  package: text,
  from: text,
  to: text,
  ticket: text,
  reason: text,
  /** A change is `uncertain` from its first write until its end has been seen. */
  outcome: z.enum(['done', 'failed', 'uncertain']),
  plan: text,
  /** For what was not done in olmscope. `unrecorded` is a move of which only the result was found, by `time`. */
  via: z.enum(['approved-elsewhere', 'automatic', 'unrecorded']).optional(),
  /** The title of a change. */
  title: text,
  windowOverride: text,
  holdOverride: text,
  acknowledged: z.array(z.string()).optional(),
});

/** One thing that was done to one operator. */
export type HistoryRecord = z.infer<typeof RECORD>;

/** By the key that each has in its ConfigMap. What is recorded twice has the same key, and so is stored once. */
export type Records = Record<string, HistoryRecord>;

export function recordKey(...parts: (string | undefined)[]): string {
  return parts
    .join('_')
    .replace(/[^\w.-]/g, '-')
    .slice(0, 253);
}

/** A record is about the namespace that holds it, whatever it says, or a tenant could write another's history. */
export function storedRecords({ metadata, data = {} }: ConfigMap): Records {
  const records = Object.entries(data).flatMap(([key, json]) => {
    const record = jsonIn(json, RECORD);
    return record ? [[key, { ...record, namespace: metadata.namespace ?? record.namespace }]] : [];
  });
  return Object.fromEntries(records);
}

/** Oldest first. */
export function recordsIn(configMaps: ConfigMap[]): HistoryRecord[] {
  return configMaps.flatMap((each) => Object.values(storedRecords(each))).sort((a, b) => compareTimes(a.time, b.time));
}

/** One for each operator that an approved plan moves. */
export function recordsOfPlan(plan: InstallPlan, moves: Move[]): Records {
  const { metadata, spec, status } = plan;
  if (!spec?.approved || !status?.phase) return {};
  const { at, ...note } = approvalOf(plan) ?? {};
  const via = approvalOf(plan) ? undefined : spec.approval === 'Manual' ? 'approved-elsewhere' : 'automatic';
  const shared = {
    ...note,
    time: at ?? status.startTime ?? metadata.creationTimestamp ?? '',
    action: 'approve',
    namespace: metadata.namespace ?? '',
    outcome: status.phase === 'Failed' ? 'failed' : 'done',
    plan: metadata.name,
    via,
  } as const;
  return Object.fromEntries(
    moves.map(({ csv, package: name = csv, from, replaces, to = csv }) => [
      recordKey(metadata.name, metadata.uid, csv),
      { ...shared, package: name, from: from ?? replaces, to },
    ]),
  );
}

/** An extension holds the note of its last approval alone. */
export function recordsOfExtension({ extension, name, namespace, filter }: ExtensionModel): Records {
  const { at: time, ...note } = approvalOf(extension) ?? {};
  if (!time) return {};
  const { [ANNOTATIONS.approvedFrom]: from, [ANNOTATIONS.approvedVersion]: to } = extension.metadata.annotations ?? {};
  const approval = { ...note, time, action: 'approve', namespace, package: filter.packageName ?? name, from, to };
  return { [recordKey(name, time)]: { ...approval, outcome: 'done' } };
}

/** The holds that stand. Earlier releases noted a hold nowhere else. */
export function recordsOfHolds(state: ClusterState, only?: string): Records {
  const subscriptions = only ? inNamespace(state.subscriptions, only) : state.subscriptions.items;
  const held: [hold: Note | undefined, namespace: string | undefined, name: string | undefined][] = [
    ...subscriptions.map((each): (typeof held)[number] => [holdOf(each), each.metadata.namespace, each.spec?.name]),
    ...extensionModels(state, only).map((each): (typeof held)[number] => [
      each.hold,
      each.namespace,
      each.filter.packageName,
    ]),
    ...waitingPlans(state, only)
      .filter(holdOf)
      .flatMap((plan) =>
        movesOf(state, plan).map((move): (typeof held)[number] => [
          holdOf(plan),
          plan.metadata.namespace,
          move.package ?? move.csv,
        ]),
      ),
  ];
  return Object.fromEntries(
    held.flatMap(([hold, namespace = '', name]) => {
      const { at: time, ...note } = hold ?? {};
      const record = { ...note, time: time!, action: 'hold', namespace, package: name, outcome: 'done' } as const;
      return time ? [[keyOfChange(record), record]] : [];
    }),
  );
}

export function keyOfChange({
  time,
  namespace,
  package: name,
}: Pick<HistoryRecord, 'time' | 'namespace' | 'package'>): string {
  return recordKey(time, namespace, name);
}

export interface HistoryWrite {
  name: string;
  isNew: boolean;
  data: Record<string, string>;
}

const sizeOf = (data: Record<string, string> = {}): number => new TextEncoder().encode(JSON.stringify(data)).length;

const isFromNote = ({ action, title }: HistoryRecord): boolean => action === 'approve' || (action === 'hold' && !title);

/**
 * Where each record goes: into the newest ConfigMap or, once that is full, the next. An approval that is stored stays
 * as it is, since the note on a plan can be edited, but for its failure. The record of a change is updated where it lies.
 */
export function historyWrites(configMaps: ConfigMap[], records: Records): HistoryWrite[] {
  const numberOf = ({ metadata }: ConfigMap): number => Number(NAME.exec(metadata.name)?.[1] ?? 0);
  const newest = configMaps.filter(numberOf).sort((a, b) => numberOf(b) - numberOf(a))[0];
  let [number, size] = newest ? [numberOf(newest), sizeOf(newest.data)] : [0, Infinity];
  const writes = new Map<string, HistoryWrite>();
  for (const [key, record] of Object.entries(records)) {
    const holder = configMaps.find(({ data = {} }) => Object.hasOwn(data, key));
    const stored = holder && isFromNote(record) ? jsonIn(holder.data![key], RECORD) : undefined;
    if (stored && (record.outcome !== 'failed' || stored.outcome === 'failed')) continue;
    const json = JSON.stringify(stored ? { ...stored, outcome: 'failed' } : record, (_, value) =>
      typeof value === 'string' ? value.slice(0, MAX_TEXT) : value,
    );
    if (!holder) {
      if (size >= FULL_AT_BYTES) [number, size] = [number + 1, 0];
      size += sizeOf({ [key]: json });
    }
    const name = holder?.metadata.name ?? `olmscope-history-${number}`;
    const isNew = !configMaps.some(({ metadata }) => metadata.name === name);
    if (!writes.has(name)) writes.set(name, { name, isNew, data: {} });
    writes.get(name)!.data[key] = json;
  }
  return [...writes.values()];
}
