import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { formatSelector } from '@/lib/base/kube/selectors';
import { isKnown } from '@/lib/state/collection';
import { targetsOf } from '@/lib/state/install-modes';
import { doctorCheck } from '../check';
import { csvsWithReason, groupIdOf, phaseEvidence } from '../csv-status';
import { failuresOf } from '../plan-failure';
import { retargetGroup } from '../repairs/group';

export default doctorCheck({
  rule: 'no-target-namespaces',
  title: 'OperatorGroup selects no namespace',
  about: "The OperatorGroup's selector matches no namespace.",
  severity: 'error',
  advice: 'Correct the selector, or label a namespace to match it.',
  order: 50,
  inNamespace(facts) {
    const { state, namespace, groups, subscriptions, clock } = facts;
    const [group] = groups;
    const isReadable = isKnown(state.operatorGroups, namespace);
    if (isReadable && (!group || groups.length > 1 || targetsOf(group)?.length)) return [];
    const csvs = csvsWithReason(facts, 'NoTargetNamespaces');
    const plans = group ? failuresOf(facts, 'no-operator-group') : [];
    // OLM writes no status at all for a selector that matches nothing, so only its age tells that from a new group.
    const isSilent = group && subscriptions.length > 0 && clock.isOlderThan(1, group.metadata.creationTimestamp);
    if (csvs.length + plans.length === 0 && !isSilent) return [];
    const object = group ? idOf(group) : groupIdOf(csvs[0]!);
    const selector = group?.spec?.selector && formatSelector(group.spec.selector);
    return [
      {
        subject: object,
        operators: subscriptions,
        summary: `The selector of ${group ? `OperatorGroup ${object.name}` : 'the OperatorGroup'} matches no namespace, so OLM runs no operator in ${namespace}.`,
        evidence: [
          ...(group ? [evidenceOn(group, `It selects ${selector}, and its status lists no namespace`)] : []),
          ...csvs.map((csv) => phaseEvidence(csv)),
          ...plans.map(({ evidence }) => evidence),
        ],
        advice:
          'Correct the selector, or label a namespace to match it.' +
          (plans.length > 0
            ? ' If the plan is still Installing after that, delete the plan, and OLM writes a new one.'
            : ''),
        repairs: retargetGroup(facts),
      },
    ];
  },
});
