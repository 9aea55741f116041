import { evidenceOn } from '@/lib/base/check/finding';
import type { Condition } from '@/lib/base/kube/objects';
import type { OperatorCondition } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { patchStep } from '@/lib/changes/steps';
import { findObject } from '@/lib/state/collection';
import { doctorCheck } from '../check';
import { aboutCsv, csvsWithReason, phaseEvidence } from '../csv-status';
import type { Repair } from '../finding';

const upgradeable = (conditions: Condition[] | undefined): Condition | undefined =>
  conditions?.find(({ type }) => type === 'Upgradeable');

export default doctorCheck({
  rule: 'not-upgradeable',
  title: 'Operator refuses the upgrade',
  about: 'The running operator objects to an upgrade.',
  severity: 'error',
  advice:
    "Wait until the operator allows it. You can override it on the OperatorCondition, against its author's advice.",
  order: 360,
  inNamespace: (facts) =>
    csvsWithReason(facts, 'OperatorConditionNotUpgradeable').flatMap((csv) => {
      const running = csv.spec?.replaces;
      const holder = findObject(facts.state.operatorConditions, facts.namespace, running);
      const override = upgradeable(holder?.spec?.overrides);
      if (override?.status === 'True') return [];
      const condition = override ?? upgradeable(holder?.status?.conditions) ?? upgradeable(holder?.spec?.conditions);
      return {
        ...aboutCsv(facts, csv),
        summary:
          /is outdated/.test(csv.status?.message ?? '') && !override
            ? `${csv.metadata.name} waits, because ${running ?? 'the running version'} has not confirmed that it may be upgraded since its OperatorCondition last changed.`
            : `${csv.metadata.name} waits, because ${override ? 'an override' : (running ?? 'the running version')} says that the operator must not be upgraded now.`,
        evidence: [
          ...(holder && condition ? [evidenceOn(holder, `Upgradeable is ${condition.status}`, condition.message)] : []),
          phaseEvidence(csv),
        ],
        repairs: holder ? [overrideCondition(holder, csv.metadata.name)] : [],
      };
    }),
});

function overrideCondition(holder: OperatorCondition, next: string): Repair {
  const overrides = [
    ...(holder.spec?.overrides ?? []).filter(({ type }) => type !== 'Upgradeable'),
    {
      type: 'Upgradeable',
      status: 'True',
      reason: 'OverriddenByAdmin',
      message: `The upgrade to ${next} was allowed by hand.`,
    },
  ];
  const words = `Override Upgradeable to True on OperatorCondition ${holder.metadata.name}.`;
  return {
    id: 'override',
    kind: 'override-condition',
    change: {
      title: 'Upgrade anyway',
      steps: [patchStep(RESOURCES.operatorConditions, holder, { spec: { overrides } }, words)],
      consequences: [
        `OLM replaces the running operator with ${next} at once. Whatever it is in the middle of is cut short, which can lose data.`,
      ],
    },
  };
}
