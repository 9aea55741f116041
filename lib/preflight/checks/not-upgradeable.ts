import type { Condition } from '@/lib/base/kube/objects';
import { bundleCheck, fails, passes, type Seen } from '../upgrade-check';

const findUpgradeable = (conditions: Condition[] | undefined): Condition | undefined =>
  conditions?.find(({ type }) => type === 'Upgradeable');

/** Mirrors `isOperatorUpgradeable`. The plan still runs, CRDs included; it is the new CSV that stays Pending. */
export default bundleCheck({
  rule: 'not-upgradeable',
  title: 'Operator refuses the upgrade',
  about: 'The running operator reports `Upgradeable=False`.',
  severity: 'error',
  advice: 'Wait until the operator allows it, or override its OperatorCondition.',
  under: 'v0',
  run: ({ bundle: { move }, cluster: { operatorConditions } }) => {
    if (move.replaces === undefined) return [];
    if (!operatorConditions.known) return [operatorConditions];
    const object = operatorConditions.value.find(({ metadata }) => metadata.name === move.replaces);
    const override = findUpgradeable(object?.spec?.overrides);
    const reported = findUpgradeable(object?.status?.conditions);
    const blocked = (why: string, { message }: Condition): Seen[] => [
      fails('the operator says it cannot be upgraded now', [why, message].filter(Boolean).join(' ')),
    ];
    if (override?.status === 'True') return [passes('An override on the OperatorCondition allows the upgrade.')];
    if (override) return blocked(`An override on ${move.replaces} sets Upgradeable=${override.status}.`, override);
    if (reported?.status === 'False') return blocked(`${move.replaces} reports Upgradeable=False.`, reported);
    const generation = object?.metadata.generation;
    if (reported && generation !== undefined && reported.observedGeneration !== generation) {
      return blocked(
        `The Upgradeable condition of ${move.replaces} is out of date, so OLM does not trust it.`,
        reported,
      );
    }
    return [passes('The running operator does not object to an upgrade.')];
  },
});
