import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { OperatorGroup } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { patchStep } from '@/lib/changes/steps';
import { factsOfCsv } from '@/lib/state/csv';
import { doctorCheck } from '../check';
import { failingCsvs, groupIdOf, phaseEvidence } from '../csv-status';
import { listNames, type Repair } from '../finding';

export default doctorCheck({
  rule: 'static-operator-group',
  title: 'OperatorGroup does not list the API',
  about: "The OperatorGroup has `staticProvidedAPIs`, and does not list the operator's API.",
  severity: 'error',
  advice: "Turn staticProvidedAPIs off, or add the APIs to the group's olm.providedAPIs annotation.",
  order: 60,
  inNamespace(facts) {
    const failing = failingCsvs(facts, ({ reason }) => reason === 'CannotModifyStaticOperatorGroupProvidedAPIs');
    const csvs = failing.map(({ csv }) => csv);
    const group = facts.groups.find(({ spec }) => spec?.staticProvidedAPIs);
    if (!csvs[0] || (!group && facts.groups.length > 0)) return [];
    const listed = group?.metadata.annotations?.['olm.providedAPIs']?.split(',').filter(Boolean) ?? [];
    const unlisted = csvs
      .flatMap((csv) => factsOfCsv(csv).provides.map(({ kind, version, group }) => `${kind}.${version}.${group}`))
      .filter((api) => !listed.includes(api));
    return [
      {
        subject: group ? idOf(group) : groupIdOf(csvs[0]),
        operators: csvs.flatMap(facts.subscribersOf),
        summary: `${listNames(csvs)} cannot run, because its OperatorGroup has staticProvidedAPIs and ${unlisted.length > 0 ? `does not list ${listOf(unlisted, 3)}` : 'would have to change its list of APIs'}.`,
        evidence: [
          ...(group
            ? [evidenceOn(group, `staticProvidedAPIs is true, and it lists ${listOf(listed) || 'no API'}`)]
            : []),
          ...failing.map(({ csv, failure }) => phaseEvidence(csv, failure)),
        ],
        repairs: group ? [turnOff(group)] : [],
      },
    ];
  },
});

function turnOff(group: OperatorGroup): Repair {
  const words = `Set spec.staticProvidedAPIs to false on OperatorGroup ${group.metadata.name}.`;
  return {
    id: 'turn-off-static',
    kind: 'edit-operator-group',
    change: {
      title: 'Turn staticProvidedAPIs off',
      steps: [patchStep(RESOURCES.operatorGroups, group, { spec: { staticProvidedAPIs: false } }, words)],
      consequences: [
        "OLM then keeps the group's list of APIs itself. An API that was listed only to reserve it leaves the list, and another group may claim it.",
      ],
    },
  };
}
