import { Failure } from '@/lib/base/errors';
import { watchCatalogFiles } from '@/server/catalogs/watch-catalog';
import { loadKubeconfig } from '@/server/sources/kubeconfig/load';
import { CachedSession } from './cached-session';
import { nameClusters, sourceOfCluster, STAGING_SANDBOX } from './named-clusters';
import { openBareSource, withOptions, type SourceOptions } from './open-source';
import type { Runtime } from './runtime';
import type { Source } from './source';
import { FILES_NAMESPACE } from './supplied-catalogs';

export const PAGE_IMPATIENCE_MS = 1500;

interface Opened {
  source: Source;
  session: CachedSession;
}

/** For one person on their own machine: a session for each cluster, opened when a tab first asks for it. */
export async function createLocalRuntime(
  first: Source,
  options: SourceOptions & { fleet?: string[] },
): Promise<Runtime> {
  const { kind, context: firstName } = first.info;
  const config = kind === 'live' ? await loadKubeconfig(options.kubeconfig) : undefined;
  const contexts = [...new Set([firstName, ...(config?.contexts.keys() ?? [])])];
  const given = [...(kind === 'sandbox' ? [`context:${STAGING_SANDBOX}`] : []), ...(options.fleet ?? [])];
  const fleet = nameClusters(given, contexts);
  const opened: Opened[] = [];

  const start = (source: Source): CachedSession => {
    opened.push({ source, session: new CachedSession(source, { impatienceMs: PAGE_IMPATIENCE_MS }) });
    return opened.at(-1)!.session;
  };
  const open = async (name: string): Promise<CachedSession> => {
    const flags = sourceOfCluster(fleet.get(name) ?? `context:${name}`, { ...options, sandbox: kind === 'sandbox' });
    const bare = (await openBareSource(flags, []))!;
    // A named catalog stands for one live cluster's CatalogSource, and says nothing about another's.
    const areSnapshots = kind === 'snapshot' && bare.info.kind === 'snapshot';
    const supplied = first.supplied.filter(({ id }) => areSnapshots || id.namespace === FILES_NAMESPACE);
    const info = { ...bare.info, context: name };
    return start(withOptions({ ...bare, info, supplied, others: first.others }, options));
  };
  const sessions = new Map([[firstName, Promise.resolve(start(first))]]);

  const stopWatching = first.supplied
    .filter((catalog) => catalog.isOnDisk)
    .map((catalog) =>
      watchCatalogFiles(catalog.location, async () => {
        await catalog.reload();
        for (const { session } of opened) session.announce('catalogs');
      }),
    );

  const resetSandbox: Runtime['resetSandbox'] = async (lab) => {
    for (const { source, session } of opened.filter(({ source }) => source.reset)) {
      if (lab && lab.session !== session) continue;
      await source.reset!(lab?.id);
      session.refreshCatalogs();
    }
  };
  return {
    contexts,
    fleet: [...fleet.keys()],
    async sessionFor({ context = firstName }) {
      if (!contexts.includes(context) && !fleet.has(context)) {
        throw new Failure('not-found', `This address is for context "${context}", which this olmscope does not serve.`);
      }
      if (!sessions.has(context)) sessions.set(context, open(context));
      return sessions.get(context)!;
    },
    resetSandbox: first.reset && resetSandbox,
    close() {
      for (const stop of stopWatching) stop();
      for (const { session } of opened) session.close();
    },
  };
}
