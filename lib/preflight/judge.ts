import type { Fact } from '@/lib/base/check/fact';
import type { Move } from '@/lib/state/plan';
import { reviewAffects, type Affected } from './affects';
import { reviewCrds, type CrdReview } from './crds';
import { lossesIn, type Loss } from './data-loss';
import type { Evidence } from './evidence';
import { reviewPermissions, type PermissionReview } from './permissions';
import { CAUSES, type Cause, type ExtensionCause } from './predictions/causes';
import { causesWith, predict, type Check } from './predictions/predict';
import type { PlannedBundle, ResolvedStep, Rollout } from './rollout';
import { reviewWorkloads, type WorkloadChange } from './workloads';

export interface StepSummary extends Pick<ResolvedStep, 'index' | 'group' | 'version' | 'kind' | 'name' | 'origin'> {
  /** Why its manifest cannot be read. */
  error?: string;
}

/** What applying one bundle changes, and whether it will work. */
export interface BundleReview<Of extends Cause | ExtensionCause = Cause> {
  move: Move;
  checks: Check<Of>[];
  permissions: PermissionReview;
  crds: CrdReview[];
  workloads: Fact<WorkloadChange[]>;
  steps: StepSummary[];
  /** Why its manifests could not be read, in whole or in part. */
  unread?: string;
}

export interface Preflight {
  bundles: BundleReview[];
  /** Those of every bundle. */
  checks: Check[];
  willFail: Cause[];
  notChecked: Cause[];
  affects: Affected[];
  /** Why `affects` may be incomplete. */
  affectsNotChecked: string[];
  /** Steps that belong to no bundle, such as a catalog's pull secrets. */
  otherSteps: StepSummary[];
}

/** A rollout, the cluster as it finds it, and what the judge makes of the two. */
export interface JudgedHop {
  rollout: Rollout;
  evidence: Evidence;
  preflight: Preflight;
}

/** The one judge of a waiting plan, a later hop, an install, a reinstall, an extension and an edge in a catalog. */
export function judge(rollout: Rollout, evidence: Evidence, causes: readonly Cause[] = CAUSES): Preflight {
  const bundles = rollout.bundles.map((bundle) => {
    const checks = predict(bundle, evidence, rollout, causes);
    return { ...reviewChanges(bundle, evidence, lossesIn(checks)), checks };
  });
  const checks = bundles.flatMap((bundle) => bundle.checks);
  const reviewed = new Set(rollout.bundles.map(({ move }) => move.csv));
  return {
    bundles,
    checks,
    willFail: causesWith('fails', checks),
    notChecked: causesWith('not-checked', checks),
    ...reviewAffects(rollout.bundles, evidence),
    otherSteps: rollout.steps.filter(({ csv }) => !reviewed.has(csv)).map(summarizeStep),
  };
}

export function reviewChanges(bundle: PlannedBundle, evidence: Evidence, losses: Loss[]): Omit<BundleReview, 'checks'> {
  return {
    move: bundle.move,
    permissions: reviewPermissions(bundle, evidence),
    crds: reviewCrds(bundle, evidence, losses),
    workloads: reviewWorkloads(bundle),
    steps: bundle.steps.map(summarizeStep),
    unread: bundle.unread ?? (bundle.next.known ? undefined : bundle.next.reason),
  };
}

function summarizeStep({ index, group, version, kind, name, origin, manifest }: ResolvedStep): StepSummary {
  return { index, group, version, kind, name, origin, error: manifest.known ? undefined : manifest.reason };
}
