import { evidenceOn } from '@/lib/base/check/finding';
import type { ClusterServiceVersion, RequirementStatus } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { countOf } from '@/lib/base/text/words';
import { aboutCsv, csvsWithReason, phaseEvidence } from '../csv-status';
import { observeEach, type NamespaceExam, type Rule } from '../exam';
import type { Observation } from '../finding';
import { errorOfPlan } from '../plan-failure';
import { goBack, reinstallAll } from '../repairs/reinstall';

const MET = ['Present', 'DeploymentFound'];

export const requirementsNotMet: Rule = (exam) =>
  observeEach(csvsWithReason(exam, 'RequirementsNotMet'), async (csv) => {
    const unmet = unmetRequirements(csv);
    if (isStillArriving(exam, csv, unmet)) return [];
    const refused = await refusedName(exam, csv, unmet);
    if (refused) return [refused];
    const [first] = unmet;
    const others = unmet.length > 1 ? `, and ${countOf(unmet.length - 1, 'more requirement')}` : '';
    const advice =
      [...new Set(unmet.map((row) => adviceFor(csv, row)))].join(' ') || 'Read status.requirementStatus on the CSV.';
    const reinstallHelps = unmet.length > 0 && unmet.every((row) => isShipped(csv, row));
    return [
      {
        cause: 'requirements-not-met',
        ...aboutCsv(exam, csv),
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
        repairs: reinstallAll(exam, reinstallHelps ? exam.subscribersOf(csv) : []),
      },
    ];
  });

/** OLM calls such a CRD absent, though it is there, and a reinstall would change nothing. */
async function refusedName(
  exam: NamespaceExam,
  csv: ClusterServiceVersion,
  unmet: RequirementStatus[],
): Promise<Observation | undefined> {
  for (const { kind, name } of unmet) {
    if (kind !== RESOURCES.crds.kind || !name) continue;
    const [crd] = (await exam.read(RESOURCES.crds, { fields: { 'metadata.name': name } })).items;
    const refusal = crd?.status?.conditions?.find(({ type, status }) => type === 'NamesAccepted' && status === 'False');
    if (!crd || !refusal) continue;
    return {
      cause: 'requirements-not-met',
      ...aboutCsv(exam, csv),
      summary: `${csv.metadata.name} cannot start: its CRD ${name} asks for a name that another CRD of its group has.`,
      evidence: [phaseEvidence(csv), evidenceOn(crd, 'Its names are not accepted', refusal.message)],
      advice:
        'Go back to the version before, or save the resources of the other CRD and delete it. Deleting a CRD deletes its resources.',
      repairs: goBack(exam, exam.subscribersOf(csv)),
    };
  }
  return undefined;
}

export function unmetRequirements({ status }: ClusterServiceVersion): RequirementStatus[] {
  return (status?.requirementStatus ?? []).filter((row) => !MET.includes(row.status ?? ''));
}

/** Every install passes through this state, because a plan creates the CSV before its CRDs and roles. */
export function isStillArriving(exam: NamespaceExam, csv: ClusterServiceVersion, unmet: RequirementStatus[]): boolean {
  const { name, creationTimestamp } = csv.metadata;
  const hasRun = csv.status?.conditions?.some(({ phase }) => phase === 'Succeeded');
  if (hasRun || unmet.some(({ kind }) => kind === 'ClusterServiceVersion')) return false;
  const plan = exam.plans.find(({ spec, status }) => status?.phase && spec?.clusterServiceVersionNames?.includes(name));
  if (plan && errorOfPlan(plan) !== undefined) return false;
  if (plan?.status?.phase === 'Installing') return true;
  const isPlanned = (row: RequirementStatus): boolean =>
    isShipped(csv, row) || (plan?.status?.plan ?? []).some(({ resource }) => resource?.name === row.name);
  return exam.clock.isWithin(1, creationTimestamp) && unmet.every(isPlanned);
}

/** Whether the bundle itself brings what the row asks for. */
function isShipped({ spec }: ClusterServiceVersion, { kind, name }: RequirementStatus): boolean {
  return kind === 'ServiceAccount' || (spec?.customresourcedefinitions?.owned ?? []).some((crd) => crd.name === name);
}

function describe({ spec }: ClusterServiceVersion, { kind, name, group, version, status }: RequirementStatus): string {
  if (kind === 'ClusterServiceVersion')
    return spec?.minKubeVersion ? `Kubernetes ${spec.minKubeVersion} or later` : 'a newer Kubernetes';
  if (kind === 'ServiceAccount' && status !== 'NotPresent') return `service account ${name} with its permissions`;
  return name ? `${kind ?? 'object'} ${name}` : `the API ${kind} (${[group, version].filter(Boolean).join('/')})`;
}

function adviceFor(csv: ClusterServiceVersion, row: RequirementStatus): string {
  if (row.kind === 'ClusterServiceVersion') return 'Upgrade the cluster, or install an older version of the operator.';
  if (isShipped(csv, row)) return 'Its own plan should have created this, and a reinstall runs the plan again.';
  return 'Install whatever provides the missing API; OLM then goes on by itself.';
}
