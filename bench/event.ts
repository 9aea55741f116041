import type { KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { countWaiting } from '@/server/features/approvals/inbox';
import { problemCount, problemsView } from '@/server/features/doctor/diagnosis';
import { operatorListView, operatorView } from '@/server/features/operators/operators';
import { CachedSession } from '@/server/session/cached-session';
import { openSource } from '@/server/session/open-source';
import type { Session } from '@/server/session/session';
import type { Cluster, WatchOptions } from '@/server/sources/cluster';
import { withGrownSnapshots, type GrownSnapshot } from './support/grown';
import { atMost, inTurns, type Result } from './support/results';

const EVENTS = 400;

type Views = (session: Session, namespace: string, name: string) => Promise<unknown>[];

const VIEWS: Record<string, Views> = {
  "that namespace's views": (session, namespace, name) => [
    operatorView(session, { namespace, name }),
    operatorListView(session, { namespace, pageSize: 50 }),
    problemsView(session, { namespace }),
  ],
  'Installed for the whole cluster': (session) => [operatorListView(session, { pageSize: 50 })],
  'Installed and both badges': (session) => [
    operatorListView(session, { pageSize: 50 }),
    problemCount(session, {}),
    countWaiting(session, {}),
  ],
};

/** From a watch event on one Subscription to fresh views, with no network between, so that only olmscope's work counts. */
export function benchmark(): Promise<Result[]> {
  return withGrownSnapshots([2000, 50], async (snapshots) => {
    const clusters = await Promise.all(snapshots.map(openWithEvents));
    const results: Result[] = [];
    for (const [work, views] of Object.entries(VIEWS)) {
      const measures = clusters.map(
        ({ afterEvent }) =>
          () =>
            afterEvent(views),
      );
      await inTurns(EVENTS, measures);
      const times = await inTurns(EVENTS, measures);
      results.push(atMost(2, `One event and then ${work}, 2,000 namespaces against 50`, times, 'µs of CPU'));
    }
    for (const { session } of clusters) session.close();
    return results;
  });
}

async function cpuMicrosecondsOf(work: () => Promise<void>): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return user + system;
}

async function openWithEvents({
  snapshot,
  catalog,
}: GrownSnapshot): Promise<{ session: Session; afterEvent: (views: Views) => Promise<number> }> {
  const source = await openSource({ snapshot, catalog });
  let send: WatchOptions<KubeObject>['onEvent'];
  const watch: Cluster['watch'] = (type, query, options) => {
    if (type.kind === RESOURCES.subscriptions.kind) send = options.onEvent as typeof send;
    return source.cluster.watch(type, query, options);
  };
  const cluster: Cluster = Object.assign(Object.create(source.cluster), { watch });
  const session = new CachedSession({ ...source, cluster, info: { ...source.info, kind: 'live' } });
  const { items } = (await session.state({ withCatalogs: true })).subscriptions;
  let count = 0;
  const afterEvent = (views: Views): Promise<number> => {
    const object = structuredClone(items[++count % 50]!);
    const { namespace = '', name } = object.metadata;
    object.metadata.resourceVersion = String(1_000_000 + count);
    return cpuMicrosecondsOf(async () => {
      send({ type: 'MODIFIED', object });
      await Promise.all(views(session, namespace, name));
      const seen = (await session.state()).subscriptions.items[count % 50]!;
      if (seen.metadata.resourceVersion !== object.metadata.resourceVersion) throw new Error('The event was lost.');
    });
  };
  return { session, afterEvent };
}
