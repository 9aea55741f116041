import { evidenceOn } from '@/lib/base/check/finding';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { patchStep } from '@/lib/changes/steps';
import { crdSafetyPatch } from '@/lib/changes/v1/extension';
import { crdSafetyOffFor, isCrdSafetyOff } from '@/lib/state/crd-safety';
import { doctorCheck } from '../check';

export default doctorCheck({
  rule: 'crd-safety-off',
  title: 'CRD safety check is off',
  about: "OLM v1's CRD safety check is off for an extension.",
  severity: 'warning',
  advice: 'Turn it on. Where an upgrade needs it off, the repair of that upgrade turns it off for that one alone.',
  order: 790,
  inExtension({ model: { name, extension } }) {
    if (!isCrdSafetyOff(extension) || extension.metadata.deletionTimestamp) return [];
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
        summary: `OLM v1's CRD safety check is off for ${name}, so an upgrade can drop fields from its resources.${version ? ` A repair turned it off for ${version}, and did not get to turn it on again.` : ''}`,
        evidence: [evidenceOn(extension, 'spec.install.preflight.crdUpgradeSafety.enforcement is None')],
        repairs: [{ id: 'enforce-crd-safety', kind: 'enforce-crd-safety', change }],
      },
    ];
  },
});
