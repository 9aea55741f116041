import { evidenceOn, findingId, isError } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { doctorCheck, type DoctorFault } from '../check';
import { isAccountedFor, type OlmNamespaceFacts } from '../facts';
import { currentErrors, isMidUpgrade, isNamedLike } from '../resolution';

export default doctorCheck({
  rule: 'stuck-upgrade',
  title: 'Upgrade stuck half way',
  about:
    'OLM calls the old CSV of an unfinished upgrade unreferenced. This is a symptom of whatever holds the new CSV up.',
  severity: 'warning',
  advice: 'Find out why the new CSV does not succeed. Do not delete the old one alone: it is the operator that runs.',
  order: 740,
  inNamespace: (facts) => (facts.state.csvs.status === 'unknown' ? fromMessageAlone(facts) : underItsCause(facts)),
});

function underItsCause(facts: OlmNamespaceFacts): DoctorFault[] {
  return facts.subscriptions.flatMap((subscription) => {
    const cause = facts.found.find((finding) => isError(finding) && finding.operators?.includes(subscription));
    if (!cause || !isMidUpgrade(facts, subscription)) return [];
    const old = facts.csvsOf(subscription)[0]!.metadata.name;
    return facts.resolutionErrors
      .filter(({ claims }) => claims.some(({ kind, name }) => kind === 'unreferenced-csv' && name === old))
      .map(({ message }) => ({
        causedBy: findingId(cause),
        subject: idOf(subscription),
        summary: `While the upgrade is stuck, OLM calls ${old} unreferenced and resolves nothing here. Do not delete that CSV alone: it is the operator that runs.`,
        evidence: [evidenceOn(subscription, 'ResolutionFailed', message)],
      }));
  });
}

/** The Subscription has moved on to another version of the same operator, so the one that is left behind is no orphan. */
function fromMessageAlone(facts: OlmNamespaceFacts): DoctorFault[] {
  return currentErrors(facts).flatMap(({ message, claims, carriers }) =>
    claims.flatMap(({ kind, name }) => {
      const moved = carriers.find(
        (each) => kind === 'unreferenced-csv' && each.status?.installedCSV && isNamedLike(name, each),
      );
      if (!moved || isAccountedFor(facts, { kind: 'ClusterServiceVersion', namespace: facts.namespace, name }))
        return [];
      const cause = facts.found.find((finding) => isError(finding) && finding.operators?.includes(moved));
      return {
        causedBy: cause && findingId(cause),
        subject: idOf(moved),
        operators: [moved],
        summary: `${name} was still there beside ${moved.status!.installedCSV} when OLM last resolved this namespace, so that upgrade may be stuck.`,
        evidence: [evidenceOn(moved, 'ResolutionFailed', message)],
      };
    }),
  );
}
