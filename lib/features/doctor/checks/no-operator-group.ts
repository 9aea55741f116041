import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { createGroupStep } from '@/lib/changes/operator-group';
import { isKnown } from '@/lib/state/collection';
import { ALL_NAMESPACES, describeTargets, missingModes } from '@/lib/state/install-modes';
import { doctorCheck } from '../check';
import { csvsWithReason, phaseEvidence } from '../csv-status';
import type { OlmNamespaceFacts } from '../facts';
import type { Repair } from '../finding';
import { failuresOf } from '../plan-failure';
import { GLOBAL_GRANT, installModesHere } from '../repairs/group';
import { whatFollows } from '../repairs/subscription';

export default doctorCheck({
  rule: 'no-operator-group',
  title: 'No OperatorGroup',
  about: 'The namespace has no OperatorGroup, so OLM does nothing there.',
  severity: 'error',
  advice: 'Create one OperatorGroup whose targets suit the install modes of every operator here.',
  order: 30,
  stopsResolution: true,
  planMessage: /no operator group found/,
  inNamespace(facts) {
    const { state, namespace, subscriptions, groups } = facts;
    if (groups.length > 0) return [];
    const csvs = csvsWithReason(facts, 'NoOperatorGroup');
    const plans = failuresOf(facts, 'no-operator-group').map(({ evidence }) => evidence);
    const isSure = isKnown(state.operatorGroups, namespace);
    const [culprit] = [...[...subscriptions, ...csvs].map(idOf), ...plans.map(({ object }) => object)];
    if (!culprit || (!isSure && csvs.length + plans.length === 0)) return [];
    const repairs = isSure ? groupsThatSuit(facts) : [];
    return [
      {
        subject: culprit,
        operators: subscriptions.slice(0, 1),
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
  },
});

function groupsThatSuit(facts: OlmNamespaceFacts): Repair[] {
  const { namespace } = facts;
  const modes = installModesHere(facts);
  return [namespace, ALL_NAMESPACES]
    .filter((target) => modes.every((own) => !own || missingModes(own, [target], namespace).length === 0))
    .map((target) => ({
      id: target === ALL_NAMESPACES ? 'create-global' : 'create-own',
      kind: 'create-operator-group',
      change: {
        title: `Create a group for ${describeTargets([target])}`,
        steps: [createGroupStep(namespace, [target])],
        consequences: [
          whatFollows(facts, 'what is subscribed to here'),
          ...(target === ALL_NAMESPACES ? [GLOBAL_GRANT] : []),
          ...(modes.includes(undefined) ? ['Some install modes cannot be read, so this group may not suit them.'] : []),
        ],
      },
    }));
}
