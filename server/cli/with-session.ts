import { Failure } from '@/lib/base/errors';
import { catalogNotes } from '@/server/catalogs/locations';
import { CachedSession } from '@/server/session/cached-session';
import { requireNamespace } from '@/server/session/namespaces';
import { openSource, type SourceOptions } from '@/server/session/open-source';
import type { Session } from '@/server/session/session';
import type { Source } from '@/server/session/source';
import { printMessage } from './output';
import { withRoomToGrow } from './short-run';

const NO_CLUSTER = 'This command needs a cluster. Give it a kubeconfig, --snapshot or --sandbox.';

/**
 * Runs a command on the source that its flags name. A gate must never pass on invented or missing data, so this fails
 * without a cluster that answers, unless `catalogsSuffice`, and where `--namespace` names none that exists.
 */
export async function withSession<Result>(
  options: SourceOptions,
  command: (session: Session, source: Source) => Promise<Result>,
  {
    catalogsSuffice = false,
    needsNamespace = !catalogsSuffice,
  }: { catalogsSuffice?: boolean; needsNamespace?: boolean } = {},
): Promise<Result> {
  const open = (): Promise<Source | undefined> => openSource(options, printMessage);
  const source = await (options.snapshot ? withRoomToGrow(open) : open());
  if (!source)
    throw new Failure('invalid', catalogsSuffice ? `${NO_CLUSTER} Or name catalogs with --catalog.` : NO_CLUSTER);
  const session = new CachedSession(source);
  // The cache's own timers are no reason to keep running, but a command that waits for a change is.
  const keepRunning = setInterval(() => undefined, 2 ** 30);
  try {
    if (source.info.kind === 'catalogs' && !catalogsSuffice) throw new Failure('invalid', NO_CLUSTER);
    if (source.info.kind === 'sandbox') printMessage('This is the sandbox: the cluster is simulated.');
    if (source.info.kind === 'live') await session.cluster.kubernetesVersion();
    for (const problem of source.supplied.flatMap(({ problems }) => problems)) printMessage(`Left out: ${problem}`);
    for (const { catalog } of source.supplied) catalogNotes(catalog).forEach(printMessage);
    if (options.namespace && needsNamespace) await requireNamespace(session, options.namespace);
    return await command(session, source);
  } finally {
    clearInterval(keepRunning);
    session.close();
  }
}
