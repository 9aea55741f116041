import type { InstallPlan } from '@/lib/base/kube/olm';
import { headlineOf } from '@/lib/preflight/headline';
import type { Review } from '@/lib/preflight/review';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findCsv } from '@/lib/state/csv';
import { validityOf } from '@/lib/state/plan-validity';
import { concernsOf, type Digest } from './concerns';
import { journeyOf } from './journey';
import type { PlanReview } from './view';

/** A plan's preflight, set among the other plans and the route of its namespace. */
export function reviewOf(state: ClusterState, plan: InstallPlan, preflight: Review, digest: Digest): PlanReview {
  const { namespace = '' } = plan.metadata;
  const { bundles, otherSteps, checks } = preflight;
  const standing = validityOf(state, plan);
  const operators = bundles.map((bundle) => {
    const phase = findCsv(state, namespace, bundle.move.replaces)?.status?.phase;
    const predecessorPhase = phase === 'Succeeded' ? undefined : phase;
    return { ...bundle, predecessorPhase, journey: journeyOf(state, namespace, bundle.move) };
  });
  const concerns = concernsOf(state, plan, standing, preflight, digest);
  return {
    standing,
    verdict: headlineOf(preflight, standing),
    concerns,
    operators,
    otherSteps,
    checks,
  };
}
