import { evidenceOn } from '@/lib/base/check/finding';
import type { ClusterServiceVersion, RequirementStatus } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { countOf } from '@/lib/base/text/words';
import { doctorCheck, type DoctorFault } from '../check';
import { aboutCsv, csvsWithReason, phaseEvidence, unmetRequirements } from '../csv-status';
import { inEach, type OlmNamespaceFacts } from '../facts';
import { isShipped, isStillArriving } from '../plan-failure';
import { goBack, reinstallAll } from '../repairs/reinstall';

export default doctorCheck({
  rule: 'requirements-not-met',
  title: 'Requirements not met',
  about: 'The CSV needs an API, a service account or a version of Kubernetes that the cluster lacks.',
  severity: 'error',
  advice: 'Provide what the evidence lists.',
  order: 380,
  inNamespace: (facts) =>
    inEach(csvsWithReason(facts, 'RequirementsNotMet'), async (csv) => {
      const unmet = unmetRequirements(csv);
      const isExplained = facts.found.some(
        ({ rule, subject }) => rule === 'invalid-min-kube-version' && subject.name === csv.metadata.name,
      );
      if (isExplained || isStillArriving(facts, csv, unmet)) return [];
      const refused = await refusedName(facts, csv, unmet);
      if (refused) return [refused];
      const [first] = unmet;
      const others = unmet.length > 1 ? `, and ${countOf(unmet.length - 1, 'more requirement')}` : '';
      const advice =
        [...new Set(unmet.map((row) => adviceFor(csv, row)))].join(' ') || 'Read status.requirementStatus on the CSV.';
      const reinstallHelps = unmet.length > 0 && unmet.every((row) => isShipped(csv, row));
      return [
        {
          ...aboutCsv(facts, csv),
          summary: `${csv.metadata.name} cannot start: it needs ${first ? describe(csv, first) : 'something that the cluster lacks'}${others}.`,
          evidence: [
            phaseEvidence(csv),
            ...unmet.map((row) => {
              const rules = (row.dependents ?? []).filter(({ status }) => status === 'NotSatisfied');
              const raw = [row, ...rules].flatMap(({ message }) => message || []).join('\n');
              return evidenceOn(csv, `${row.kind ?? 'Requirement'} ${row.name ?? ''}: ${row.status ?? 'not met'}`, raw);
            }),
          ],
          advice,
          repairs: reinstallAll(facts, reinstallHelps ? facts.subscribersOf(csv) : []),
        },
      ];
    }),
});

/** OLM calls such a CRD absent, though it is there, and a reinstall would change nothing. */
async function refusedName(
  facts: OlmNamespaceFacts,
  csv: ClusterServiceVersion,
  unmet: RequirementStatus[],
): Promise<DoctorFault | undefined> {
  for (const { kind, name } of unmet) {
    if (kind !== RESOURCES.crds.kind || !name) continue;
    const [crd] = (await facts.read(RESOURCES.crds, { fields: { 'metadata.name': name } })).items;
    const refusal = crd?.status?.conditions?.find(({ type, status }) => type === 'NamesAccepted' && status === 'False');
    if (!crd || !refusal) continue;
    return {
      ...aboutCsv(facts, csv),
      summary: `${csv.metadata.name} cannot start: its CRD ${name} asks for a name that another CRD of its group has.`,
      evidence: [phaseEvidence(csv), evidenceOn(crd, 'Its names are not accepted', refusal.message)],
      advice:
        'Go back to the version before, or save the resources of the other CRD and delete it. Deleting a CRD deletes its resources.',
      repairs: goBack(facts, facts.subscribersOf(csv)),
    };
  }
  return undefined;
}

function describe(
  { spec }: ClusterServiceVersion,
  { kind, name, group, version, status, message }: RequirementStatus,
): string {
  if (/^Server version/.test(message ?? '')) return "to know the cluster's version";
  if (kind === 'ClusterServiceVersion')
    return spec?.minKubeVersion ? `Kubernetes ${spec.minKubeVersion} or later` : 'a newer Kubernetes';
  if (kind === 'ServiceAccount' && status !== 'NotPresent') return `service account ${name} with its permissions`;
  return name ? `${kind ?? 'object'} ${name}` : `the API ${kind} (${[group, version].filter(Boolean).join('/')})`;
}

function adviceFor(csv: ClusterServiceVersion, row: RequirementStatus): string {
  if (/^Server version/.test(row.message ?? ''))
    return "OLM could not read the cluster's version. Check that the API server is well, and OLM goes on by itself.";
  if (/installed alongside other CSV|owned by another/.test(row.message ?? ''))
    return 'That object still belongs to another version. Its own plan should have taken it over, and a reinstall runs the plan again.';
  if (/Established condition is False/.test(row.message ?? ''))
    return 'The CRD exists, and the API server does not serve it. Its conditions say why.';
  if (row.kind === 'ClusterServiceVersion') return 'Upgrade the cluster, or install an older version of the operator.';
  if (isShipped(csv, row)) return 'Its own plan should have created this, and a reinstall runs the plan again.';
  return 'Install whatever provides the missing API; OLM then goes on by itself.';
}
