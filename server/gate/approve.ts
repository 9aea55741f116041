import { isFailure, isOutage } from '@/lib/base/errors';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { sayOnce } from '@/lib/base/text/words';
import { stakesOfLoss } from '@/lib/changes/backup';
import type { ApprovalResult, ShownPlan } from '@/lib/features/approvals/view';
import { gate, type Policy } from '@/lib/preflight/gate';
import { gapsOf } from '@/lib/preflight/review';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject, isKnown } from '@/lib/state/collection';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { extensionsIn } from '@/lib/state/extensions';
import { addressOf, type Generation } from '@/lib/state/operator';
import { needsOverride } from '@/lib/state/window';
import { withBackup } from '@/server/changes/backup';
import { objectionTo } from '@/server/changes/write-approval';
import { engineOf } from '@/server/engines/engines';
import { freshSession, outageIn } from '@/server/preflight/reads';
import { nextChange } from '@/server/session/next-change';
import type { Session } from '@/server/session/session';
import {
  proposalAt,
  reviewPending,
  rightToApprove,
  stateFor,
  type PendingAddress,
  type PendingReview,
} from './review-pending';

const CATCH_UP_MS = 1000;

/** What was shown, and on what terms it may pass. */
export interface ApprovalRequest extends ShownPlan, PendingAddress, Policy {
  /** Makes it an extension, as the namespace `-` does. */
  generation?: Generation;
  /** The ids of the concerns that a person has seen, and approves in spite of. */
  acknowledged?: readonly string[];
  reason?: string;
  ticket?: string;
  /** Decides, and writes nothing. */
  dryRun?: boolean;
}

export interface GateResult extends ApprovalResult {
  review?: PendingReview;
  /** Some read failed in a way that passes, so another try may be able to look. */
  metOutage?: boolean;
}

/** The one way to approve, under either OLM: it reads every fact anew, asks the gate, and writes through the engine. */
export async function approve(session: Session, request: ApprovalRequest): Promise<GateResult> {
  const { reason, ticket, acknowledged = [], dryRun } = request;
  const address = { ...addressOf(request), to: request.to };
  const denial = dryRun ? undefined : await denialOf(session, address);
  if (denial) return denial;

  const fresh = freshSession(session);
  const state = await stateFor(fresh, address);
  const change = changeSince(request, address, state);
  if (change) return change;
  const proposal = proposalAt(state, address);
  if (!proposal.isWaiting) return unapproved('changed', `${address.name} no longer waits.`);
  // Its spec stays the same when its catalog gains a version, so only `to` says which one was shown.
  if (proposal.extension && address.to === undefined && !dryRun)
    return unapproved('refused', `Name the version that ${address.name} is to go to.`);

  const review = await reviewPending(fresh, state, proposal, request);
  const { verdict, concerns, open } = gate(review, request, acknowledged);
  const { window, dataLoss, before } = review;
  const shut = needsOverride(window) ? window : undefined;
  const found = { concerns, window: shut, dataLoss, review, metOutage: outageIn(fresh) };
  if (verdict !== 'go') {
    const final = open.filter(({ override }) => override === 'none');
    const message = sayOnce((verdict === 'ask' ? open : final).map(({ summary }) => summary)).join(' ');
    if (verdict === 'ask') return { outcome: 'needs-confirmation', message, ...found };
    const isHeld = final.some(({ rule }) => rule === 'held');
    const outcome = isHeld ? 'held' : final.every(({ isPassing }) => isPassing) ? 'unavailable' : 'refused';
    return { ...unapproved(outcome, message), ...found };
  }
  if (dryRun) return { outcome: 'previewed', message: 'It would be approved.', ...found };

  const to = proposal.extension && proposal.moves.at(-1)!.to;
  const allowed = gapsOf(review.checks).flatMap(({ rule }) => (request.allowUnchecked?.includes(rule) ? rule : []));
  const accepted = [...concerns.map(({ id }) => id), ...allowed];
  const note = {
    reason,
    ticket,
    windowOverride: shut && request.windowOverride?.trim(),
    acknowledged: accepted.length > 0 ? accepted : undefined,
  };
  const written = await withBackup(fresh, dataLoss ? stakesOfLoss(dataLoss) : [], () =>
    engineOf(proposal).approve(fresh, { ...proposal, to, before }, note),
  );
  if (written.outcome === 'approved') await catchUp(session, request, address);
  return { ...found, ...written };
}

function unapproved(outcome: ApprovalResult['outcome'], message: string): ApprovalResult {
  return { outcome, message: `${message} Nothing was approved.` };
}

/** Stale data, or an access review that got no answer, passes. A missing right does not. */
async function denialOf(session: Session, address: PendingAddress): Promise<ApprovalResult | undefined> {
  const right = rightToApprove(address);
  const permission = await session.permission(right);
  if (permission.allowed) return undefined;
  const passes = !session.info.readOnlyReason && (await session.cluster.can(right).catch(isOutage));
  return { outcome: passes ? 'unavailable' : 'refused', message: permission.reason };
}

/** Why what is there is not what was shown, or cannot be read. */
function changeSince(shown: ShownPlan, address: PendingAddress, state: ClusterState): ApprovalResult | undefined {
  const { namespace, name } = address;
  const isExtension = namespace === EXTENSION_NAMESPACE;
  const list = isExtension ? extensionsIn(state) : state.installPlans;
  if (!isKnown(list, isExtension ? undefined : namespace))
    return unapproved(list.status === 'failed' ? 'unavailable' : 'refused', list.reason ?? 'It cannot be read.');
  if (!isExtension) {
    const objection = objectionTo(shown, findObject(state.installPlans, namespace, name));
    // A hold is for the gate to weigh.
    return objection?.outcome === 'held' ? undefined : objection;
  }
  const { uid = '', generation = 0 } = findObject(extensionsIn(state), undefined, name)?.metadata ?? { uid: null };
  if (uid !== shown.uid) return unapproved('changed', `Extension ${name} has been deleted or replaced.`);
  if (String(generation) !== shown.fingerprint)
    return unapproved('changed', `Extension ${name} has been edited since it was shown.`);
  try {
    proposalAt(state, address);
    return undefined;
  } catch (error) {
    if (!isFailure(error)) throw error;
    return unapproved('changed', error.message);
  }
}

/** Whoever has approved reads next, and must not be shown it waiting. A watch that lags is started again. */
async function catchUp(session: Session, shown: ShownPlan, address: PendingAddress): Promise<void> {
  const isSeenSoon = async (): Promise<boolean> => {
    for (const deadline = Date.now() + CATCH_UP_MS; Date.now() < deadline;) {
      const change = nextChange(session, undefined);
      const isSeen = changeSince(shown, { ...address, to: undefined }, await session.state()) !== undefined;
      if (!isSeen) await change.within(deadline - Date.now());
      change.stop();
      if (isSeen) return true;
    }
    return false;
  };
  if (await isSeenSoon()) return;
  session.relist(address.namespace === EXTENSION_NAMESPACE ? CLUSTER_EXTENSIONS : RESOURCES.installPlans);
  await isSeenSoon();
}
