import type { Check, Found, Observation, Rule } from '@/lib/base/check/check';
import { unknown } from '@/lib/base/check/fact';
import type { Subject } from '@/lib/base/check/finding';
import type { InstallPlan } from '@/lib/base/kube/olm';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import type { ExtensionModel } from '@/lib/state/extensions';
import type { Generation } from '@/lib/state/operator';
import type { WindowStatus } from '@/lib/state/window';
import type { ClusterFacts } from './cluster-facts';
import type { Policy } from './gate';
import type { BundleChanges, UpgradeFinding } from './review';
import type { PlannedBundle, Rollout } from './rollout';
import type { Installer } from './v1/installer';

/** One bundle, the rollout that it is part of, and the cluster as that finds it. */
export interface BundleFacts {
  bundle: PlannedBundle;
  rollout: Rollout;
  cluster: ClusterFacts;
}

/** What waits for approval, and the terms on which it is to be approved now. */
export interface ApprovalFacts {
  state: ClusterState;
  /** It has one of these two. */
  plan?: InstallPlan;
  extension?: ExtensionModel;
  bundles: BundleChanges[];
  window: WindowStatus;
  policy: Policy;
  /** The installer account that the approval gives more rights. */
  grantsTo?: Installer;
}

export interface UpgradeCheck extends Check<BundleFacts | ApprovalFacts, UpgradeFinding> {
  of: 'bundle' | 'approval';
}

export type Seen = Observation<UpgradeFinding>;

interface Declared<Facts> extends Rule {
  /** The OLM that it is about. Both where absent. */
  under?: Generation;
  appliesTo?(facts: Facts): boolean;
  run(facts: Facts): Seen[];
}

/** Declares a check of what one bundle would do. Its findings are about that bundle. */
export function bundleCheck({ under, appliesTo, run, ...rule }: Declared<BundleFacts>): UpgradeCheck {
  return {
    ...rule,
    of: 'bundle',
    appliesTo: (facts) => 'bundle' in facts && isUnder(under, facts.bundle) && (appliesTo?.(facts) ?? true),
    run: (facts: BundleFacts) => {
      const { package: name, csv: bundle } = facts.bundle.move;
      return run(facts).map((seen): Seen => {
        if ('passes' in seen) return seen;
        if (!('known' in seen)) return { ...seen, subject: { package: name, bundle, ...seen.subject } };
        // A recording or a catalog may lack any fact about a cluster, but the manifests can always be supplied.
        return facts.cluster.isRecording && !seen.rule ? { ...seen, isOutOfReach: true } : seen;
      });
    },
  };
}

/** Declares a check of whether an upgrade may be approved now, whatever its bundles do. */
export function approvalCheck({ under, appliesTo, run, ...rule }: Declared<ApprovalFacts>): UpgradeCheck {
  return {
    ...rule,
    of: 'approval',
    appliesTo: (facts) => 'policy' in facts && isUnder(under, facts) && (appliesTo?.(facts) ?? true),
    run,
  };
}

function isUnder(generation: Generation | undefined, { extension }: { extension?: unknown }): boolean {
  return !generation || generation === (extension ? 'v1' : 'v0');
}

/** A hold or a pin may be on a Subscription. */
export function unreadSubscriptions({ state: { subscriptions }, plan }: ApprovalFacts): Seen[] {
  if (!plan || isKnown(subscriptions, plan.metadata.namespace)) return [];
  return [unknown(subscriptions.reason ?? 'The Subscriptions here cannot be read.')];
}

/** OLM would fail. `brief` is the few words that a verdict has room for. */
export function fails(brief: string, summary: string, subject: Subject = {}): Found<UpgradeFinding> {
  return { subject, summary, brief, stopsOlm: true };
}

export function passes(why: string): Seen {
  return { passes: why };
}
