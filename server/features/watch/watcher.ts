import { setTimeout as delay } from 'node:timers/promises';
import { Failure, messageOf } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Occurrence } from '@/lib/features/watch/event';
import { NEEDED_KINDS, whyUnreadable, type ClusterReading, type WatchedProblem } from '@/lib/features/watch/reading';
import { Tracker } from '@/lib/features/watch/tracker';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import { HISTORY } from '@/lib/state/history';
import { installedRows } from '@/server/engines/engines';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import { nextChange } from '@/server/session/next-change';
import { requireKnown } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';

/** Some problems come with time alone. */
const RECHECK_MS = 5000;
/** A busy cluster must not keep a core busy. */
const PAUSE_MS = 200;

export interface WatchOptions {
  namespace?: string;
  settleMs: number;
  signal: AbortSignal;
  diagnose: () => Promise<Pick<ClusterReading, 'findings' | 'unchecked'>>;
}

export type WatchResult =
  { reading: ClusterReading; occurrences: Occurrence[]; openProblems: WatchedProblem[] } | { blind: string };

/** Looks at the cluster after each change, until the signal. The first look sees, or else this throws. */
export async function* watchCluster(session: Session, options: WatchOptions): AsyncGenerator<WatchResult> {
  const { signal } = options;
  await requireReadable(session, options.namespace);
  const tracker = new Tracker(options.settleMs);
  const look = async (): Promise<WatchResult> => {
    const reading = await readCluster(session, options);
    return { reading, occurrences: tracker.see(reading, Date.now()), openProblems: tracker.openProblems };
  };
  const blinded = (error: unknown): WatchResult => {
    tracker.skipTo(Date.now());
    return { blind: messageOf(error) };
  };
  for (let isFirst = true; !signal.aborted; isFirst = false) {
    const change = nextChange(session, signal);
    try {
      yield await (isFirst ? look() : look().catch(blinded));
      await delay(PAUSE_MS);
      await change.within(Math.min(RECHECK_MS, tracker.dueAt - Date.now()));
    } finally {
      change.stop();
    }
  }
}

/** It waits for the catalogs, or what they reveal would pass for news a moment after the start. */
async function requireReadable(session: Session, namespace: string | undefined): Promise<void> {
  await session.state({ withCatalogs: true });
  const state = await stateWithClusterCatalogs(session);
  const hasOnlyV1 = state.subscriptions.status === 'not-served' && state.clusterExtensions?.status === 'ready';
  if (!hasOnlyV1) requireKnown(state, NEEDED_KINDS, namespace);
}

async function readCluster(session: Session, { namespace, diagnose }: WatchOptions): Promise<ClusterReading> {
  const currentState = async (): Promise<ClusterState> => {
    const state = await session.state();
    const reason = whyUnreadable(state, namespace);
    if (reason) throw new Failure('unavailable', reason);
    return state;
  };
  await currentState();
  const [{ findings, unchecked }, history] = await Promise.all([
    diagnose(),
    session.watched(RESOURCES.configMaps, { namespace, labels: HISTORY }),
  ]);
  const isFollowed = session.info.kind !== 'snapshot';
  const gaps =
    isFollowed && !isKnown(history, namespace)
      ? [
          {
            rule: 'history',
            what: 'The history, which tells of changes',
            reason: history.reason ?? 'Only some namespaces can be read.',
            namespaces: [],
          },
        ]
      : [];
  // The connection may have dropped while the doctor read.
  const state = await currentState();
  const rows = (await installedRows(session, state, namespace)).filter(
    (row) => !namespace || row.namespace === namespace,
  );
  return { state, namespace, rows, findings, history: history.items, unchecked: [...unchecked, ...gaps] };
}
