import { evidenceOn } from '@/lib/base/check/finding';
import { checkMinKubeVersion } from '@/lib/state/min-kube-version';
import { doctorCheck } from '../check';
import { aboutCsv, csvsWithReason, phaseEvidence, unmetRequirements } from '../csv-status';
import { goBack } from '../repairs/reinstall';

export default doctorCheck({
  rule: 'invalid-min-kube-version',
  title: 'Invalid minKubeVersion',
  about: "The CSV's `minKubeVersion` is no full version, such as `1.21`, so OLM starts it on no cluster.",
  severity: 'error',
  advice:
    'The fault is in the bundle, and a newer cluster would not help. Use another version, and tell its author to write all three parts, as in 1.21.0.',
  order: 370,
  inNamespace: (facts) =>
    csvsWithReason(facts, 'RequirementsNotMet').flatMap((csv) => {
      const minimum = csv.spec?.minKubeVersion;
      const row = unmetRequirements(csv).find(({ message }) => message === 'CSV version parsing error');
      if (!row && checkMinKubeVersion(minimum, undefined) !== 'invalid') return [];
      const about = aboutCsv(facts, csv);
      return {
        ...about,
        summary: `${csv.metadata.name} cannot start: OLM cannot parse its minKubeVersion${minimum ? `, ${minimum}` : ''}.`,
        evidence: [
          phaseEvidence(csv),
          evidenceOn(csv, 'Its requirement of a Kubernetes version is not met', row?.message),
        ],
        repairs: goBack(facts, about.operators),
      };
    }),
});
