import { cleanManifest } from '@/lib/base/kube/clean-manifest';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { CLUSTER_EXTENSIONS, type ClusterExtension } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { Brief, Change, Step } from '@/lib/changes/change';
import { createStep, deleteStep, patchStep } from '@/lib/changes/steps';
import { adoptionSteps, extensionRuns } from '@/lib/changes/v1/extension';
import { INSTALLER_CONSEQUENCE, installerSteps } from '@/lib/changes/v1/installer';
import type { Installer } from '@/lib/preflight/v1/installer';
import type { OwnershipConflict } from '@/lib/preflight/v1/ownership';
import { ANNOTATIONS, holdOf } from '@/lib/state/annotations';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace } from '@/lib/state/collection';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import { crdNamesOf } from '@/lib/state/operator';
import { isWaiting, movesOf } from '@/lib/state/plan';
import { WINDOW_ANNOTATION, windowTextOf } from '@/lib/state/window';
import type { MoveJudgement } from './judge';
import type { MovingOperator, NextUpgrade } from './move-check';

export interface MoveView extends MoveJudgement {
  namespace: string;
  /** The Subscription's name. */
  name: string;
  package: string;
  /** What OLM v1 would do with the version after the one that runs. Null where there is none, or no move. */
  nextUpgrade: Omit<NextUpgrade, 'reasons'> | null;
  /** Absent where there is no move. */
  brief?: Brief;
  /** What is different under OLM v1. */
  differences: string[];
  /** The name of the ClusterExtension that it becomes. */
  extension: string;
  /** An earlier move stopped part of the way. */
  isUnfinished: boolean;
}

/** All that the steps of a move are made from. */
export interface MovePlan {
  operator: MovingOperator;
  /** The Namespace object, which holds the note of an unfinished move. */
  home: KubeObject;
  isNoted: boolean;
  extension: ClusterExtension;
  /** An earlier attempt got as far as creating it. */
  isCreated: boolean;
  installer?: Installer;
  adopted: OwnershipConflict[];
  /** Those that would bring the operator back under OLM v0. */
  plans: InstallPlan[];
}

/** `notable` holds what this operator does differently from now on, and `usual` what any move brings. */
export function differencesUnderV1(
  { namespace, record, subscription, csv }: MovingOperator,
  keepsChannel: boolean,
): { notable: string[]; usual: string[] } {
  const targets = csv?.metadata.annotations?.['olm.targetNamespaces'] ?? ALL_NAMESPACES;
  const hasNamespaceRules = csv?.spec?.install?.spec?.permissions?.length;
  const carried = record.annotations ?? {};
  const wasAutomatic = subscription && subscription.spec?.installPlanApproval !== 'Manual';
  const notable = [
    ...(targets === ALL_NAMESPACES
      ? []
      : [
          `It watches ${listOf(targets.split(','))} now. Under OLM v1 it watches every namespace, and its permissions widen to the whole cluster.`,
        ]),
    ...(wasAutomatic
      ? ['It no longer upgrades by itself. Each new version appears in Approvals, unless you widen the pin to a range.']
      : []),
    ...(record.channel && !keepsChannel
      ? [`The ClusterCatalog lacks this version in channel ${record.channel}, so the extension follows every channel.`]
      : []),
  ];
  const usual = [
    ...(hasNamespaceRules
      ? ['Its namespace permissions become a ClusterRole, which may also get, list and watch namespaces.']
      : []),
    `OLM v1 has no approval gate. The extension is pinned to ${record.version}, and whoever can edit its version upgrades it at once.`,
    'Deleting the ClusterExtension deletes the CRDs and all their resources, which deleting a CSV does not.',
    'OLM v1 refuses more CRD changes than v0, and has no OperatorCondition through which the operator could delay an upgrade.',
    ...(crdNamesOf(csv?.spec).length > 0
      ? [
          'The ClusterRoles that give admin, edit and view access to its resources stay, since the CRDs own them. OLM v1 creates none, so grant access yourself to any CRD that a later version adds.',
        ]
      : []),
    ...(csv?.spec?.minKubeVersion
      ? ['OLM v1 never reads minKubeVersion, so it installs a later version also on a cluster that is too old for it.']
      : []),
    ...(carried[WINDOW_ANNOTATION] === undefined
      ? []
      : [`Its maintenance window (${carried[WINDOW_ANNOTATION]}) moves to the ClusterExtension.`]),
    ...(carried[ANNOTATIONS.hold] === undefined
      ? []
      : [
          `Its hold (${carried[ANNOTATIONS.hold]}) moves to the ClusterExtension, and stops every upgrade until it is released.`,
        ]),
    `Objects in ${namespace} that the CSV owns, such as its service account, are created again from the bundle, without any edits.`,
  ];
  return { notable, usual };
}

