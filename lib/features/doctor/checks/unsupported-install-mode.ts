import { evidenceOn } from '@/lib/base/check/finding';
import { listOf } from '@/lib/base/text/words';
import { describeTargets, missingModes, supportedModes, targetsOf } from '@/lib/state/install-modes';
import { doctorCheck } from '../check';
import { aboutCsv, csvsWithReason, phaseEvidence } from '../csv-status';
import { retargetGroup } from '../repairs/group';

export default doctorCheck({
  rule: 'unsupported-install-mode',
  title: 'Unsupported install mode',
  about: "The CSV does not support its OperatorGroup's targets.",
  severity: 'error',
  advice:
    "Change the group's targets, which affects every operator in this namespace, or install this one in another namespace.",
  order: 250,
  inNamespace(facts) {
    const group = facts.groups.length === 1 ? facts.groups[0] : undefined;
    const targets = group && targetsOf(group);
    return csvsWithReason(facts, 'UnsupportedOperatorGroup')
      .filter(({ spec }) => !targets?.length || missingModes(spec?.installModes, targets, facts.namespace).length > 0)
      .map((csv) => {
        const supported = listOf(supportedModes(csv.spec?.installModes));
        return {
          ...aboutCsv(facts, csv),
          summary: `${csv.metadata.name} cannot watch ${describeTargets(targets)}, as its OperatorGroup asks${supported && `: it supports only ${supported}`}.`,
          evidence: [phaseEvidence(csv), ...(group ? [evidenceOn(group, `Targets ${describeTargets(targets)}`)] : [])],
          repairs: retargetGroup(facts),
        };
      });
  },
});
