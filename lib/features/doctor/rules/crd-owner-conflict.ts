import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import { isKnown } from '@/lib/state/collection';
import { factsOfCsv } from '@/lib/state/csv';
import { crdNamesOf } from '@/lib/state/operator';
import { restorable } from '@/lib/state/restorable';
import { aboutCsv, failingCsvs, phaseEvidence } from '../csv-status';
import type { NamespaceExam, Rule } from '../exam';
import { isSameObject, namesOf, type Repair } from '../finding';
import { conversionWarning, deleteCsvStep } from '@/lib/changes/reinstall';

/** Mirrors `crdOwnerConflicts`: in one namespace, only CSVs that replace each other may own the same CRD. */
export const crdOwnerConflict: Rule = (exam) =>
  failingCsvs(exam, ({ reason }) => reason === 'OwnerConflict').flatMap(({ csv, failure }) => {
    const sharedWith = (other: ClusterServiceVersion): string[] =>
      crdNamesOf(other.spec).filter((name) => crdNamesOf(csv.spec).includes(name));
    const chain = replacementChain(exam, csv);
    const rivals = exam.csvs.filter((other) => !chain.has(other) && sharedWith(other).length > 0);
    const isApiService = /APIService/.test(failure.message ?? '');
    if (rivals.length === 0 && !isApiService) return [];
    const crds = listOf([...new Set(rivals.flatMap(sharedWith))], 3);
    const [rival = csv] = rivals;
    const [operator = rival] = exam.subscribersOf(rival);
    return {
      cause: 'crd-owner-conflict',
      ...aboutCsv(exam, csv),
      summary:
        rivals.length > 0
          ? `${csv.metadata.name} cannot start, because ${namesOf(rivals)} already owns ${crds} in this namespace and is not replaced by it.`
          : `${csv.metadata.name} cannot start, because another CSV already owns one of its APIServices.`,
      evidence: [
        phaseEvidence(csv, failure),
        ...rivals.map((other) => evidenceOn(other, `It owns ${listOf(sharedWith(other))}`)),
      ],
      advice: 'Only one of them can run. Uninstall the one that you do not need; its CRDs and their resources stay.',
      repairs: rivals.length === 1 ? deleteOlderVersion(exam, csv, rival) : [],
      destination: { page: 'uninstall', namespace: exam.namespace, name: operator.metadata.name },
      explains: ({ cause, object }) =>
        cause === 'orphaned-csv' && rivals.some((each) => isSameObject(object, idOf(each))),
    };
  });

function replacementChain({ csvs }: NamespaceExam, csv: ClusterServiceVersion): Set<ClusterServiceVersion> {
  const chain = new Set([csv]);
  for (const { metadata, spec } of chain) {
    for (const other of csvs)
      if (other.spec?.replaces === metadata.name || other.metadata.name === spec?.replaces) chain.add(other);
  }
  return chain;
}

/** Only for another version of the same operator, which no Subscription would bring back. */
function deleteOlderVersion(exam: NamespaceExam, csv: ClusterServiceVersion, rival: ClusterServiceVersion): Repair[] {
  const { packageName, version } = factsOfCsv(csv);
  const isOlder =
    factsOfCsv(rival).packageName === packageName && compareVersionText(factsOfCsv(rival).version, version) < 0;
  const isUnwanted = isKnown(exam.state.subscriptions, exam.namespace) && exam.subscribersOf(rival).length === 0;
  if (!packageName || !isOlder || !isUnwanted) return [];
  const { name } = rival.metadata;
  const change = {
    title: `Delete ${name}`,
    steps: [deleteCsvStep(rival)],
    consequences: [
      `The operator stops until ${csv.metadata.name} has started. OLM does not treat that as an upgrade from ${name}, and no Subscription brings ${name} back.`,
      ...conversionWarning([rival]),
      'CRDs and custom resources stay.',
    ],
    confirmByTyping: name,
    attachments: [{ title: `ClusterServiceVersion ${name}, as it was`, object: restorable(rival) }],
  };
  return [{ id: 'delete-rival', kind: 'delete-csv', change }];
}
