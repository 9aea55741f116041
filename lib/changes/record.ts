import { valueAt } from '@/lib/base/documents/paths';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import type { ClusterExtension } from '@/lib/base/kube/olm-v1';
import { findBundle, findPackage } from '@/lib/catalog/model';
import { ANNOTATIONS } from '@/lib/state/annotations';
import { contentsOf, subscribedCatalog } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject } from '@/lib/state/collection';
import { factsOfCsv } from '@/lib/state/csv';
import { findExtension } from '@/lib/state/extensions';
import type { HistoryRecord } from '@/lib/state/history';
import { movesOf } from '@/lib/state/plan';
import type { Change, Step } from './change';

/** What the history says of a change, besides who made it, why, and how it ended. */
export type Recorded = Pick<HistoryRecord, 'action' | 'namespace' | 'package' | 'from' | 'to' | 'reason'> & {
  /** Of a hold: the time in its note, by which a hold that still stands is known to be this one. */
  notedAt?: string;
};

type Touched = Pick<Recorded, 'namespace' | 'package' | 'to'>;

/**
 * One entry for each operator that the steps touch, so that no change can stay out of the history. A change that
 * touches none is kept in the namespace of its first object, or else in OLM's own.
 */
export function recordedOf(state: ClusterState, change: Change): Recorded[] {
  if (change.record) return [change.record];
  const kind = kindOf(change);
  const touched = change.steps.flatMap((step) => touchedBy(state, change, step));
  const operators = [...new Map(touched.map((each) => [`${each.namespace}/${each.package}`, each])).values()];
  if (operators.length > 0) return operators.map((operator) => ({ ...kind, ...operator }));
  const namespace = change.steps.find(({ target }) => target.namespace)?.target.namespace ?? state.globalNamespace;
  return namespace ? [{ ...kind, namespace }] : [];
}

function kindOf({ steps, expected = [] }: Change): Pick<Recorded, 'action' | 'reason' | 'notedAt'> {
  if (expected.some(({ kind }) => kind === 'problem-gone')) return { action: 'repair' };
  const written = (step: Step, annotation: string): unknown =>
    step.action === 'patch' ? valueAt(step.patch, ['metadata', 'annotations', annotation]) : undefined;
  const holds = steps.map((step) => written(step, ANNOTATIONS.hold));
  if (holds.every((hold) => hold === null)) return { action: 'release' };
  if (holds.every((hold) => typeof hold === 'string'))
    return { action: 'hold', reason: holds[0], notedAt: written(steps[0]!, ANNOTATIONS.heldAt) as string | undefined };
  const installs = steps.some(
    ({ action, target }) => action === 'create' && /^(Subscription|ClusterExtension)$/.test(target.type.kind),
  );
  return { action: installs ? 'install' : 'change' };
}

function touchedBy(state: ClusterState, change: Change, step: Step): Touched[] {
  const { type, namespace = '', name } = step.target;
  const created: KubeObject | undefined = step.action === 'create' ? step.object : undefined;
  switch (type.kind) {
    case 'Subscription': {
      const subscription = (created as Subscription | undefined) ?? findObject(state.subscriptions, namespace, name);
      const to = created && firstVersionOf(state, change, created as Subscription);
      return [{ namespace, package: subscription?.spec?.name ?? name, to }];
    }
    case 'ClusterExtension': {
      const spec = ((created as ClusterExtension | undefined) ?? findExtension(state, name)?.extension)?.spec;
      const { packageName = name, version } = spec?.source?.catalog ?? {};
      return spec?.namespace ? [{ namespace: spec.namespace, package: packageName, to: created && version }] : [];
    }
    case 'InstallPlan': {
      const plan = findObject(state.installPlans, namespace, name);
      return (plan ? movesOf(state, plan) : []).map((move) => ({ namespace, package: move.package ?? move.csv }));
    }
    case 'ClusterServiceVersion': {
      const csv = findObject(state.csvs, namespace, name);
      return [{ namespace, package: (csv && factsOfCsv(csv).packageName) ?? name }];
    }
    default:
      return [];
  }
}

function firstVersionOf(
  state: ClusterState,
  { expected = [] }: Change,
  subscription: Subscription,
): string | undefined {
  const csv = subscription.spec?.startingCSV ?? expected.flatMap((each) => ('csv' in each ? each.csv : []))[0];
  const catalog = contentsOf(state, subscribedCatalog(subscription));
  const pkg = catalog && findPackage(catalog, subscription.spec?.name ?? '');
  return pkg && csv ? findBundle(pkg, csv)?.version : undefined;
}
