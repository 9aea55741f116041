import type { Unchecked } from '@/lib/base/check/check';
import type { Finding } from '@/lib/base/check/finding';
import type { Permission, Right } from '@/lib/base/kube/access';
import type { KubeObject, ObjectId } from '@/lib/base/kube/objects';
import type { ObjectRef } from '@/lib/base/kube/resources';
import type { DataLoss } from '@/lib/preflight/data-loss';
import type { CatalogId } from '@/lib/state/cluster-state';
import type { Backup } from './backup';
import type { CommandLine } from './command-line';
import type { Expectation } from './expectation';
import type { Overwritten } from './merge-patch';
import type { Recorded } from './record';
import type { Restart } from './restarts';

/** The object must still be the one that was shown. */
export interface Preconditions {
  uid?: string;
  resourceVersion?: string;
}

export type Step = {
  /** What the step does, as a sentence for the dialog. */
  words: string;
  target: ObjectRef;
} & (
  | { action: 'create'; object: KubeObject }
  /** The object's own `resourceVersion` is the precondition. */
  | { action: 'replace'; object: KubeObject }
  /** A JSON merge patch. It is written only while the fields in `overwrites` still hold what was shown. */
  | {
      action: 'patch';
      patch: Record<string, unknown>;
      preconditions?: Preconditions;
      overwrites?: Overwritten[];
      /** The next step starts only once the object holds this value. */
      until?: { path: string[]; value: string };
    }
  /** With `wait`, the next step starts only once the object is gone, finalizers included. With `orphan`, what it owns stays. */
  | { action: 'delete'; preconditions?: Preconditions; wait?: boolean; orphan?: boolean }
);

/** The plan that brings back an operator which a change has stopped. No plan that differs from it is approved. */
export interface AwaitedPlan {
  /** As a last step, for the dialog. */
  words: string;
  namespace: string;
  /** The operator's own comes first. `catalog` is `NAMESPACE/NAME`. */
  bundles: { csv: string; catalog?: string; image?: string }[];
  /** Its bundles could not be read beforehand, so the plan is checked once it is there. */
  isUnchecked?: boolean;
}

/** A long change in three lines. */
export interface Brief {
  happens: string;
  lost: string;
  undo: string;
  /** The consequences that these lines sum up, or that every such change has. Any other is shown beside them. */
  covers?: string[];
}

/**
 * A write as a value: it can be shown, dry-run and applied. All of it but the attachments must match its preview when
 * it is applied, so it must not depend on the clock or on a status that keeps changing.
 */
export interface Change {
  title: string;
  brief?: Brief;
  steps: Step[];
  /** What follows from it, such as an operator that stops. */
  consequences?: string[];
  /** What its own checks found, and could not look at. A command needs each acknowledged by its rule. */
  findings?: Finding[];
  unchecked?: Unchecked[];
  /** What goes with the steps although no step names it, such as a CRD's resources. */
  alsoDeletes?: ObjectId[];
  /** What the upgrade that it brings takes from stored resources. */
  dataLoss?: DataLoss;
  /** What must be seen afterwards for the change to count as a success. */
  expected?: Expectation[];
  /** After the last step, the server approves this plan and waits for the operator to run. */
  approves?: AwaitedPlan;
  /** A catalog that OLM reads anew because of it. It then holds the `same`, what has been `read` ahead, or anything. */
  reloads?: CatalogId & { contents: 'same' | 'read' | 'unread' };
  /** Operators that it may restart although its steps do not show it, as through a catalog. */
  restarts?: Restart[];
  /** The reason to override a maintenance window, where the change's own input holds one. */
  windowOverride?: string;
  /** How the history names the change, where its steps do not tell. */
  record?: Recorded;
  /** Why it may not be applied, and what to do instead. */
  refusal?: string;
  /** Rights that the user needs after the last step. `purpose` completes "you must", as in "approve the plan". */
  laterRights?: { right: Right; purpose: string }[];
  /** Text that must be typed before a destructive change is applied. The server checks it too. */
  confirmByTyping?: string;
  /** Manifests worth keeping: a deleted Subscription to restore, or an edit to commit to git. */
  attachments?: { title: string; object: KubeObject }[];
}

export interface StepResult {
  /** `unchecked` is a dry-run step that depends on an earlier one; `uncertain` is a write that could not be looked up. */
  outcome: 'done' | 'failed' | 'not-run' | 'unchecked' | 'uncertain';
  message?: string;
}

export interface ChangeResult {
  ok: boolean;
  /** One for each step, in order. */
  steps: StepResult[];
  /** The custom resources that were at stake, as they were just before the first step. */
  backup?: Backup;
  /** How far `approves` has got. While it is `pending`, the server goes on with it. */
  comeback?: Comeback;
}

/** How a change has ended, once olmscope has followed it. */
export interface Ended extends Comeback {
  outcome: 'done' | 'failed' | 'uncertain';
}

export interface Comeback {
  outcome: 'done' | 'pending' | 'failed' | 'uncertain';
  message: string;
}

/** A shut maintenance window or a hold, on an operator that the change restarts. Only a reason overrides it. */
export interface Objection {
  kind: 'window' | 'hold';
  message: string;
}

/** What the change dialog shows before anything is written. */
export interface ChangePreview {
  change: Change;
  /** Sent back with the dry run and the write, so that only what was shown is applied. */
  fingerprint: string;
  /** One for each step. */
  commands: string[];
  /** The whole change as a command of olmscope's, where it has one. */
  commandLine?: CommandLine;
  permission: Permission;
  objections: Objection[];
  /** Where the change will be recorded with its ticket and reason, or why it cannot be. */
  history?: { isKept: boolean; message: string };
}
