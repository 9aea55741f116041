import pLimit from 'p-limit';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { Change, ChangePreview } from '@/lib/changes/change';
import { recordedOf, type Recorded } from '@/lib/changes/record';
import type { Restart } from '@/lib/changes/restarts';
import { manifestOf } from '@/lib/changes/steps';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import { findExtension } from '@/lib/state/extensions';
import {
  HISTORY,
  HISTORY_LABEL,
  historyWrites,
  keyOfChange,
  recordsOfExtension,
  recordsOfHolds,
  recordsOfPlan,
  type HistoryRecord,
  type Records,
} from '@/lib/state/history';
import { movesOf } from '@/lib/state/plan';
import type { Session } from '@/server/session/session';
import type { Cluster, WriteOptions } from '@/server/sources/cluster';

const MAX_ATTEMPTS = 3;
const NAMESPACES_AT_ONCE = 8;

/** Adds records to a namespace's history. Each has a key of its own, so writers never overwrite each other. */
export async function writeHistory(
  cluster: Cluster,
  namespace: string,
  records: Records,
  options?: WriteOptions,
): Promise<void> {
  const type = RESOURCES.configMaps;
  for (let attempt = 1; ; attempt++) {
    const { items } = await cluster.list(type, { namespace, labels: HISTORY });
    try {
      for (const { name, isNew, data } of historyWrites(items, records)) {
        const metadata = { name, namespace, labels: { [HISTORY_LABEL]: 'true' } };
        if (isNew) await cluster.create(type, { ...manifestOf(type, metadata), data }, options);
        else await cluster.patch({ type, namespace, name }, { data }, options);
      }
      return;
    } catch (error) {
      // Someone else has just created the same ConfigMap.
      if (!isFailure(error, 'conflict') || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

/** What a change writes to the history of each namespace in which the user may. */
export interface PlannedHistory {
  namespaces: { namespace: string; approvals: Records; subjects: Recorded[]; isNew: boolean }[];
  /** What becomes of the approvals that it deletes. */
  consequences: string[];
  /** The one of them that is no warning. */
  saving?: string;
  note?: ChangePreview['history'];
}

export const NO_HISTORY: PlannedHistory = { namespaces: [], consequences: [] };

/** Every change is recorded, also for each operator whose window or hold it overrides. */
export async function planHistory(
  session: Session,
  state: ClusterState,
  change: Change,
  overridden: Restart[],
): Promise<PlannedHistory> {
  const { steps } = change;
  const own = recordedOf(state, change);
  const { approvals, gaps } = await approvalsAtRisk(session, state, change);
  const isRecorded = ({ namespace, package: name }: Restart): boolean =>
    own.some((record) => namespace === record.namespace && (name ?? record.package) === record.package);
  const subjects = [
    ...own,
    ...overridden
      .filter((restart) => !isRecorded(restart))
      .map(({ namespace, name, package: pkg = name }) => ({ action: 'change', namespace, package: pkg })),
  ];
  const [created, deleted] = ['create', 'delete'].map((wanted) =>
    steps.flatMap(({ action, target }) =>
      action === wanted && target.type.kind === RESOURCES.namespaces.kind ? target.name : [],
    ),
  ) as [string[], string[]];
  const planned = await pLimit(NAMESPACES_AT_ONCE).map(
    [...new Set([...approvals.keys(), ...subjects.map(({ namespace }) => namespace)])],
    async (namespace) => ({
      namespace,
      // A hold that an earlier release placed is noted nowhere else, and the change may end it.
      approvals: { ...approvals.get(namespace), ...recordsOfHolds(state, namespace) },
      subjects: subjects.filter((subject) => subject.namespace === namespace),
      isNew: created.includes(namespace),
      obstacle: deleted.includes(namespace)
        ? 'The namespace is deleted, and its history with it.'
        : await obstacleToWriting(session, namespace, !created.includes(namespace)),
    }),
  );
  const [kept, lost] = [planned.filter(({ obstacle }) => !obstacle), planned.filter(({ obstacle }) => obstacle)];
  const where = (some: typeof planned): string => listOf(some.map(({ namespace }) => namespace));
  const losingNotes = (some: typeof planned): typeof planned =>
    some.filter(({ namespace }) => approvals.has(namespace));
  const home = (some: typeof planned): string =>
    `a ConfigMap labelled ${HISTORY_LABEL} in ${where(some)}, which stays.`;
  const because = (some: typeof planned): string =>
    `because no history can be kept in a ConfigMap in ${where(some)}. ${some[0]!.obstacle}`;
  const [saved, unsaved] = [losingNotes(kept), losingNotes(lost)];
  const saving =
    saved.length > 0 ? `Who approved what, and under which ticket, is first saved in ${home(saved)}` : undefined;
  const consequences = [
    saving,
    unsaved.length > 0 && `The record of who approved what, and under which ticket, may be lost, ${because(unsaved)}`,
    ...gaps,
  ].filter((each) => typeof each === 'string');
  const isKept = kept.length > 0 && lost.length === 0;
  const message = isKept
    ? `This change is recorded in ${home(kept)}`
    : `This change is not recorded, ${lost.length > 0 ? because(lost) : 'because it touches no namespace.'}`;
  return { namespaces: kept, consequences, saving, note: { isKept, message } };
}

/** OLM's plans go with the last Subscription that owns them, and an extension's note goes with the extension. */
async function approvalsAtRisk(
  session: Session,
  state: ClusterState,
  { steps }: Change,
): Promise<{ approvals: Map<string, Records>; gaps: string[] }> {
  const approvals = new Map<string, Records>();
  const gaps: string[] = [];
  const add = (namespace: string, records: Records): void => {
    if (Object.keys(records).length > 0) approvals.set(namespace, { ...approvals.get(namespace), ...records });
  };
  const deleted = (...kinds: string[]): Change['steps'][number]['target'][] =>
    steps.flatMap(({ action, target }) => (action === 'delete' && kinds.includes(target.type.kind) ? target : []));
  for (const model of deleted('ClusterExtension').flatMap(({ name }) => findExtension(state, name) ?? []))
    add(model.namespace, recordsOfExtension(model));
  for (const namespace of new Set(deleted('Subscription', 'InstallPlan').map((target) => target.namespace ?? ''))) {
    const plans = await session.read(RESOURCES.installPlans, { namespace });
    if (!isKnown(plans, namespace))
      gaps.push(`The InstallPlans of ${namespace} cannot be read, so their approvals are not saved.`);
    for (const plan of plans.items) add(namespace, recordsOfPlan(plan, movesOf(state, plan)));
  }
  return { approvals, gaps };
}

/** With `rehearse` the API server is asked too, since a quota or a policy can refuse what RBAC allows. */
async function obstacleToWriting(session: Session, namespace: string, rehearse: boolean): Promise<string | undefined> {
  // Nothing is applied from such a source, and the preview says that already.
  if (session.info.readOnlyReason) return undefined;
  for (const verb of ['list', 'create', 'patch'] as const) {
    const permission = await session.permission({ verb, type: RESOURCES.configMaps, namespace });
    if (!permission.allowed) return permission.reason;
  }
  if (!rehearse) return undefined;
  const trial: HistoryRecord = { time: '', action: 'change', namespace, outcome: 'uncertain' };
  return writeHistory(session.cluster, namespace, { trial }, { dryRun: true }).then(() => undefined, messageOf);
}

export type ChangeNote = Pick<
  HistoryRecord,
  'reason' | 'ticket' | 'windowOverride' | 'holdOverride' | 'title' | 'acknowledged'
>;

/** Saves the approvals and records the change as begun. It gives the function that records how it ended. */
export async function beginRecord(
  { cluster }: Session,
  { namespaces }: PlannedHistory,
  note: ChangeNote,
): Promise<(outcome: HistoryRecord['outcome']) => Promise<void>> {
  if (namespaces.length === 0) return async () => undefined;
  const shared = { time: new Date().toISOString(), by: await cluster.whoAmI().catch(() => undefined), ...note };
  const write = (outcome: HistoryRecord['outcome'], where = namespaces): Promise<unknown> =>
    pLimit(NAMESPACES_AT_ONCE).map(where, ({ namespace, approvals, subjects }) => {
      const own = subjects.map(({ notedAt, ...each }) => [
        keyOfChange({ ...each, time: notedAt ?? shared.time }),
        { ...shared, ...each, outcome },
      ]);
      return writeHistory(cluster, namespace, { ...approvals, ...Object.fromEntries(own) });
    });
  await write(
    'uncertain',
    namespaces.filter(({ isNew }) => !isNew),
  ).catch((error) => {
    throw new Failure('unavailable', `The history could not be saved, so nothing was changed. ${messageOf(error)}`);
  });
  // A record that cannot be updated stays `uncertain`, which is true of it.
  return async (outcome) => void (await write(outcome).catch(() => undefined));
}
