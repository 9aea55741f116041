import { evidenceOn } from '@/lib/base/check/finding';
import { listOf } from '@/lib/base/text/words';
import { describeTargets, missingModes, supportedModes, targetsOf } from '@/lib/state/install-modes';
import { aboutCsv, csvsWithReason, phaseEvidence } from '../csv-status';
import type { Rule } from '../exam';
import { retargetGroup } from '../repairs/group';

export const unsupportedInstallMode: Rule = (exam) => {
  const group = exam.groups.length === 1 ? exam.groups[0] : undefined;
  const targets = group && targetsOf(group);
  return csvsWithReason(exam, 'UnsupportedOperatorGroup')
    .filter(({ spec }) => !targets?.length || missingModes(spec?.installModes, targets, exam.namespace).length > 0)
    .map((csv) => {
      const supported = listOf(supportedModes(csv.spec?.installModes));
      return {
        cause: 'unsupported-install-mode',
        ...aboutCsv(exam, csv),
        summary: `${csv.metadata.name} cannot watch ${describeTargets(targets)}, as its OperatorGroup asks${supported && `: it supports only ${supported}`}.`,
        evidence: [phaseEvidence(csv), ...(group ? [evidenceOn(group, `Targets ${describeTargets(targets)}`)] : [])],
        advice:
          "Change the group's targets, which affects every operator in this namespace, or install this one in another namespace.",
        repairs: retargetGroup(exam),
      };
    });
};
