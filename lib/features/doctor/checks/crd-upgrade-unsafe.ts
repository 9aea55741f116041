import { evidenceOn } from '@/lib/base/check/finding';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { listOf } from '@/lib/base/text/words';
import type { Change } from '@/lib/changes/change';
import { patchStep } from '@/lib/changes/steps';
import { crdSafetyPatch, extensionRuns } from '@/lib/changes/v1/extension';
import { describeFailures } from '@/lib/preflight/review';
import { isPin } from '@/lib/resolver/v1/version-range';
import type { ExtensionModel } from '@/lib/state/extensions';
import { doctorCheck } from '../check';
import { reviewOfIncoming } from '../extension';
import { hopsAhead, pinToInstalled, type ExtensionRepair } from '../repairs/extension';

export default doctorCheck({
  rule: 'crd-upgrade-unsafe',
  title: 'CRD fails the safety check',
  about: "The new version changes a CRD in a way that OLM v1's safety check refuses.",
  severity: 'error',
  advice:
    'Go back to the installed version or turn the check off for this one upgrade, whose preview names the data that it loses.',
  order: 120,
  extensionMessage: /validating upgrade for CRD/,
  async inFailedExtension(facts) {
    const { model, message } = facts;
    const { incoming } = model;
    const crds = [...message.matchAll(/validating upgrade for CRD "([^"]+)"/g)].map(([, crd]) => crd!);
    const { checks = [] } = (await reviewOfIncoming(facts)) ?? {};
    const refusals = describeFailures(checks.filter(({ rule }) => rule === 'crd-upgrade-unsafe'));
    return [
      {
        summary: `${incoming?.bundle.name ?? 'The new version'} changes ${listOf(crds)} in a way that OLM v1's safety check refuses.`,
        evidence: refusals.map((refusal) => evidenceOn(model.extension, refusal)),
        repairs: [...pinToInstalled(model), ...skipCrdSafety(model, refusals)],
      },
    ];
  },
});

/**
 * Lets one upgrade past OLM v1's CRD safety check. A range would let every later version past it too, so the extension
 * is pinned meanwhile. Without the version to wait for, the check could not be turned on again, and nothing is offered.
 */
function skipCrdSafety(model: ExtensionModel, refusals: string[]): ExtensionRepair[] {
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
