import { evidenceOn } from '@/lib/base/check/finding';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import type { Change } from '@/lib/changes/change';
import { patchStep } from '@/lib/changes/steps';
import { crdSafetyPatch, extensionRuns } from '@/lib/changes/v1/extension';
import { isPin } from '@/lib/resolver/v1/version-range';
import { crdSafetyOffFor, isCrdSafetyOff } from '@/lib/state/crd-safety';
import type { ExtensionModel } from '@/lib/state/extensions';
import { hopsAhead, type ExtensionObservation, type ExtensionRepair } from './repairs';

/**
 * Lets one upgrade past OLM v1's CRD safety check. A range would let every later version past it too, so the extension
 * is pinned meanwhile. Without the version to wait for, the check could not be turned on again, and nothing is offered.
 */
export function skipCrdSafety(model: ExtensionModel, refusals: string[]): ExtensionRepair[] {
  const { name, extension, filter, incoming, hold } = model;
  if (!incoming) return [];
  const { version } = incoming.bundle;
  const hops = hopsAhead(model);
  const later = hops.slice(1).map(({ bundle }) => bundle.version);
  const isPinned = isPin(filter.version);
  const step = (off: string | undefined, range: string | undefined, words: string): Change['steps'][0] => {
    const { metadata, spec } = crdSafetyPatch(off);
    const source = isPinned ? {} : { source: { catalog: { version: range ?? null } } };
    return patchStep(CLUSTER_EXTENSIONS, extension, { metadata, spec: { ...spec, ...source } }, words);
  };
  const turnOff = `Set enforcement to None on ClusterExtension ${name}${isPinned ? '' : `, pin it at ${version}`}, and wait for ${version}.`;
  const change: Change = {
    title: 'Turn the CRD safety check off',
    steps: [
      Object.assign(step(version, version, turnOff), {
        until: { path: ['status', 'install', 'bundle', 'version'], value: version },
      }),
      step(undefined, filter.version, `Set enforcement to Strict again${isPinned ? '' : ', and remove that pin'}.`),
    ],
    consequences: [
      `The check is off for the upgrade to ${version} alone. OLM v1 applies its CRDs at once, and cannot roll back. Resources that break a new rule may no longer be editable.`,
      ...refusals,
      ...(later.length > 0
        ? [`With the check on again, OLM v1 goes on to ${later.join(', then ')}, with no approval.`]
        : []),
    ],
    refusal: hold && `Extension ${name} is held (${hold.reason}). Release it first.`,
    confirmByTyping: name,
    expected: [extensionRuns(name)],
  };
  return [{ id: 'skip-crd-safety', kind: 'skip-crd-safety', change, hops, clears: ['crd-upgrade-unsafe'] }];
}

export function observeCrdSafetyOff({ name, extension }: ExtensionModel): ExtensionObservation[] {
  if (!isCrdSafetyOff(extension)) return [];
  const version = crdSafetyOffFor(extension);
  const change = {
    title: 'Turn the CRD safety check on',
    steps: [
      patchStep(
        CLUSTER_EXTENSIONS,
        extension,
        crdSafetyPatch(),
        `Set enforcement to Strict on ClusterExtension ${name}.`,
      ),
    ],
    consequences: ['OLM v1 then refuses each upgrade that changes a CRD in a way that it holds to be unsafe.'],
  };
  return [
    {
      cause: 'crd-safety-off',
      summary: `OLM v1's CRD safety check is off for ${name}, so an upgrade can drop fields from its resources.${version ? ` A repair turned it off for ${version}, and did not get to turn it on again.` : ''}`,
      evidence: [evidenceOn(extension, 'spec.install.preflight.crdUpgradeSafety.enforcement is None')],
      advice: 'Turn it on. Where an upgrade needs it off, the repair of that upgrade turns it off for that one alone.',
      repairs: [{ id: 'enforce-crd-safety', kind: 'enforce-crd-safety', change }],
    },
  ];
}
