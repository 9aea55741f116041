import { Failure } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { catalogNotes } from '@/server/catalogs/locations';
import { CachedSession } from '@/server/session/cached-session';
import { requireNamespace } from '@/server/session/namespaces';
import { openSource, type SourceOptions } from '@/server/session/open-source';
import type { Session } from '@/server/session/session';
import type { Source } from '@/server/session/source';
import { trackFailedReads, type FailedRead } from './failed-reads';
import { printMessage } from './output';

const NO_CLUSTER = 'This command needs a cluster. Give it a kubeconfig, --snapshot or --sandbox.';

interface Needs {
  catalogsSuffice?: boolean;
  needsNamespace?: boolean;
  /** It follows the cluster, so it outlasts a read that fails and may wait for a namespace to fill. */
  follows?: boolean;
}

/**
 * Runs a command on the source that its flags name. A gate must never pass on invented or missing data. So this fails
 * without a cluster that answers, and where the source shows no trace of `--namespace`. After a read that the cluster
 * could not answer, the exit status is 2, unless the command finds a failure.
 */
export async function withSession<Result>(
  options: SourceOptions,
  command: (session: Session, source: Source) => Promise<Result>,
  { catalogsSuffice = false, needsNamespace = true, follows = false }: Needs = {},
): Promise<Result> {
  const source = await openSource(options, printMessage);
  if (!source)
    throw new Failure('invalid', catalogsSuffice ? `${NO_CLUSTER} Or name catalogs with --catalog.` : NO_CLUSTER);
  const { cluster, failedReads } = trackFailedReads(source.cluster);
  const session = new CachedSession(follows ? source : { ...source, cluster });
  // The cache's own timers are no reason to keep running, but a command that waits for a change is.
  const keepRunning = setInterval(() => undefined, 2 ** 30);
  try {
    if (source.info.kind === 'catalogs' && !catalogsSuffice) throw new Failure('invalid', NO_CLUSTER);
    if (source.info.kind === 'sandbox') printMessage('This is the sandbox: the cluster is simulated.');
    if (source.info.kind === 'live') await session.cluster.kubernetesVersion();
    for (const problem of source.supplied.flatMap(({ problems }) => problems)) printMessage(`Left out: ${problem}`);
    for (const { catalog } of source.supplied) catalogNotes(catalog).forEach(printMessage);
    if (options.namespace && needsNamespace && source.info.kind !== 'catalogs') {
      await requireNamespace(session, options.namespace, { mayBeEmpty: follows });
    }
    const result = await command(session, source);
    await reportFailedReads(session, failedReads());
    return result;
  } finally {
    clearInterval(keepRunning);
    session.close();
  }
}

async function reportFailedReads(session: Session, failed: FailedRead[]): Promise<void> {
  if (failed.length === 0) return;
  // The package server only stands in for catalogs that cannot be read.
  const hasCatalogs = Object.values((await session.state()).catalogs).every(({ status }) => status === 'ready');
  const missed = failed.filter(({ type }) => !(hasCatalogs && type?.kind === RESOURCES.packageManifests.kind));
  if (missed.length === 0) return;
  const what = listOf([...new Set(missed.map(({ type }) => type?.plural ?? 'the list of APIs'))]);
  printMessage(`olmscope: The answer is incomplete, since ${what} could not be read. ${missed[0]!.message}`);
  process.exitCode ||= 2;
}
