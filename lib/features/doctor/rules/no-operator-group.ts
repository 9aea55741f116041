import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { createGroupStep } from '@/lib/changes/operator-group';
import { isKnown } from '@/lib/state/collection';
import { ALL_NAMESPACES, describeTargets, missingModes } from '@/lib/state/install-modes';
import { csvsWithReason, phaseEvidence } from '../csv-status';
import type { NamespaceExam, Rule } from '../exam';
import type { Repair } from '../finding';
import { failuresOf } from '../plan-failure';
import { GLOBAL_GRANT, installModesHere } from '../repairs/group';
import { whatFollows } from '../repairs/subscription';

export const noOperatorGroup: Rule = (exam) => {
  const { state, namespace, subscriptions, groups } = exam;
  if (groups.length > 0) return [];
  const csvs = csvsWithReason(exam, 'NoOperatorGroup');
  const plans = failuresOf(exam, 'no-operator-group').map(({ evidence }) => evidence);
  const isSure = isKnown(state.operatorGroups, namespace);
  const [culprit] = [...[...subscriptions, ...csvs].map(idOf), ...plans.map(({ object }) => object)];
  if (!culprit || (!isSure && csvs.length + plans.length === 0)) return [];
  const repairs = isSure ? groupsThatSuit(exam) : [];
  return [
    {
      cause: 'no-operator-group',
      object: culprit,
      subjects: subscriptions.slice(0, 1),
      // A plan says the same of a group whose selector matches nothing.
      summary:
        isSure || csvs.length > 0
          ? `Namespace ${namespace} has no OperatorGroup, so OLM installs nothing there.`
          : `OLM installs nothing in namespace ${namespace}, because it has no OperatorGroup, or one that selects no namespace.`,
      evidence: [
        ...subscriptions.map((subscription) =>
          evidenceOn(subscription, `State: ${subscription.status?.state ?? 'none, and OLM sets no error for this'}`),
        ),
        ...csvs.map((csv) => phaseEvidence(csv)),
        ...plans,
      ],
      advice:
        'Create one OperatorGroup whose targets suit the install modes of every operator here.' +
        (isSure && repairs.length === 0 ? ' Neither this namespace alone nor all namespaces suits them all.' : ''),
      repairs,
    },
  ];
};

function groupsThatSuit(exam: NamespaceExam): Repair[] {
  const { namespace } = exam;
  const modes = installModesHere(exam);
  return [namespace, ALL_NAMESPACES]
    .filter((target) => modes.every((own) => !own || missingModes(own, [target], namespace).length === 0))
    .map((target) => ({
      id: target === ALL_NAMESPACES ? 'create-global' : 'create-own',
      kind: 'create-operator-group',
      change: {
        title: `Create a group for ${describeTargets([target])}`,
        steps: [createGroupStep(namespace, [target])],
        consequences: [
          whatFollows(exam, 'what is subscribed to here'),
          ...(target === ALL_NAMESPACES ? [GLOBAL_GRANT] : []),
          ...(modes.includes(undefined) ? ['Some install modes cannot be read, so this group may not suit them.'] : []),
        ],
      },
    }));
}
