import { createHash } from 'node:crypto';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { reviewOf } from '@/lib/features/approvals/review';
import type { PlanReview } from '@/lib/features/approvals/view';
import type { ClusterState } from '@/lib/state/cluster-state';
import { preflightPlan } from '@/server/preflight/preflight';
import type { Session } from '@/server/session/session';

const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

export async function reviewPlan(session: Session, state: ClusterState, plan: InstallPlan): Promise<PlanReview> {
  return reviewOf(state, plan, await preflightPlan(session, state, plan), digest);
}
