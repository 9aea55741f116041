import { evidenceOn } from '@/lib/base/check/finding';
import { idOf, type ObjectId } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, CsvPhaseChange } from '@/lib/base/kube/olm';
import { PATIENCE_MINUTES } from '../clock';
import { aboutCsv, phaseEvidence, recentFailures, unsettledCsvs } from '../csv-status';
import type { NamespaceExam } from '../exam';
import { isSameObject, type Observation } from '../finding';
import { aboutFailure, planFailures, type PlanFailure } from '../plan-failure';
import { awaitsPlan } from '../progress';
import { deletePlan } from '../repairs/plan';
import { runAgain } from '../repairs/reinstall';
import { nudge, whatFollows } from '../repairs/subscription';
import { ruledOutForCsv, ruledOutForPlan, ruledOutForResolution } from '../ruled-out';
import { SELECTOR_REFUSED } from './immutable-selector';

/** Their rules stay silent once the objects show a repair that OLM has yet to notice. */
const JUDGED_ELSEWHERE = [
  'NoOperatorGroup',
  'TooManyOperatorGroups',
  'UnsupportedOperatorGroup',
  'NoTargetNamespaces',
  'CannotModifyStaticOperatorGroupProvidedAPIs',
  'OwnerConflict',
  'OperatorConditionNotUpgradeable',
];

/** Failures of plans and CSVs that no rule has accounted for. */
export function unknownFailures(exam: NamespaceExam, known: Observation[]): Observation[] {
  const cited = known.flatMap(({ object, evidence }) => [object, ...evidence.map((item) => item.object)]);
  const isNew = (id: ObjectId): boolean => !cited.some((object) => isSameObject(object, id));
  return [
    ...planFailures(exam)
      .filter(({ id }) => isNew(id))
      .map((failure) => observePlan(exam, failure)),
    ...unsettledCsvs(exam)
      .filter((csv) => isNew(idOf(csv)))
      .flatMap((csv) => observeCsv(exam, csv)),
  ];
}

function observePlan(exam: NamespaceExam, failure: PlanFailure): Observation {
  const { id, plan, message, cause } = failure;
  const hasFailed = plan?.status?.phase !== 'Installing';
  const about = aboutFailure(failure);
  if (plan && !hasFailed && (cause === 'no-operator-group' || cause === 'multiple-operator-groups')) {
    return {
      cause: 'awaiting-retry',
      ...about,
      summary: `InstallPlan ${id.name} still reports a fault of the OperatorGroup, which is gone.`,
      ...deletePlan(
        exam,
        plan,
        'If OLM does not go on by itself, delete the plan.',
        whatFollows(exam, 'whatever is due'),
      ),
    };
  }
  return {
    cause: 'unknown',
    // OLM retries for a minute, and most such errors pass.
    severity: !hasFailed && exam.clock.isWithin(1, plan.status?.startTime) ? 'info' : undefined,
    ...about,
    summary: `InstallPlan ${id.name} ${hasFailed ? 'failed' : 'keeps retrying'}, for a reason that olmscope does not recognise.`,
    evidence: [...about.evidence, ruledOutForPlan(exam, id, cause ? '' : message)],
    advice:
      "Remove the cause that OLM's message names. OLM does not run a failed plan again; a retry or a reinstall does.",
    repairs: runAgain(exam, failure),
  };
}

function observeCsv(exam: NamespaceExam, csv: ClusterServiceVersion): Observation[] {
  const { name, creationTimestamp } = csv.metadata;
  const { phase, lastTransitionTime = creationTimestamp } = csv.status ?? {};
  const isJudged = ({ reason = '', message = '' }: CsvPhaseChange): boolean =>
    JUDGED_ELSEWHERE.includes(reason) || SELECTOR_REFUSED.test(message);
  const failures = recentFailures(csv).filter((failure) => !isJudged(failure));
  const keepsFailing = failures[0] && (failures[0] === csv.status || (failures.length > 1 && phase !== 'Installing'));
  const about = aboutCsv(exam, csv);
  if (phase === 'Failed' && isJudged(csv.status!)) {
    return [
      {
        cause: 'awaiting-retry',
        ...about,
        summary: `${name} is still Failed, though the cause that it names is gone.`,
        evidence: [phaseEvidence(csv)],
        advice: 'OLM usually tries again within a minute. If it does not, read the log of the olm-operator Deployment.',
      },
    ];
  }
  const isOverdue = exam.clock.isOlderThan(PATIENCE_MINUTES, lastTransitionTime);
  if (!keepsFailing && csv.status?.reason === 'NeedsCertRotation') {
    return [
      {
        cause: 'awaiting-retry',
        severity: isOverdue ? 'error' : 'info',
        ...about,
        summary: `${name} ${isOverdue ? 'still waits for' : 'restarts with'} a new certificate for its webhooks or APIs.`,
        evidence: [phaseEvidence(csv)],
        advice:
          "An upgrade's old CSV takes the certificate with it, and OLM makes a new one within a minute. If it does not, read the log of the olm-operator Deployment.",
      },
    ];
  }
  if (!keepsFailing && !isOverdue) return [];
  const evidence = phaseEvidence(csv, keepsFailing ? failures[0] : undefined);
  return [
    {
      cause: 'unknown',
      ...about,
      summary: `${name} does not succeed, for a reason that olmscope does not recognise (${evidence.note}).`,
      evidence: [evidence, ruledOutForCsv(exam, about.object, csv)],
      advice: "Remove the cause that OLM's message names. The log of the olm-operator Deployment may say more.",
    },
  ];
}

/** Silence is not health: a Subscription that has got nowhere for a long time, with nothing to explain it. */
export function unexplainedSilence(exam: NamespaceExam): Observation[] {
  return exam.subscriptions
    .filter((subscription) => !subscription.status?.installedCSV && awaitsPlan(exam, subscription))
    .filter(({ metadata, status }) =>
      exam.clock.isOlderThan(PATIENCE_MINUTES, status?.lastUpdated ?? metadata.creationTimestamp),
    )
    .map((subscription) => ({
      cause: 'unknown',
      object: idOf(subscription),
      subjects: [subscription],
      summary: `OLM has written neither a plan nor an error for Subscription ${subscription.metadata.name} in over ${PATIENCE_MINUTES} minutes.`,
      evidence: [
        evidenceOn(subscription, `State: ${subscription.status?.state ?? 'none'}`),
        ruledOutForResolution(exam, idOf(subscription)),
      ],
      advice: 'Nudge OLM. If nothing follows, read the log of the catalog-operator Deployment.',
      repairs: [nudge(exam, subscription)],
      destination: { page: 'olm' },
    }));
}
