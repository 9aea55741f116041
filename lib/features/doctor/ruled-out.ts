import type { Evidence } from '@/lib/base/check/finding';
import type { ObjectId } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { isCatalogReady } from '@/lib/state/catalogs';
import { isKnown } from '@/lib/state/collection';
import { missingModes, targetsOf } from '@/lib/state/install-modes';
import type { NamespaceExam } from './exam';
import { unmetRequirements } from './rules/requirements-not-met';

// For a failure that no rule knows. A cause is named only where the objects that would show it could be read.

type Excluded = string | false | undefined;

function ruledOut(object: ObjectId, causes: Excluded[]): Evidence {
  const sure = causes.filter((cause) => typeof cause === 'string');
  const note =
    sure.length > 0 ? `Ruled out: ${listOf(sure, Infinity)}` : 'Too little could be read to rule anything out';
  return { object, note };
}

function aboutGroup({ state, namespace, groups }: NamespaceExam): Excluded {
  const isSound = isKnown(state.operatorGroups, namespace) && groups.length === 1 && targetsOf(groups[0]!)?.length;
  return Boolean(isSound) && 'a missing or second OperatorGroup, or one with no targets';
}

export function ruledOutForResolution(exam: NamespaceExam, object: ObjectId): Evidence {
  const { catalogSources, forecast } = exam.model;
  return ruledOut(object, [
    aboutGroup(exam),
    catalogSources.length > 0 && catalogSources.every(isCatalogReady) && 'a catalog that is down',
    !['unknown', 'conflict'].includes(forecast.outcome) && 'a wrong name, a missing dependency or a conflict',
  ]);
}

export function ruledOutForPlan(exam: NamespaceExam, object: ObjectId, message: string): Evidence {
  return ruledOut(object, [
    aboutGroup(exam),
    message !== '' &&
      "by the message, a CRD's stored versions, schema or conversion, a missing right, and a refused or unsupported step",
  ]);
}

export function ruledOutForCsv(exam: NamespaceExam, object: ObjectId, csv: ClusterServiceVersion): Evidence {
  const targets = exam.groups.length === 1 ? targetsOf(exam.groups[0]!) : undefined;
  const rows = csv.status?.requirementStatus ?? [];
  return ruledOut(object, [
    aboutGroup(exam),
    targets &&
      missingModes(csv.spec?.installModes, targets, exam.namespace).length === 0 &&
      'an unsupported install mode',
    rows.length > 0 && unmetRequirements(csv).length === 0 && 'an unmet requirement',
    isKnown(exam.state.installPlans, exam.namespace) &&
      exam.plans.every(({ status }) => status?.phase !== 'Failed') &&
      'a failed plan',
  ]);
}
