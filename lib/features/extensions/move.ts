import { cleanManifest } from '@/lib/base/kube/clean-manifest';
import { toObjectName } from '@/lib/base/kube/names';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { CLUSTER_EXTENSIONS, type ClusterExtension } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { Change, Step } from '@/lib/changes/change';
import { createStep, deleteStep, patchStep } from '@/lib/changes/steps';
import { adoptionSteps } from '@/lib/changes/v1/adopt';
import { extensionRuns } from '@/lib/changes/v1/extension';
import { INSTALLER_CONSEQUENCE, installerSteps } from '@/lib/changes/v1/installer';
import { describeFailures, notCheckedIn, reasonsNotChecked } from '@/lib/preflight/review';
import type { ExtensionReview } from '@/lib/preflight/v1/extension-review';
import type { Installer } from '@/lib/preflight/v1/installer';
import type { Conflict } from '@/lib/preflight/v1/ownership';
import type { Platform } from '@/lib/preflight/v1/platform';
import { ANNOTATIONS, holdOf } from '@/lib/state/annotations';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import { maximaInAnnotations, maximumAgainst } from '@/lib/state/max-openshift';
import { crdNamesOf } from '@/lib/state/operator';
import { WINDOW_ANNOTATION, windowTextOf } from '@/lib/state/window';
import type { MovingOperator } from './move-obstacles';
import type { MoveView } from './views';

/** Helm, which OLM v1 installs with, allows no longer a release name. */
const MAX_EXTENSION_NAME = 53;

export function extensionNameFor(packageName: string): string {
  return toObjectName(packageName).slice(0, MAX_EXTENSION_NAME).replace(/-$/, '');
}

export interface Move {
  operator: MovingOperator;
  /** The Namespace object, which holds the note of an unfinished move. */
  home: KubeObject;
  isNoted: boolean;
  extension: ClusterExtension;
  /** An earlier attempt got as far as creating it. */
  isCreated: boolean;
  installer?: Installer;
  adopted: Conflict[];
  /** Those that would bring the operator back under OLM v0. */
  plans: InstallPlan[];
}

export function differencesUnderV1(
  { namespace, record, subscription, csv }: MovingOperator,
  keepsChannel: boolean,
): string[] {
  const targets = csv?.metadata.annotations?.['olm.targetNamespaces'] ?? ALL_NAMESPACES;
  const hasNamespaceRules = csv?.spec?.install?.spec?.permissions?.length;
  const carried = record.annotations ?? {};
  const wasAutomatic = subscription && subscription.spec?.installPlanApproval !== 'Manual';
  return [
    ...(targets === ALL_NAMESPACES
      ? []
      : [
          `It watches ${listOf(targets.split(','))} now. Under OLM v1 it watches every namespace, and its permissions widen to the whole cluster.`,
        ]),
    ...(hasNamespaceRules
      ? ['Its namespace permissions become a ClusterRole, which may also get, list and watch namespaces.']
      : []),
    `OLM v1 has no approval gate. The extension is pinned to ${record.version}, and whoever can edit its version upgrades it at once.`,
    ...(wasAutomatic
      ? ['It no longer upgrades by itself. Each new version appears in Approvals, unless you widen the pin to a range.']
      : []),
    ...(record.channel && !keepsChannel
      ? [`The ClusterCatalog lacks this version in channel ${record.channel}, so the extension follows every channel.`]
      : []),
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
}

/** The checks by which OLM v1 itself, or the API server under it, refuses a bundle. */
const REFUSALS = ['crd-upgrade-unsafe', 'unsupported-bundle', 'unsupported-kind', 'missing-api', 'immutable-selector'];

/** An operator can move and then be stranded, since OLM v1 refuses much that OLM v0 would have installed next. */
export function nextUpgradeUnderV1(
  version: string,
  preflight: ExtensionReview,
): Pick<MoveView, 'nextUpgrade' | 'warnings'> {
  const own = preflight.checks.filter(({ rule }) => REFUSALS.includes(rule));
  const [refusals, gaps] = [describeFailures(own), reasonsNotChecked(notCheckedIn(own))];
  const outcome = refusals.length > 0 ? 'refused' : gaps.length > 0 ? 'unknown' : 'accepted';
  const warnings = [
    outcome === 'refused' &&
      `OLM v1 will refuse its next upgrade, to ${version}, so upgrade under OLM v0 first. ${refusals.slice(0, 2).join(' ')}`,
    outcome === 'unknown' && `Whether OLM v1 accepts its next upgrade, to ${version}, is not checked. ${gaps[0]}`,
    preflight.deletedCrds.length > 0 &&
      `Its next upgrade, to ${version}, drops ${listOf(preflight.deletedCrds)}. OLM v1 then deletes every resource of that kind, which OLM v0 would keep.`,
  ].filter((each) => typeof each === 'string');
  return { nextUpgrade: { version, outcome }, warnings };
}

/** OpenShift reads an extension's maximum more strictly than a CSV's. */
export function warningsOnOpenShift({ openShift }: Platform, { csv }: MovingOperator): string[] {
  const release = openShift.known ? openShift.value : undefined;
  const maxima = maximaInAnnotations(csv?.metadata.annotations);
  const fault = release && !maximumAgainst(maxima, release, 'v0') && maximumAgainst(maxima, release, 'v1');
  return fault ? [`It ${fault} once the operator is an extension.`] : [];
}

/**
 * All that can be prepared comes before the operator stops, and each step is left out once it has happened. The same
 * change, built again, therefore finishes a move that broke off anywhere.
 */
export function moveSteps({ operator, home, isNoted, extension, isCreated, installer, adopted, plans }: Move): Step[] {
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

export function moveChange(move: Move, { warnings, differences }: MoveView): Change {
  const { operator, extension, installer, isNoted } = move;
  const { namespace, record, subscription, csv } = operator;
  const restorable =
    subscription && cleanManifest({ ...subscription, spec: { ...subscription.spec, startingCSV: record.bundle } });
  return {
    title: `${isNoted ? 'Finish moving' : 'Move'} ${record.package} to OLM v1`,
    steps: moveSteps(move),
    consequences: [
      ...warnings,
      'The operator and its webhooks are down until OLM v1 has installed it. No CRD or custom resource is deleted.',
      ...differences,
      ...(installer ? [INSTALLER_CONSEQUENCE] : []),
    ],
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
