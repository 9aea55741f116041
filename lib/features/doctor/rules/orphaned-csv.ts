import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { isOfPackage } from '@/lib/state/belonging';
import { isKnown } from '@/lib/state/collection';
import { GENERATED_BY } from '@/lib/state/restorable';
import { hasEntry } from '../catalog-entries';
import type { NamespaceExam, Rule } from '../exam';
import type { Observation } from '../finding';
import { handOver } from '../repairs/reinstall';
import { currentClaims, currentConflicts, resolutionEvidence } from '../resolution';

/** The old CSV of a stuck upgrade is "not referenced" too, but it is the only working operator, and no orphan. */
export const orphanedCsv: Rule = (exam) => {
  const { state, namespace, subscriptions } = exam;
  if (!isKnown(state.subscriptions, namespace)) return [];
  const lone = exam.csvs.filter((csv) => exam.subscribersOf(csv).length === 0 && !isArriving(exam, csv));
  if (lone.length === 0) return [];
  const conflicts = currentConflicts(exam, 'orphan');
  const accused = [
    ...conflicts.flatMap(({ orphans }) => orphans.map(({ bundle }) => bundle)),
    ...currentClaims(exam, 'unreferenced-csv').map(({ name }) => name),
  ];
  const named = [
    ...conflicts.flatMap((conflict) => conflict.subscriptions),
    ...currentClaims(exam, 'subscription-exists'),
  ].map(({ name }) => name);
  const unresolved = subscriptions.filter(({ status }) => !status?.installedCSV && !status?.currentCSV);

  return lone.flatMap((csv): Observation[] => {
    const { name } = csv.metadata;
    const successor = unresolved.find((subscription) => isOfPackage(state, csv, subscription));
    if (!successor && !accused.includes(name)) return [];
    const blocked = successor ? [successor] : subscriptions.filter(({ metadata }) => named.includes(metadata.name));
    const keepsVersion = successor && hasEntry(state, successor, name) !== false;
    return [
      {
        cause: 'orphaned-csv',
        object: idOf(csv),
        subjects: blocked,
        summary: `${name} has no Subscription of its own, and stands in the way of ${blocked[0] ? `Subscription ${blocked[0].metadata.name}` : 'the Subscriptions here'}.`,
        evidence: [evidenceOn(csv, 'No Subscription names it as installedCSV'), ...resolutionEvidence(exam, successor)],
        advice: keepsVersion
          ? 'OLM does not adopt a CSV. Delete it, and let the Subscription install the same version again.'
          : `Uninstall it, or delete the Subscription that it blocks. No Subscription here could bring ${name} back.`,
        repairs: keepsVersion ? [handOver(exam, csv, successor)] : [],
        destination: keepsVersion ? undefined : { page: 'uninstall', namespace, name },
      },
    ];
  });
};

/** A dependency's CSV exists a moment before its generated Subscription has a status. */
function isArriving({ plans, subscriptions }: NamespaceExam, csv: ClusterServiceVersion): boolean {
  const { name } = csv.metadata;
  return (
    plans.some(
      ({ spec, status }) => status?.phase === 'Installing' && spec?.clusterServiceVersionNames?.includes(name),
    ) ||
    subscriptions.some(
      ({ metadata, spec, status }) =>
        metadata.annotations?.[GENERATED_BY] && spec?.startingCSV === name && !status?.currentCSV,
    )
  );
}
