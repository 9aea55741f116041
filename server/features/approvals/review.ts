import { listOf } from '@/lib/base/text/words';
import { journeyOf } from '@/lib/features/approvals/journey';
import type { PlanReview, PlanSummary } from '@/lib/features/approvals/view';
import { concernsIn } from '@/lib/preflight/gate';
import { headlineOf, type Headline } from '@/lib/preflight/headline';
import { ANNOTATIONS, approvalOf } from '@/lib/state/annotations';
import { findManifest } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findCsv } from '@/lib/state/csv';
import { addressOf } from '@/lib/state/operator';
import { validityOf } from '@/lib/state/plan-validity';
import {
  proposalAt,
  reviewPending,
  rightToApprove,
  type PendingAddress,
  type PendingReview,
  type Proposal,
} from '@/server/gate/review-pending';
import type { Session } from '@/server/session/session';

export type Assessment = Pick<PlanSummary, 'verdict' | 'concerns' | 'window'>;

export function assess(review: PendingReview): Assessment {
  return { verdict: headlineOf(review), concerns: concernsIn(review.checks), window: review.window };
}

/** The one-line verdict on what waits at an address. */
export async function readVerdict(
  session: Session,
  state: ClusterState,
  address: PendingAddress,
): Promise<Headline | undefined> {
  const proposal = proposalAt(state, address);
  return proposal.isWaiting ? headlineOf(await reviewPending(session, state, proposal)) : undefined;
}

export async function reviewProposal(
  session: Session,
  state: ClusterState,
  proposal: Proposal,
): Promise<PlanReview & PendingReview> {
  const { plan, namespace } = proposal;
  const review = await reviewPending(session, state, proposal);
  return {
    ...review,
    verdict: headlineOf(review),
    validity: plan && validityOf(state, plan),
    journeys: plan ? review.bundles.map(({ move }) => journeyOf(state, namespace, move)) : [],
  };
}

/** The summary and the review are of the same version of the object, so what is approved is what was reviewed. */
export async function readPlanReview(
  session: Session,
  address: PendingAddress,
): Promise<{ plan: PlanSummary; review?: PlanReview }> {
  const state = await session.state();
  const proposal = proposalAt(state, address);
  const review = proposal.isWaiting ? await reviewProposal(session, state, proposal) : undefined;
  return { plan: await summarize(session, state, proposal, review && assess(review)), review };
}

export async function summarize(
  session: Session,
  state: ClusterState,
  proposal: Proposal,
  assessment: Assessment = { concerns: [] },
): Promise<PlanSummary> {
  const { generation, namespace, name, uid, fingerprint, moves, hold, isWaiting, plan, extension } = proposal;
  const { metadata } = plan ?? extension.extension;
  return {
    ...{ generation, namespace, name, uid, fingerprint, moves, hold, waiting: isWaiting },
    title: titleOf(state, proposal),
    to: extension && (isWaiting ? moves.at(-1)?.to : metadata.annotations?.[ANNOTATIONS.approvedVersion]),
    createdAt: plan?.metadata.creationTimestamp,
    phase: plan?.status?.phase,
    isApproved: plan ? Boolean(plan.spec?.approved) : !isWaiting,
    approval: approvalOf(plan ?? extension.extension),
    ...assessment,
    permission: await session.permission(rightToApprove(addressOf(proposal))),
  };
}

export function titleOf(state: ClusterState, proposal: Proposal): string {
  const { namespace, name, moves } = proposal;
  const span = (title: string, from?: string, to?: string): string => `${title} ${from ? `${from} → ` : ''}${to}`;
  if (proposal.extension) {
    const { hops, extension } = proposal;
    const last = hops.at(-1)?.bundle;
    return last ? span(last.csv?.displayName ?? name, extension.installed?.version, last.version) : name;
  }
  // The operator that someone asked for comes before its dependencies.
  const titles = moves
    .toSorted((a, b) => Number(!a.subscription) - Number(!b.subscription))
    .map((move) => {
      const listed = move.catalog && findManifest(state, move.catalog, move.package)?.status?.channels?.[0];
      const title = findCsv(state, namespace, move.replaces)?.spec?.displayName ?? listed?.currentCSVDesc?.displayName;
      return span(title || move.package || move.csv, move.from ?? move.replaces, move.to ?? move.csv);
    });
  return listOf(titles, 2) || `Plan ${name}`;
}
