import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { withDataLoss } from '@/lib/changes/backup';
import type { Step } from '@/lib/changes/change';
import { patchStep } from '@/lib/changes/steps';
import { extensionRuns, filterStep, type FilterPatch } from '@/lib/changes/v1/extension';
import { INSTALLER_CONSEQUENCE, installerSteps } from '@/lib/changes/v1/installer';
import { failuresIn, harmsIn, refusalIn, rulesIn, withoutRules } from '@/lib/preflight/review';
import {
  describeDangers,
  describeUnchecked,
  INSTALLER_RULES,
  type ExtensionReview,
} from '@/lib/preflight/v1/extension-review';
import type { SelectedBundle } from '@/lib/resolver/v1/resolve';
import { followExtension } from '@/lib/resolver/v1/route';
import { ANNOTATIONS } from '@/lib/state/annotations';
import type { ExtensionModel } from '@/lib/state/extensions';
import type { Repair } from '../finding';

export interface ExtensionRepair extends Repair {
  /** The bundles that OLM v1 installs because of it. */
  hops?: SelectedBundle[];
  /** The failures of the first of them that it removes. */
  clears?: string[];
}

/** What OLM v1 installs by itself, once nothing stops it. */
export function hopsAhead({ filter, catalogs, installed }: ExtensionModel): SelectedBundle[] {
  return followExtension(filter, catalogs, installed).hops;
}

/** Offered only if OLM v1 would then settle, and with the versions that it would install on the way. */
export function editFilter(
  model: ExtensionModel,
  kind: string,
  title: string,
  patch: FilterPatch,
  warnings: string[] = [],
): ExtensionRepair[] {
  const { name, extension, filter, catalogs, installed, hold } = model;
  const edited = {
    ...filter,
    ...Object.fromEntries(Object.entries(patch).map(([field, value]) => [field, value ?? undefined])),
  };
  const { hops, end, endless } = followExtension(edited, catalogs, installed);
  if (end.outcome !== 'resolved' || endless) return [];
  const versions = hops.map(({ bundle }) => bundle.version);
  const outcome =
    versions.length > 0
      ? `OLM v1 then installs ${versions.join(', then ')} at once, with no approval, and cannot roll back.`
      : `The extension stays at ${installed?.version}.`;
  const change = {
    title,
    steps: [
      filterStep(extension, patch, `Edit ClusterExtension ${name}: ${title.charAt(0).toLowerCase()}${title.slice(1)}.`),
    ],
    consequences: [...warnings, outcome],
    refusal: hold && versions.length > 0 ? `Extension ${name} is held (${hold.reason}). Release it first.` : undefined,
    expected: [extensionRuns(name, end.choice.bundle.version)],
  };
  return [{ id: `${kind} ${JSON.stringify(patch)}`, kind, change, hops }];
}

export function pinToInstalled(model: ExtensionModel): ExtensionRepair[] {
  const version = model.installed?.version;
  return version ? editFilter(model, 'set-version', `Go back to ${version}`, { version }) : [];
}

/** OLM v1 waits ever longer between tries, and any write to the extension makes it try now. */
export function retryStep({ name, extension }: ExtensionModel): Step {
  const mark = `resourceVersion ${extension.metadata.resourceVersion}`;
  const patch = { metadata: { annotations: { [ANNOTATIONS.nudgedAt]: mark } } };
  return patchStep(
    CLUSTER_EXTENSIONS,
    extension,
    patch,
    `Annotate ClusterExtension ${name}, so that OLM v1 tries again now.`,
  );
}

/** A repair that leads to new versions is an upgrade too, so it says what an approval of them would. */
export function withPredictions(
  { hops, clears = [], ...repair }: ExtensionRepair,
  model: ExtensionModel,
  preflight: ExtensionReview | undefined,
): Repair {
  if (!preflight) return repair;
  const { change } = repair;
  const checked = withoutRules(preflight, clears, 1);
  const consequences = [...describeDangers(checked), ...(change.consequences ?? []), ...describeUnchecked(checked)];
  // OLM v1 applies nothing of a hop that fails its safety check, and goes no further.
  const refused = checked.bundles.findIndex(({ checks }) => rulesIn(failuresIn(checks)).includes('crd-upgrade-unsafe'));
  const applied = checked.bundles.slice(0, refused < 0 ? undefined : refused);
  const { deletedCrds, checks } = preflight;
  const refusal = change.refusal ?? refusalIn(checks);
  const confirmByTyping = deletedCrds.length + harmsIn(checks).length > 0 ? model.name : change.confirmByTyping;
  return {
    ...repair,
    change: withDataLoss({ ...change, refusal, consequences, confirmByTyping }, applied, model.name),
  };
}

/** Creates the installer account, or grants it what the bundle needs, where the bundle's manifests could be read. */
export function grantInstaller(
  model: ExtensionModel,
  title: string,
  installer: ExtensionReview['installer'] | undefined,
): ExtensionRepair[] {
  const steps =
    installer?.needs.known && installer.exists.known
      ? installerSteps(model.name, installer, installer.needs.value)
      : [];
  if (steps.length === 0) return [];
  const change = { title, steps: [...steps, retryStep(model)], consequences: [INSTALLER_CONSEQUENCE] };
  return [{ id: 'grant-installer', kind: 'grant-installer', change, hops: hopsAhead(model), clears: INSTALLER_RULES }];
}

export function installerEvidence(
  { extension }: ExtensionModel,
  installer: ExtensionReview['installer'] | undefined,
): Evidence[] {
  if (installer?.needs.known !== false) return [];
  return [
    evidenceOn(
      extension,
      "With the bundle's manifests, olmscope could work out the rights that it needs",
      installer.needs.reason,
    ),
  ];
}
