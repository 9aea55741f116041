import { Failure } from '@/lib/base/errors';
import { idOf, keyOf, type KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { compareText, countOf, listOf } from '@/lib/base/text/words';
import type { Brief, Change, Step } from '@/lib/changes/change';
import { objectGone, operatorRuns, planWaits, type Expectation } from '@/lib/changes/expectation';
import { deleteStep } from '@/lib/changes/steps';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import { marksOn, ownersOf, reasonNotToDelete, type CrdOwnership } from '@/lib/state/crd-ownership';
import { copiedFrom } from '@/lib/state/csv';
import type { InstalledOperator } from '@/lib/state/namespace-model';
import { crdNamesOf, describeOperator, type Operator, type OperatorId } from '@/lib/state/operator';
import { restorable } from '@/lib/state/restorable';
import { isManual } from '@/lib/state/approval-mode';
import { annotationOf, watchedBy } from '@/lib/state/find-operator';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import { describeEffectsOnOthers, describeSurvival, goesOnRunning, type Aftermath } from './aftermath';
import type { Operands } from './operands';
import { uninstallBrief, type Removal } from './views';

/** Each is a step of its own in the dialog. */
const MAX_OPERANDS = 200;

export const uninstallMessageOf = (operator: InstalledOperator): string | undefined =>
  annotationOf(operator, 'operator.openshift.io/uninstall-message');

/** The operator's CRDs: who else has a claim on each, and their resources where those were read. */
export interface Apis {
  ownership: CrdOwnership[];
  operands: Operands[];
}

/** Those that its CSVs list, and any among `crds` that its bundle shipped without listing. */
export function ownedCrdsOf({ csvs }: InstalledOperator, crds: KubeObject[]): string[] {
  const keys = csvs.map(keyOf);
  const shipped = crds.filter((crd) => marksOn(crd, 'v0').some((mark) => keys.includes(mark)));
  return [
    ...new Set([...csvs.flatMap(({ spec }) => crdNamesOf(spec)), ...shipped.map(({ metadata }) => metadata.name)]),
  ];
}

export const idOfOperator = ({ namespace, name }: InstalledOperator): OperatorId => ({
  generation: 'v0',
  namespace,
  name,
});

function otherOwners(operator: InstalledOperator, ownership: CrdOwnership[]): Operator[] {
  return [...new Set(ownership.flatMap((crd) => ownersOf(crd, idOfOperator(operator))))];
}

/** OLM v0 keeps its own operators from watching the same namespaces, but not a failed copy, nor an extension. */
function reasonToKeepOperands(
  state: ClusterState,
  operator: InstalledOperator,
  ownership: CrdOwnership[],
): string | undefined {
  const watched = watchedBy(state, operator) ?? [];
  const overlaps = ({ watches = [], namespace, generation }: Operator): boolean =>
    (generation === 'v1' || namespace !== operator.namespace) &&
    watches.some((target) => target === ALL_NAMESPACES || watched.includes(target) || watched.includes(ALL_NAMESPACES));
  const sharers = otherOwners(operator, ownership).filter(overlaps);
  if (sharers.length > 0) return `The same resources are managed by ${listOf(sharers.map(describeOperator))}.`;
  const gap = ownership.find(({ v1 }) => v1.gap)?.v1.gap;
  return gap && `An extension may manage the same resources. ${gap}`;
}

/** Why each choice is not on offer, where it is not. */
export function obstaclesTo(
  state: ClusterState,
  aftermath: Aftermath,
  { ownership, operands: apis }: Apis,
): { uninstall?: string; operands?: string; crds?: string } {
  const { operator } = aftermath;
  const isBlind = !isKnown(state.csvs, operator.namespace) || !isKnown(state.subscriptions, operator.namespace);
  const home = operator.csvs.map(copiedFrom).find((origin) => origin !== undefined);
  const uninstall =
    home !== undefined
      ? `This CSV is a copy, which OLM would put back. The operator is installed in ${home || 'another namespace'}.`
      : operator.csvs.some(({ metadata }) => metadata.name === 'packageserver')
        ? 'The package server is part of OLM itself.'
        : isBlind
          ? 'Its Subscription and its CSVs must both be readable, or one of them would be left behind.'
          : undefined;
  const managed = apis.flatMap((api) => api.managed ?? []);
  const operands =
    annotationOf(operator, 'console.openshift.io/disable-operand-delete') === 'true'
      ? "The operator's author has turned this off."
      : managed.length > MAX_OPERANDS
        ? `It manages ${countOf(managed.length, 'resource')}, and olmscope deletes at most ${MAX_OPERANDS} at once. Delete them with kubectl first.`
        : (reasonToKeepOperands(state, operator, ownership) ?? apis.find((api) => !api.managed)?.reason);
  const crds =
    (goesOnRunning(aftermath) ? 'The operator runs here again afterwards, and needs its CRDs.' : undefined) ??
    ownership.map((crd) => reasonNotToDelete(crd, idOfOperator(operator))).find(Boolean) ??
    operands ??
    apis.find(({ all }) => !all)?.reason;
  return { uninstall, operands, crds };
}

export function uninstallChange(state: ClusterState, aftermath: Aftermath, found: Apis, removal: Removal): Change {
  const apis = found.operands;
  const { operator, sharedPlans, released, writesPlan } = aftermath;
  const { name, subscription, csvs } = operator;
  const obstacles = obstaclesTo(state, aftermath, found);
  const obstacle =
    obstacles.uninstall ?? (removal.crds ? obstacles.crds : removal.operands ? obstacles.operands : undefined);
  if (obstacle) throw new Failure('invalid', obstacle);
  // With the operator gone, a finalizer on any of its resources would keep the CRD from ever being deleted.
  const deletesOperands = removal.operands || removal.crds;
  const ofApis = apiConsequences(aftermath, found, removal);
  return {
    title: `Uninstall ${name}`,
    brief: { ...briefOf(aftermath, found, removal), covers: ofApis.slice(0, 1) },
    record: {
      action: 'uninstall',
      namespace: operator.namespace,
      package: aftermath.packageName ?? name,
      from: csvs.at(-1)?.spec?.version,
    },
    steps: [
      ...(deletesOperands ? operandSteps(apis) : []),
      // Otherwise OLM would write a new plan in between.
      ...(subscription
        ? [deleteStep(RESOURCES.subscriptions, subscription, `Delete Subscription ${name}, which ends upgrades.`)]
        : []),
      ...csvs
        .toReversed()
        .map((csv) =>
          deleteStep(
            RESOURCES.csvs,
            csv,
            `Delete ClusterServiceVersion ${csv.metadata.name}, which stops the operator.`,
            { wait: removal.crds },
          ),
        ),
      ...sharedPlans.map((plan) =>
        deleteStep(
          RESOURCES.installPlans,
          plan,
          `Delete InstallPlan ${plan.metadata.name}, which would install it again.`,
        ),
      ),
      ...(removal.crds ? apis.map(({ crd, all = [] }) => deleteCrdStep(crd, all.length)) : []),
    ],
    consequences: [...describeSurvival(aftermath), ...ofApis, ...describeEffectsOnOthers(aftermath)],
    alsoDeletes: removal.crds ? apis.flatMap(({ all = [] }) => all.map(idOf)) : undefined,
    expected: [...expectedOf(aftermath), ...(removal.crds ? apis.map(({ crd }) => crdGone(crd)) : [])],
    confirmByTyping: removal.crds || (writesPlan && released.length > 0) ? name : undefined,
    attachments: subscription && [{ title: `Subscription ${name}, as it was`, object: restorable(subscription) }],
  };
}

export function briefOf(aftermath: Aftermath, { ownership, operands }: Apis, removal: Removal): Brief {
  const resources = operands.reduce((sum, api) => sum + ((removal.crds ? api.all : api.managed)?.length ?? 0), 0);
  const crds = removal.crds ? operands.length : ownership.length;
  return uninstallBrief(idOfOperator(aftermath.operator), removal, {
    crds,
    resources,
    goesOnRunning: goesOnRunning(aftermath),
  });
}

function expectedOf(aftermath: Aftermath): Expectation[] {
  const { operator, packageName, survivors, returns, released, neighbours, writesPlan } = aftermath;
  const { namespace, name, subscription, csvs } = operator;
  const upgrades = [...new Map(released.map((planned) => [planned.package, planned.bundle])).values()];
  const following = writesPlan ? upgrades.map((bundle) => operatorRuns(namespace, bundle)) : [];
  if (!goesOnRunning(aftermath)) {
    const names = [
      ...csvs.map(({ metadata }) => metadata.name),
      ...(subscription?.status?.currentCSV ? [subscription.status.currentCSV] : []),
    ];
    const words = `${name} is gone from ${namespace}, and nothing brings it back.`;
    return [{ kind: 'operator-gone', words, namespace, package: packageName, csvs: [...new Set(names)] }, ...following];
  }
  const replaced = csvs.find(({ metadata }) => metadata.name === returns?.bundle)?.metadata.uid;
  const comeback =
    writesPlan &&
    returns &&
    (neighbours.some(isManual)
      ? planWaits(namespace, returns.bundle)
      : operatorRuns(namespace, returns.bundle, replaced));
  return [
    ...(subscription ? [objectGone(RESOURCES.subscriptions, subscription)] : []),
    ...csvs.map((csv) => objectGone(RESOURCES.csvs, csv)),
    ...survivors
      .filter(({ csv }) => csv.status?.phase === 'Succeeded')
      .map(({ csv }) => operatorRuns(namespace, csv.metadata.name)),
    ...(comeback ? [comeback] : []),
    ...following,
  ];
}

export function crdGone(name: string): Expectation {
  return { kind: 'gone', words: `CRD ${name} is gone.`, target: { type: RESOURCES.crds, name } };
}

export function deleteCrdStep(name: string, total: number): Step {
  const words = `Delete CRD ${name}, which has ${countOf(total, 'resource')} across all namespaces.`;
  return { action: 'delete', words, target: { type: RESOURCES.crds, name } };
}

/** Owners go first, or the operator would put back what they own. */
function operandSteps(apis: Operands[]): Step[] {
  const isOwned = ({ metadata }: KubeObject): number => Number(Boolean(metadata.ownerReferences?.length));
  return apis
    .flatMap(({ type, managed = [] }) => managed.map((object) => ({ type, object })))
    .sort((a, b) => isOwned(a.object) - isOwned(b.object) || compareText(keyOf(a.object), keyOf(b.object)))
    .map(({ type, object }) =>
      deleteStep(
        type,
        object,
        `Delete ${type.kind} ${keyOf(object).replace(/^\//, '')}, and wait for its finalizers.`,
        { wait: true },
      ),
    );
}

function apiConsequences(aftermath: Aftermath, { ownership, operands: apis }: Apis, removal: Removal): string[] {
  const { csvs } = aftermath.operator;
  if (ownership.length === 0) return [];
  if (!removal.operands && !removal.crds) {
    const others = otherOwners(aftermath.operator, ownership);
    const care = goesOnRunning(aftermath)
      ? '.'
      : others.length > 0
        ? `, and ${listOf(others.map(describeOperator))} ${others.length > 1 ? 'go' : 'goes'} on managing those in the namespaces that ${others.length > 1 ? 'they watch' : 'it watches'}.`
        : ownership.some(({ v0, v1 }) => v0.gap ?? v1.gap)
          ? ', and this operator no longer manages them.'
          : ', and nothing manages them any more.';
    return [`Its CRDs and custom resources stay${care}`];
  }
  const managed = apis.flatMap((api) => api.managed ?? []);
  const total = apis.reduce((sum, api) => sum + (api.all?.length ?? 0), 0);
  const isStuck =
    managed.some(({ metadata }) => metadata.finalizers?.length) &&
    !csvs.some(({ status }) => status?.phase === 'Succeeded');
  return [
    removal.crds
      ? `Deleting ${countOf(apis.length, 'CRD')} destroys ${countOf(total, 'custom resource')} across all namespaces, with whatever they own. That cannot be undone.`
      : `It destroys ${countOf(managed.length, 'custom resource')}, with whatever they own. That cannot be undone. The CRDs stay.`,
    ...(isStuck
      ? ['The operator is not healthy, so it may never run their finalizers. The uninstall then stops there.']
      : []),
  ];
}