export function moveBrief({ record }: MovingOperator): Brief {
  return {
    happens: `${record.package} stops for a moment, and starts again under OLM v1, pinned to ${record.version}.`,
    lost: "OLM's approval gate, and any edits to the operator's own objects. Its CRDs and custom resources stay.",
    undo: 'Uninstall the extension and leave its CRDs. Then install the same version under OLM v0.',
  };
}

/**
 * All that can be prepared comes before the operator stops, and each step is left out once it has happened. The same
 * change, built again, therefore finishes a move that broke off anywhere.
 */
function moveSteps({ operator, home, isNoted, extension, isCreated, installer, adopted, plans }: MovePlan): Step[] {
  const { namespace, record, subscription, csv } = operator;
  const { name } = extension.metadata;
  const note = (value: string | null, words: string): Step =>
    patchStep(RESOURCES.namespaces, home, { metadata: { annotations: { [ANNOTATIONS.movingToV1]: value } } }, words);
  const finish = note(null, `Remove the note of the move from namespace ${namespace}.`);
  if (isCreated) return [finish];
  return [
    ...(isNoted
      ? []
      : [
          note(
            JSON.stringify(record),
            `Note the move on namespace ${namespace}, so that it can be finished if it breaks off.`,
          ),
        ]),
    ...(installer?.needs.known ? installerSteps(name, installer, installer.needs.value) : []),
    ...adoptionSteps(name, namespace, adopted),
    ...(subscription
      ? [deleteStep(RESOURCES.subscriptions, subscription, `Delete Subscription ${record.operator}.`, { wait: true })]
      : []),
    ...plans.map((plan) =>
      deleteStep(
        RESOURCES.installPlans,
        plan,
        `Delete InstallPlan ${plan.metadata.name}, which would install it under OLM v0 again.`,
      ),
    ),
    ...(csv
      ? [deleteStep(RESOURCES.csvs, csv, `Delete CSV ${record.bundle}. The operator stops here.`, { wait: true })]
      : []),
    createStep(CLUSTER_EXTENSIONS, extension, `Create ClusterExtension ${name}, pinned to ${record.version}.`),
    finish,
  ];
}

export function moveChange(move: MovePlan, { warnings, differences }: MoveView): Change {
  const { operator, extension, installer, isNoted } = move;
  const { namespace, record, subscription, csv } = operator;
  const restorable =
    subscription && cleanManifest({ ...subscription, spec: { ...subscription.spec, startingCSV: record.bundle } });
  const down =
    'The operator and its webhooks are down until OLM v1 has installed it. No CRD or custom resource is deleted.';
  const ofInstaller = installer ? [INSTALLER_CONSEQUENCE] : [];
  const covers = [down, ...differencesUnderV1(operator, true).usual, ...ofInstaller];
  return {
    title: `${isNoted ? 'Finish moving' : 'Move'} ${record.package} to OLM v1`,
    brief: { ...moveBrief(operator), covers },
    steps: moveSteps(move),
    consequences: [...warnings, down, ...differences, ...ofInstaller],
    attachments: [
      { title: 'The ClusterExtension, to commit', object: extension },
      ...(restorable ? [{ title: 'The Subscription, to go back to OLM v0', object: restorable }] : []),
    ],
    // With the Subscription gone, only the note of the move still has the window and the hold.
    restarts:
      csv && !subscription
        ? [
            {
              generation: 'v0',
              namespace,
              name: record.bundle,
              package: record.package,
              window: windowTextOf(extension),
              hold: holdOf(extension),
            },
          ]
        : [],
    record: { action: 'migrate', namespace, package: record.package, from: record.version, to: record.version },
    expected: [extensionRuns(extension.metadata.name, record.version)],
  };
}

/** A waiting plan that a neighbour owns too outlives the Subscription, and would install a second copy under OLM v0. */
export function plansLeftWaiting(state: ClusterState, { namespace, record }: MovingOperator): InstallPlan[] {
  return inNamespace(state.installPlans, namespace).filter(
    (plan) =>
      isWaiting(plan) &&
      plan.metadata.ownerReferences?.some(({ name }) => name !== record.operator) &&
      movesOf(state, plan).some((move) => move.package === record.package),
  );
}
