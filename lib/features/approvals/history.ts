import type { KubeEvent } from '@/lib/base/kube/builtin';
import { compareTimes } from '@/lib/base/text/age';
import type { InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { ANNOTATIONS, approvalAnnotations, approvalOf, type Note } from '@/lib/state/annotations';
import type { ClusterState } from '@/lib/state/cluster-state';
import type { Freshness } from '@/lib/state/collection';
import type { ExtensionModel } from '@/lib/state/extensions';
import { recordsOfExtension, type HistoryRecord } from '@/lib/state/history';
import { namespaceModel, operatorOf } from '@/lib/state/namespace-model';
import { describeMove, holdOnPlan, isWaiting, type Move } from '@/lib/state/plan';

export interface HistoryEntry extends Note, Pick<HistoryRecord, 'title' | 'holdOverride'> {
  /** `approved-elsewhere` is a Manual plan that was approved with no note, as by kubectl. `changed` has a `title`. */
  action: 'approved' | 'approved-elsewhere' | 'automatic' | 'held' | 'changed';
  /** Empty where no plan was involved. */
  plan: string;
  /** False once OLM has deleted the plan, and only the Event or the history is left. */
  planExists: boolean;
  moves: string;
  /** Of a change. */
  outcome?: HistoryRecord['outcome'];
}

export interface HistoryView {
  entries: HistoryEntry[];
  /** Where the operator runs. */
  namespace: string;
  plans: Freshness;
  events: Freshness;
  /** Of the ConfigMaps that hold the history. */
  records: Freshness;
}

export function approvalEvent(
  { apiVersion, kind, metadata }: InstallPlan,
  moves: Move[],
  note: Note & { at: string },
): KubeEvent {
  const { name, namespace, uid } = metadata;
  const moved = moves.map(describeMove).join(', ');
  const annotations = Object.entries({ ...approvalAnnotations(note), [ANNOTATIONS.moves]: moved });
  const second = note.at.replace(/\.\d+Z$/, 'Z');
  const message = [
    `${note.by ?? 'Someone'} approved ${moved}`,
    note.ticket && ` under ${note.ticket}`,
    note.windowOverride && `, overriding its maintenance window (${note.windowOverride})`,
    note.reason && note.reason !== note.windowOverride && `: ${note.reason}`,
  ];
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: {
      name: `${name}.${Date.parse(note.at).toString(16)}`,
      namespace,
      annotations: Object.fromEntries(annotations.filter((entry): entry is [string, string] => entry[1] !== null)),
    },
    involvedObject: { apiVersion, kind, namespace, name, uid },
    type: 'Normal',
    reason: 'Approved',
    message: message.filter(Boolean).join('').slice(0, 1000),
    source: { component: 'olmscope' },
    count: 1,
    firstTimestamp: second,
    lastTimestamp: second,
  };
}

function entryOf(record: HistoryRecord): HistoryEntry {
  const {
    time: at,
    action,
    namespace,
    package: name,
    from,
    to,
    via = 'approved',
    plan = '',
    outcome,
    ...note
  } = record;
  const moves = [name, [...new Set([from, to])].filter(Boolean).join(' → ')].filter(Boolean).join(' ');
  const entry = { ...note, at, plan, planExists: false, moves };
  return action === 'approve'
    ? { ...entry, action: via === 'unrecorded' ? 'approved-elsewhere' : via }
    : { ...entry, action: 'changed', outcome };
}

const newestFirst = (entries: HistoryEntry[]): HistoryEntry[] => entries.sort((a, b) => compareTimes(b.at, a.at));

/** Newest first. The records go by package, so they reach back to when OLM v0 ran it. */
export function historyOfExtension(model: ExtensionModel, records: HistoryRecord[]): HistoryEntry[] {
  const own = records.filter((record) => record.package === model.filter.packageName);
  const last = Object.values(recordsOfExtension(model)).filter(({ time }) => !own.some((each) => each.time === time));
  return newestFirst([...own, ...last].map(entryOf));
}

/** Newest first, from the plans that OLM has kept, the namespace's history, and the Events that have not expired. */
export function historyOf(
  state: ClusterState,
  subscription: Subscription,
  events: KubeEvent[],
  records: HistoryRecord[],
): HistoryEntry[] {
  const { namespace, plans } = operatorOf(state, subscription);
  const model = namespaceModel(state, namespace);
  const fromPlans = plans.flatMap((plan): HistoryEntry[] => {
    const { name, creationTimestamp } = plan.metadata;
    const entry = { plan: name, planExists: true, moves: model.movesOf(plan).map(describeMove).join(', ') };
    const hold = isWaiting(plan) ? holdOnPlan(state, plan) : undefined;
    if (hold) return [{ ...entry, ...hold, action: 'held' }];
    if (!plan.spec?.approved || !plan.status?.phase) return [];
    const note = approvalOf(plan);
    if (note) return [{ ...entry, ...note, action: 'approved' }];
    const action = plan.spec.approval === 'Manual' ? 'approved-elsewhere' : 'automatic';
    return [{ ...entry, action, at: plan.status.startTime ?? creationTimestamp }];
  });
  const fromRecords = records
    .filter((record) => record.package === subscription.spec?.name)
    .filter((record) => !plans.some(({ metadata }) => metadata.name === record.plan))
    .map(entryOf);
  const fromEvents = events.flatMap((event): HistoryEntry[] => {
    const moves = event.metadata.annotations?.[ANNOTATIONS.moves] ?? '';
    const plan = event.involvedObject?.name ?? '';
    const isOwn = moves.split(', ').some((move) => move.startsWith(`${subscription.spec?.name} `));
    if (!isOwn || [...fromPlans, ...fromRecords].some((entry) => entry.plan === plan)) return [];
    return [{ ...approvalOf(event), action: 'approved', plan, planExists: false, moves }];
  });
  return newestFirst([...fromPlans, ...fromRecords, ...fromEvents]);
}
