import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { OperatorGroup } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { compareText } from '@/lib/base/text/words';
import { deleteStep } from '@/lib/changes/steps';
import { isKnown } from '@/lib/state/collection';
import { describeTargets, targetsOf } from '@/lib/state/install-modes';
import { restorable } from '@/lib/state/restorable';
import { csvsWithReason, phaseEvidence } from '../csv-status';
import type { NamespaceExam, Rule } from '../exam';
import { namesOf, type Repair } from '../finding';
import { failuresOf } from '../plan-failure';
import { misfitsOf } from '../repairs/group';

export const multipleOperatorGroups: Rule = (exam) => {
  const { state, namespace, subscriptions } = exam;
  const isSure = isKnown(state.operatorGroups, namespace);
  if (isSure && exam.groups.length < 2) return [];
  const csvs = csvsWithReason(exam, 'TooManyOperatorGroups');
  const plans = failuresOf(exam, 'multiple-operator-groups').map(({ evidence }) => evidence);
  const [culprit] = [...[...subscriptions, ...exam.csvs].map(idOf), ...plans.map(({ object }) => object)];
  if (!culprit || (!isSure && csvs.length + plans.length === 0)) return [];
  const groups = exam.groups.toSorted((a, b) =>
    compareText(a.metadata.creationTimestamp ?? '', b.metadata.creationTimestamp ?? ''),
  );
  return [
    {
      cause: 'multiple-operator-groups',
      object: culprit,
      subjects: subscriptions.slice(0, 1),
      summary: `Namespace ${namespace} has more than one OperatorGroup${groups.length > 0 ? ` (${namesOf(groups)})` : ''}, and OLM needs exactly one.`,
      evidence: [
        ...groups.map((group) => evidenceOn(group, `Targets ${describeTargets(targetsOf(group))}`)),
        ...csvs.map((csv) => phaseEvidence(csv)),
        ...plans,
      ],
      advice: 'Delete all but one. The oldest is usually the one that the operators were installed with.',
      repairs: groups.slice(0, 3).map((group) => keepOnly(exam, group)),
    },
  ];
};

function keepOnly(exam: NamespaceExam, kept: OperatorGroup): Repair {
  const others = exam.groups.filter((group) => group !== kept);
  const targets = targetsOf(kept);
  const misfits = targets ? misfitsOf(exam, targets) : [];
  return {
    id: `keep:${kept.metadata.name}`,
    kind: 'delete-operator-group',
    change: {
      title: `Keep ${kept.metadata.name}, delete ${namesOf(others)}`,
      steps: others.map((group) =>
        deleteStep(RESOURCES.operatorGroups, group, `Delete OperatorGroup ${group.metadata.name}.`),
      ),
      consequences: [
        `Every operator here then watches ${describeTargets(targets)}, and OLM resumes installs and upgrades.`,
        ...(misfits.length > 0 ? [`${namesOf(misfits)} may not support those targets, and would then fail.`] : []),
      ],
      attachments: others.map((group) => ({
        title: `OperatorGroup ${group.metadata.name}, as it was`,
        object: restorable(group),
      })),
    },
  };
}
