import type { ConfigMap } from '@/lib/base/kube/builtin';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { compareTimes } from '@/lib/base/text/age';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace } from '@/lib/state/collection';
import { extensionModels } from '@/lib/state/extensions';
import { recordsOfExtension, recordsOfPlan, storedRecords, type HistoryRecord } from '@/lib/state/history';
import { describeRecord } from '@/lib/state/history-entries';
import { namespaceModel } from '@/lib/state/namespace-model';
import type { Occurrence } from './event';
import type { ClusterReading } from './reading';
import type { Settling } from './settling';

/** A record has the time of its writer's clock. */
const CLOCK_SKEW_MS = 5 * 60_000;

const OUTCOMES = { done: '', failed: ' It failed.', uncertain: ' It has begun, and its end has not been seen yet.' };

const entriesIn = memoize((configMap: ConfigMap) => Object.entries(storedRecords(configMap)));

/** An approval is on its plan or extension too, even where its author may write no history, or used kubectl. */
function approvalsIn(state: ClusterState, namespace: string | undefined): [key: string, HistoryRecord][] {
  const plans = namespace ? inNamespace(state.installPlans, namespace) : state.installPlans.items;
  const ofPlan = (plan: InstallPlan): object =>
    recordsOfPlan(plan, namespaceModel(state, plan.metadata.namespace ?? '').movesOf(plan));
  return [
    ...plans.filter(({ spec }) => spec?.approval === 'Manual' && spec.approved).map(ofPlan),
    ...extensionModels(state, namespace).map(recordsOfExtension),
  ].flatMap(Object.entries);
}

/** Reports what people did, from the history. What was there at the first look is past, and no news. */
export class ChangeTracker {
  /** By record, the outcome that was last seen. */
  private readonly outcomes = new Map<string, HistoryRecord['outcome']>();
  private startedAt?: number;
  private records: HistoryRecord[] = [];

  see({ state, namespace, history }: ClusterReading, settling: Settling, now: number): Occurrence[] {
    const isFirstLook = this.startedAt === undefined;
    const startedAt = (this.startedAt ??= now);
    const approvals = approvalsIn(state, namespace);
    const onObjects = new Set(approvals.map(([, record]) => record));
    const all = new Map(
      [...history.flatMap(entriesIn), ...approvals].map(([key, record]) => [`${record.namespace}/${key}`, record]),
    );
    this.records = [...all.values()];
    const news = [...all].flatMap(([key, record]) => {
      const { action, outcome, via, time } = record;
      const last = this.outcomes.get(key);
      // What follows from an approval is the end of an upgrade, which has events of its own.
      if (last && (last === outcome || action === 'approve')) return [];
      // Old records turn up later too: when a change saves earlier approvals, or the history becomes readable.
      const isPast =
        isFirstLook || (!last && !onObjects.has(record) && !(Date.parse(time) > startedAt - CLOCK_SKEW_MS));
      if (!isPast && outcome === 'uncertain' && !settling.hasLasted(`${key} has begun`)) return [];
      this.outcomes.set(key, outcome);
      return isPast || via === 'automatic' || via === 'unrecorded' ? [] : record;
    });
    return news.sort((a, b) => compareTimes(a.time, b.time)).map(occurrenceOf);
  }

  /** The end of an upgrade, with the ticket under which it was approved. */
  withTicket(end: Occurrence): Occurrence {
    const { ticket } =
      this.records
        .filter(
          ({ action, namespace, package: name, to }) =>
            action === 'approve' && namespace === end.namespace && name === end.package && to === end.to,
        )
        .sort((a, b) => compareTimes(a.time, b.time))
        .at(-1) ?? {};
    return ticket ? { ...end, ticket, message: `${end.message} Ticket: ${ticket}.` } : end;
  }
}

function occurrenceOf(record: HistoryRecord): Occurrence {
  const { action, outcome, namespace, package: name, from, to, by, ticket, reason, plan } = record;
  const note = [by && ` By ${by}.`, ticket && ` Ticket: ${ticket}.`, reason && ` Reason: ${reason}`]
    .filter(Boolean)
    .join('');
  return {
    type: 'change',
    namespace,
    object: plan ? `InstallPlan/${plan}` : name ? `Operator/${name}` : `Namespace/${namespace}`,
    action,
    outcome,
    package: name,
    from,
    to,
    by,
    ticket,
    reason,
    message: `${describeRecord(record)}.${action === 'approve' ? '' : OUTCOMES[outcome]}${note}`,
  };
}
