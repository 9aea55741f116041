import { apply as mergePatch } from 'tiny-merge-patch';
import { valueAt } from '@/lib/base/documents/paths';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { ANNOTATIONS, holdOf, type Note } from '@/lib/state/annotations';
import { isManual } from '@/lib/state/approval-mode';
import type { ClusterState } from '@/lib/state/cluster-state';
import {
  clusterCatalogsIn,
  extensionModel,
  extensionModels,
  findExtension,
  type ExtensionModel,
} from '@/lib/state/extensions';
import { namespaceModel, type InstalledOperator, type NamespaceModel } from '@/lib/state/namespace-model';
import type { OperatorId } from '@/lib/state/operator';
import { isWaiting } from '@/lib/state/plan';
import { WINDOW_ANNOTATION, windowTextOf } from '@/lib/state/window';
import { namespaceAfter } from './aftermath';
import type { Change, Step } from './change';

/** An operator that a change stops, restarts or upgrades, with what may speak against that. */
export interface Restart extends OperatorId {
  package?: string;
  /** Its own maintenance window, which replaces its Namespace's. */
  window?: string;
  hold?: Note;
}

export function restartOfOperator(model: NamespaceModel, operator: InstalledOperator): Restart {
  const { namespace, name, subscription, plans } = operator;
  const waiting = plans.filter((plan) => isWaiting(plan) && !model.supersederOf(plan));
  return {
    generation: 'v0',
    namespace,
    name,
    package: subscription?.spec?.name,
    window: subscription && windowTextOf(subscription),
    hold: [...waiting, ...(subscription ? [subscription] : [])].map(holdOf).find(Boolean),
  };
}

export function restartOfExtension({ namespace, name, filter, extension, hold }: ExtensionModel): Restart {
  return { generation: 'v1', namespace, name, package: filter.packageName, window: windowTextOf(extension), hold };
}

/** What takes the window and the hold along to the object that stands for the operator next. */
export function annotationsOfRestart({ window, hold }: Pick<Restart, 'window' | 'hold'>): Record<string, string> {
  const annotations = Object.entries({
    [WINDOW_ANNOTATION]: window,
    [ANNOTATIONS.hold]: hold?.reason,
    [ANNOTATIONS.heldBy]: hold?.by,
    [ANNOTATIONS.heldAt]: hold?.at,
  });
  return Object.fromEntries(annotations.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** A CSV that has never left Pending has started nothing. */
export function hasStarted({ status }: ClusterServiceVersion): boolean {
  return status?.phase !== 'Pending' || Boolean(status.conditions?.some(({ phase }) => phase === 'Succeeded'));
}

/** Those of a namespace's operators that `isPicked`, and that have something to interrupt. */
export function restartsIn(model: NamespaceModel, isPicked: (operator: InstalledOperator) => unknown): Restart[] {
  return model.operators
    .filter((operator) => isPicked(operator) && operator.csvs.some(hasStarted))
    .map((operator) => restartOfOperator(model, operator));
}

/** Every operator that the change stops or restarts, or that OLM upgrades because of it with no further approval. */
export function restartsOf(state: ClusterState, change: Change): Restart[] {
  const all = [
    ...change.steps.flatMap((step) => restartedBy(state, step)),
    ...upgradedAfter(state, change),
    ...(change.restarts ?? []),
  ];
  return [...new Map(all.map((each) => [`${each.generation} ${each.namespace} ${each.name}`, each])).values()];
}

const patches = (step: Step, ...path: string[]): boolean =>
  step.action === 'patch' && valueAt(step.patch, path) !== undefined;

/** OLM acts on an edit of the spec, and on a nudge. A pin, a window or a hold is nothing to it. */
const stirsOlm = (step: Step): boolean =>
  step.action !== 'patch' || patches(step, 'spec') || patches(step, 'metadata', 'annotations', ANNOTATIONS.nudgedAt);

const patched = <T extends KubeObject>(object: T, step: Step): T =>
  step.action === 'patch' ? (mergePatch(object, step.patch) as unknown as T) : object;

function restartedBy(state: ClusterState, step: Step): Restart[] {
  const { type, namespace = '', name } = step.target;
  const here = (isPicked: (operator: InstalledOperator) => unknown): Restart[] =>
    restartsIn(namespaceModel(state, namespace), isPicked);
  if (!stirsOlm(step)) return [];
  switch (type.kind) {
    case 'ClusterServiceVersion':
    // An OperatorCondition has the name of its CSV, and an edit lets an upgrade through.
    case 'OperatorCondition':
      return here(({ csvs }) => csvs.some(({ metadata }) => metadata.name === name));
    case 'Deployment':
      return here(({ csvs }) =>
        csvs.some(({ spec }) => spec?.install?.spec?.deployments?.some((each) => each.name === name)),
      );
    case 'Subscription':
      return here((operator) => operator.name === name && patches(step, 'spec', 'config'));
    case 'OperatorGroup':
      return here(
        () => step.action !== 'patch' || patches(step, 'spec', 'targetNamespaces') || patches(step, 'spec', 'selector'),
      );
    case 'ClusterExtension': {
      const model = findExtension(state, name);
      const isRestarted = model && (step.action === 'delete' || mayMove(state, patched(model.extension, step)));
      return isRestarted && model.installed ? [restartOfExtension(model)] : [];
    }
    case 'ClusterCatalog': {
      const catalogs = clusterCatalogsIn(state);
      const items = catalogs.items.map((each) => (each.metadata.name === name ? patched(each, step) : each));
      const after = { ...state, clusterCatalogs: { ...catalogs, items } };
      return extensionModels(state)
        .filter(({ installed, extension }) => installed && mayMove(after, extension))
        .map(restartOfExtension);
    }
    default:
      return [];
  }
}

function mayMove(state: ClusterState, extension: ExtensionModel['extension']): boolean {
  const { incoming, resolution } = extensionModel(state, extension);
  return incoming !== undefined || resolution.outcome === 'unknown';
}

function upgradedAfter(state: ClusterState, { steps, approves }: Change): Restart[] {
  const after = namespaceAfter(state, steps.filter(stirsOlm));
  if (!after || after.obstacle) return [];
  const isAutomatic = !after.subscriptions.some(isManual);
  if (!isAutomatic && !approves) return [];
  const { steps: plans, outcome } = after.forecast;
  const upgraded = (isAutomatic ? plans.flat() : (plans[0] ?? [])).filter(({ replaces }) => replaces);
  const isEdited = (name: string): boolean =>
    steps.some((step) => step.action === 'patch' && step.target.name === name && stirsOlm(step));
  const isUncertain = isAutomatic && (outcome === 'unknown' || outcome === 'ambiguous');
  return restartsIn(
    namespaceModel(state, after.namespace),
    ({ name }) => upgraded.some(({ subscription }) => subscription === name) || (isUncertain && isEdited(name)),
  );
}
