import type { Permission } from '@/lib/base/kube/access';
import type { Backup } from '@/lib/changes/backup';
import type { DataLoss } from '@/lib/preflight/data-loss';
import type { Concern } from '@/lib/preflight/gate';
import type { Headline } from '@/lib/preflight/headline';
import type { Review } from '@/lib/preflight/review';
import type { Note } from '@/lib/state/annotations';
import type { Freshness } from '@/lib/state/collection';
import type { Generation } from '@/lib/state/operator';
import type { Move } from '@/lib/state/plan';
import type { PlanValidity } from '@/lib/state/plan-validity';
import type { WindowStatus } from '@/lib/state/window';
import type { Journey } from './journey';

/** A plan or an extension as it was on the screen. Nothing else is ever approved. */
export interface ShownPlan {
  namespace: string;
  name: string;
  uid: string;
  /** A digest of the plan's steps, or the generation of the extension's spec. */
  fingerprint: string;
}

/** A plan or an extension's next version, as a list shows it. */
export interface PlanSummary extends ShownPlan {
  generation: Generation;
  /** Such as "Grafana Operator 5.21.2 → 5.22.2". */
  title: string;
  /** The version that an extension would go to. */
  to?: string;
  createdAt?: string;
  phase?: string;
  waiting: boolean;
  isApproved: boolean;
  moves: Move[];
  hold?: Note;
  approval?: Note;
  /** Absent while the review is still running, and once it no longer waits. */
  verdict?: Headline;
  /** What Approve would ask about. */
  concerns: Concern[];
  /** Absent once it no longer waits. */
  window?: WindowStatus;
  permission: Permission;
}

export interface Inbox {
  plans: PlanSummary[];
  extensions: PlanSummary[];
  /** Of all that waits, also where only a page is listed. What is held does not count as waiting. */
  counts: { waiting: number; held: number };
  page: number;
  freshness: Freshness;
  /** Why extensions may be missing. */
  gaps: string[];
}

export interface PlanReview extends Review {
  verdict: Headline;
  /** Under OLM v0: whether it would still write this plan, and where each move lies on its operator's way. */
  validity?: PlanValidity;
  journeys: Journey[];
}

export interface ApprovalResult {
  /** `uncertain` is a write whose reply was lost, and that could not be looked up. `unavailable` wrote nothing: try again. */
  outcome:
    | 'approved'
    | 'already-approved'
    | 'previewed'
    | 'needs-confirmation'
    | 'changed'
    | 'held'
    | 'refused'
    | 'unavailable'
    | 'uncertain';
  message: string;
  concerns?: Concern[];
  /** The maintenance window that is shut, and that only a reason overrides. */
  window?: WindowStatus;
  dataLoss?: DataLoss;
  /** The resources that were at stake, as they were just before the approval. */
  backup?: Backup;
}
