import type { Permission } from '@/lib/base/kube/access';
import type { Backup } from '@/lib/changes/backup';
import type { Headline } from '@/lib/preflight/headline';
import type { BundleReview, StepSummary, UpgradeResult } from '@/lib/preflight/review';
import type { Note } from '@/lib/state/annotations';
import type { Freshness } from '@/lib/state/collection';
import type { Move } from '@/lib/state/plan';
import type { PlanValidity } from '@/lib/state/plan-validity';
import type { WindowStatus } from '@/lib/state/window';
import type { Concern } from './concerns';
import type { Journey } from './journey';

/** A plan as it was on the screen. Nothing else is ever approved. */
export interface ShownPlan {
  namespace: string;
  name: string;
  uid: string;
  /** A digest of the plan's steps. */
  fingerprint: string;
}

export interface PlanSummary extends ShownPlan {
  createdAt?: string;
  phase?: string;
  waiting: boolean;
  moves: Move[];
  hold?: Note;
  approval?: Note;
  /** Absent while the review is still running, and once the plan no longer waits. */
  verdict?: Headline;
  concerns: Concern[];
  /** Absent once the plan no longer waits. */
  window?: WindowStatus;
  permission: Permission;
}

export interface Inbox {
  plans: PlanSummary[];
  /** Of all the plans, also where only some are listed. A held plan does not count as waiting. */
  counts: { waiting: number; held: number };
  freshness: Freshness;
}

/** All that a plan does to one operator. */
export interface OperatorReview extends BundleReview {
  /** The phase of the CSV that it replaces, unless that is Succeeded. OLM starts no successor until it is. */
  predecessorPhase?: string;
  journey: Journey;
}

export interface PlanReview {
  standing: PlanValidity;
  verdict: Headline;
  concerns: Concern[];
  operators: OperatorReview[];
  /** Steps that belong to none of the plan's CSVs, such as a catalog's pull secrets. */
  otherSteps: StepSummary[];
  checks: UpgradeResult[];
}

export interface ApprovalResult {
  /** `uncertain` is a write whose reply was lost, and that could not be looked up. */
  outcome: 'approved' | 'already-approved' | 'needs-confirmation' | 'changed' | 'held' | 'refused' | 'uncertain';
  message: string;
  concerns?: Concern[];
  /** The maintenance window that is shut, and that only a reason overrides. */
  window?: WindowStatus;
  /** The resources that were at stake, as they were just before the approval. */
  backup?: Backup;
}
