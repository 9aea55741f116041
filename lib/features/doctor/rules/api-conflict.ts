import { evidenceOn } from '@/lib/base/check/finding';
import { listOf } from '@/lib/base/text/words';
import { rivalGroups } from '@/lib/state/api-rivals';
import { factsOfCsv } from '@/lib/state/csv';
import { describeTargets, targetsOf } from '@/lib/state/install-modes';
import { aboutCsv, csvsWithReason, phaseEvidence } from '../csv-status';
import type { Rule } from '../exam';
import { retargetGroup } from '../repairs/group';

export const apiConflict: Rule = (exam) =>
  csvsWithReason(exam, 'InterOperatorGroupOwnerConflict').map((csv) => {
    const { namespace, groups } = exam;
    const targets = groups.flatMap((group) => targetsOf(group) ?? []);
    const rivals = rivalGroups(exam.wholeCluster(), namespace, targets, factsOfCsv(csv).provides);
    const apis = listOf([...new Set(rivals.flatMap((rival) => rival.apis))], 3) || 'an API';
    const where = listOf(rivals.map(({ group }) => group.metadata.namespace ?? '')) || 'another namespace';
    const [operator = csv] = exam.subscribersOf(csv);
    return {
      cause: 'api-conflict',
      ...aboutCsv(exam, csv),
      summary: `${csv.metadata.name} provides ${apis}, which an operator in ${where} already provides for overlapping namespaces.`,
      evidence: [
        phaseEvidence(csv),
        ...groups.map((group) => evidenceOn(group, `Targets ${describeTargets(targetsOf(group))}`)),
        ...rivals.map(({ group, apis }) =>
          evidenceOn(group, `Targets ${describeTargets(targetsOf(group))}, and provides ${listOf(apis)}`),
        ),
      ],
      advice:
        "Uninstall one of the two, or separate their targets. OLM counts a group's own namespace among its targets when it looks for an overlap.",
      repairs: rivals.length > 0 ? retargetGroup(exam) : [],
      destination: { page: 'uninstall', namespace, name: operator.metadata.name },
    };
  });
