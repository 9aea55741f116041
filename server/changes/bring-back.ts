import { setTimeout as delay } from 'node:timers/promises';
import { isFailure } from '@/lib/base/errors';
import type { InstallPlan } from '@/lib/base/kube/olm';
import type { AwaitedPlan, Change, Comeback } from '@/lib/changes/change';
import { observeOperatorRuns, type NamespaceObjects } from '@/lib/changes/observe';
import { FOLLOW_LIMIT_MS } from '@/lib/changes/patience';
import { differenceFrom } from '@/lib/changes/reinstall';
import { describeHarms } from '@/lib/features/doctor/repairs/judge';
import { exceeds, lossesIn } from '@/lib/preflight/data-loss';
import { comparePlans, isWaiting, movesOf } from '@/lib/state/plan';
import { preflightPlan } from '@/server/preflight/preflight';
import { freshSession } from '@/server/preflight/reads';
import { shownOf } from '@/server/preflight/shown';
import type { Session } from '@/server/session/session';
import type { ChangeNote } from './history';
import { readNamespaceObjects } from './observe-outcome';
import { writeApproval } from './write-approval';

const POLL_MS = 500;
const MAX_POLL_MS = 3000;

export interface BringBack {
  change: Change & { approves: AwaitedPlan };
  /** The uids of the plans from before the change. One of them may install the same CSV. */
  earlier: Set<string | undefined>;
  note: ChangeNote;
  patienceMs?: number;
}

/** Waits for the plan that follows a change, approves it if it is the one previewed, and waits for the operator to run. */
export async function bringBack(session: Session, request: BringBack): Promise<Comeback> {
  const { change, earlier, patienceMs = FOLLOW_LIMIT_MS } = request;
  const { namespace, bundles } = change.approves;
  const { csv } = bundles[0]!;
  const deadline = Date.now() + patienceMs;
  let seen = 'OLM has not written a plan for it yet.';

  const look = async (all: NamespaceObjects): Promise<Comeback | undefined> => {
    const plans = all.plans.filter(({ metadata }) => !earlier.has(metadata.uid)).sort(comparePlans);
    const plan = plans.find(({ spec }) => spec?.clusterServiceVersionNames?.includes(csv));
    const { status, happened } = observeOperatorRuns({ ...all, plans }, { csv });
    seen = happened;
    if (!plan) return undefined;
    if (isWaiting(plan)) return approve(session, plan, request);
    if (plan.status?.phase === 'Failed') return { outcome: 'failed', message: happened };
    return status === 'met' ? { outcome: 'done', message: `${csv} runs again.` } : undefined;
  };

  for (let pause = POLL_MS; Date.now() < deadline; pause = Math.min(pause * 1.2, MAX_POLL_MS)) {
    try {
      const end = await look(await readNamespaceObjects(session.cluster, namespace));
      if (end) return end;
    } catch (error) {
      if (!isFailure(error)) throw error;
      seen = error.message;
    }
    await delay(pause, undefined, { ref: false });
  }
  return { outcome: 'uncertain', message: `${csv} does not run yet, and olmscope has stopped waiting. ${seen}` };
}

/** Gives nothing where the wait goes on: the plan is approved, or must be read again. */
async function approve(
  session: Session,
  plan: InstallPlan,
  { change, note }: BringBack,
): Promise<Comeback | undefined> {
  const left = (why: string): Comeback => ({
    outcome: 'failed',
    message: `${why} The operator is stopped until you review that plan and approve it.`,
  });
  const state = await session.state();
  const { name } = plan.metadata;
  const difference = differenceFrom(change.approves, plan, movesOf(state, plan));
  if (difference) return left(`Plan ${name} is not the one that was previewed: it ${difference}.`);
  const preflight = await preflightPlan(freshSession(session), state, plan);
  const harms = change.approves.isUnchecked && describeHarms(preflight);
  if (harms) return left(`Plan ${name} would go wrong. ${harms}`);
  if (exceeds(lossesIn([preflight]), change.dataLoss?.losses ?? []))
    return left(`Plan ${name} loses data that its preview did not name.`);
  const reason = note.reason ? `${change.title}: ${note.reason}` : change.title;
  const { outcome, message } = await writeApproval(session, shownOf(plan), reason, {
    ticket: note.ticket,
    windowOverride: note.windowOverride,
  });
  return outcome === 'refused' || outcome === 'held' ? left(message) : undefined;
}
