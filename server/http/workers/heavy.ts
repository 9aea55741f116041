import type { CommandName } from '@/server/operations/commands';
import type { Reads } from '@/server/operations/table';
import { getRuntime, type HeavyJob, type JsonAnswer } from '@/server/session/runtime';
import type { Session } from '@/server/session/session';

/** These go through every bundle on a route, in a package or in a catalog, which can take many seconds. */
const HEAVY: Record<HeavyJob['kind'], string[]> = {
  read: ['plans/route-review', 'packages/hops', 'lint/bundles'] satisfies (keyof Reads)[],
  command: ['review', 'lint', 'diff', 'graph'] satisfies CommandName[],
};

/** Nothing where the job is too light to be worth a worker. */
export async function answerIfHeavy(
  session: Session,
  job: HeavyJob,
  signal: AbortSignal,
): Promise<JsonAnswer | undefined> {
  const { workers } = getRuntime();
  if (!workers || !HEAVY[job.kind].includes(job.name)) return undefined;
  return job.kind === 'command' || (await hasManifests(session)) ? workers.run(session, job, signal) : undefined;
}

/** Without these a review has only the few bundles that OLM has unpacked, and a page must not wait for a thread. */
async function hasManifests(session: Session): Promise<boolean> {
  const { others, pullIfAllowed } = session.bundles;
  const { catalogs } = await session.state();
  const all = [...others, ...Object.values(catalogs).flatMap((each) => (each.status === 'ready' ? each.catalog : []))];
  return Boolean(pullIfAllowed) || all.some(({ manifestReader }) => manifestReader);
}
