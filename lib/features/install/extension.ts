import { CLUSTER_EXTENSIONS, type ClusterExtension } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { withDataLoss } from '@/lib/changes/backup';
import type { Change } from '@/lib/changes/change';
import { createStep, manifestOf } from '@/lib/changes/steps';
import { ADOPTION_CONSEQUENCE, adoptionSteps, extensionRuns } from '@/lib/changes/v1/extension';
import { INSTALLER_CONSEQUENCE, installerSteps } from '@/lib/changes/v1/installer';
import { describeFailures, withoutRules, type BundleReview } from '@/lib/preflight/review';
import { describeUnchecked, INSTALLER_RULES, type ExtensionReview } from '@/lib/preflight/v1/extension-review';
import { isPin } from '@/lib/resolver/v1/version-range';

export interface ExtensionInstall {
  extension: ClusterExtension;
  version: string;
  preflight: ExtensionReview;
  createsNamespace: boolean;
  generatesInstaller: boolean;
  /** Whether leftover objects of the bundle are to be adopted. */
  adopts?: boolean;
}

export interface ExtensionInstallView {
  versions: string[];
  channels: string[];
  /** The `version` to write: the one asked for, or else a pin on the highest. */
  range?: string;
  /** What the choices so far would install. */
  version?: string;
  /** Why they would install nothing. */
  problem?: string;
  hops: BundleReview[];
  wantsInstaller: boolean;
  /** Objects of the bundle that exist already and that nothing owns. */
  leftovers: string[];
}

/** The preflight as it stands once the install's own steps have run. */
export function afterInstallSteps({ preflight, generatesInstaller, adopts }: ExtensionInstall): ExtensionReview {
  const { conflicts } = preflight;
  const adoptsAll = adopts && conflicts.length > 0 && conflicts.every(({ owner }) => !owner);
  return withoutRules(preflight, [
    ...(generatesInstaller ? INSTALLER_RULES : []),
    ...(adoptsAll ? ['ownership-conflict' as const] : []),
  ]);
}

export function installExtensionChange(install: ExtensionInstall): Change {
  const { extension, version, preflight, createsNamespace, generatesInstaller, adopts } = install;
  const { name } = extension.metadata;
  const { namespace = '', source } = extension.spec ?? {};
  const range = source?.catalog?.version;
  const { installer } = preflight;
  const needs = generatesInstaller ? installer?.needs : undefined;
  const adopted = adopts ? preflight.conflicts.filter(({ owner }) => !owner) : [];
  const checked = afterInstallSteps(install);
  const failures = describeFailures(checked.checks);
  const ungenerated =
    needs?.known === false &&
    `The installer's rights follow from the bundle's manifests. ${needs.reason} Or name an account that exists.`;
  const change = {
    title: `Install ${source?.catalog?.packageName} ${version} with OLM v1`,
    steps: [
      ...(createsNamespace
        ? [
            createStep(
              RESOURCES.namespaces,
              manifestOf(RESOURCES.namespaces, { name: namespace }),
              `Create namespace ${namespace}.`,
            ),
          ]
        : []),
      ...(needs?.known ? installerSteps(name, installer!, needs.value) : []),
      ...adoptionSteps(name, namespace, adopted),
      createStep(CLUSTER_EXTENSIONS, extension, `Create ClusterExtension ${name}.`),
    ],
    refusal: failures.length > 0 ? `OLM v1 would not install it. ${failures.join(' ')}` : ungenerated || undefined,
    consequences: [
      `The operator runs in ${namespace}, watches every namespace, and has its permissions in all of them.`,
      isPin(range)
        ? 'It stays at this version. A newer one appears in Approvals.'
        : `OLM v1 installs each new version${range ? ` within "${range}"` : ''} at once, with no approval.`,
      ...(needs?.known ? [INSTALLER_CONSEQUENCE] : []),
      ...(needs?.known && !isPin(range)
        ? ['An automatic upgrade that needs more rights stops until you grant them on the Problems page.']
        : []),
      ...(adopted.length > 0 ? [ADOPTION_CONSEQUENCE] : []),
      ...describeUnchecked(checked),
    ],
    expected: [extensionRuns(name, version)],
  };
  return withDataLoss(change, [checked], name);
}
