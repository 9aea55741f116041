import { known, unknown, type Fact } from '@/lib/base/check/fact';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace, isKnown } from '@/lib/state/collection';
import { findCsv } from '@/lib/state/csv';
import { targetsOf } from '@/lib/state/install-modes';
import type { Move } from '@/lib/state/plan';
import type { BundleSetting } from './rollout';

/** What OLM's own objects say of the place that a bundle goes to. */
export function settingOf(state: ClusterState, namespace: string, move: Move): Omit<BundleSetting, 'shippedBefore'> {
  const subscription = inNamespace(state.subscriptions, namespace).find(({ metadata, spec }) =>
    move.subscription ? metadata.name === move.subscription : spec?.name === move.package,
  );
  const running = findCsv(state, namespace, move.replaces);
  return {
    namespace,
    move: { ...move, from: move.from ?? running?.spec?.version },
    current:
      move.replaces === undefined || isKnown(state.csvs, namespace)
        ? known(running)
        : unknown(state.csvs.reason ?? 'The CSVs here cannot be read.'),
    targets: targetsIn(state, namespace),
    config: subscription?.spec?.config,
  };
}

function targetsIn({ operatorGroups }: ClusterState, namespace: string): Fact<string[]> {
  if (!isKnown(operatorGroups, namespace)) {
    return unknown(operatorGroups.reason ?? 'The OperatorGroups here cannot be read.');
  }
  const groups = inNamespace(operatorGroups, namespace);
  if (groups.length !== 1) return unknown(`Namespace ${namespace} has ${groups.length} OperatorGroups, and needs one.`);
  const targets = targetsOf(groups[0]!);
  return targets?.length ? known(targets) : unknown('The OperatorGroup selects no namespace yet.');
}
