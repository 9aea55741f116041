import { evidenceOn } from '@/lib/base/check/finding';
import { listOf } from '@/lib/base/text/words';
import { otherProvidersOf } from '@/lib/state/api-providers';
import { factsOfCsv } from '@/lib/state/csv';
import { describeTargets, targetsOf } from '@/lib/state/install-modes';
import { doctorCheck } from '../check';
import { aboutCsv, csvsWithReason, phaseEvidence } from '../csv-status';
import { retargetGroup } from '../repairs/group';

export default doctorCheck({
  rule: 'api-conflict',
  title: 'API provided twice',
  about: 'An operator of an overlapping OperatorGroup provides the same API.',
  severity: 'error',
  advice:
    "Uninstall one of the two, or separate their targets. OLM counts a group's own namespace among its targets when it looks for an overlap.",
  order: 260,
  inNamespace: (facts) =>
    csvsWithReason(facts, 'InterOperatorGroupOwnerConflict').map((csv) => {
      const { namespace, groups } = facts;
      const targets = groups.flatMap((group) => targetsOf(group) ?? []);
      const others = otherProvidersOf(facts.wholeCluster(), namespace, targets, factsOfCsv(csv).provides);
      const apis = listOf([...new Set(others.flatMap((each) => each.apis))], 3) || 'an API';
      const where = listOf(others.map(({ group }) => group.metadata.namespace ?? '')) || 'another namespace';
      const [operator = csv] = facts.subscribersOf(csv);
      return {
        ...aboutCsv(facts, csv),
        summary: `${csv.metadata.name} provides ${apis}, which an operator in ${where} already provides for overlapping namespaces.`,
        evidence: [
          phaseEvidence(csv),
          ...groups.map((group) => evidenceOn(group, `Targets ${describeTargets(targetsOf(group))}`)),
          ...others.map(({ group, apis }) =>
            evidenceOn(group, `Targets ${describeTargets(targetsOf(group))}, and provides ${listOf(apis)}`),
          ),
        ],
        repairs: others.length > 0 ? retargetGroup(facts) : [],
        destination: { page: 'uninstall', namespace, name: operator.metadata.name },
      };
    }),
});
