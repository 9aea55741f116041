import type { CommandName } from '@/server/operations/commands';
import type { Reads } from '@/server/operations/table';
import { getRuntime, type HeavyJob, type JsonAnswer } from '@/server/session/runtime';
import type { Session } from '@/server/session/session';

/** These go through a whole catalog or a file that was sent, or resolve every namespace several times. */
const HEAVY: (keyof Reads | CommandName)[] = [
  ...(['lint', 'diff', 'graph', 'crds', 'pins check'] as const),
  ...(['mirror plan', 'mirror check', 'mirror/plan'] as const),
];

/** These go through every bundle on a route or in a package, which can take many seconds. */
const HEAVY_WITH_MANIFESTS: typeof HEAVY = ['review', 'plans/route-review', 'packages/hops', 'lint/bundles'];

/** Nothing where the job is too light to be worth a worker. */
export async function answerIfHeavy(
  session: Session,
  job: HeavyJob,
  signal: AbortSignal,
): Promise<JsonAnswer | undefined> {
  const { workers } = getRuntime();
  if (!workers) return undefined;
  const isAmong = (names: string[]): boolean => names.includes(job.name);
  const isHeavy = isAmong(HEAVY) || (isAmong(HEAVY_WITH_MANIFESTS) && (await hasManifests(session)));
  return isHeavy ? workers.run(session, job, signal) : undefined;
}

/** Without these a review has only the few bundles that OLM has unpacked, and must not wait for a thread. */
async function hasManifests(session: Session): Promise<boolean> {
  const { others, pullIfAllowed } = session.bundles;
  const { catalogs } = await session.state();
  const all = [...others, ...Object.values(catalogs).flatMap((each) => (each.status === 'ready' ? each.catalog : []))];
  return Boolean(pullIfAllowed) || all.some(({ manifestReader }) => manifestReader);
}
