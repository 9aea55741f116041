import pLimit from 'p-limit';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { Change } from '@/lib/changes/change';
import type { Restart } from '@/lib/changes/restarts';
import { manifestOf } from '@/lib/changes/steps';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import { findExtension } from '@/lib/state/extensions';
import {
  HISTORY,
  HISTORY_LABEL,
  historyWrites,
  recordKey,
  recordsOfExtension,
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
  namespaces: { namespace: string; approvals: Records; subjects: NonNullable<Change['record']>[] }[];
  consequences: string[];
}

export const NO_HISTORY: PlannedHistory = { namespaces: [], consequences: [] };

/** A change is recorded where it names a record, deletes the notes of approvals, or overrides a window or a hold. */
export async function planHistory(
  session: Session,
  state: ClusterState,
  change: Change,
  overridden: Restart[],
): Promise<PlannedHistory> {
  const { record, steps } = change;
  const { approvals, gaps } = await approvalsAtRisk(session, state, change);
  const isRecorded = ({ namespace, package: name }: Restart): boolean =>
    namespace === record?.namespace && (name ?? record.package) === record.package;
  const subjects = [
    ...(record ? [record] : []),
    ...overridden
      .filter((restart) => !isRecorded(restart))
      .map(({ namespace, name, package: pkg = name }) => ({ action: 'change', namespace, package: pkg })),
  ];
  const deleted = steps.flatMap(({ action, target }) =>
    action === 'delete' && target.type.kind === RESOURCES.namespaces.kind ? target.name : [],
  );
  const planned = await pLimit(NAMESPACES_AT_ONCE).map(
    [...new Set([...approvals.keys(), ...subjects.map(({ namespace }) => namespace)])],
    async (namespace) => ({
      namespace,
      approvals: approvals.get(namespace) ?? {},
      subjects: subjects.filter((subject) => subject.namespace === namespace),
      obstacle: deleted.includes(namespace)
        ? 'The namespace is deleted, and its history with it.'
        : await obstacleToWriting(session, namespace, approvals.has(namespace)),
    }),
  );
  const [kept, lost] = [planned.filter(({ obstacle }) => !obstacle), planned.filter(({ obstacle }) => obstacle)];
  const where = (some: typeof planned): string => listOf(some.map(({ namespace }) => namespace));
  const losesNotes = (some: typeof planned): boolean => some.some(({ namespace }) => approvals.has(namespace));
  const consequences = [
    kept.length > 0 &&
      `${losesNotes(kept) ? 'Who approved what, and under which ticket, is first saved' : 'This change is recorded'} in a ConfigMap labelled ${HISTORY_LABEL} in ${where(kept)}, which stays.`,
    lost.length > 0 &&
      `${losesNotes(lost) ? 'The record of who approved what, and under which ticket, may be lost' : 'This change is not recorded'}, because no history can be kept in a ConfigMap in ${where(lost)}. ${lost[0]!.obstacle}`,
    ...gaps,
  ].filter((each) => typeof each === 'string');
  return { namespaces: kept, consequences };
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
  const trial: HistoryRecord = { time: '', action: 'change', namespace, package: '', outcome: 'uncertain' };
  return writeHistory(session.cluster, namespace, { trial }, { dryRun: true }).then(() => undefined, messageOf);
}

export type ChangeNote = Pick<HistoryRecord, 'reason' | 'ticket' | 'windowOverride' | 'holdOverride' | 'title'>;

/** Saves the approvals and records the change as begun. It gives the function that records how it ended. */
export async function beginRecord(
  { cluster }: Session,
  { namespaces }: PlannedHistory,
  note: ChangeNote,
): Promise<(outcome: HistoryRecord['outcome']) => Promise<void>> {
  if (namespaces.length === 0) return async () => undefined;
  const shared = { time: new Date().toISOString(), by: await cluster.whoAmI().catch(() => undefined), ...note };
  const write = (outcome: HistoryRecord['outcome']): Promise<unknown> =>
    pLimit(NAMESPACES_AT_ONCE).map(namespaces, ({ namespace, approvals, subjects }) => {
      const own = subjects.map((each) => [recordKey(shared.time, each.package), { ...shared, ...each, outcome }]);
      return writeHistory(cluster, namespace, { ...approvals, ...Object.fromEntries(own) });
    });
  await write('uncertain').catch((error) => {
    throw new Failure('unavailable', `The history could not be saved, so nothing was changed. ${messageOf(error)}`);
  });
  // A record that cannot be updated stays `uncertain`, which is true of it.
  return async (outcome) => void (await write(outcome).catch(() => undefined));
}
