import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import { conversionWarning, deleteCsvStep } from '@/lib/changes/reinstall';
import { isKnown } from '@/lib/state/collection';
import { factsOfCsv } from '@/lib/state/csv';
import { crdNamesOf } from '@/lib/state/operator';
import { restorable } from '@/lib/state/restorable';
import { doctorCheck, type DoctorFault } from '../check';
import { aboutCsv, failingCsvs, phaseEvidence } from '../csv-status';
import type { OlmNamespaceFacts } from '../facts';
import { isSameObject, listNames, type Repair } from '../finding';
import { aboutFailure, failuresOf, describeInstall } from '../plan-failure';

/** Mirrors `crdOwnerConflicts`: in one namespace, only CSVs that replace each other may own the same CRD. */
export default doctorCheck({
  rule: 'crd-owner-conflict',
  title: 'CRD owned by another CSV',
  about: 'Another CSV in the namespace owns the same CRD.',
  severity: 'error',
  advice: 'Only one of them can run. Uninstall the one that you do not need; its CRDs and their resources stay.',
  order: 270,
  planMessage: /pre-existing CRD owners found/,
  inNamespace: (facts) => [
    ...failuresOf(facts, 'crd-owner-conflict').map((failure) => ({
      ...aboutFailure(failure),
      summary: `${describeInstall(failure)} stopped, because another CSV in this namespace already owns a CRD of one of its dependencies.`,
    })),
    ...failingCsvs(facts, ({ reason }) => reason === 'OwnerConflict').flatMap(({ csv, failure }): DoctorFault | [] => {
      const sharedWith = (other: ClusterServiceVersion): string[] =>
        crdNamesOf(other.spec).filter((name) => crdNamesOf(csv.spec).includes(name));
      const chain = replacementChain(facts, csv);
      const others = facts.csvs.filter((other) => !chain.has(other) && sharedWith(other).length > 0);
      const isApiService = /APIService/.test(failure.message ?? '');
      if (others.length === 0 && !isApiService) return [];
      const crds = listOf([...new Set(others.flatMap(sharedWith))], 3);
      const [owner = csv] = others;
      const [operator = owner] = facts.subscribersOf(owner);
      return {
        ...aboutCsv(facts, csv),
        summary:
          others.length > 0
            ? `${csv.metadata.name} cannot start, because ${listNames(others)} already owns ${crds} in this namespace and is not replaced by it.`
            : `${csv.metadata.name} cannot start, because another CSV already owns one of its APIServices.`,
        evidence: [
          phaseEvidence(csv, failure),
          ...others.map((other) => evidenceOn(other, `It owns ${listOf(sharedWith(other))}`)),
        ],
        repairs: others.length === 1 ? deleteOlderVersion(facts, csv, owner) : [],
        destination: { page: 'uninstall', namespace: facts.namespace, name: operator.metadata.name },
        explains: ({ rule, subject }) =>
          rule === 'orphaned-csv' && others.some((each) => isSameObject(subject, idOf(each))),
      };
    }),
  ],
});

function replacementChain({ csvs }: OlmNamespaceFacts, csv: ClusterServiceVersion): Set<ClusterServiceVersion> {
  const chain = new Set([csv]);
  for (const { metadata, spec } of chain) {
    for (const other of csvs)
      if (other.spec?.replaces === metadata.name || other.metadata.name === spec?.replaces) chain.add(other);
  }
  return chain;
}

/** Only for another version of the same operator, which no Subscription would bring back. */
function deleteOlderVersion(
  facts: OlmNamespaceFacts,
  csv: ClusterServiceVersion,
  other: ClusterServiceVersion,
): Repair[] {
  const { packageName, version } = factsOfCsv(csv);
  const isOlder =
    factsOfCsv(other).packageName === packageName && compareVersionText(factsOfCsv(other).version, version) < 0;
  const isUnwanted = isKnown(facts.state.subscriptions, facts.namespace) && facts.subscribersOf(other).length === 0;
  if (!packageName || !isOlder || !isUnwanted) return [];
  const { name } = other.metadata;
  const change = {
    title: `Delete ${name}`,
    steps: [deleteCsvStep(other)],
    consequences: [
      `The operator stops until ${csv.metadata.name} has started. OLM does not treat that as an upgrade from ${name}, and no Subscription brings ${name} back.`,
      ...conversionWarning([other]),
      'CRDs and custom resources stay.',
    ],
    confirmByTyping: name,
    attachments: [{ title: `ClusterServiceVersion ${name}, as it was`, object: restorable(other) }],
  };
  return [{ id: 'delete-rival', kind: 'delete-csv', change }];
}
