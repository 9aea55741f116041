import { Failure } from '@/lib/base/errors';
import { matchesQuery } from '@/server/sources/cluster';

export const pod = (namespace, name, labels = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { namespace, name, labels, uid: `${namespace}-${name}` },
});

/** An API server for one kind, with a history to watch from. `refuse(verb, query)` returns a kind of Failure, or nothing. */
export function scriptedCluster(...initial) {
  const objects = new Map();
  const history = [];
  const open = new Set();
  const check = (verb, query) => {
    const kind = cluster.refuse(verb, query);
    if (kind) throw new Failure(kind, `${verb} is ${kind}`);
  };
  const send = ({ query, onEvent }, { before, after, version }) => {
    const [was, is] = [before, after].map((object) => object && matchesQuery(object, query));
    const object = structuredClone(after ?? { ...before, metadata: { ...before.metadata, resourceVersion: version } });
    if (was || is) onEvent({ type: is ? (was ? 'MODIFIED' : 'ADDED') : 'DELETED', object });
  };
  const write = ({ metadata: { uid } }, make) => {
    const version = String(history.length + 2);
    const change = { before: objects.get(uid), after: make(version), version };
    if (!change.before && !change.after) return;
    if (change.after) objects.set(uid, change.after);
    else objects.delete(uid);
    history.push(change);
    for (const watch of open) send(watch, change);
  };

  const cluster = {
    refuse: () => undefined,
    lists: [],
    watches: () => [...open].map(({ query }) => query),
    matching: (query) => [...objects.values()].filter((object) => matchesQuery(object, query)),
    put: (object) =>
      write(object, (resourceVersion) => ({ ...object, metadata: { ...object.metadata, resourceVersion } })),
    delete: (object) => write(object, () => undefined),
    /** Ends every watch, as at its timeout or with a failure. */
    endWatches(kind = undefined) {
      for (const { end } of open) end(kind && new Failure(kind, `the watch is ${kind}`));
    },

    can: async ({ verb, namespace }) => !cluster.refuse(verb, { namespace }),
    async list(_type, query) {
      cluster.lists.push(query);
      check('list', query);
      return { items: structuredClone(cluster.matching(query)), resourceVersion: String(history.length + 1) };
    },
    async watch(_type, query, { resourceVersion, signal, onOpen, onEvent }) {
      check('watch', query);
      await new Promise<void>((resolve, reject) => {
        const end = (error) => (open.delete(watch), error ? reject(error) : resolve());
        const watch = { query, onEvent, end };
        open.add(watch);
        signal.addEventListener('abort', () => end(undefined));
        onOpen?.();
        for (const change of history.slice(Number(resourceVersion) - 1)) send(watch, change);
      });
    },
  };
  initial.forEach(cluster.put);
  return cluster;
}
