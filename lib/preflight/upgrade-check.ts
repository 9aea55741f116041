import type { Check, Found, Observation, Rule } from '@/lib/base/check/check';
import type { Subject } from '@/lib/base/check/finding';
import type { Generation } from '@/lib/state/operator';
import type { ClusterFacts } from './cluster-facts';
import type { UpgradeFinding } from './review';
import type { PlannedBundle, Rollout } from './rollout';

/** One bundle, the rollout that it is part of, and the cluster as that finds it. */
export interface BundleFacts {
  bundle: PlannedBundle;
  rollout: Rollout;
  cluster: ClusterFacts;
}

export type UpgradeCheck = Check<BundleFacts, UpgradeFinding>;
export type Seen = Observation<UpgradeFinding>;

interface BundleCheck extends Rule {
  /** The OLM that it is about. Both where absent. */
  under?: Generation;
  appliesTo?(facts: BundleFacts): boolean;
  run(facts: BundleFacts): Seen[];
}

/** Declares a check of what one bundle would do. Its findings are about that bundle. */
export function bundleCheck({ under, appliesTo, run, ...rule }: BundleCheck): UpgradeCheck {
  return {
    ...rule,
    appliesTo: (facts) => (!under || under === (facts.bundle.extension ? 'v1' : 'v0')) && (appliesTo?.(facts) ?? true),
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

/** OLM would fail. `brief` is the few words that a verdict has room for. */
export function fails(brief: string, summary: string, subject: Subject = {}): Found<UpgradeFinding> {
  return { subject, summary, brief, stopsOlm: true };
}

export function passes(why: string): Seen {
  return { passes: why };
}
