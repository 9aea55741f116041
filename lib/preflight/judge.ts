import { runChecks } from '@/lib/base/check/check';
import { checks } from './checks';
import dataLossCheck, { findDataLoss } from './checks/data-loss';
import type { ClusterFacts } from './cluster-facts';
import { reviewCrds } from './crds';
import type { Loss } from './data-loss';
import { reviewPermissions } from './permissions';
import {
  mergeResults,
  reviewOf,
  type BundleChanges,
  type BundleReview,
  type Review,
  type StepSummary,
  type UpgradeResult,
} from './review';
import type { PlannedBundle, ResolvedStep, Rollout } from './rollout';
import type { ApprovalFacts } from './upgrade-check';
import { reviewWorkloads } from './workloads';

export const UPGRADE_RULES = checks.map(({ rule }) => rule);
export const BUNDLE_RULES = checks.filter(({ of }) => of === 'bundle').map(({ rule }) => rule);

/** A rollout, the cluster as it finds it, and the review of the two. */
export interface JudgedHop {
  rollout: Rollout;
  cluster: ClusterFacts;
  review: Review;
}

/** The one judge of a waiting plan, a later hop, an install, a reinstall, an extension and an edge in a catalog. */
export function judge(rollout: Rollout, cluster: ClusterFacts, skips: readonly string[] = []): Review {
  const chosen = checks.filter(({ rule }) => !skips.includes(rule));
  const bundles = rollout.bundles.map((bundle): BundleReview => {
    const results = mergeResults(runChecks(chosen, { bundle, rollout, cluster }));
    const mayLose = results.some(({ rule, outcome }) => rule === dataLossCheck.rule && outcome !== 'passes');
    const dataLoss = mayLose ? findDataLoss(bundle, cluster).dataLoss : undefined;
    return { ...reviewChanges(bundle, cluster, dataLoss?.losses ?? []), checks: results, dataLoss };
  });
  const reviewed = new Set(rollout.bundles.map(({ move }) => move.csv));
  const otherSteps = rollout.steps.filter(({ csv }) => !reviewed.has(csv)).map(summarizeStep);
  return reviewOf(rollout.bundles.some(({ extension }) => extension) ? 'v1' : 'v0', bundles, otherSteps);
}

/** The checks of approving it now: holds, pins, windows and the like. */
export function judgeApproval(facts: ApprovalFacts): UpgradeResult[] {
  return runChecks(checks, facts);
}

export function reviewChanges(bundle: PlannedBundle, cluster: ClusterFacts, losses: Loss[]): BundleChanges {
  return {
    move: bundle.move,
    permissions: reviewPermissions(bundle, cluster),
    crds: reviewCrds(bundle, cluster, losses),
    workloads: reviewWorkloads(bundle),
    steps: bundle.steps.map(summarizeStep),
    unread: bundle.unread ?? (bundle.next.known ? undefined : bundle.next.reason),
  };
}

function summarizeStep({ index, group, version, kind, name, origin, manifest }: ResolvedStep): StepSummary {
  return { index, group, version, kind, name, origin, error: manifest.known ? undefined : manifest.reason };
}
