import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { OperatorGroup } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { compareText } from '@/lib/base/text/words';
import { deleteStep } from '@/lib/changes/steps';
import { isKnown } from '@/lib/state/collection';
import { describeTargets, targetsOf } from '@/lib/state/install-modes';
import { restorable } from '@/lib/state/restorable';
import { doctorCheck } from '../check';
import { csvsWithReason, phaseEvidence } from '../csv-status';
import type { OlmNamespaceFacts } from '../facts';
import { listNames, type Repair } from '../finding';
import { failuresOf } from '../plan-failure';
import { misfitsOf } from '../repairs/group';

export default doctorCheck({
  rule: 'multiple-operator-groups',
  title: 'Several OperatorGroups',
  about: 'The namespace has more than one OperatorGroup.',
  severity: 'error',
  advice: 'Delete all but one. The oldest is usually the one that the operators were installed with.',
  order: 40,
  stopsResolution: true,
  planMessage: /more than one operator group/,
  inNamespace(facts) {
    const { state, namespace, subscriptions } = facts;
    const isSure = isKnown(state.operatorGroups, namespace);
    if (isSure && facts.groups.length < 2) return [];
    const csvs = csvsWithReason(facts, 'TooManyOperatorGroups');
    const plans = failuresOf(facts, 'multiple-operator-groups').map(({ evidence }) => evidence);
    const [culprit] = [...[...subscriptions, ...facts.csvs].map(idOf), ...plans.map(({ object }) => object)];
    if (!culprit || (!isSure && csvs.length + plans.length === 0)) return [];
    const groups = facts.groups.toSorted((a, b) =>
      compareText(a.metadata.creationTimestamp ?? '', b.metadata.creationTimestamp ?? ''),
    );
    return [
      {
        subject: culprit,
        operators: subscriptions.slice(0, 1),
        summary: `Namespace ${namespace} has more than one OperatorGroup${groups.length > 0 ? ` (${listNames(groups)})` : ''}, and OLM needs exactly one.`,
        evidence: [
          ...groups.map((group) => evidenceOn(group, `Targets ${describeTargets(targetsOf(group))}`)),
          ...csvs.map((csv) => phaseEvidence(csv)),
          ...plans,
        ],
        repairs: groups.slice(0, 3).map((group) => keepOnly(facts, group)),
      },
    ];
  },
});

function keepOnly(facts: OlmNamespaceFacts, kept: OperatorGroup): Repair {
  const others = facts.groups.filter((group) => group !== kept);
  const targets = targetsOf(kept);
  const misfits = targets ? misfitsOf(facts, targets) : [];
  return {
    id: `keep:${kept.metadata.name}`,
    kind: 'delete-operator-group',
    change: {
      title: `Keep ${kept.metadata.name}, delete ${listNames(others)}`,
      steps: others.map((group) =>
        deleteStep(RESOURCES.operatorGroups, group, `Delete OperatorGroup ${group.metadata.name}.`),
      ),
      consequences: [
        `Every operator here then watches ${describeTargets(targets)}, and OLM resumes installs and upgrades.`,
        ...(misfits.length > 0 ? [`${listNames(misfits)} may not support those targets, and would then fail.`] : []),
      ],
      attachments: others.map((group) => ({
        title: `OperatorGroup ${group.metadata.name}, as it was`,
        object: restorable(group),
      })),
    },
  };
}
