import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { memoize } from '@/lib/base/memoize';
import { giveWay } from '@/lib/base/turns';
import type { Inbox, PlanSummary } from '@/lib/features/approvals/view';
import type { Revision } from '@/lib/state/changes-since';
import type { ClusterState } from '@/lib/state/cluster-state';
import { freshnessOf, isKnownWhereReadable } from '@/lib/state/collection';
import { countWaitingExtensions, extensionModels, extensionsIn } from '@/lib/state/extensions';
import { holdOnPlan, waitingPlans } from '@/lib/state/plan';
import {
  proposalAt,
  proposalOfExtension,
  proposalOfPlan,
  reviewPending,
  type PendingAddress,
  type Proposal,
} from '@/server/gate/review-pending';
import { KEEP } from '@/server/preflight/reads';
import type { Session } from '@/server/session/session';
import { assess, summarize, type Assessment } from './review';

/** A list waits this long for a review. A slower one goes on, and the next request finds it done. */
const PATIENCE_MS = 300;
const REVIEWS_AT_ONCE = 4;
/** A review costs some thirty requests, so the more plans wait, the longer each one's is trusted. */
const TRUSTED_MS_FOR_EACH_PLAN = 3000;
const MAX_TRUSTED_MS = 300_000;

export interface InboxQuery {
  namespace?: string;
  /** Lists and reviews only this many. With no `page`, they are the first of those that are not held. */
  limit?: number;
  page?: number;
}

/** What waits under either OLM: the extensions, then the plans from the oldest, and last all that is held. */
export async function readInbox(session: Session, { namespace, limit, page }: InboxQuery = {}): Promise<Inbox> {
  const state = await session.state();
  const models = extensionModels(state, namespace);
  const all = [
    ...models
      .filter(({ isWaiting }) => isWaiting)
      .map((model) => ({ hold: model.hold, propose: () => proposalOfExtension(model) })),
    ...waitingPlans(state, namespace).map((plan) => ({
      hold: holdOnPlan(state, plan),
      propose: () => proposalOfPlan(state, plan),
    })),
  ];
  const [unheld, held] = [all.filter(({ hold }) => !hold), all.filter(({ hold }) => hold)];
  const size = limit ?? Math.max(all.length, 1);
  const shown = Math.max(1, Math.min(page ?? 1, Math.ceil(all.length / size)));
  const listed = (limit && !page ? unheld : [...unheld, ...held]).slice((shown - 1) * size, shown * size);
  const summaries = await Promise.all(listed.map(({ propose }) => summarizeSoon(session, state, propose())));

  const { status, reason } = extensionsIn(state);
  const unresolved = models.flatMap(({ resolution, installed, filter }) =>
    resolution.outcome === 'unknown' && installed && filter.version ? resolution.reason : [],
  );
  return {
    plans: summaries.filter(({ generation }) => generation === 'v0'),
    extensions: summaries.filter(({ generation }) => generation === 'v1'),
    counts: { waiting: unheld.length, held: held.length },
    page: shown,
    freshness: freshnessOf(state.installPlans),
    gaps: [...new Set([...(status === 'failed' && reason ? [reason] : []), ...unresolved])],
  };
}

/** What is held needs nobody's attention. The count is null where the plans cannot be read. */
export async function countWaiting(
  session: Session,
  { namespace }: { namespace?: string },
): Promise<{ count: number | null }> {
  const state = await session.state();
  if (!isKnownWhereReadable(state.installPlans, namespace)) return { count: null };
  const plans = waitingPlans(state, namespace).filter((plan) => !holdOnPlan(state, plan));
  return { count: plans.length + countWaitingExtensions(state, namespace) };
}

export async function readPlanSummary(session: Session, address: PendingAddress): Promise<PlanSummary> {
  const state = await session.state();
  return summarizeSoon(session, state, proposalAt(state, { ...address, to: undefined }));
}

async function summarizeSoon(session: Session, state: ClusterState, proposal: Proposal): Promise<PlanSummary> {
  const assessment = proposal.isWaiting ? await recentAssessment(session, state, proposal) : undefined;
  return summarize(session, state, proposal, assessment);
}

interface Remembered {
  assessment?: Assessment;
  /** No change up to this one has shown in its namespace. */
  revision: Revision;
  until: number;
  underWay?: Promise<void>;
}

const memoryOf = memoize<Session, { byObject: WeakMap<object, Remembered>; inTurn: LimitFunction }>(() => ({
  byObject: new WeakMap(),
  inTurn: pLimit(REVIEWS_AT_ONCE),
}));

/**
 * Lists load after every event, so what waits is reviewed again only after a change that shows in its namespace, or
 * once what was read without a watch has aged. An approval never relies on this.
 */
async function recentAssessment(
  session: Session,
  state: ClusterState,
  proposal: Proposal,
): Promise<Assessment | undefined> {
  const { byObject, inTurn } = memoryOf(session);
  const object = proposal.plan ?? proposal.extension;
  if (!byObject.has(object)) byObject.set(object, { revision: session.revision, until: 0 });
  const kept = byObject.get(object)!;
  const review = async (): Promise<void> => {
    await giveWay();
    kept.assessment = assess(await reviewPending(session, state, proposal));
    kept.until = Date.now() + trustedMs(state);
  };

  // One that is under way may have begun before the latest change.
  if (kept.underWay) await briefly(kept.underWay);
  if (!kept.underWay) {
    const { revision, namespaces } = session.changesSince(kept.revision);
    kept.revision = revision;
    // A verdict that has only aged stays on screen until the next one is ready.
    if (!namespaces || namespaces.includes(proposal.namespace)) [kept.assessment, kept.until] = [undefined, 0];
    if (Date.now() >= kept.until)
      await briefly((kept.underWay = inTurn(review).finally(() => (kept.underWay = undefined))));
  }
  if (kept.underWay) session.replies.noteUnwatchedRead();
  return kept.assessment;
}

/** Drawn at random, so that the reviews of a long list do not all fall due together. */
function trustedMs(state: ClusterState): number {
  const longest = Math.min(waitingPlans(state).length * TRUSTED_MS_FOR_EACH_PLAN, MAX_TRUSTED_MS);
  return Math.max(KEEP.briefly, (longest * (1 + Math.random())) / 2);
}

function briefly(work: Promise<void>): Promise<void> {
  return Promise.race([work, sleep(PATIENCE_MS, undefined, { ref: false })]);
}
