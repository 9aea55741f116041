import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { isOfPackage } from '@/lib/state/belonging';
import { isKnown } from '@/lib/state/collection';
import { GENERATED_BY } from '@/lib/state/restorable';
import { hasEntry } from '../catalog-entries';
import { doctorCheck, type DoctorFault } from '../check';
import type { OlmNamespaceFacts } from '../facts';
import { handOver } from '../repairs/reinstall';
import { currentClaims, currentConflicts, isNamedLike, resolutionEvidence } from '../resolution';

/** The old CSV of a stuck upgrade is "not referenced" too, but it is the only working operator, and no orphan. */
export default doctorCheck({
  rule: 'orphaned-csv',
  title: 'Orphaned CSV',
  about: 'A CSV that no Subscription names blocks one that does exist.',
  severity: 'error',
  advice: 'Delete the CSV, and let the Subscription install the same version again.',
  order: 460,
  stopsResolution: true,
  inNamespace(facts) {
    const { state, namespace, subscriptions } = facts;
    if (!isKnown(state.subscriptions, namespace)) return [];
    if (state.csvs.status === 'unknown') return fromMessageAlone(facts);
    const lone = facts.csvs.filter((csv) => facts.subscribersOf(csv).length === 0 && !isArriving(facts, csv));
    if (lone.length === 0) return [];
    const conflicts = currentConflicts(facts, 'orphan');
    const accused = [
      ...conflicts.flatMap(({ orphans }) => orphans.map(({ bundle }) => bundle)),
      ...currentClaims(facts, 'unreferenced-csv').map(({ name }) => name),
    ];
    const named = [
      ...conflicts.flatMap((conflict) => conflict.subscriptions),
      ...currentClaims(facts, 'subscription-exists'),
    ].map(({ name }) => name);
    const unresolved = subscriptions.filter(({ status }) => !status?.installedCSV && !status?.currentCSV);

    return lone.flatMap((csv): DoctorFault[] => {
      const { name } = csv.metadata;
      const successor = unresolved.find((subscription) => isOfPackage(state, csv, subscription));
      if (!successor && !accused.includes(name)) return [];
      const blocked = successor ? [successor] : subscriptions.filter(({ metadata }) => named.includes(metadata.name));
      const keepsVersion = successor && hasEntry(state, successor, name) !== false;
      return [
        {
          subject: idOf(csv),
          operators: blocked,
          summary: `${name} has no Subscription of its own, and stands in the way of ${blocked[0] ? `Subscription ${blocked[0].metadata.name}` : 'the Subscriptions here'}.`,
          evidence: [
            evidenceOn(csv, 'No Subscription names it as installedCSV'),
            ...resolutionEvidence(facts, successor),
          ],
          advice: keepsVersion
            ? 'OLM does not adopt a CSV. Delete it, and let the Subscription install the same version again.'
            : `Uninstall it, or delete the Subscription that it blocks. No Subscription here could bring ${name} back.`,
          repairs: keepsVersion ? [handOver(facts, csv, successor)] : [],
          destination: keepsVersion ? undefined : { page: 'uninstall', namespace, name },
        },
      ];
    });
  },
});

/** A dependency's CSV exists a moment before its generated Subscription has a status. */
function isArriving({ plans, subscriptions }: OlmNamespaceFacts, csv: ClusterServiceVersion): boolean {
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

/** With no CSV to look at, only a Subscription that has installed nothing tells an orphan from the old half of an upgrade. */
function fromMessageAlone(facts: OlmNamespaceFacts): DoctorFault[] {
  return currentClaims(facts, 'unreferenced-csv').flatMap(({ name }) => {
    const own = facts.subscriptions.find((subscription) => isNamedLike(name, subscription));
    if (own?.status?.installedCSV) return [];
    const subject = { kind: 'ClusterServiceVersion', namespace: facts.namespace, name };
    const evidence = resolutionEvidence(facts, own);
    if (own) {
      const { name: blocked } = own.metadata;
      const advice = `OLM does not adopt a CSV. Make sure that it is still there and that the channel holds it. Then set startingCSV on Subscription ${blocked} to ${name}, and delete the CSV. The operator stops until it is installed again.`;
      return {
        subject,
        operators: [own],
        evidence,
        advice,
        summary: `${name} has no Subscription of its own, and stands in the way of Subscription ${blocked}.`,
      };
    }
    return {
      severity: 'warning' as const,
      subject,
      bystanders: facts.subscriptions,
      evidence,
      summary: `OLM says that ${name} has no Subscription, and so resolves nothing in this namespace.`,
      advice:
        'Look at the CSVs there before you delete it: OLM says the same of the running operator while an upgrade of it is stuck.',
    };
  });
}
