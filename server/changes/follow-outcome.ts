import { setTimeout as delay } from 'node:timers/promises';
import type { Ended } from '@/lib/changes/change';
import { overallStatus, sinceChange, type Expectation, type SeenOutcome } from '@/lib/changes/expectation';
import { FOLLOW_LIMIT_MS } from '@/lib/changes/patience';
import { patienceSeconds } from '@/server/sources/cluster';

const POLL_MS = 200;
const MAX_POLL_MS = 2000;

export interface Following {
  observe(expected: Expectation[]): Promise<SeenOutcome[]>;
  /** How long to wait while nothing happens. */
  patienceMs?: number;
  /** Nobody is there to approve a plan, so the wait ends at one. */
  endsAtApproval?: boolean;
  onProgress?(happened: string): void;
}

/** Looks until all that is expected is seen. OLM retries, so a failure counts only once it has lasted. */
export async function followOutcome(
  expected: Expectation[],
  { observe, patienceMs = FOLLOW_LIMIT_MS, endsAtApproval, onProgress }: Following,
  before: SeenOutcome[] = [],
): Promise<Ended> {
  const lastingMs = Math.min(patienceSeconds() * 1000, patienceMs);
  let last = { status: '', since: 0, happened: '', changedAt: 0 };
  for (let pause = POLL_MS; ; pause = Math.min(pause * 1.2, MAX_POLL_MS)) {
    const seen = (await observe(expected)).map((now, index) => sinceChange(now, before[index]));
    const status = overallStatus(seen);
    if (status === 'met') return { outcome: 'done', message: expected.map(({ words }) => words).join(' ') };
    const happened = seen.find((each) => each.status === status)!.happened;
    const now = Date.now();
    if (happened !== last.happened) onProgress?.(happened);
    last = {
      ...{ status, since: status === last.status ? last.since : now },
      ...{ happened, changedAt: happened === last.happened ? last.changedAt : now },
    };
    const hasLasted = now - last.since >= lastingMs;
    if (status === 'failed' && hasLasted) return { outcome: 'failed', message: happened };
    const isLeft = status === 'unknown' || (status === 'needs-approval' && endsAtApproval);
    if ((isLeft && hasLasted) || now - last.changedAt >= patienceMs)
      return { outcome: 'uncertain', message: `olmscope has stopped waiting. ${happened}` };
    await delay(pause, undefined, { ref: false });
  }
}
